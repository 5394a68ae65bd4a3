"""The reader finds the same functions and ops in every spelling of a program."""

import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iree_regress.mlir import syntax
from iree_regress.mlir.scanner import split, without_comments
from iree_regress.mlir.tensor_types import TensorType
from iree_regress.system import process
from iree_regress.toolchain.selection import select_toolchain
from support import result_of

seeded = settings(max_examples=150, derandomize=True, deadline=None)

TYPES = st.sampled_from(
    [
        "f32",
        "si8",
        "tensor<2x?xcomplex<f32>>",
        'tensor<4xf32, #made.up<{a = "}>", map = affine_map<(i) -> (i)>}>>',
        "!torch.vtensor<[2,?],ui8>",
        "!util.list<tensor<f32>>",
        "tuple<(f32) -> f32, i1>",
    ]
)
ATTRIBUTES = st.sampled_from(
    [
        "",
        "{some.unit}",
        r'{some.text = "\" // func.func @main() { -> <"}',
        "{some.set = affine_set<(i) : (i>=0, 3 - i >= 0)>, some.more = {a = [1, 2]}}",
    ]
)
LOCATIONS = st.sampled_from(["", 'loc("a{.py":1:2)', "loc(#place)", 'loc(fused["a", "b"])'])
SPACES = st.sampled_from([" ", "\n", "\t \n  ", ' // } "func.func" (\n'])
NEIGHBOURS = st.sampled_from(
    [
        "func.func private @declared(f32) -> f32",
        "func.func private @nothing() attributes {some.unit}",
        '"func.func"() <{function_type = () -> (), sym_name = "bare"}> ({}) : () -> ()',
        "util.global private @state {some.unit} = dense<1> : tensor<2xi32>",
        "module @inner { func.func @main(%other: i64) { return } }",
    ]
)


@st.composite
def programs(draw):
    """A text, with the arguments and results of its @main, which returns some of its arguments."""
    types = draw(st.lists(TYPES, max_size=4))
    names = [f"%x{n}" for n in range(len(types))]
    returned = draw(st.lists(st.sampled_from(range(len(types))), max_size=3)) if types else []
    aliased = draw(st.booleans())
    spelt = [f"!t{n}" if aliased else type for n, type in enumerate(types)]
    operands, results = (", ".join(each[n] for n in returned) for each in (names, spelt))
    if draw(st.booleans()):
        typed = (
            f"{name}: {type} {draw(ATTRIBUTES)} {draw(LOCATIONS)}"
            for name, type in zip(names, spelt, strict=True)
        )
        listed = ", ".join(f"{spelt[n]} {draw(ATTRIBUTES)}" for n in returned)
        is_bare = len(returned) == 1 and draw(st.booleans())
        own = draw(ATTRIBUTES)
        words = ["func.func", "@main", f"({', '.join(typed)})"]
        words += ["->", results if is_bare else f"({listed})"] * bool(returned)
        words += ["attributes", own] * bool(own)
        words += ["{", "return", operands, ":" * bool(returned), results, draw(LOCATIONS), "}"]
    else:
        entries = f'{{function_type = ({", ".join(spelt)}) -> ({results}), sym_name = "main"}}'
        before, after = draw(st.sampled_from([(f"<{entries}>", ""), ("", entries)]))
        typed = (f"{n}: {type} {draw(LOCATIONS)}" for n, type in zip(names, spelt, strict=True))
        words = ['"func.func"()', before, "({", f"^bb0({', '.join(typed)}):" * bool(types)]
        words += [f'"func.return"({operands})', ":", f"({results})", "->", "()", draw(LOCATIONS)]
        words += ["})", after, ": () -> ()"]
    others = st.lists(NEIGHBOURS, max_size=2)
    words = [*draw(others), *words, draw(LOCATIONS), *draw(others)]
    if draw(st.booleans()):
        words = ["module @outer attributes {some.unit} {", *words, "}"]
    words = [f"!t{n} = {type}" for n, type in enumerate(types) if aliased] + words
    text = "".join(word + draw(SPACES) for word in words)
    return text, dict(zip(names, types, strict=True)), [names[n] for n in returned]


@seeded
@given(programs())
def test_every_spelling_gives_the_same_function(program):
    text, arguments, returned = program
    (function,) = syntax.functions(without_comments(text))
    assert (function.name, function.public, function.arguments) == ("main", True, arguments)
    assert list(function.results) == [arguments[name] for name in returned]
    block = function.block()
    by_name = {value.name: value for value in block.arguments}
    assert [op.operands for op in block.ops] == [tuple(by_name[name] for name in returned)]


@seeded
@given(programs(), st.data())
def test_damaged_text_is_read_or_refused_and_raises_nothing_else(program, data):
    text = program[0]
    start, length = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 40))
    damaged = text[:start] + data.draw(st.text('(){}<>[]"%^:,=@!', max_size=2))
    with suppress(syntax.Untranslatable):
        block = syntax.entry_function(without_comments(damaged + text[start + length :])).block()
        assert len(block.ops) < 10


@seeded
@given(st.lists(TYPES | ATTRIBUTES.filter(bool), max_size=5))
def test_a_list_splits_into_its_items(parts):
    assert split(" , ".join(parts), ",") == parts


OPS = r"""
#each = affine_map<(i) -> (i)>
!row = tensor<4xf32>
util.func public @tied(%x: !row {iree.abi.name = "caf\C3\A9"}) -> %x { util.return %x : !row }
func.func @"odd name"(%x: !row, %t: !torch.vtensor<[2],f32>) -> (tensor<2x2xf16>, tensor<4xi1>) {
  %pair:2 = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      outs(%x, %x : !row, !row) {
  ^bb0(%a: f32, %b: f32):
    %sum = arith.addf %a, %b : f32 linalg.yield %sum, %a : f32, f32
  } -> (!row, !row) loc("model.py":7:1)
  %less = arith.cmpf olt, %pair#0, %pair#1 : !row
  %half = arith.truncf %x : !row to tensor<4xf16>
  %square = tensor.expand_shape %half [[0, 1]] output_shape [2, 2]
      : tensor<4xf16> into tensor<2x2xf16>
  %other = torch.operator "onnx.Elu"(%t) {torch.onnx.alpha = 1.0 : f32}
      : (!torch.vtensor<[2],f32>) -> !torch.vtensor<[2],f32>
  func.return %square, %less : tensor<2x2xf16>, tensor<4xi1>
}
"""


def test_custom_form_reads_as_what_iree_prints_for_it_in_generic_form(tmp_path):
    def described(function):
        block = function.block()
        ops = [inner for op in block.ops for inner in op.walk()]
        inner = [value for op in ops for each in op.blocks for value in each.arguments]
        values = [*block.arguments, *inner, *(value for op in ops for value in op.results)]
        uses = [(op.name, list(map(values.index, op.operands))) for op in ops]
        return function.name, function.results, function.given_names, uses, [v.type for v in values]

    (tmp_path / "ops.mlir").write_text(OPS)
    with select_toolchain("installed").open() as programs:
        flags = ["--mlir-print-op-generic", "--mlir-print-debuginfo", "-o", "generic.mlir"]
        assert process.run([programs.path("iree-opt"), "ops.mlir", *flags], cwd=tmp_path).ok
    custom = syntax.functions(OPS)
    generic = syntax.functions(syntax.without_data(tmp_path / "generic.mlir"))
    assert [(f.name, f.given_names) for f in custom] == [("tied", {0: "café"}), ("odd name", {})]
    assert list(map(described, custom)) == list(map(described, generic))


@pytest.mark.parametrize(
    "data",
    [f'"0x{"3F80" * (5 << 20)}"', str([[-1.5e-07] * 1000] * 2000)],
    ids=["hex", "decimal"],
)
def test_a_signature_is_read_without_holding_the_weights(tmp_path, data):
    (path := tmp_path / "model.mlir").write_text(
        f"func.func @main() -> f32 {{ %w = arith.constant dense<{data}> : tensor<?xf32> return }}"
        "func.func @after(%x: ui8) { return }"
    )
    tracemalloc.start()
    found = syntax.functions(syntax.without_data(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [function.arguments for function in found] == [{}, {"%x": "ui8"}]
    assert len(found[0].block().ops) == 2
    assert peak < len(data) / 3


@pytest.mark.parametrize(
    ("text", "tensor"),
    [
        ("tensor< 2 x ? x f32, #made.up<{a = [1, 2]}> >", TensorType((2, None), "f32")),
        ("!torch.vtensor<[], si8>", TensorType((), "si8")),
        ("tensor<3xi4>", TensorType((3,), "i4")),
        ("tensor<*xf32>", None),
        ("!torch.vtensor<*,f32>", None),
    ],
)
def test_tensor_types(text, tensor):
    assert TensorType.of(text) == tensor
    assert TensorType.parse(text) == (None if "i4" in text else tensor)


def test_the_sign_that_a_generic_form_declares_counts(project):
    path = project.add(
        "signed",
        """\
        "func.func"() <{function_type = (!torch.vtensor<[1],si8>) -> !torch.vtensor<[1],si8>, sym_name = "main"}> ({
        ^bb0(%x: !torch.vtensor<[1],si8>):
          "func.return"(%x) : (!torch.vtensor<[1],si8>) -> ()
        }) : () -> ()
        """,
        "import torch\ndef inputs(): return (torch.tensor([-1], dtype=torch.int8),)\n"
        "def reference(x): return x.to(torch.uint8)\n",
    )
    assert [failure.mismatch.difference for failure in result_of(path).failures] == ["dtype"]
