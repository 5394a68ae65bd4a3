"""What golden/ remembers, and a result compared with it."""
