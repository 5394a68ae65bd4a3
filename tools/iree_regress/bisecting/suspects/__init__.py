"""Guessing, with no build, which commit of a range made a change."""
