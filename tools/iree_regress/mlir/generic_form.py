"""Writing ops in MLIR's generic form, where every dialect and release has one syntax."""

from collections.abc import Iterator, Mapping, Sequence

from iree_regress.mlir.ir import Op, Value


def write(module: Op) -> list[tuple[str, int]]:
    """Each line, with the id of the op that it belongs to."""
    numbers: dict[int, int] = {}

    def names(values: Sequence[Value]) -> list[str]:
        return [f"%{numbers.setdefault(value.id, len(numbers))}" for value in values]

    def lines(op: Op) -> Iterator[tuple[str, int]]:
        line = f"{', '.join(names(op.results))} = " if op.results else ""
        line += f'"{op.name}"({", ".join(names(op.operands))}){op.successors}'
        line += f" <{_dictionary(op.properties)}>" if op.properties else ""
        for position, region in enumerate(op.regions):
            yield line + (", {" if position else " ({"), op.id
            for block in region:
                typed = zip(names(block.arguments), block.arguments, strict=True)
                yield f"{block.label}({', '.join(f'{n}: {v.type}' for n, v in typed)}):", op.id
                for inner in block.ops:
                    yield from lines(inner)
            line = "}"
        line += ")" if op.regions else ""
        line += f" {_dictionary(op.attributes)}" if op.attributes else ""
        yield f"{line} : {function_type(op.operands, op.results)}", op.id

    return list(lines(module))


def text_of(module: Op) -> str:
    return "".join(f"{line}\n" for line, _ in write(module))


def function_type(inputs: Sequence[Value], outputs: Sequence[Value]) -> str:
    return " -> ".join(f"({', '.join(v.type for v in values)})" for values in (inputs, outputs))


def _dictionary(entries: Mapping[str, str]) -> str:
    pairs = (f"{name} = {text}" if text else name for name, text in entries.items())
    return f"{{{', '.join(pairs)}}}"
