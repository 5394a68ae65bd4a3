"""Between PyTorch and the torch dialect: a reference from a program, a program from a module."""
