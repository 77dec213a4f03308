"""How long work will take, measured on this machine."""
