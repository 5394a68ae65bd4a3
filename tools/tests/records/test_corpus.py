"""What the project's own corpus promises beyond `lint`."""

from iree_regress.repro.corpus import locations_in
from support import ROOT

REPROS = [location.load() for location in locations_in(ROOT / "repros").values()]


def test_every_repro_has_check_lines_or_says_why_not():
    def is_checked(repro):
        return any("FileCheck" in line.value for line in repro.named("RUN"))

    assert REPROS
    assert [r.id for r in REPROS if is_checked(r) == bool(r.named("NO-FILECHECK"))] == []


def test_a_repro_fits_a_screen_unless_it_is_exported_from_a_model():
    written = (repro for repro in REPROS if "--reexport" not in repro.path.read_text())
    assert [r.id for r in written if max(map(len, r.path.read_text().splitlines())) > 120] == []
