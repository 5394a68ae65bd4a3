"""Finding where a verdict changes: among releases, then nightlies, then commits."""
