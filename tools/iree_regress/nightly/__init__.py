"""What the nightly run does after its evaluations."""
