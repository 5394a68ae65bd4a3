"""Bury a repro in generated ops, as a model would: python bury.py REPRO OUT.mlir --iree V

A graph of arithmetic and matmuls runs on one more argument. Its values, times zero, are added to
each argument and result of the repro, so every generated op is live and the reference still holds.
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path

from iree_regress.authoring.header import Header
from iree_regress.evaluation.session import Session
from iree_regress.mlir import generic_form
from iree_regress.mlir.dtypes import BY_ELEMENT
from iree_regress.mlir.ir import Op, swap
from iree_regress.mlir.places import Place
from iree_regress.mlir.tensor_types import TensorType
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.evaluator import Evaluator
from iree_regress.reducing.functions import entry_points, ops_at_work, rebuilt, returned
from iree_regress.reducing.passes.structure import inline_calls
from iree_regress.reducing.toolchain_mlir import Mlir
from iree_regress.repro.conditions import Context
from iree_regress.repro.corpus import load_repro
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.toolchain.selection import select_toolchain
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

REFERENCE = """

own_inputs, own_reference = inputs, reference


def inputs():
    return (*own_inputs(), torch.rand(8, 8, generator=torch.Generator().manual_seed(0)))


def reference(*arguments):
    return own_reference(*arguments[:-1])
"""


class Linalg:
    noise = "tensor<8x8xf32>"
    binary = ("arith.addf", "arith.subf", "arith.mulf")
    bounded = "math.tanh"

    def __init__(self) -> None:
        self.lines = ["%zero = arith.constant 0.0 : f32"]

    def emit(self, text: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def elementwise(self, op: str, *operands: str) -> str:
        return self.emit(f"{op} {', '.join(operands)} : {self.noise}")

    def matmul(self, lhs: str, rhs: str) -> str:
        kind = self.noise
        empty = self.emit(f"tensor.empty() : {kind}")
        init = self.emit(f"linalg.fill ins(%zero : f32) outs({empty} : {kind}) -> {kind}")
        return self.emit(
            f"linalg.matmul ins({lhs}, {rhs} : {kind}, {kind}) outs({init} : {kind}) -> {kind}"
        )

    def can_link(self, tensor: TensorType) -> bool:
        return tensor.element in ("f32", "f16", "bf16", "i8", "i32", "i64")

    def link_integer(self, value: str, type: str, noise: str) -> str:
        first = self.emit("arith.constant 0 : index")
        other = self.emit(f"tensor.extract {noise}[{first}, {first}] : {self.noise}")
        nought = self.emit(f"arith.mulf {other}, %zero : f32")
        cast = self.emit(f"arith.fptosi {nought} : f32 to {type}")
        return self.emit(f"arith.addi {value}, {cast} : {type}")

    def link(self, value: str, type: str, tensor: TensorType, noise: str) -> str:
        element, rank = tensor.element, len(tensor.shape)
        axes = ", ".join(f"d{n}" for n in range(rank))
        same, corner = f"affine_map<({axes}) -> ({axes})>", f"affine_map<({axes}) -> ()>"
        is_integer = element.startswith("i")
        cast = "fptosi" if is_integer else "bitcast" if element == "f32" else "truncf"
        one = self.emit(
            f"tensor.extract_slice {noise}[0, 0] [1, 1] [1, 1] : {self.noise} to tensor<f32>"
        )
        empty = self.emit(f"tensor.empty() : {type}")
        loops = ", ".join(['"parallel"'] * rank)
        return self.emit(
            f"linalg.generic {{indexing_maps = [{same}, {corner}, {same}], "
            f"iterator_types = [{loops}]}} "
            f"ins({value}, {one} : {type}, tensor<f32>) outs({empty} : {type}) {{\n"
            f"^bb0(%own: {element}, %other: f32, %unused: {element}):\n"
            "%nought = arith.mulf %other, %zero : f32\n"
            f"%cast = arith.{cast} %nought : f32 to {element}\n"
            f"%sum = arith.add{'i' if is_integer else 'f'} %own, %cast : {element}\n"
            f"linalg.yield %sum : {element}\n}} -> {type}"
        )


class StableHlo(Linalg):
    binary = ("stablehlo.add", "stablehlo.subtract", "stablehlo.multiply")
    bounded = "stablehlo.tanh"

    def __init__(self) -> None:
        self.lines = ["%zero = stablehlo.constant dense<0.0> : tensor<f32>"]

    def matmul(self, lhs: str, rhs: str) -> str:
        kind = self.noise
        return self.emit(f"stablehlo.dot {lhs}, {rhs} : ({kind}, {kind}) -> {kind}")

    def link(self, value: str, type: str, tensor: TensorType, noise: str) -> str:
        corner, wide, narrow = "tensor<1x1xf32>", "tensor<f32>", f"tensor<{tensor.element}>"
        one = self.emit(f"stablehlo.slice {noise} [0:1, 0:1] : ({self.noise}) -> {corner}")
        one = self.emit(f"stablehlo.reshape {one} : ({corner}) -> {wide}")
        nought = self.emit(f"stablehlo.multiply {one}, %zero : {wide}")
        cast = self.emit(f"stablehlo.convert {nought} : ({wide}) -> {narrow}")
        spread = self.emit(f"stablehlo.broadcast_in_dim {cast}, dims = [] : ({narrow}) -> {type}")
        return self.emit(f"stablehlo.add {value}, {spread} : {type}")


class Torch(Linalg):
    noise = "!torch.vtensor<[8,8],f32>"
    binary = ("add.Tensor", "sub.Tensor", "mul.Tensor")
    bounded = "tanh"

    def __init__(self) -> None:
        self.lines = ["%zero = torch.constant.float 0.0", "%one = torch.constant.int 1"]
        self.lines += ["%none = torch.constant.none", "%false = torch.constant.bool false"]

    def aten(self, op: str, result: str, *operands: tuple[str, str]) -> str:
        names, types = (", ".join(column) for column in zip(*operands, strict=True))
        return self.emit(f"torch.aten.{op} {names} : {types} -> {result}")

    def elementwise(self, op: str, *operands: str) -> str:
        alpha = [("%one", "!torch.int")] if op.startswith(("add", "sub")) else []
        return self.aten(op, self.noise, *((name, self.noise) for name in operands), *alpha)

    def matmul(self, lhs: str, rhs: str) -> str:
        return self.elementwise("mm", lhs, rhs)

    def can_link(self, tensor: TensorType) -> bool:
        return tensor.element in ("ui8", "si8", "si32", "si64", "f16", "f32", "bf16")

    def link(self, value: str, type: str, tensor: TensorType, noise: str) -> str:
        wide, narrow = "!torch.vtensor<[],f32>", f"!torch.vtensor<[],{tensor.element}>"
        none, false = ("%none", "!torch.none"), ("%false", "!torch.bool")
        total = self.aten("sum", wide, (noise, self.noise), none)
        nought = self.aten("mul.Scalar", wide, (total, wide), ("%zero", "!torch.float"))
        number = BY_ELEMENT[tensor.element].scalar_type
        dtype = (self.emit(f"torch.constant.int {number}"), "!torch.int")
        cast = self.aten("to.dtype", narrow, (nought, wide), dtype, false, false, none)
        return self.aten("add.Tensor", type, (value, type), (cast, narrow), ("%one", "!torch.int"))


def noise_graph(dialect: Linalg, count: int, generator: random.Random) -> str:
    """Every other op is a tanh, so the values stay finite."""
    values = ["%noise"]
    for position in range(count):
        other = generator.choice(values[-9::2]) if generator.random() < 0.2 else "%noise"
        if position % 2:
            values.append(dialect.elementwise(dialect.bounded, values[-1]))
        elif generator.random() < 0.06:
            values.append(dialect.matmul(values[-1], other))
        else:
            values.append(dialect.elementwise(generator.choice(dialect.binary), values[-1], other))
    return values[-1]


def wrapper(entry: Op, count: int, depth: int, generator: random.Random) -> tuple[str, bool]:
    """A @main that calls @buried after `depth` ops, and whether it has the same results."""
    used = {op.name.partition(".")[0] for op in entry.walk()}
    dialect = Torch() if "torch" in used else StableHlo() if "stablehlo" in used else Linalg()
    inputs = [(f"%a{n}", value.type) for n, value in enumerate(entry.body.arguments)]
    outputs = [(f"%r{n}", value.type) for n, value in enumerate(returned(entry))]

    def linked(values: list[tuple[str, str]], noise: str) -> list[tuple[str, str]]:
        def link(name: str, type: str) -> str:
            if type in ("i8", "i32", "i64"):
                return dialect.link_integer(name, type, noise)
            tensor = TensorType.of(type)
            fits = tensor and None not in tensor.shape and dialect.can_link(tensor)
            return dialect.link(name, type, tensor, noise) if tensor and fits else name

        return [(link(name, type), type) for name, type in values]

    def names(values: list[tuple[str, str]]) -> str:
        return ", ".join(name for name, _ in values)

    def types(values: list[tuple[str, str]]) -> str:
        return ", ".join(type for _, type in values)

    before = noise_graph(dialect, depth, generator)
    after = noise_graph(dialect, count - depth, generator)
    passed = linked(inputs, before)
    assigned = f"{names(outputs)} = " if outputs else ""
    dialect.lines.append(
        f"{assigned}func.call @buried({names(passed)}) : ({types(inputs)}) -> ({types(outputs)})"
    )
    if passed == inputs:
        after = dialect.elementwise(dialect.binary[0], before, after)
    results = linked(outputs, after)
    same_results = results != outputs
    results += [] if same_results else [(after, dialect.noise)]
    parameters = ", ".join(f"{n}: {type}" for n, type in [*inputs, ("%noise", dialect.noise)])
    opset = ", ".join(f"{k} = {v}" for k, v in entry.entries.items() if k.startswith("torch.onnx"))
    head = f"func.func @main({parameters}) -> ({types(results)}) attributes {{{opset}}} {{"
    lines = [head, *dialect.lines]
    return "\n".join([*lines, f"return {names(results)} : {types(results)}", "}"]), same_results


def shuffled(function: Op, generator: random.Random) -> Op:
    """In a random order that still defines each value before its use."""
    waiting, ordered = list(function.body.ops[:-1]), []
    defined = set(function.body.arguments)
    while waiting:
        op = generator.choice([op for op in waiting if defined.issuperset(op.captured)])
        waiting.remove(op)
        ordered.append(op)
        defined.update(op.results)
    return rebuilt(function, ops=ordered)


def bury(
    repro: Repro,
    path: Path,
    toolchain: Toolchain,
    count: int = 300,
    seed: int = 0,
    depth: float = 0.5,
) -> list[Place]:
    """Gives the places of the repro's own ops in the new file."""
    generator, target = random.Random(seed), Target("cpu")
    header = Header.of(repro, Context(target, toolchain.version), ())
    header = header.without("RUN", "ENTRY", "REFERENCE", "INPUT")
    with Session() as session, toolchain.open() as programs:
        evaluator = Evaluator(target, Mlir(programs, session.scratch), session)
        module, blobs = evaluator.mlir.read(repro.path)
        entries = [op for op in entry_points(module) if op.name == "func.func"]
        if len(entries) != 1:
            raise Fault(f"{repro.path}: only a repro with one public func.func can be buried")
        (entry,) = entries
        callee = entry.with_entry("sym_name", '"buried"').with_entry("sym_visibility", '"private"')
        main, same_results = wrapper(entry, count, int(count * depth), generator)
        *lines, end = generic_form.text_of(swap(module, {entry.id: [callee]})).splitlines()
        (joined := session.scratch / "joined.mlir").write_text("\n".join([*lines, main, end]))
        whole = Candidate(evaluator.mlir.read(joined)[0], blobs, header)
        whole = next(inline_calls(whole)).build() or whole
        mixed = {f.id: [shuffled(f, generator)] for f in entry_points(whole.module)}
        if not (printed := evaluator.printed(replace(whole, module=swap(whole.module, mixed)))):
            raise Fault(f"{repro.path}: the buried program does not verify")
        if repro.references and same_results:
            path.with_suffix(".py").write_text(repro.references[0].read_text() + REFERENCE)
        else:
            header = header.without("BUG", where=lambda text: text.startswith("wrong"))
        path.write_bytes(replace(printed, header=header).content(path.parent))
        written = evaluator.mlir.read(path)[0]
    pairs = zip(ops_at_work(swap(whole.module, mixed)), ops_at_work(written), strict=True)
    return [Place.of(new) for old, new in pairs if _line(old) <= len(lines)]


def _line(op: Op) -> int:
    return int(Place.of(op).location.rpartition(":")[2] or 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repro")
    parser.add_argument("output", type=Path)
    parser.add_argument("--iree", default="installed", help="whose syntax the result has")
    parser.add_argument("--ops", type=int, default=300, help="how many to generate")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    try:
        given.output.parent.mkdir(parents=True, exist_ok=True)
        toolchain = select_toolchain(given.iree)
        bury(load_repro(given.repro), given.output, toolchain, given.ops, given.seed)
    except Fault as fault:
        parser.exit(2, f"error: {fault}\n")
