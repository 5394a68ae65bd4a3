"""A program as a tree of ops, and its way into and out of a toolchain's MLIR."""
