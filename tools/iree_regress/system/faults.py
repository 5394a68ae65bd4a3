"""Faults of the set-up, which are never a verdict on IREE."""


class Fault(Exception):
    """Wrong use or a broken set-up. The message names the cause and the place."""
