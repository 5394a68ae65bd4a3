"""Fetching and unpacking what the user named, before any of it is understood."""
