"""The report on one clustering of a user's data."""
