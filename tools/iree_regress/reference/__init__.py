"""What torch says a program should give, and the comparison with it."""
