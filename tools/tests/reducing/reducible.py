"""Programs to reduce: made-up graphs, and a real toolchain's parser for written ones."""

from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hypothesis import strategies as st

from iree_regress.authoring.header import Header
from iree_regress.evaluation.session import Session
from iree_regress.mlir.generic_form import function_type
from iree_regress.mlir.ir import Block, Op, Value, new_id
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.evaluator import Evaluator
from iree_regress.reducing.toolchain_mlir import Mlir
from iree_regress.repro.conditions import Context
from iree_regress.repro.repro import Repro
from iree_regress.toolchain.selection import select_toolchain
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version

CPU = Target("cpu")
NO_HEADER = Header((), (), (), Path(), Context(CPU, Version.of("3.14.0")))


@dataclass
class Parser:
    evaluator: Evaluator
    toolchain: Toolchain

    def read(self, text):
        path = self.evaluator.session.scratch / f"{new_id()}.mlir"
        path.write_text(text)
        header = Header.of(Repro.load(path), Context(CPU, self.toolchain.version), ())
        return Candidate(*self.evaluator.mlir.read(path), header)

    def text(self, candidate):
        """As it would be saved. It has to verify."""
        return self.evaluator.printed(candidate).text


@contextmanager
def parser_of(iree="installed"):
    toolchain = select_toolchain(iree)
    with Session() as session, toolchain.open() as programs:
        yield Parser(Evaluator(CPU, Mlir(programs, session.scratch), session), toolchain)


def names(candidate):
    """Of the ops in its last function, without the return."""
    return [op.name for op in candidate.module.body.ops[-1].body.ops[:-1]]


def built(attempts):
    return list(filter(None, (attempt.build() for attempt in attempts)))


@st.composite
def graphs(draw, most=24):
    """One function of ops named made.up0, made.up1 and so on; some use a value in a region."""
    types = st.sampled_from(["tensor<4xf32>", "tensor<8x4xf32>"])
    arguments = [Value(new_id(), draw(types)) for _ in range(draw(st.integers(1, 3)))]
    values, ops = list(arguments), []

    def some(at_most):
        positions = st.lists(st.integers(0, len(values) - 1), min_size=1, max_size=at_most)
        return tuple(values[-1 - position] for position in draw(positions))

    for number in range(draw(st.integers(1, most))):
        results = tuple(Value(new_id(), draw(types)) for _ in range(draw(st.integers(1, 2))))
        inner = Block("^bb0", (), (Op("made.yield", some(1)),))
        regions = ((inner,),) if draw(st.integers(0, 5)) == 5 else ()
        ops.append(Op(f"made.up{number}", some(3), results, regions=regions))
        values += results
    returned = some(3)
    body = Block("^bb0", tuple(arguments), (*ops, Op("func.return", returned)))
    about = {"function_type": function_type(arguments, returned), "sym_name": '"main"'}
    function = Op("func.func", properties=about, regions=((body,),))
    module = Op("builtin.module", regions=((Block("^bb0", (), (function,)),),))
    return Candidate(module, {}, NO_HEADER)
