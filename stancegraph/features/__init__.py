"""Users as vectors."""
