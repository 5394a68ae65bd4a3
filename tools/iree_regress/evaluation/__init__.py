"""One repro on one target and toolchain. `evaluate.evaluate` is the way in."""
