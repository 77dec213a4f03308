"""What runs leave behind, and the store that keeps it."""
