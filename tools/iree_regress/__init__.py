"""A regression suite for the IREE compiler."""
