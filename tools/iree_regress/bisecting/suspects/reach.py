"""Whether a file of IREE's tree can take part in a compile or a run, going by its path."""

import re

from iree_regress.bisecting.suspects.clues import Clues
from iree_regress.bisecting.suspects.patches import FRONTENDS, LLVM

_TEST = re.compile(r"(?:^|/)(?:tests?|e2e_testing|torch_mlir_e2e_test|cts)/|_(?:test|benchmark)\.")
_SOURCE = re.compile(r"\.(?:cpp|cc|c|h|td|inl|mlir|pdll)$")
_COMPILER = re.compile(
    r"compiler/(?:src|plugins)/|llvm-external-projects/|runtime/src/iree/builtins/"
    r"|third_party/(?:torch-mlir/(?:lib|include)|stablehlo/stablehlo)/"
)
_GPUS = ("rocm", "cuda", "vulkan")
# The first that fits says which target families use a file.
_FAMILIES = {
    r"(?i)metal|webgpu|vmvx|wgsl|riscv|drivers/amdgpu": (),
    r"(?i)spirv|vulkan": ("vulkan",),
    r"(?i)cuda|nvvm|nvidia": ("cuda",),
    r"(?i)rocm|rocdl|amdgpu|/hip/": ("rocm",),
    r"LLVMGPU": ("rocm", "cuda"),
    r"GPU": _GPUS,
    r"CPU|builtins/|hal/local/|drivers/local_|iree/task/": ("cpu",),
}
# The ops, of which a program needs one to pass through a file.
_INPUTS = {
    r"(?i)onnx": ("torch.operator", "onnx."),
    r"(?i)tosa": ("tosa.",),
    r"(?i)stablehlo|mhlo": ("stablehlo.", "chlo.", "vhlo.", "mhlo."),
    r"(?i)torch": ("torch.", "tm_tensor."),
}


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def is_reached(path: str, clues: Clues) -> bool:
    if path == LLVM:
        return True
    if path not in FRONTENDS:
        runs = bool(clues.failure and clues.failure.outcome.needs_device)
        in_use = _COMPILER.match(path) or (runs and path.startswith("runtime/src/"))
        if not in_use or is_test(path) or not _SOURCE.search(path):
            return False
    families = next((f for where, f in _FAMILIES.items() if re.search(where, path)), None)
    dialects = next((d for where, d in _INPUTS.items() if re.search(where, path)), None)
    # A plain lit test has no target.
    has_target = families is None or clues.family in (*families, "none")
    return has_target and (not dialects or any(op.startswith(dialects) for op in clues.program))
