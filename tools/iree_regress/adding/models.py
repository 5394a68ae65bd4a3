"""A PyTorch file as a program and its reference."""

import posixpath
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from iree_regress.adding.scripts import model_of_script
from iree_regress.adding.sources.material import SourceFile
from iree_regress.authoring.draft import Reference, ReproDraft
from iree_regress.authoring.header import Header
from iree_regress.authoring.references import files_opened, with_tolerance
from iree_regress.frontends.exported_program import export
from iree_regress.frontends.model_reference import PARAMETER_FILE, PARAMETER_SCOPE, model_reference
from iree_regress.mlir import source as mlir_source
from iree_regress.reference.exported import export_settings, model_digest, pins_of
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.system.files import write_atomically
from iree_regress.system.progress import notice

_PIN = re.compile(r"[A-Za-z0-9][\w.-]*==[\w.+!]+")
_OF_THE_EXPORT = re.compile(
    rf"//+\s*(DEVICES:|PACKAGES:|RUN-FLAGS:\s*'?--parameters={PARAMETER_SCOPE}=)"
)


@dataclass(frozen=True)
class ExportOptions:
    devices: int | None = None
    pins: Sequence[str] = ()
    is_script: bool = False
    is_kept: bool = True
    """Else the model stays where it lies, and has no parameter file."""


def exported_model(
    model: SourceFile, name: str, program: Path, scratch: Path, options: ExportOptions
) -> ReproDraft:
    """Writes `program`. The user's file is kept as it is, in a folder of its own under Inputs/."""
    if loose := [pin for pin in options.pins if not _PIN.fullmatch(pin)]:
        raise Fault(f"--packages takes exact pins, such as iree-turbine==3.9.0, not {loose[0]}")
    notice(f"exporting {model.origin}")
    try:
        return _exported(model, f"Inputs/{name}", program, scratch, options)
    except Fault as fault:
        own = "script" if options.is_script else "model"
        name = rf"(main_)?{own}\.py" if options.is_kept else re.escape(model.path.resolve().name)
        cause = re.sub(rf"^{name}:", "line ", str(fault))
        cause = re.sub(r"^(/.*?trial|model)\.py:\d+: (the reference raised )?", "", cause)
        raise Fault(f"{model.origin} cannot be exported: {cause}") from None


def _exported(
    model: SourceFile, folder: str, program: Path, scratch: Path, options: ExportOptions
) -> ReproDraft:
    files, source, main = {}, str(model.path.resolve()), model.path
    if options.is_kept:
        files = _files_beside(model.path.resolve(), scratch, options) if model.is_own else {}
        source = _unused("script.py" if options.is_script else "model.py", files)
        files[source] = model.path
    if options.is_script:
        (main := program.with_name("model_of_script.py")).write_text(
            model_of_script(source), "utf-8"
        )
        source = _unused("model.py", files)
        files[source] = main
    source = posixpath.join(folder, source)
    inputs = {f"{folder}/{place}": path for place, path in files.items()}
    digests = {place: model_digest(path) for place, path in sorted(inputs.items())}
    program.touch()
    trial = Reference(model_reference(source, pins=options.pins), inputs)
    wrapper = ReproDraft(program, reference=trial).write(scratch, "trial").references[0]
    weights = program.with_name(PARAMETER_FILE) if options.is_kept else None
    needs = export(wrapper, program, weights, options.devices)
    header, parameters = Header((), ()), ""
    if needs.devices > 1:
        header = header.adding("DEVICES", str(needs.devices))
    if options.pins:
        header = header.adding("PACKAGES", ", ".join(options.pins))
    if weights and needs.has_parameter_file:
        if (parameters := f"{folder}/{PARAMETER_FILE}") in inputs:
            raise Fault(f"it opens {PARAMETER_FILE}, which is the name of the file that is written")
        inputs[parameters] = weights
        flag = f"--parameters={PARAMETER_SCOPE}=%S/{parameters.replace('%', '%%')}"
        header = header.adding("RUN-FLAGS", shlex.quote(flag))
    text = model_reference(source, digests, options.pins, parameters)
    draft = ReproDraft(program, devices=needs.devices, inherited=header)
    sets_tolerance = re.search(rb"^TOLERANCE\b", main.read_bytes(), re.MULTILINE)
    reference = Reference(text, inputs)
    reference = with_tolerance(
        draft, reference, scratch, keep_tolerance=bool(sets_tolerance), try_out=options.is_kept
    )
    return replace(draft, reference=reference)


@contextmanager
def repro_of_model(path: Path, pins: Sequence[str] = ()) -> Iterator[Repro]:
    """In a scratch folder. What is made from it cannot keep a parameter file, so it has none."""
    if not path.is_file():
        raise Fault(f"{path}: there is no such file")
    with tempfile.TemporaryDirectory(prefix="iree-regress-") as folder:
        program, scratch = Path(folder, "exported.mlir"), Path(folder, "corpus")
        is_script = not re.search(rb"\b(inputs|calls)\b", path.read_bytes())
        options = ExportOptions(pins=pins, is_script=is_script, is_kept=False)
        draft = exported_model(_own_file(path), "model", program, scratch, options)
        yield draft.write(scratch, re.sub(r"[^\w-]", "_", path.stem))


def reexport(repro: Repro, options: ExportOptions) -> list[Path]:
    """From the model under Inputs/. The repro's comments stay. Gives the files that changed."""
    wrapper = repro.own_reference
    if not (wrapper and (settings := export_settings(wrapper))):
        raise Fault(f"{repro.path} was not exported from a model by `add`")
    source = repro.path.parent / settings["SOURCE"]
    if not source.is_file():
        raise Fault(f"{repro.path}: its model, {source}, is gone")
    options = replace(options, pins=options.pins or pins_of(repro))
    with tempfile.TemporaryDirectory(prefix="iree-regress-") as folder:
        program, scratch = Path(folder, "exported.mlir"), Path(folder, "corpus")
        draft = exported_model(_own_file(source), source.parent.name, program, scratch, options)
        assert draft.reference
        comments = mlir_source.scan(repro.path).comments
        kept = "".join(f"{text}\n" for _, text in comments if not _OF_THE_EXPORT.match(text))
        lines = draft.header().text(repro.path.parent).splitlines(keepends=True)
        header = kept + "".join(line for line in lines if line[2:].strip() and line not in kept)
        contents = {
            repro.path: header.encode() + program.read_bytes(),
            wrapper: draft.reference.text.encode(),
        }
        for name, path in draft.reference.inputs.items():
            contents[repro.path.parent / name] = path.read_bytes()
    changed = [p for p, data in contents.items() if not p.is_file() or p.read_bytes() != data]
    # The reference comes last: until it is written, a run still says that the model changed.
    for path in sorted(changed, key=lambda path: path == wrapper):
        write_atomically(path, contents[path])
    return changed


def _own_file(path: Path) -> SourceFile:
    return SourceFile(origin=path.name, path=path, is_own=True)


def _unused(name: str, files: dict[str, Path]) -> str:
    return f"main_{name}" if name in files else name


def _files_beside(source: Path, scratch: Path, options: ExportOptions) -> dict[str, Path]:
    """The model is run once where it lies, to see what it opens."""
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    trial, model = scratch / "trial.py", scratch / "model.py" if options.is_script else source
    if options.is_script:
        model.write_text(model_of_script(str(source)), "utf-8")
    trial.write_text(model_reference(str(model), pins=options.pins), "utf-8")
    return files_opened(trial, source)
