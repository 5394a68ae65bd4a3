"""A PyTorch file as a program and its reference."""

import json
import re
import shutil
from pathlib import Path

from iree_regress.adding.sources.material import SourceFile
from iree_regress.authoring.draft import Reference, ReproDraft
from iree_regress.authoring.references import files_opened, with_tolerance
from iree_regress.frontends.model_reference import export, model_reference
from iree_regress.system.faults import Fault
from iree_regress.system.progress import notice


def exported_model(model: SourceFile, name: str, program: Path, scratch: Path) -> Reference:
    """Writes `program`. The user's file is kept as it is, in a folder of its own under Inputs/."""
    notice(f"exporting {model.origin}")
    try:
        beside = _files_beside(model.path.resolve(), scratch) if model.is_own else {}
        source = f"Inputs/{name}/{'main_model' if 'model.py' in beside else 'model'}.py"
        files = {f"Inputs/{name}/{place}": path for place, path in beside.items()}
        reference = Reference(model_reference(source), files | {source: model.path})
        program.touch()
        draft = ReproDraft(program, reference=reference)
        export(draft.write(scratch, "trial").references[0], program)
        sets_tolerance = re.search(rb"^TOLERANCE\b", model.path.read_bytes(), re.MULTILINE)
        return with_tolerance(draft, reference, scratch, keep_tolerance=bool(sets_tolerance))
    except Fault as fault:
        cause = re.sub(r"^(main_)?model\.py:", "line ", str(fault))
        cause = re.sub(r"^/.*?trial\.py:\d+: the reference raised ", "", cause)
        raise Fault(f"{model.origin} cannot be exported: {cause}") from None


def _files_beside(model: Path, scratch: Path) -> dict[str, Path]:
    """The model is run once where it lies, to see what it opens."""
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    trial = scratch / "trial.py"
    trial.write_text(model_reference(json.dumps(str(model), ensure_ascii=False)[1:-1]), "utf-8")
    return files_opened(trial, model)
