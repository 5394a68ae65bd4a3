"""Stand-ins for builds of IREE with assertions or sanitizers. Their work is the installed IREE's."""

import shlex

from iree_regress.toolchain.selection import select_toolchain

DEVICE_ASSERTION = 'globalOp && "global reference must be valid"'

# As compiler-rt prints them, with the status that each ends the program with by default.
SANITIZERS = {
    "AddressSanitizer: heap-use-after-free": (
        1,
        """\
=================================================================
==4711==ERROR: AddressSanitizer: heap-use-after-free on address 0x602000000010 at pc 0x55d0c8a0b1c7 bp 0x7ffc5e1a3f70 sp 0x7ffc5e1a3f68
READ of size 4 at 0x602000000010 thread T0
    #0 0x55d0c8a0b1c6 in fold(mlir::Operation*) /src/iree/Fold.cpp:41:10
    #1 0x55d0c8a0b2aa in main /src/iree/main.cc:9:3

freed by thread T0 here:
    #0 0x7f1f2e6b76a8 in free /src/compiler-rt/asan_malloc_linux.cpp:52

SUMMARY: AddressSanitizer: heap-use-after-free /src/iree/Fold.cpp:41:10 in fold(mlir::Operation*)
==4711==ABORTING""",
    ),
    "LeakSanitizer: detected memory leaks": (
        1,
        """
=================================================================
==4711==ERROR: LeakSanitizer: detected memory leaks

Direct leak of 7 byte(s) in 1 object(s) allocated from:
    #0 0x55d0c8a0b1c6 in fold(mlir::Operation*) /src/iree/Fold.cpp:41:10

SUMMARY: AddressSanitizer: 7 byte(s) leaked in 1 allocation(s).""",
    ),
    "ThreadSanitizer: data race": (
        66,
        """\
==================
WARNING: ThreadSanitizer: data race (pid=4711)
  Write of size 4 at 0x55d0c8a0e014 by thread T1:
    #0 fold(mlir::Operation*) /src/iree/Fold.cpp:41:10 (iree+0x11c6)

SUMMARY: ThreadSanitizer: data race /src/iree/Fold.cpp:41:10 in fold(mlir::Operation*)
==================""",
    ),
    "UndefinedBehaviorSanitizer: shift exponent 64 is too large for 64-bit type 'long'": (
        0,
        """\
/src/iree/Fold.cpp:41:10: runtime error: shift exponent 64 is too large for 64-bit type 'long'
SUMMARY: UndefinedBehaviorSanitizer: undefined-behavior /src/iree/Fold.cpp:41:10 in """,
    ),
}


def build(folder, endings, work='"$real" "$@"'):
    """`endings` has, by program, the shell code that follows its work, whose status is $status."""
    folder.mkdir(parents=True)
    with select_toolchain("installed").open() as programs:
        real = {
            name: programs.path(name) for name in ("iree-compile", "iree-opt", "iree-run-module")
        }
    for name, path in real.items():
        (folder / name).write_text(
            f"""#!/bin/bash
real={shlex.quote(str(path))}
case "$1" in --help*|--version|--list_*|--dump_devices*) exec "$real" "$@"; esac
{work}; status=$?
{endings.get(name, "")}
exit $status
"""
        )
        (folder / name).chmod(0o755)
    return folder


def saying(text):
    return f"printf '%s\\n' {shlex.quote(text)} >&2"


def reporting(summary):
    status, text = SANITIZERS[summary]
    return f"{saying(text)}; (( status )) || status={status}"


def asserting(condition, instead_of="$status -ne 0"):
    """glibc's message, and then LLVM's stack dump. With MLIR's crash reproducer on, MLIR catches the
    signal and names the pass, as it does for the real failure."""
    function = (
        f"auto mlir::iree_compiler::walk({'llvm::function_ref<void (mlir::Value)>, ' * 90}int)"
    )
    message = f"iree-compile: /src/iree/DeviceAnalysis.cpp:177: {function}: Assertion `{condition}' failed."
    symbolized = """\
 #0 0x00007f3a1c2b41d8 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) /src/llvm/Signals.inc:723:13
 #1 0x00007f3a1525b050 (/lib/x86_64-linux-gnu/libc.so.6+0x3c050)
 #2 0x00007f3a15245472 abort ./stdlib/abort.c:81:7
 #3 0x00007f3a1e0c9a11 DeviceAnalysis::gatherDeviceAffinityTargets() /src/iree/DeviceAnalysis.cpp:177:16"""
    bare = "0  libIREECompiler.so 0x00007f3a1c2b41d8 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) + 40"
    return f"""
if [ {instead_of} ]; then
  {saying(message)}
  [[ "$*" = *crash-reproducer* ]] && exit 1
  {saying("Stack dump:")}
  if [ -n "$LLVM_DISABLE_SYMBOLIZATION" ]; then {saying(bare)}; else {saying(symbolized)}; fi
  kill -ABRT $$
fi"""
