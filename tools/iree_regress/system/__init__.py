"""Processes, files, locks, settings and GitHub: nothing here knows of IREE."""
