"""The step of a run that compares the values in golden/ with live torch."""

from collections.abc import Sequence

from iree_regress.records.results_file import OutdatedValues
from iree_regress.repro.repro import Repro
from iree_regress.running.jobs import Job

ADVICE = (
    "This is not IREE's doing: torch or the stored file changed. If torch is right, delete the "
    "repro's .npz in golden/ and run `iree-regress history ID --record`."
)


def repros_to_check(whole: Sequence[Job], share: Sequence[Job]) -> list[Repro]:
    """Of all shards, only the one that has a repro's first job checks it."""
    firsts = {job.path: job for job in sorted(whole, key=str, reverse=True)}
    return [job.repro for job in share if firsts[job.path] == job and job.repro.references]


def find_departures(repros: Sequence[Repro]) -> tuple[OutdatedValues, ...]:
    from iree_regress.records.verifying import departures_from_torch

    return tuple(OutdatedValues(repro.id, text) for repro, text in departures_from_torch(repros))
