"""A reference with calls(): one compile, one process, and a comparison after each call."""

import json
import re

import numpy as np
import pytest

from benchmarks.exports import run_script
from iree_regress.evaluation.session import Session
from iree_regress.failures.failure import Outcome
from iree_regress.failures.fingerprint import as_recorded, same_bug
from iree_regress.linting.mutation import mutate
from iree_regress.linting.other_programs import OtherPrograms
from iree_regress.reference.oracle import live_values
from iree_regress.reference.values import CallValues, Values
from iree_regress.repro.corpus import load_repro
from iree_regress.system.faults import Fault
from iree_regress.toolchain.selection import select_toolchain
from support import BEFORE_EMBEDDING_BUG, Project, result_of

# @peek returns the global's own buffer, which @count then changes in place.
PROGRAM = """\
util.global private mutable @seen = dense<1.0> : tensor<4xf32>
func.func @store(%cache: tensor<4xf32> {iree.abi.output = 0 : index}, %x: tensor<4xf32>)
    -> tensor<4xf32> {
  return %x : tensor<4xf32>
}
func.func @peek() -> tensor<4xf32> {
  %seen = util.global.load @seen : tensor<4xf32>
  return %seen : tensor<4xf32>
}
func.func @count(%x: tensor<1xf32>, %at: index) -> index {
  %seen = util.global.load @seen : tensor<4xf32>
  %new = tensor.insert_slice %x into %seen[%at] [1] [1] : tensor<1xf32> into tensor<4xf32>
  util.global.store %new, @seen : tensor<4xf32>
  return %at : index
}
func.func @same(%x: tensor<?xbf16>, %like: tensor<3xi1>) -> (tensor<?xbf16>, tensor<2xi8>) {
  %constant = arith.constant dense<[1, 2]> : tensor<2xi8>
  return %x, %constant : tensor<?xbf16>, tensor<2xi8>
}
""".replace("%cache: tensor<4xf32> {", "%cache: !hal.buffer_view {")
FUNCTIONS = """\
import torch
SEEN = torch.ones(4)
X, CACHE, FLAGS = torch.arange(1.0, 9.0), torch.zeros(4), torch.tensor([True, False, True])
def store(cache, x):
    return cache.copy_(x)
def peek():
    return SEEN
def count(x, at):
    SEEN[at] = x[0]
    return at
def reference(x, like):
    return x, torch.tensor([1, 2], dtype=torch.int8)
"""
STATE = """[("store", (CACHE, X[:4])), ("store", (CACHE, X[4:])), ("store", (CACHE, X[4:])),
    ("count", (X[4:5], torch.tensor(1))), ("peek", ()), ("count", (X[5:6], torch.tensor(2))),
    *(("same", (X[:n].bfloat16(), FLAGS)) for n in (3, 1)), ("peek", ())]"""
SIZES = '[("same", (X[:n].bfloat16(), FLAGS)) for n in (1, 2, 3, 5, 8)]'
WRONG_FOR = "def same(x, like):\n    return reference(x + (len(x) == {}), like)\n"
REFERENCES = {
    "state": (STATE, ""),
    "globals": (
        '[("count", (X[4:5], torch.tensor(1))), ("peek", ()), '
        '("count", (X[5:6], torch.tensor(2)))]',
        "",
    ),
    "third_differs": (
        '[("peek", ()), ("count", (X[4:5], torch.tensor(1))), ("peek", ()), ("peek", ())]',
        "def count(x, at):\n    SEEN[at] = x[0] + 1\n    return at",
    ),
    "wrong_for_3": (SIZES, WRONG_FOR.format(3)),
    "wrong_for_5": (SIZES, WRONG_FOR.format(5)),
    "tolerated": (SIZES, WRONG_FOR.format(8) + 'TOLERANCE = {"call 4 (same): result 0": (0, 1)}'),
    "first_store_differs": (
        '[("store", (CACHE, X[:4])), ("store", (CACHE, X[4:]))]',
        "def store(cache, x):\n    cache.copy_(x + (x == 1))\n    return x",
    ),
    "refused": (
        '[("peek", ()), ("same", (X[:2].bfloat16(), FLAGS)), ("store", (CACHE, X[:1])), '
        '("peek", ())]',
        WRONG_FOR.format(2),
    ),
    "with_entry": (SIZES, ""),
}
MISTAKES = {
    r"call 1 \(sane\): there is no public function @sane; the module has: .*same": (
        '[("peek", ()), ("sane", (X, FLAGS))]',
        "",
    ),
    r"both inputs\(\) and calls\(\)": (SIZES, "def inputs():\n    return ()"),
    "with at least one": ("[]", ""),
    "call 0 of calls.. is not a pair": ('["peek"]', ""),
    r"call 0 \(store\): argument 0 is updated, .* argument 1 of call 0 are views of one": (
        '[("store", (X[:4], X[4:]))]',
        "",
    ),
    "argument 0 is updated and passed twice": (
        '[("store", (CACHE, CACHE))]',
        "def store(cache, x):\n    return cache.add_(1)",
    ),
    r"call 0 \(count\): input 1 is a int": ('[("count", (X[:1], 1))]', ""),
    r"neither same\(\) nor reference\(\)": (SIZES, "del reference"),
    r"call 1 \(same\): input 1 is bool of shape \[2\]": (
        '[("peek", ()), ("same", (X.bfloat16(), FLAGS[:2]))]',
        "",
    ),
    "TOLERANCE names 'peek: result 0'": (SIZES, 'TOLERANCE = {"peek: result 0": (0, 1)}'),
}
HEADERS = {
    "refused": "// EXPECT: run-error: no such message\n",
    "with_entry": "// ENTRY: same\n",
}


@pytest.fixture(scope="module")
def repros(tmp_path_factory):
    """All in one import of torch."""
    project, paths = Project(tmp_path_factory.mktemp("calls")), {}
    for number, (name, (calls, more)) in enumerate((REFERENCES | MISTAKES).items()):
        reference = f"{FUNCTIONS}def calls():\n    return {calls}\n{more}\n"
        paths[name] = project.add(f"r{number}", HEADERS.get(name, "") + PROGRAM, reference)
    live = live_values([path.with_suffix(".py") for path in paths.values()])
    return {name: (path, live[path.with_suffix(".py")]) for name, path in paths.items()}


@pytest.mark.parametrize(
    ("target", "iree", "flags"),
    [
        ("cpu", "installed", ()),
        ("rocm", "installed", ()),
        ("cpu", "installed", ("--iree-execution-model=async-external",)),
    ],
)
def test_state_is_kept_and_each_call_is_seen_before_the_next(repros, target, iree, flags):
    result = result_of(repros["state"][0], target, iree, flags)
    assert (result.outcome, result.diagnosis, result.ran) == (Outcome.PASS, "", True)


@pytest.mark.parametrize("flags", [(), ("--iree-execution-model=async-external",)])
def test_an_old_release_keeps_globals_between_calls(repros, flags):
    result = result_of(repros["globals"][0], "cpu", BEFORE_EMBEDDING_BUG, flags)
    assert (result.outcome, result.diagnosis, result.ran) == (Outcome.PASS, "", True)


def test_a_failure_names_its_call_and_its_size(repros):
    three, five = (result_of(repros[f"wrong_for_{n}"][0]) for n in (3, 5))
    assert three.failing == ("call 2 (same): result 0",)
    assert three.diagnosis.startswith("call 2 (same): result 0: 3 of 3 elements differ")
    assert "in this call, argument 0 is [3]" in three.diagnosis
    assert (three.failures[0].call, five.failures[0].call) == (2, 3)
    assert not as_recorded(five.fingerprint, three.fingerprint)
    assert not same_bug(five.fingerprint, three.fingerprint)
    assert result_of(repros["tolerated"][0]).outcome is Outcome.PASS


def test_a_wrong_argument_that_the_next_call_overwrites(repros):
    assert result_of(repros["first_store_differs"][0]).failing == ("call 0 (store): argument 0",)


def test_a_run_error_names_its_call_and_hides_no_earlier_failure(repros):
    result = result_of(repros["refused"][0])
    assert result.outcome is Outcome.RUN_ERROR
    assert result.failing == ("call 2 (store): run", "call 1 (same): result 0")
    assert re.match(r"call 2 \(store\): INVALID_ARGUMENT.*shape dimension", result.diagnosis)


@pytest.mark.parametrize("message", [*MISTAKES, "with_entry"])
def test_a_mistake_in_calls_is_a_fault(repros, message):
    path, values = repros[message]
    with pytest.raises(Fault, match=message.replace("with_entry", "take the ENTRY line out")):
        if isinstance(values, Fault):
            raise values
        result_of(path)


def test_only_the_values_of_calls_need_the_new_format(repros, tmp_path):
    def stored(values):
        (path := tmp_path / "values.npz").write_bytes(values.to_bytes())
        with np.load(path) as file:
            return json.loads(file["about"].tobytes())["format"], Values.read(path)

    assert stored(Values((CallValues((np.ones(2),), (), {}),)))[0] == 1
    number, back = stored(repros["state"][1])
    assert number == 2
    assert [call.buffers[0] for call in back.calls[:3]] == [0, 0, 0]
    assert [call.arguments[0][0] for call in back.calls[:3]] == [0, 1, 5]
    assert [list(call.updated) for call in back.calls[:3]] == [[0], [0], []]


def test_mutation_reaches_every_call(repros, tmp_path):
    with Session() as session:
        others = OtherPrograms(select_toolchain("installed"), session, tmp_path)
        score = mutate(load_repro(repros["state"][0]), others)
    computed = {p + s for p, call in repros["state"][1].labelled() for s in call.computed}
    assert {subject for target, subject in score.caught if target == "cpu"} == computed
    assert not score.survived


def test_an_exported_script_makes_the_calls_up_to_the_one_that_fails(repros, project):
    ran = project.cli(
        "export", repros["third_differs"][0], "--as=issue", "--target=cpu", "-o", "out"
    )
    assert ran.code == 0, ran.text
    status, said = run_script(project.root / "out", "installed")
    assert (status, "result 0: element 1 is 5, expected 6" in said) == (1, True), said
