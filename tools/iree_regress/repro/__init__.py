"""Repro files: their directives, and the corpus they live in."""
