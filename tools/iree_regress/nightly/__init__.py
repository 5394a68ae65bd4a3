"""A whole run: its suite or shard, the comparison with a baseline, and triage."""
