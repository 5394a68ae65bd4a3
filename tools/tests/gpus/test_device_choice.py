"""Which GPU is taken, and what is said where there is none. No GPU is needed."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stand_in_gpus import (
    X,
    add,
    cuda_entry,
    entry,
    hip_entry,
    listing,
    skip_beside_a_real,
    toolchain_with,
)

from iree_regress.evaluation.session import Session
from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.execution.device_listing import Listing, parse_dump
from iree_regress.execution.devices import find_executor
from iree_regress.execution.executor import NotRun
from iree_regress.system.faults import Fault
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain
from support import IDENTITY, result_of

# What the runtime prints for the trial program, which only a real GPU could compute.
ANSWERS = 'case "$*" in *trial.vmfb*) echo "2xf32=6129 6138"; exit;; esac'


@pytest.mark.parametrize(
    ("text", "chip"),
    [
        (hip_entry(0, "gfx942:sramecc+:xnack-"), "gfx942"),
        (hip_entry(0, "gfx1100"), "gfx1100"),
        (cuda_entry("8.0"), "sm_80"),
        (cuda_entry("12.0"), "sm_120"),
        (entry("vulkan://GPU-6d", "x", "name: llvmpipe (LLVM 15.0.6, 256 bits)"), "lavapipe"),
        (entry("vulkan://GPU-6d", "x", "name: llvmpipe (LLVM 15.0.6, 128 bits)"), ""),
        (entry("vulkan://00", "AMD Radeon RX 7900 XTX (RADV NAVI31)", ""), "rdna3"),
        (entry("vulkan://00", "AMD Radeon RX 6800 (RADV NAVI21)", ""), ""),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_the_chip_is_read_from_the_listing(text, chip):
    assert [gpu.chip for gpu in parse_dump("# Enumerated devices\n\n" + text)] == [chip]


@given(st.lists(st.sampled_from(["gfx90a", "gfx942", "gfx950"]), max_size=8), st.text())
def test_each_device_keeps_its_own_fields(chips, noise):
    text = noise + "\n" + "".join(hip_entry(n, chip) for n, chip in enumerate(chips))
    found = Listing(parse_dump(text))
    assert [gpu.chip for gpu in found.devices] == chips
    for n, gpu in enumerate(found.devices):
        assert found.named(f"hip://{n}") == found.named(f"hip://{gpu.uuid.upper()}") == [gpu]


def found(tmp_path, target, script, *devices):
    toolchain = Toolchain.folder(toolchain_with(tmp_path / "iree", script))
    with Session(devices=DeviceChoice.parse(devices)) as session:
        return find_executor(Target.parse(target), toolchain, session.devices, session)


@pytest.mark.parametrize(("devices", "taken"), [((), "02"), (("hip://2", "hip://1"), "2")])
def test_only_devices_of_the_chip_are_taken(tmp_path, devices, taken):
    skip_beside_a_real("hip")
    three = [hip_entry(n, chip) for n, chip in enumerate(["gfx942", "gfx90a", "gfx942:xnack-"])]
    device = found(tmp_path, "rocm:gfx942", f"{listing('hip', *three)}\n{ANSWERS}", *devices)
    assert "".join(uri[len("hip://GPU-3000000")] for uri in device.uris) == taken


def test_a_driver_that_is_upgraded_behind_the_same_path_is_another_device(tmp_path):
    skip_beside_a_real("hip")
    library = tmp_path / "libamdhip64.so"
    listed = hip_entry(0, "gfx942").replace("/opt/rocm/lib/libamdhip64.so", str(library))
    identities = set()
    for version in ("6.2", "6.3.1"):
        library.write_text(version)
        (folder := tmp_path / version).mkdir()
        identities.add(
            found(folder, "rocm:gfx942", f"{listing('hip', listed)}\n{ANSWERS}").identity
        )
    assert len(identities) == 2


@pytest.mark.parametrize(("capability", "runs"), [("9.0", True), ("8.6", False), ("7.5", False)])
def test_sm_80_runs_only_where_there_is_room_for_it(tmp_path, capability, runs):
    skip_beside_a_real("cuda")
    script = f"{listing('cuda', cuda_entry(capability))}\n{ANSWERS}"
    assert isinstance(found(tmp_path, "cuda:sm_80", script), NotRun) != runs


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (listing("hip", hip_entry(0, "gfx90a")) + "\n" + ANSWERS, ""),
        (listing("hip", hip_entry(0, "gfx942")), "fails a trivial program"),
        (listing("hip", hip_entry(0, "gfx942")) + "\necho 2xf32=0 0; exit", "it gives 0 0 for"),
        ("echo 'a.c:1: INTERNAL; hipErrorNotInitialized'; exit 1", "hipErrorNotInitialized"),
        ("kill -SEGV $$", "the hip driver fails: it crashes"),
    ],
    ids=["other chip", "cannot run", "wrong answer", "cannot list", "crashes"],
)
def test_another_chip_or_a_broken_driver_never_counts_as_a_run_on_the_gpu(project, script, reason):
    skip_beside_a_real("hip")
    path = add(project, "same", IDENTITY, X)
    folder = toolchain_with(project.root / "iree", script)
    result = result_of(path, "rocm:gfx942", str(folder))
    assert (result.outcome, result.ran_on) == ("pass", "" if reason else "emulator")
    assert reason in result.not_run


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["run", "--target", "rocm"], 2),
        (["run", "--target", "rocm:gfx940"], 2),  # where every job would be skipped
        (["history", "repros", "--target", "rocm", "--iree", "installed", "--record"], 2),
        (["probe", "same", "--target", "rocm"], 128),
    ],
    ids=["run", "skipped", "history", "probe"],
)
def test_a_required_device_that_is_missing_is_a_fault(project, arguments, code):
    skip_beside_a_real("hip")
    project.add("same", IDENTITY)
    ran = project.cli(*arguments, "--require-run", "rocm")
    assert ran.code == code
    assert "is required to run, but there is no rocm:gfx94" in ran.err
    assert "the hip driver is not installed" in ran.err
    assert not list(project.root.glob("golden/*.json"))


def test_a_suite_can_require_a_device(project):
    project.add("same", IDENTITY)
    project.write("suites/mi300.toml", 'targets = ["rocm"]\nrequire-run = ["rocm"]\n')
    ran = project.cli("run", "--suite", "mi300", env={"IREE_REGRESS_DEVICE": "none"})
    assert (ran.code, "GPUs are turned off" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("devices", "required", "message"),
    [
        (["0"], [], "--device 0: expected none, emulator, DRIVER or DRIVER://ID"),
        (["none", "hip://0"], [], "exclude each other"),
        (["none", "emulator"], [], "exclude each other"),
        (["emulator", "hip://0"], [], "exclude each other"),
        (["cuda://0"], [], "--device cuda://0: nothing in this run is for cuda"),
        ([], ["hip"], "--require-run: unknown target 'hip'"),
        ([], ["vulkan"], "nothing in this run is for vulkan"),
        ([], ["rocm:gfx950"], "nothing in this run is for rocm:gfx950"),
    ],
)
def test_an_option_that_can_have_no_effect_is_refused(devices, required, message):
    with pytest.raises(Fault, match=message):
        DeviceChoice.parse(devices, required, [Target("cpu"), Target("rocm")])


def test_a_named_device_has_to_exist(tmp_path):
    skip_beside_a_real("hip")
    with pytest.raises(Fault, match="there is no device hip://1: there are hip://GPU-30000000"):
        found(tmp_path, "rocm:gfx942", listing("hip", hip_entry(0, "gfx942")), "hip://1")


def test_a_wrong_result_on_record_is_skipped_without_the_device_and_stays_on_record(project):
    add(project, "same", "// BUG: wrong: result 0\n" + IDENTITY, X)
    record = ["history", "repros", "--target", "rocm", "--iree", "installed", "--record"]
    assert project.cli(*record, "--device", "none").code == 0
    path = project.root / "golden/same.json"
    data = json.loads(path.read_text())
    data["entries"][0] |= {"outcome": "wrong", "reproduced": True, "ran": True, "bugs": [1]}
    path.write_text(json.dumps(data))

    ran = project.cli("run", "--target", "rocm", "--device", "none", with_json=True)
    assert (ran.code, ran.results[0]["status"], ran.results[0]["ran"]) == (0, "skipped", False)
    project.cli(*record, "--device", "none")
    assert json.loads(path.read_text())["entries"][0]["outcome"] == "wrong"
