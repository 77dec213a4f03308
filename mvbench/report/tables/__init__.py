"""An experiment's tables, captions and statistics."""
