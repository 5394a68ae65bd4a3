"""What went wrong, as data, and when two failures are the same."""
