"""Writing a new repro: its BUG line, its reference and its files."""
