"""Keeping the corpus honest."""
