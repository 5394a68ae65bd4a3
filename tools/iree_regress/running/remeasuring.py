"""`history --record --outdated`: as few jobs as bring the records of edited repros up to date."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.records.outdated import as_of, to_measure
from iree_regress.records.record import Record, Variant
from iree_regress.records.recording import Snapshot, hidden_regressions, merged
from iree_regress.repro.digests import repro_digest
from iree_regress.repro.repro import Repro
from iree_regress.running.jobs import Job
from iree_regress.running.runner import Run, run_jobs
from iree_regress.system.faults import Fault
from iree_regress.toolchain.targets import DEFAULT_TARGETS, NO_TARGET, Target
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version


class Remeasuring:
    def __init__(self) -> None:
        self._toolchains: dict[Version, Toolchain] = {}
        with suppress(Fault):  # It stands in for its own release, to spare a download.
            installed = Toolchain.installed()
            self._toolchains[installed.version] = installed

    def first_jobs(self, repro: Repro, record: Record) -> list[Job]:
        """None for a record that is current, and for a repro that has none."""
        digest = repro_digest(repro)
        needed = to_measure(as_of(record, digest))
        if record.builds and not record.entries and record.digest != digest:
            needed = [(build.variant, build.after) for build in record.builds if build.after]
        is_of_other_kind = all(repro.plain != (name == str(NO_TARGET)) for (name, _), _ in needed)
        if is_of_other_kind and record.digest != digest:
            # The edit made a plain lit test of it, or the reverse.
            targets = [str(NO_TARGET)] if repro.plain else DEFAULT_TARGETS
            needed = [((target, ()), version) for _, version in needed for target in targets]
        return self._jobs(repro, record, needed)

    def run(
        self,
        run: Run,
        session: Session,
        workers: int,
        before: Mapping[Path, Snapshot],
        *,
        accept: bool,
    ) -> None:
        """Adds jobs to `run` for as long as a boundary moves. Writes nothing."""
        by_repro: dict[Path, list[Job]] = {}
        jobs = list(run.jobs)
        while jobs:
            part = Run(jobs, run.faults, run.done)
            run_jobs(part, session, workers)
            for job in jobs:
                by_repro.setdefault(job.path, []).append(job)
            run.jobs = [job for own in by_repro.values() for job in own]
            if part.interrupted:
                run.interrupted = True
                return
            jobs = [
                job
                for path, own in by_repro.items()
                if all(job in run.done for job in own)
                for results in [[run.done[job].result for job in own]]
                for job in self._further(own[0], results, before[path].digest, accept)
                if job not in run.done
            ]

    def _further(self, job: Job, results: Sequence[Result], digest: str, accept: bool) -> list[Job]:
        results = [result for result in results if result.recordable]
        if not accept and hidden_regressions(job.record, results):
            return []  # It will not be recorded, so no more releases are fetched for it.
        needed = to_measure(merged(job.record, results, digest, accept=accept))
        return self._jobs(job.repro, job.record, needed)

    def _jobs(
        self, repro: Repro, record: Record, needed: Sequence[tuple[Variant, Version]]
    ) -> list[Job]:
        jobs = []
        for (name, flags), version in dict.fromkeys(needed):
            if repro.plain == (name == str(NO_TARGET)):
                toolchain = self._toolchains.setdefault(version, Toolchain.release(version))
                target = NO_TARGET if repro.plain else Target.parse(name)
                jobs.append(Job(repro, record, repro.path, target, toolchain, flags))
        return jobs
