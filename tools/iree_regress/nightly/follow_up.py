"""What follows a run's evaluations: live torch, the baseline, and triage."""

from collections.abc import Sequence
from dataclasses import replace

from iree_regress.evaluation.session import Session
from iree_regress.nightly.triage import triage
from iree_regress.records.baseline import Baseline
from iree_regress.records.results_file import JobFault, OutdatedValues, Results
from iree_regress.repro.repro import Repro
from iree_regress.running.live_torch import find_departures
from iree_regress.running.results import results_of
from iree_regress.running.runner import Run
from iree_regress.system.faults import Fault


def follow_up(
    run: Run,
    session: Session,
    baseline: Baseline,
    with_stored_values: Sequence[Repro],
    triage_seconds: float,
) -> Results:
    """Faults and Ctrl-C go into `run`, and lose nothing that was found before them."""
    evaluated = results_of(run)
    rows = {
        job: baseline.continued(row, evaluated.date)
        for (job, _), row in zip(run.assessed, evaluated.results, strict=True)
    }
    departures: tuple[OutdatedValues, ...] = ()
    try:
        if with_stored_values and not run.interrupted:
            try:
                departures = find_departures(with_stored_values)
            except Fault as fault:
                run.faults.append(JobFault("", f"golden/ was not held against torch: {fault}"))
        if triage_seconds and not run.interrupted:
            for job, row in triage(run, rows, baseline, session, triage_seconds):
                rows[job] = row
    except KeyboardInterrupt:
        run.interrupted = True
    return replace(results_of(run), results=tuple(rows.values()), departures=departures)
