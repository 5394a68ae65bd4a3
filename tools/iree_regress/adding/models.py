"""A PyTorch file as a program and its reference."""

import json
import re
import shutil
from pathlib import Path

from iree_regress.adding.scripts import model_of_script
from iree_regress.adding.sources.material import SourceFile
from iree_regress.authoring.draft import Reference, ReproDraft
from iree_regress.authoring.references import files_opened, with_tolerance
from iree_regress.frontends.model_reference import export, model_reference
from iree_regress.system.faults import Fault
from iree_regress.system.progress import notice


def exported_model(
    model: SourceFile, name: str, program: Path, scratch: Path, *, is_script: bool = False
) -> Reference:
    """Writes `program`. The user's file is kept as it is, in a folder of its own under Inputs/."""
    notice(f"exporting {model.origin}")
    try:
        files = _files_beside(model.path.resolve(), scratch, is_script) if model.is_own else {}
        source = _unused("model.py", files)
        files[source] = model.path
        if is_script:
            script = _unused("script.py", files)
            files[script], files[source] = model.path, program.with_name("model_of_script.py")
            files[source].write_text(model_of_script(script), "utf-8")
        inputs = {f"Inputs/{name}/{place}": path for place, path in files.items()}
        reference = Reference(model_reference(f"Inputs/{name}/{source}"), inputs)
        program.touch()
        draft = ReproDraft(program, reference=reference)
        export(draft.write(scratch, "trial").references[0], program)
        sets_tolerance = re.search(rb"^TOLERANCE\b", files[source].read_bytes(), re.MULTILINE)
        return with_tolerance(draft, reference, scratch, keep_tolerance=bool(sets_tolerance))
    except Fault as fault:
        own = "script" if is_script else "model"
        cause = re.sub(rf"^(main_)?{own}\.py:", "line ", str(fault))
        cause = re.sub(r"^(/.*?trial|model)\.py:\d+: (the reference raised )?", "", cause)
        raise Fault(f"{model.origin} cannot be exported: {cause}") from None


def _unused(name: str, files: dict[str, Path]) -> str:
    return f"main_{name}" if name in files else name


def _files_beside(source: Path, scratch: Path, is_script: bool) -> dict[str, Path]:
    """The model is run once where it lies, to see what it opens."""
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    trial, model = scratch / "trial.py", scratch / "model.py" if is_script else source
    if is_script:
        model.write_text(model_of_script(str(source)), "utf-8")
    trial.write_text(model_reference(json.dumps(str(model), ensure_ascii=False)[1:-1]), "utf-8")
    return files_opened(trial, source)
