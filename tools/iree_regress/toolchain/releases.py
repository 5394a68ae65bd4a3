"""The version table: all that differs between IREE's releases.

A release that is newer than the table needs no entry. Flags are listed newest spelling first, and a
toolchain takes the first one that its own --help shows, so nightlies and builds work too.
"""

from iree_regress.toolchain.versions import Version

COMMITS = {
    "20230815.614": "48f7394c6e24171da688095ee3427e0f36f271c8",
    "20231004.665": "bb51f6f1a1b4ee619fb09a7396f449dadb211447",
    "20231113.707": "e8c6432ee14e1d4bd917be8505465e2c96b94e28",
    "20231218.742": "e2dcbe13cea24fbe63df356ccb31796d129497ae",
    "20240129.785": "a2e983216e11259ff459e68ea027a5aea7e7feac",
    "20240226.813": "14895845b13cb776b33116c49998e2629e2fa1b8",
    "20240410.859": "b4273a4bfc66ba6dd8f62f6483d74d42a7b936f1",
    "20240621.931": "ac418d1f45d562bf9e9675bf69606c7d718e2432",
    "20240724.964": "1b60b62ed4b3f2a3c95f42b397889444c7df318c",
    "20240828.999": "d6762d431a3930c97961bdd743bd44b83be7e4ac",
    "20241104.1068": "9c85e30df30d6efcf68a7a1b594e89322bd6085d",
    "2.9.0": "cf95c943fab43044148e1c47a2839ad765346b7f",
    "3.0.0": "29c451b00ecc9f9e5466e9d1079e0d69147da700",
    "3.1.0": "d2242207764230ad398585a5771f9d54ce91b4c8",
    "3.2.0": "f3bef2de123f08b4fc3b0ce691494891bd6760d0",
    "3.3.0": "9f4212cc3a64487c5bc7b003e5e197295a8fddf5",
    "3.4.0": "aacf93a3f9ac1ba7c3bfde6ba493d89b3221bd99",
    "3.5.0": "2e8738e81cb205197eb636440038d0c4e37b6f4d",
    "3.6.0": "af56a4793d8e9eb0dca7b7bfc7f41ec50d4d23c1",
    "3.7.0": "b4da7b202cf21e07c418250f697565734f9e5f19",
    "3.7.1": "cb2048e0e7694c76ac1af36d5e3450aa3625995c",
    "3.8.0": "afe01bda52cf977a8e371caf147e38a38542622d",
    "3.9.0": "1a6681936a78138f7ae2b0fd9309d28dfe01ac5b",
    "3.10.0": "ae97779f59a81bc56f804927be57749bb22548fa",
    "3.11.0": "e4a3b0405d7d23554da26403658d0e8c3c5ecf25",
    "3.12.0": "2b05c5dbb2f2ecb27c0d3941e80ee8d2f16e890d",
    "3.13.0": "89ece87b89852100c0a4ac3d515e14842d090967",
    "3.14.0": "5332c68297a68fafd596277d7686f91009ebf1cb",
}
RELEASES = tuple(map(Version.parse, COMMITS))
# The day of each numbered release's commit or build; a dated version names its own.
CUT_ON = {
    "2.9.0": "2024-11-07",
    "3.0.0": "2024-11-16",
    "3.1.0": "2025-01-06",
    "3.2.0": "2025-02-05",
    "3.3.0": "2025-03-19",
    "3.4.0": "2025-04-29",
    "3.5.0": "2025-06-07",
    "3.6.0": "2025-07-18",
    "3.7.0": "2025-09-03",
    "3.7.1": "2025-09-08",
    "3.8.0": "2025-10-09",
    "3.9.0": "2025-11-24",
    "3.10.0": "2026-01-06",
    "3.11.0": "2026-03-15",
    "3.12.0": "2026-09-17",
    "3.13.0": "2026-10-16",
    "3.14.0": "2026-11-15",
}

# Only the native programs are used, so the wheel's Python need not be the host's.
WHEEL_PYTHONS = ("3.11", "3.12", "3.13", "3.14")

CHIP_FLAGS = {
    "rocm": ("--iree-rocm-target", "--iree-hip-target", "--iree-rocm-target-chip"),
    "cuda": ("--iree-cuda-target", "--iree-hal-cuda-llvm-target-arch"),
    "vulkan": ("--iree-vulkan-target",),
}
# From 3.12.0 the compiler knows lavapipe, by this name. An older one is told the same figures in a
# device attribute, under the key that it reads up to 3.6.0 and the one that it reads after.
LAVAPIPE_NAME = "llvmpipe"
_LAVAPIPE = (
    '#iree_gpu.target<arch = "llvmpipe", features = "spirv:v1.6,cap:Shader", wgp = <'
    "compute = fp64|fp32|fp16|int64|int32|int16|int8, storage = b64|b32|b16|b8, "
    "subgroup = shuffle|arithmetic, dot = dp4xi8toi32, mma = [], subgroup_size_choices = [8], "
    "max_workgroup_sizes = [1024, 1024, 1024], max_thread_count_per_workgroup = 1024, "
    "max_workgroup_memory_bytes = 32768, max_workgroup_counts = [65535, 65535, 65535]>>"
)
LAVAPIPE_EXECUTABLE = (
    '#hal.executable.target<"vulkan-spirv", "vulkan-spirv-fb", '
    f"{{iree.gpu.target = {_LAVAPIPE}, iree_codegen.target_info = {_LAVAPIPE}}}>"
)
CPU_FLAG = "--iree-llvmcpu-target-cpu"
DEVICE_FLAG = "--iree-hal-target-device"
BACKEND_FLAG = "--iree-hal-target-backends"
PHASE_DUMP_FLAG = "--dump-compilation-phases-to"
# Where this flag exists it is off by default, and a kernel that calls libm is left unlinked.
ROCM_LINK_FLAG = "--iree-rocm-link-bc"
KEEP_F64 = "--iree-input-demote-f64-to-f32=false"
ELISION_FLAGS = ("--mlir-elide-resource-strings-if-larger", "--mlir-elide-elementsattrs-if-larger")
# iree-run-module's help shows this once it can write raw bytes, which bf16 and f8 need.
RAW_OUTPUT_HELP = "--output=@file.bin"

FIRST_WITH = {
    "rocm": Version.parse("20231113.707"),
    "gfx950": Version.parse("3.5.0"),
    "sm_89": Version.parse("3.12.0"),
    "sm_120": Version.parse("3.12.0"),
    # Before, no flag could describe a device.
    "vulkan": Version.parse("20240828.999"),
}
LAST_WITH_GFX940 = Version.parse("3.2.0")
FIRST_WITHOUT_GFX940 = Version.parse("3.3.0")  # which segfaults on it
FIRST_TO_DETECT_TORCH = Version.parse("20231113.707")
# Before it, a call from one bytecode module to another releases each argument once too often.
FIRST_TO_RETAIN_ARGUMENTS = Version.parse("20231218.742")
FIRST_WITH_HIP = Version.parse("20240410.859")  # the runtime's driver
FIRST_TO_PRINT_BF16 = Version.parse("20231004.665")  # as numbers, and not as bytes
FIRST_WITH_TORCH = Version.parse("20231004.665")


def requirements(version: Version) -> list[str]:
    if version.dated:
        return [f"iree-compiler=={version}", f"iree-runtime=={version}"]
    # A patch release of the compiler, such as 3.7.1, may have no runtime of its own.
    series = ".".join(map(str, version.key[1:3]))
    runtime = f">={series},<={version}" if version.final else f"=={version}"
    return [f"iree-base-compiler=={version}", f"iree-base-runtime{runtime}"]


def is_nightly(version: Version) -> bool:
    return version not in RELEASES if version.dated else not version.final


def is_release(version: Version) -> bool:
    return version.final and not is_nightly(version)
