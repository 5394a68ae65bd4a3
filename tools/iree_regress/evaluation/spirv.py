"""The shared memory that a SPIR-V module declares."""

import struct
from collections.abc import Iterator

_MAGIC = 0x07230203
_HEADER_WORDS = 5
_WORKGROUP = 4  # the storage class
_ENTRY_POINT, _CONSTANT, _VARIABLE = 15, 43, 59
_BOOL, _INT, _FLOAT, _VECTOR, _ARRAY, _STRUCT, _POINTER = 20, 21, 22, 23, 28, 30, 32


def workgroup_memory(module: bytes) -> dict[str, int]:
    """In bytes, by entry point; IREE makes a module for each. A driver may add padding."""
    names, total = [], 0
    sizes: dict[int, int] = {}
    constants: dict[int, int] = {}
    for opcode, operands in _instructions(module):
        if opcode == _ENTRY_POINT:
            text = struct.pack(f"<{len(operands) - 2}I", *operands[2:])
            names.append(text.partition(b"\0")[0].decode(errors="replace"))
        elif opcode == _CONSTANT:
            constants[operands[1]] = operands[2]
        elif opcode == _BOOL:
            sizes[operands[0]] = 4
        elif opcode in (_INT, _FLOAT):
            sizes[operands[0]] = operands[1] // 8
        elif opcode == _VECTOR:
            sizes[operands[0]] = sizes[operands[1]] * operands[2]
        elif opcode == _ARRAY:
            sizes[operands[0]] = sizes.get(operands[1], 0) * constants.get(operands[2], 0)
        elif opcode == _STRUCT:
            sizes[operands[0]] = sum(sizes.get(member, 0) for member in operands[1:])
        elif opcode == _POINTER and operands[1] == _WORKGROUP:
            sizes[operands[0]] = sizes.get(operands[2], 0)
        elif opcode == _VARIABLE and operands[2] == _WORKGROUP:
            total += sizes[operands[0]]
    return dict.fromkeys(names, total)


def _instructions(module: bytes) -> Iterator[tuple[int, tuple[int, ...]]]:
    words = struct.unpack_from(f"<{len(module) // 4}I", module)
    position = _HEADER_WORDS if words[:1] == (_MAGIC,) else len(words)
    while position < len(words) and (length := words[position] >> 16):
        yield words[position] & 0xFFFF, words[position + 1 : position + length]
        position += length
