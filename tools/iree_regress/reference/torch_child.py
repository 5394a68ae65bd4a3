"""Work on references in a child process, since they are the user's code and torch is slow to load.

The child imports the work's module once, and gives each reference a fork of its own.
"""

import importlib
import json
import os
import runpy
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from iree_regress.reference.exported import export_settings
from iree_regress.reference.installed_torch import torch_version
from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.system.files import write_atomically
from iree_regress.toolchain.packages import leased_packages


@contextmanager
def outputs_of(
    work: str,
    jobs: Mapping[Path, Sequence[str]],
    *,
    seed: int = 0,
    seconds_each: float = 3600,
    is_wrapper: bool = False,
) -> Iterator[dict[Path, Path | Fault]]:
    """Calls `MODULE:FUNCTION` with each reference, a file to write and that job's arguments.

    The files last as long as the block. `is_wrapper` says that the references are generated ones,
    so that an error is placed in the user's file under Inputs/.
    """
    if not torch_version():
        hint = "which needs torch: install it with `pip install torch`"
        yield {r: Fault(f"{'a model' if is_wrapper else r} has to be run, {hint}") for r in jobs}
        return
    with tempfile.TemporaryDirectory(prefix="iree-regress-") as folder, ExitStack() as leases:
        outputs = {reference: Path(folder, f"{n}.out") for n, reference in enumerate(jobs)}
        calls = []
        for reference, output in outputs.items():
            try:  # A model may import the frontend that it was exported with.
                pins = tuple(export_settings(reference).get("EXPORTED_WITH", ()))
                packages = str(leases.enter_context(leased_packages(pins))) if pins else ""
            except Fault as fault:
                output.with_suffix(".end").write_text(str(fault))
                continue
            path = reference.parent.resolve() / reference.name
            calls.append([str(path), str(output), packages, *jobs[reference]])
        Path(folder, "jobs.json").write_text(json.dumps([work, seed, is_wrapper, calls]))
        finished = process.run(
            [sys.executable, "-m", __name__, "jobs.json"],
            cwd=Path(folder),
            env=child_environment(),
            timeout=seconds_each * len(jobs),
        )

        def collected(reference: Path, output: Path) -> Path | Fault:
            if (verdict := output.with_suffix(".end")).exists():
                return Fault(complaint) if (complaint := verdict.read_text()) else output
            how = "ran out of time" if finished.timed_out else "ended without a result"
            who = "torch" if is_wrapper else f"{reference}: the reference"
            return Fault(f"{who} {how}\n{finished.last_lines()}".strip())

        yield {reference: collected(reference, output) for reference, output in outputs.items()}


def child_environment() -> dict[str, str]:
    """With which a child imports this very package."""
    search = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
    return {"PYTHONPATH": os.pathsep.join(filter(None, search))}


@contextmanager
def output_of_wrapper(work: str, reference: Path) -> Iterator[Path]:
    """As `outputs_of`, for one reference that stands in a scratch folder."""
    with outputs_of(work, {reference: ()}, is_wrapper=True) as outputs:
        if isinstance(output := outputs[reference], Fault):
            raise output
        yield output


def load_reference(path: Path) -> dict[str, Any]:
    """Runs the file, and gives what it defines."""
    # Last, so that a reference named like a standard module shadows nothing.
    sys.path += [str(path.parent), str(path.parent / "Inputs")]
    return runpy.run_path(str(path), run_name="reference")


def _complaint(error: BaseException, path: Path, is_wrapper: bool) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    if is_wrapper:
        model = path.parent / export_settings(path).get("SOURCE", "")
        inputs = str(path.parent / "Inputs")
        own = [f for f in frames if f.filename.startswith(inputs) or f.filename == str(model)]
        place = f"{Path(own[-1].filename).name}:{own[-1].lineno}: " if own else ""
        cause = " ".join(str(error).strip().splitlines()[:3])[:500]
        return f"{place}{type(error).__name__}: {cause}"
    own = [frame for frame in frames if frame.filename == str(path)]
    line = own[-1].lineno if own else getattr(error, "lineno", None)
    raised = "" if isinstance(error, Fault) else f"the reference raised {type(error).__name__}: "
    return f"{path}{f':{line}' if line else ''}: {raised}{error}"[:2000]


def _serve(work: str, seed: int, is_wrapper: bool, calls: list[list[str]]) -> None:
    import torch

    sys.dont_write_bytecode = True
    module, _, name = work.partition(":")
    function: Callable[..., None] = getattr(importlib.import_module(module), name)
    for path, output, packages, *arguments in calls:
        if child := os.fork():
            os.waitpid(child, 0)
            continue
        try:
            complaint = ""
            try:
                sys.path[:0] = filter(None, [packages])
                torch.manual_seed(seed)
                function(Path(path), Path(output), *arguments)
            except (Exception, SystemExit) as error:
                complaint = _complaint(error, Path(path), is_wrapper)
            write_atomically(Path(output).with_suffix(".end"), complaint)
        finally:
            os._exit(0)


if __name__ == "__main__":
    _serve(*json.loads(Path(sys.argv[1]).read_bytes()))
