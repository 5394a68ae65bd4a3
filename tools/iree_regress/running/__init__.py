"""Many evaluations: which ones, in what order, and how they are shown."""
