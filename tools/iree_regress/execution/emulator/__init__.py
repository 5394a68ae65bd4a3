"""An emulator of the MI300, in the place of HIP under the real runtime. See docs/emulator.md."""
