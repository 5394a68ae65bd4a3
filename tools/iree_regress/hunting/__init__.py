"""Finding bugs that nobody has reported, with programs whose right values torch gives."""
