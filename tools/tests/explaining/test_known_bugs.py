"""Matching against real records. The program's results on other releases are given by the test."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Difference, Failure, Mismatch, Outcome, Stage
from iree_regress.failures.fingerprint import Fingerprint
from iree_regress.recognising.known_bugs import KnownBugs
from iree_regress.recognising.releases import compare, span_at
from iree_regress.recognising.sighting import Sighting
from iree_regress.recognising.traits import traits_of
from iree_regress.records.record import Entry
from iree_regress.toolchain.releases import RELEASES
from iree_regress.toolchain.versions import Version

POW = "%0 = torch.aten.pow.Tensor_Tensor %a, %b : !t, !t -> !torch.vtensor<[3,5],f32>"
NAN = Failure(Outcome.WRONG, Stage.RESULT, number=2, mismatch=Mismatch(Difference.NAN, "nan", "4"))
NEWEST = Version.parse("3.14.0")


@pytest.fixture
def known(project):
    for name in ("pow_negative_base", "remainder_negative", "bool_scalar_and"):
        project.borrow(f"elementwise/{name}")
    project.add("malformed", "// BUG: no such outcome")
    return KnownBugs.of(project.root)


def failing_from(first):
    def rerun(version):
        failures = (NAN,) if version >= Version.parse(first) else ()
        outcome = Outcome.WRONG if failures else Outcome.PASS
        return Result("x", "cpu", "cpu", version.name, (), outcome, ran_on="cpu", failures=failures)

    return rerun


def test_a_match_is_sure_only_if_the_releases_agree(known):
    sighting = Sighting(NAN, "cpu", NEWEST, POW)
    reruns = (failing_from("3.3.0"), failing_from("3.1.0"), lambda _: None, None)
    found = [known.matches(replace(sighting, rerun=rerun)) for rerun in reruns]
    assert {m.bug.repro.id for ms in found for m in ms} == {"elementwise/pow_negative_base"}
    assert [matches[0].sure for matches in found] == [True, False, False, False]
    assert "on 3.2.0 this has the bug, unlike the repro" in found[1][0].reasons


def test_a_wrong_argument_is_not_surely_the_bug_of_a_wrong_result(known):
    overwritten = replace(NAN, stage=Stage.ARGUMENT)
    (match,) = known.matches(Sighting(overwritten, "cpu", NEWEST, POW, failing_from("3.3.0")))
    assert not match.sure


def test_wrong_values_of_other_ops_match_nothing(known):
    tanh = POW.replace("pow.Tensor_Tensor", "tanh")
    assert not known.matches(Sighting(NAN, "cpu", NEWEST, tanh, failing_from("3.3.0")))
    assert not known.matches(Sighting(NAN, "cpu", NEWEST))


@pytest.mark.parametrize(("target", "version"), [("cpu", "3.1.0"), ("rocm", "3.14.0")])
def test_a_repro_that_passes_there_is_ruled_out(known, target, version):
    (match,) = known.matches(Sighting(NAN, target, Version.parse(version), POW))
    assert match.ruled_out and not match.sure


def test_a_message_alone_finds_a_compile_error(known):
    said = "error: failed to legalize operation 'torch.vtensor.literal': %7 = anything"
    (match,) = known.matches(Sighting(Failure(Outcome.ERROR, Stage.COMPILE, (said,))))
    assert (match.bug.repro.id, match.sure) == ("elementwise/bool_scalar_and", False)
    other = Failure(Outcome.ERROR, Stage.COMPILE, (said.replace("vtensor.literal", "aten.x"),))
    assert not known.matches(Sighting(other))


def test_traits_leave_out_names_shapes_comments_and_scaffolding():
    traits = traits_of("""
        // CHECK: %0 = math.exp %x
        func.func @main(%x: tensor<?x4xf16>) {
          %c = arith.constant 1 : index
          %0:2 = torch.operator "onnx.Elu"(%x) {torch.onnx.alpha = 1.0 : f32} : () -> ()
          %1 = "torch.operator"(%x) <{name = "onnx.Abs"}> : () -> ()
          %2 = "math.tanh"(%x) : () -> !torch.vtensor<[2,3],si8>
          return
        }""")
    assert traits.ops == {"onnx.Elu", "onnx.Abs", "math.tanh"}
    assert traits.details == {"f16", "si8", "dynamic", "attribute alpha"}


@given(st.lists(st.sampled_from("bpou"), min_size=1, max_size=12), st.integers(0, 11))
def test_a_span_holds_only_releases_with_the_bug(states, at):
    outcomes = {"b": "crash", "p": "pass", "o": "error", "u": "unsupported"}
    entries = [
        Entry(version, "cpu", (), Fingerprint(Outcome(outcomes[state]), state == "b"))
        for version, state in zip(RELEASES, states, strict=False)
    ]
    span = span_at(entries, RELEASES[at])
    assert bool(span) == ("b" in states)
    if span:
        first, last = entries.index(span.first), entries.index(span.last)
        assert set(states[first : last + 1]) <= {"b", "u"}
        assert not any(entry.reproduced for entry in filter(None, (span.before, *span.later)))
        assert states[at : at + 1] != ["b"] or first <= at <= last


@pytest.mark.parametrize(("at", "agrees"), [(1, True), (2, False)])
def test_old_failures_in_common_do_not_count_once_the_repro_fails_in_another_way(at, agrees):
    shown = [Fingerprint(Outcome.WRONG, True)] * 2 + [Fingerprint(Outcome.ERROR, False)]
    entries = [Entry(v, "cpu", (), each) for v, each in zip(RELEASES, shown, strict=False)]
    span, always = span_at(entries, RELEASES[at]), failing_from(RELEASES[0].name)
    assert bool(compare(span, RELEASES[at], always, lambda _: True).agreements) is agrees


def test_wrong_values_are_not_surely_a_bug_that_does_not_compile_on_that_release(project):
    project.borrow("scatter/index_put_bool_mask")
    known, program = KnownBugs.of(project.root), (project.root / "repros/scatter").glob("*.mlir")
    differing = Mismatch(Difference.ELEMENTS, "73", "-7", 3, 5, (3, 0))
    sighting = Sighting(replace(NAN, mismatch=differing), "cpu", None, next(program).read_text())
    on = (replace(sighting, version=Version.parse(name)) for name in ("3.12.0", "20240226.813"))
    assert [known.matches(each)[0].same_symptom for each in on] == [True, False]
