"""A repro in IREE's own forms: a bug report, or a lit test."""
