"""The installed IREE behind an iree-run-module that can list other GPUs, break, or keep a log.

The listings have the layout of `device_util.c`, and of `dump_device_info` in each driver's source.
"""

import shlex

import numpy as np
import pytest

from iree_regress.execution.device_listing import list_devices
from iree_regress.reference.values import CallValues, Values
from iree_regress.repro.digests import reference_digest
from iree_regress.system import process
from iree_regress.toolchain.toolchain import Toolchain

X = np.arange(4, dtype=np.float32)
RULE = "# ===" + "-" * 70 + "==="


def add(project, name, program, expected, argument=X):
    """With stored values, so that no test here waits for torch."""
    path = project.add(name, program, "# unused\n")
    values = Values(
        (CallValues((argument,), (expected,), {}),),
        reference=reference_digest(path.with_suffix(".py")),
    )
    (project.root / "golden").mkdir(exist_ok=True)
    (project.root / f"golden/{name}.npz").write_bytes(values.to_bytes())
    return path


def installed_programs():
    return Toolchain.installed().local


def lavapipe_uri():
    """The test is skipped where there is none."""
    devices = list_devices(installed_programs(), "vulkan").devices
    if not (uris := [gpu.uri for gpu in devices if gpu.chip == "lavapipe"]):
        pytest.skip("needs Mesa's lavapipe (mesa-vulkan-drivers) on a CPU with AVX2")
    return uris[0]


def skip_beside_a_real(driver):
    if process.run([installed_programs().runtime, f"--list_devices={driver}"]).ok:
        pytest.skip(f"is about a machine with no {driver} driver")


def entry(uri, name, body):
    return f"{RULE}\n# --device={uri}\n#   {name}\n{RULE}\n{body}\n"


def hip_entry(n, arch):
    body = (
        "\n- amdhip64_dylib_path: /opt/rocm/lib/libamdhip64.so\n- gpu-compute-capability: 9.4"
        f"\n- gpu-arch-name: {arch}\n\n- launch-max-block-dims: (1024, 1024, 1024)\n"
    )
    return entry(f"hip://GPU-3000000{n}-0000-0000-0000-000000000000", "AMD Instinct", body)


def cuda_entry(capability):
    body = f"\n- gpu-compute-capability: {capability}\n- driver-max-cuda-version: 12.4\n"
    return entry("cuda://GPU-50000000-0000-0000-0000-000000000000", "NVIDIA", body)


def toolchain_with(folder, script):
    """`script` runs first, in bash, with the real program as $real."""
    programs = installed_programs()
    folder.mkdir()
    (folder / "iree-compile").symlink_to(programs.compiler)
    (runtime := folder / "iree-run-module").write_text(
        f"#!/usr/bin/env bash\nreal={shlex.quote(str(programs.runtime))}\n"
        f'here={shlex.quote(str(folder))}\n{script}\nexec "$real" "$@"\n'
    )
    runtime.chmod(0o755)
    return folder


def listing(driver, *entries):
    text = shlex.quote("".join(entries))
    return f'if [ "$1" = --dump_devices={driver} ]; then printf %s {text}; exit; fi'
