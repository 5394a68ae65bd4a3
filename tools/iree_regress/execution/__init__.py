"""Running a compiled module: on the CPU, on a GPU or on the emulator."""
