"""The one reader of MLIR text, and the one table of dtypes."""
