"""What golden/ remembers, and a result held against it."""
