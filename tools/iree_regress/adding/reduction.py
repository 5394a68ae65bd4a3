"""`add --reduce`: the reducer's output, as a draft again."""

from dataclasses import replace
from pathlib import Path

from iree_regress.adding.report.trust import copy_without_comments
from iree_regress.adding.search import Reproduction
from iree_regress.authoring.draft import Reference, ReproDraft
from iree_regress.repro.repro import Repro
from iree_regress.toolchain.targets import NO_TARGET


def reduced(
    repro: Repro, found: Reproduction, folder: Path, workers: int
) -> tuple[ReproDraft, str]:
    """With a line that says what was gained."""
    from iree_regress.reducing.reduce import reduce_repro

    output = folder / "reduced" / repro.path.name
    output.parent.mkdir()
    draft, target = found.setup.draft, found.setup.target
    targets = [] if target == NO_TARGET else [target]
    done = reduce_repro(repro, output, found.toolchain, targets=targets, workers=workers)
    if done.stopped == "interrupted":
        raise KeyboardInterrupt
    program = folder / "reduced.mlir"
    copy_without_comments(output, program, trust=True)
    smaller = Repro.load(output)
    reference = None
    if smaller.own_reference:
        data = {path.name: path for path in done.files if path.suffix not in (".mlir", ".py")}
        has_f64 = bool(draft.reference and draft.reference.has_f64)
        reference = Reference(smaller.own_reference.read_text("utf-8"), data, has_f64=has_f64)
    entry = "".join(line.value for line in smaller.named("ENTRY"))
    bugs = (done.symptom,) if reference else draft.bugs
    draft = replace(draft, program=program, reference=reference, entry=entry, bugs=bugs)
    return draft, f"reduced from {done.ops_before} ops to {done.ops_after}"
