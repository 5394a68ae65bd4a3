"""From an issue, a file or a model to a verified repro."""
