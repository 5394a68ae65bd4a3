"""From a failing program to the smallest one that fails in the same way."""
