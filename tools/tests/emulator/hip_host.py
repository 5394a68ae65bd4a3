"""Launches one kernel through HIP: python hip_host.py LIBRARY CODE-OBJECT GROUPS THREADS FILE...

Each file is a buffer, and is written back afterwards. It is a program of its own because the
emulator ends the process that it finds an error in.
"""

import ctypes
import sys

library, code_object, groups, threads, *files = sys.argv[1:]
hip = ctypes.CDLL(library)
module, function = ctypes.c_void_p(), ctypes.c_void_p()
assert hip.hipInit(0) == 0
with open(code_object, "rb") as file:
    assert hip.hipModuleLoadData(ctypes.byref(module), file.read()) == 0
assert hip.hipModuleGetFunction(ctypes.byref(function), module, b"kernel") == 0

buffers = []
for name in files:
    with open(name, "rb") as file:
        data = file.read()
    pointer, size = ctypes.c_void_p(), ctypes.c_size_t(len(data))
    assert hip.hipMalloc(ctypes.byref(pointer), size) == 0
    if not name.endswith(".fresh"):
        assert hip.hipMemcpy(pointer, data, size, 1) == 0
    buffers.append((pointer, len(data)))

parameters = (ctypes.c_void_p * len(files))(*(ctypes.addressof(p) for p, _ in buffers))
extents = [int(n) for extent in (groups, threads) for n in [*extent.split("x"), 1, 1][:3]]
assert hip.hipModuleLaunchKernel(function, *extents, 0, None, parameters, None) == 0
for name, (pointer, size) in zip(files, buffers, strict=True):
    with open(name, "wb") as file:
        file.write(ctypes.string_at(pointer, size))
