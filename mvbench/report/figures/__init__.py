"""An experiment's figures."""
