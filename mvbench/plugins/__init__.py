"""Users' methods, adapted to the method contract."""
