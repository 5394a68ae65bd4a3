"""`explain`: where a program goes wrong, whether the bug is known, and what gets around it."""
