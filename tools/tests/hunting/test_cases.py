"""A case is the same for its seed and number, and is kept only if it has one right answer."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from iree_regress.evaluation.session import Session
from iree_regress.failures.failure import Difference, Failure, Mismatch, Outcome, Stage
from iree_regress.hunting.causes import Cause, is_known_as, is_refusal
from iree_regress.hunting.hunt import HuntOptions, try_cases
from iree_regress.hunting.prepared import Discard, Label, Prepared, Reason
from iree_regress.hunting.sources.case import Case
from iree_regress.hunting.sources.expected import expected_of
from iree_regress.hunting.sources.graphs import Graphs
from iree_regress.hunting.sources.op_samples import OpSamples
from iree_regress.recognising.known_bugs import KnownBugs
from iree_regress.recognising.sighting import Sighting
from iree_regress.records.results_file import Shard
from iree_regress.reference.values import CallValues
from iree_regress.repro.corpus import bundled_corpus
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain
from support import DOUBLE

X = torch.tensor([3.0, 1.0, 1.0, 300.0])
TWICE = torch.tensor([0, 0])


def case(function, x=X):
    return Case(Label("ops", 0, "op"), lambda x: (function(x),), (x,), dynamic=False)


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda x: x.to(torch.int8), Reason.OVERFLOW),
        (lambda x: x.int() << 40, Reason.OVERFLOW),
        (lambda x: x.topk(3).indices, Reason.TIES),
        (lambda x: x.scatter(0, TWICE, x[:2]), Reason.DUPLICATE_INDICES),
        (lambda x: x + torch.empty_like(x), Reason.UNINITIALISED),
        (lambda x: x + torch.rand_like(x), Reason.RANDOM),
        (lambda x: (x + 1e9) - 1e9, Reason.ILL_CONDITIONED),
        (lambda x: x.double().exp().float(), Reason.WIDE_TYPE),
    ],
)
def test_a_case_without_one_right_answer_is_discarded(function, reason):
    with pytest.raises(Discard) as raised:
        expected_of(case(function))
    assert raised.value.reason is reason


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x.to(torch.int16),
        lambda x: x.topk(3).values,
        lambda x: x.argmin(),
        lambda x: x.sort(stable=True).indices,
        lambda x: x.scatter_add(0, TWICE, x[:2]),
        lambda x: torch.empty_like(x).copy_(x),
    ],
)
def test_its_well_defined_neighbour_is_kept(function):
    [result] = expected_of(case(function)).results
    assert np.array_equal(result, function(X).numpy())


def test_a_seed_and_a_number_give_the_same_graph_again():
    def graph(seed, number):
        made = Graphs(seed, "").case(number)
        return made.label.title, [each.tolist() for each in made.arguments]

    first = [graph(1, number) for number in range(20)]
    assert [graph(1, number) for number in reversed(range(20))] == first[::-1]
    assert [graph(2, number) for number in range(20)] != first


def test_the_shards_share_out_every_case_once(tmp_path):
    def numbers(index):
        toolchain = Toolchain.installed()
        return HuntOptions(
            tmp_path, toolchain, (), shard=Shard(index, 3), cases=range(5, 40)
        ).numbers

    assert sorted(n for index in (1, 2, 3) for n in numbers(index)) == list(range(5, 40))


def trial_of(batch, folder):
    cases = [Prepared(Label("ops", number, "add"), *each) for number, each in enumerate(batch)]
    options = HuntOptions(folder, Toolchain.installed(), (Target("cpu"),))
    with Session(use_cache=False) as session:
        [trial] = try_cases(cases, options, session)
    return trial


def test_only_the_cases_of_a_batch_that_fail_are_blamed(tmp_path):
    x = X.numpy()
    malformed = DOUBLE.replace("%x, %x", "%x, %z")
    programs = [(DOUBLE, 2 * x), (malformed, 2 * x), (DOUBLE, 3 * x), (DOUBLE, 2 * x)]
    batch = [(program, CallValues((x,), (expected,), {})) for program, expected in programs]
    trial = trial_of(batch, tmp_path)
    outcomes = {case.label.number: failure.outcome for case, failure in trial.failures.items()}
    assert (outcomes, trial.not_run, trial.faults) == ({1: "error", 2: "wrong"}, [], {})


def test_a_wrong_value_of_joined_cases_has_the_number_that_it_has_in_its_own_case(tmp_path):
    x = X.numpy()
    both = DOUBLE.replace("-> tensor<4xf32>", "-> (tensor<4xf32>, tensor<4xf32>)")
    both = both.replace("return %y : ", "return %y, %y : tensor<4xf32>, ")
    loose = {"result 1": (0.6, 0.0)}
    values = CallValues((x,), (2 * x, 3 * x), {})
    batch = [(both, replace(values, tolerances=own)) for own in (loose, {}, loose)]
    trial = trial_of(batch, tmp_path)
    assert {case.label.number: each.part for case, each in trial.failures.items()} == {
        1: "result 1"
    }


def test_a_case_that_stops_the_joined_call_does_not_hide_the_others(tmp_path):
    x = X.numpy()
    stop = '%no = arith.constant false\n  cf.assert %no, "stop"\n  return'
    programs = [(DOUBLE, 2 * x), (DOUBLE.replace("return", stop), 2 * x), (DOUBLE, 3 * x)]
    batch = [(program, CallValues((x,), (expected,), {})) for program, expected in programs]
    trial = trial_of(batch, tmp_path)
    outcomes = {case.label.number: failure.outcome for case, failure in trial.failures.items()}
    assert outcomes == {1: "run-error", 2: "wrong"}


def cause_of(failure, op):
    case = Prepared(Label("ops", 0, op), "", CallValues((X.numpy(),), (X.numpy(),), {}))
    return Cause.of(failure, case, [f"torch.aten.{op}"])


def error(message, failing_pass="ConvertTorchToLinalg"):
    return Failure(Outcome.ERROR, Stage.COMPILE, (f"error: {message}",), failing_pass=failing_pass)


@pytest.mark.parametrize("words", ["does not support bool", "is not yet implemented", "NYI: bool"])
def test_an_op_that_iree_says_it_lacks_is_no_bug(words):
    assert is_refusal(error(f"logit {words}"))
    assert not is_refusal(error("logit has operands of two types"))


def test_the_length_of_a_type_in_a_message_does_not_make_another_bug():
    def left_over(shape):
        types = f"from ('tensor<{shape}xsi64>') to ('tensor<{shape}xi64>')"
        return error(f"failed to legalize unresolved target materialization {types} that remained")

    assert cause_of(left_over("4"), "add").is_like(cause_of(left_over("70x32x129"), "select"))


def test_a_wrong_size_is_one_bug_of_its_op_whether_it_is_static_or_dynamic():
    cast = error("'tensor.cast' op operand type 'a' and result type 'b' are cast incompatible")
    mismatch = Mismatch(Difference.SHAPE, "[5]", "[3]")
    shape = Failure(Outcome.WRONG, Stage.RESULT, number=0, mismatch=mismatch)
    assert cause_of(cast, "pad").is_like(cause_of(shape, "pad"))
    assert not cause_of(cast, "pad").is_like(cause_of(cast, "fmax"))
    assert cause_of(cast, "fmin").is_like(cause_of(cast, "fmax"))
    assert not cause_of(shape, "pad").is_like(cause_of(error("no such thing"), "pad"))


def wrong_in(difference):
    mismatch = Mismatch(difference, "nan", "2", 4, 4)
    return Failure(Outcome.WRONG, Stage.RESULT, number=0, mismatch=mismatch)


def crash(failing_pass):
    return Failure(
        Outcome.CRASH,
        Stage.COMPILE,
        program="iree-compile",
        signal="SIGSEGV",
        failing_pass=failing_pass,
    )


CAST = "'tensor.cast' op operand type 'tensor<3xi1>' and result type 'tensor<7x3xi1>' are cast"


@pytest.mark.parametrize(
    ("failure", "op", "known"),
    [
        (wrong_in(Difference.NAN), "pow.Tensor_Tensor", "elementwise/pow_negative_base"),
        (wrong_in(Difference.NAN), "tanh", None),
        (wrong_in(Difference.ELEMENTS), "abs", None),  # The corpus has that for uint8 alone.
        (wrong_in(Difference.ELEMENTS), "gather", None),  # And that for StableHLO's.
        (wrong_in(Difference.SHAPE), "replication_pad1d", "shapes/replicate_pad_ignores_cropping"),
        (error(f"{CAST} incompatible"), "fmin", "elementwise/fmax_mask_not_broadcast"),
        (error(f"{CAST} incompatible"), "sinc", None),
        (crash("ConvertTorchToLinalg"), "conv1d", "convolution/unbatched_crashes"),
        (crash("ConvertTorchToLinalg"), "tanh", None),
        (error("no such thing"), "conv1d", None),
    ],
)
def test_a_finding_is_known_if_a_hunt_would_take_a_repro_for_the_same_bug(failure, op, known):
    program = f"%y = torch.aten.{op} %x : !torch.vtensor<[4],f32>"
    sighting = Sighting(failure, "cpu", Toolchain.installed().version, program)
    bugs = KnownBugs.of(bundled_corpus()).bugs
    found = [bug.repro.id for bug in bugs if is_known_as(bug, cause_of(failure, op), sighting)]
    assert found == [known] * bool(known)


def test_a_bug_that_is_fixed_by_this_release_hides_no_finding():
    bugs = {bug.repro.id: bug for bug in KnownBugs.of(bundled_corpus()).bugs}
    bug = bugs["shapes/permute_negative_axes"]
    assert bug.shown and not bug.shown_on("cpu", Toolchain.installed().version)


def test_inputs_that_different_ops_overwrite_are_one_bug():
    def cause(op, updated):
        values = CallValues((X.numpy(),), (X.numpy(),), updated)
        mismatch = Mismatch(Difference.ELEMENTS, "1", "2", 1, 4)
        failure = Failure(Outcome.WRONG, Stage.ARGUMENT, number=0, mismatch=mismatch)
        return Cause.of(failure, Prepared(Label("ops", 0, op), "", values), [f"torch.aten.{op}"])

    assert cause("scatter", {}).is_like(cause("index_put", {}))
    assert not cause("scatter", {0: X.numpy()}).is_like(cause("index_put", {0: X.numpy()}))


def test_each_dtype_meets_each_sample_of_an_op():
    source = OpSamples(0, "max.reduction_with_dim")
    cases = [source.case(number).arguments[0] for number in range(64)]
    shapes = {tensor.shape for tensor in cases}
    assert len(shapes) == 2
    for dtype in (torch.float32, torch.bool):
        assert {tensor.shape for tensor in cases if tensor.dtype is dtype} == shapes
