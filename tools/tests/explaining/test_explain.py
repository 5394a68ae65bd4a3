"""`explain` on real bugs of the installed IREE, with two releases to compare with."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iree_regress.explaining.workarounds import first_passing
from support import DOUBLE, FIRST_WITHOUT_GFX940, LAST_WITH_GFX940, ROOT

POW = "elementwise/pow_negative_base"
RELEASES = ["--releases", f"{LAST_WITH_GFX940}..{FIRST_WITHOUT_GFX940}"]
NET = """\
import torch

class Layer(torch.nn.Module):
    def __init__(self, shift):
        super().__init__()
        self.fc, self.shift = torch.nn.Linear(8, 8), shift
        self.register_buffer("p", torch.tensor(2.0))

    def forward(self, x):
        return (self.fc(x).tanh() + self.shift) ** self.p * 0.1

class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = torch.nn.Sequential(*map(Layer, (2, 2, -2, 2)))

    def forward(self, x):
        return self.layers(x)

reference = Net()

def inputs():
    return (torch.randn(4, 8),)
"""
POW_OF_A_SUM = """\
!t = !torch.vtensor<[3,5],f32>
func.func @main(%x: !t, %y: !t) -> !t {
  %rounded = torch.aten.floor %y : !t -> !t
  %power = torch.aten.pow.Tensor_Tensor %x, %rounded : !t, !t -> !t
  return %power : !t
}
"""
ITS_REFERENCE = """\
import torch
def inputs():
    return -1 - torch.rand(3, 5), 2 + torch.rand(3, 5)
def reference(x, y):
    return x ** y.floor()
"""


def explain(project, source, *options, **more):
    return project.cli("explain", source, "--target", "cpu", *options, with_json=True, **more)


def test_the_layer_the_line_the_known_bug_and_a_way_around_are_named(project):
    project.borrow(POW)
    model = project.write("my models/net.py", NET)
    ran = explain(project, model, *RELEASES)
    [finding] = ran.json["findings"]
    assert (ran.code, finding["outcome"]) == (1, "wrong")
    where = finding["where"]
    assert (where["module"], where["op"]) == ("layers.2", "torch.aten.pow.Tensor_Tensor")
    assert where["location"].endswith("net.py:10")
    assert [(match["repro"], match["sure"]) for match in finding["known"]] == [(POW, True)]
    assert finding["workarounds"] == [{"iree": LAST_WITH_GFX940, "ran_on": "cpu"}]
    assert [path.name for path in model.parent.iterdir()] == ["net.py"]


@pytest.mark.parametrize("in_the_corpus", [POW, "elementwise/remainder_negative"])
@pytest.mark.slow
def test_nothing_is_sure_without_a_release_to_confirm_it(project, in_the_corpus):
    project.borrow(in_the_corpus)
    project.write("sum.py", ITS_REFERENCE)
    ran = explain(project, project.write("sum.mlir", POW_OF_A_SUM), "--releases", "none")
    [finding] = ran.json["findings"]
    assert finding["where"]["op"] == "torch.aten.pow.Tensor_Tensor"
    matches = [(match["repro"], match["sure"]) for match in finding["known"]]
    assert matches == [(POW, False)] * (in_the_corpus == POW)


@pytest.mark.slow
def test_add_refuses_a_second_program_with_a_known_bug(project):
    project.borrow(POW)
    project.write("sum.py", ITS_REFERENCE)
    source = project.write("sum.mlir", POW_OF_A_SUM)
    ran = project.cli("add", source, "--target", "cpu", "--iree", RELEASES[1])
    assert ran.code == 1 and f"This is the bug of {POW}" in ran.text
    assert len(list(project.root.glob("repros/**/*.mlir"))) == 1


def test_a_pass_says_that_no_values_were_compared(project):
    ran = explain(project, project.write("double.mlir", DOUBLE), "--releases", "none")
    assert (ran.code, ran.json["findings"]) == (0, [])
    assert "No values were compared" in ran.out


def test_a_log_is_matched_and_nothing_in_it_is_run(project):
    log = f"""\
$ touch {project.root}/ran && iree-compile m.mlir --iree-hal-target-backends=rocm
m.mlir:9:8: error: 'func.func' op uses 1048576 bytes of shared memory; exceeded the limit of 65536 bytes
  %0 = torch.aten.embedding %table, %indices
       ^
"""
    ran = project.cli(
        "explain", "-", "--corpus", ROOT, stdin=log.replace("\n", "\r\n"), with_json=True
    )
    [finding] = ran.json["findings"]
    assert (ran.code, finding["outcome"], finding["target"]) == (1, "error", "rocm")
    assert finding["where"]["location"] == "m.mlir:9"
    assert finding["known"] and not any(match["sure"] for match in finding["known"])
    assert not (project.root / "ran").exists()


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("notes.txt", "All went well.\n", "no error or crash"),
        ("model.bin", "\0\1\2", "no UTF-8 text"),
        ("gone.py", None, "there is no such file"),
    ],
)
def test_what_is_neither_a_program_nor_a_log_is_refused(project, name, text, words):
    if text:
        project.write(name, text)
    ran = project.cli("explain", name)
    assert ran.code == 2 and words in ran.err and name in ran.err


@given(st.integers(0, 40), st.integers(0, 45))
def test_the_nearest_release_that_passes_is_found_in_few_tries(count, first):
    tried = []

    def passes(position):
        tried.append(position)
        return position >= first

    assert first_passing(count, passes) == (first if first < count else None)
    assert len(tried) <= 2 * count.bit_length() + 1
