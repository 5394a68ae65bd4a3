"""Work on a reference that needs torch, in a process of its own, since it runs the user's code."""

import json
import os
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from iree_regress.reference.installed_torch import torch_version
from iree_regress.system import process
from iree_regress.system.faults import Fault

_SECONDS = 3600


def ask(module: str, reference: Path, *arguments: str) -> Any:
    """What that module's `answer` call gives."""
    if not torch_version():
        raise Fault("this needs torch: install it with `pip install torch`")
    search = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
    with tempfile.TemporaryDirectory(prefix="iree-regress-") as folder:
        reply = Path(folder, "reply.json")
        finished = process.run(
            [sys.executable, "-B", "-m", module, reply, reference.absolute(), *arguments],
            cwd=Path(folder),
            env={"PYTHONPATH": os.pathsep.join(filter(None, search))},
            timeout=_SECONDS,
        )
        if not reply.exists():
            raise Fault(f"torch ended without a result\n{finished.last_lines()}".strip())
        answered = json.loads(reply.read_text())
    if "error" in answered:
        raise Fault(answered["error"])
    return answered["value"]


def answer(work: Callable[..., Any]) -> None:
    """The child's side of `ask`."""
    reply, reference, *arguments = sys.argv[1:]
    folder = Path(reference).parent
    sys.path += [str(folder), str(folder / "Inputs")]
    try:
        answered = {"value": work(Path(reference), *arguments)}
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename.startswith(str(folder / "Inputs"))]
        place = f"{Path(own[-1].filename).name}:{own[-1].lineno}: " if own else ""
        cause = " ".join(str(error).strip().splitlines()[:3])[:500]
        answered = {"error": f"{place}{type(error).__name__}: {cause}"}
    Path(reply).write_text(json.dumps(answered))
