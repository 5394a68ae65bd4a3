"""A hunt: batches of cases from each source in turn, until the time or the cases run out."""

import shlex
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from iree_regress.evaluation.session import Session
from iree_regress.execution.devices import find_executor
from iree_regress.execution.executor import Executor
from iree_regress.hunting.batches import Setting, Trial
from iree_regress.hunting.journal import Finding, Progress, journal_of
from iree_regress.hunting.prepared import Batch, Discard, Prepared, Reason, Request, prepare
from iree_regress.hunting.triage import Triage
from iree_regress.recognising.known_bugs import KnownBugs
from iree_regress.records.results_file import Shard
from iree_regress.running.targets import why_lacking
from iree_regress.system.faults import Fault
from iree_regress.system.parallel import in_parallel
from iree_regress.system.progress import notice
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

# The cases in one module, and the modules for each import of torch.
SOURCES = {"ops": (64, 8), "graphs": (12, 4)}
_CPU = Target("cpu")
_MOST_FAULTS = 5
_SECONDS_BETWEEN_LINES = 15


@dataclass(frozen=True)
class HuntOptions:
    folder: Path
    toolchain: Toolchain
    targets: tuple[Target, ...]
    flags: tuple[str, ...] = ()
    sources: tuple[str, ...] = tuple(SOURCES)
    keyword: str = ""
    seed: int = 0
    shard: Shard = field(default_factory=lambda: Shard(1, 1))
    cases: range = range(sys.maxsize)
    minutes: float = 10
    workers: int = 1

    @property
    def name(self) -> str:
        """Two hunts of one name are one, and the later goes on where the earlier stopped."""
        words = [f"--seed={self.seed}", f"--iree={self.toolchain.version}", f"--shard={self.shard}"]
        words += [f"--target={target}" for target in self.targets]
        words += [f"--flag={flag}" for flag in self.flags]
        words += ["-k", self.keyword] * bool(self.keyword)
        return shlex.join([*words, f"--cases={self.cases.start}.."])

    @property
    def numbers(self) -> range:
        return self.cases[self.shard.index - 1 :: self.shard.count]


class Hunt:
    def __init__(
        self, options: HuntOptions, known: KnownBugs, announce: Callable[[Finding], None]
    ) -> None:
        self.options, self.known, self.announce = options, known, announce
        self.deadline = time.monotonic() + 60 * options.minutes
        self.faults: list[str] = []
        self._shown = time.monotonic()

    def run(self) -> None:
        options = self.options
        for target in options.targets:
            if why := why_lacking(target, options.toolchain):
                raise Fault(f"IREE {options.toolchain.version} cannot compile for {target}: {why}")
        progress = self.standing()[0]
        if progress.tried:
            notice(f"going on after {sum(progress.tried.values()):,} cases")
        waiting = {s: self._requests(s, progress.tried.get(s, 0)) for s in options.sources}
        turn = 1  # Short at first, so that a short hunt does not prepare what it never tries.
        while waiting and self._has_time():
            requests = _in_turn(waiting, turn, options.workers)
            for batch, trials in self._tried(requests) if requests else ():
                if batch.cases or batch.discarded:
                    self._note(batch, trials)
                else:
                    waiting.pop(batch.request.source, None)
                if not self._has_time():
                    break
            turn += 1
        if not waiting and options.numbers and not self.standing()[0].tried:
            raise Fault(f"-k '{options.keyword}' matches nothing in {' or '.join(options.sources)}")

    def standing(self) -> tuple[Progress, list[Finding]]:
        """With the findings that this hunt has met, in this run or an earlier one."""
        with journal_of(self.options.folder) as journal:
            progress = journal.hunts.get(self.options.name, Progress())
        met = (f for f in journal.findings if f.file in progress.counts or self.is_new(f))
        return progress, sorted(met, key=lambda finding: finding.rank)

    def is_new(self, finding: Finding) -> bool:
        return finding.found_by == self.options.name and not finding.known

    def _has_time(self) -> bool:
        return time.monotonic() < self.deadline

    def _requests(self, source: str, done: int) -> Iterator[Request]:
        options, size = self.options, SOURCES[source][0]
        for start in range(done, len(options.numbers), size):
            numbers = tuple(options.numbers[start : start + size])
            yield Request(source, options.seed, options.keyword, numbers)

    def _tried(self, requests: Sequence[Request]) -> Iterator[tuple[Batch, list[Trial]]]:
        """In order, so that what is done is always the first so many."""
        workers = self.options.workers
        shares = [share for n in range(workers) if (share := tuple(requests[n::workers]))]
        with in_parallel(prepare, shares, workers) as answers:
            prepared = {r: a for share, own in answers for r, a in zip(share, own, strict=True)}
        batches = [self._batch(request, prepared[request]) for request in requests]
        for start in range(0, len(batches), workers):
            some = range(len(batches))[start : start + workers]
            # A session keeps each driver that it has compiled, so none lasts the whole hunt.
            with Session(use_cache=False) as session:

                def trials(n: int, session: Session = session) -> list[Trial]:
                    return try_cases(batches[n].cases, self.options, session)

                with in_parallel(trials, some, workers) as finished:
                    done = dict(finished)
                yield from ((batches[n], done[n]) for n in some)

    def _batch(self, request: Request, answer: Batch | Fault) -> Batch:
        if isinstance(answer, Batch):
            return answer
        if not str(answer).startswith("torch ended without a result") or "Traceback" in str(answer):
            raise answer
        self._fault(f"torch died in {request.source} cases {request.numbers[0]} and up: {answer}")
        return Batch(request, [], [Reason.REFUSED] * len(request.numbers))

    def _fault(self, text: str) -> None:
        self.faults.append(text)
        if len(self.faults) == _MOST_FAULTS:
            raise Fault(f"{_MOST_FAULTS} cases could not be judged, so the hunt stops")

    def _note(self, batch: Batch, trials: Sequence[Trial]) -> None:
        options, source = self.options, batch.request.source
        discarded, counts = Counter(map(str, batch.discarded)), Counter[str]()
        discarded[Reason.NOT_RUN] = len({case for trial in trials for case in trial.not_run})
        with journal_of(options.folder) as journal:
            triage = Triage(
                options.folder, journal, self.known, options.name, options.seed, self.deadline
            )
            for trial in trials:
                for case in batch.cases:
                    earlier = len(journal.findings)
                    try:
                        if case in trial.faults:
                            raise trial.faults[case]
                        if failure := trial.failures.get(case):
                            counts[triage.finding_for(case, failure, trial.setting).file] += 1
                    except Discard as discard:
                        discarded[discard.reason] += 1
                    except Fault as fault:
                        self._fault(f"{source} case {case.label.number}: {fault}")
                    for finding in journal.findings[earlier:]:
                        self.announce(finding)
            progress = journal.hunts.setdefault(options.name, Progress())
            progress.tried[source] = progress.tried.get(source, 0) + len(batch.request.numbers)
            progress.discarded = dict(Counter(progress.discarded) + discarded)
            progress.counts = dict(Counter(progress.counts) + counts)
            journal.save(options.folder)
        if (now := time.monotonic()) - self._shown > _SECONDS_BETWEEN_LINES:
            self._shown, left = now, max(self.deadline - now, 0) / 60
            notice(
                f"cases: {sum(progress.tried.values()):<8,} findings: {len(progress.counts):<4} "
                f"minutes left: {left:.1f}"
            )


def try_cases(cases: Sequence[Prepared], options: HuntOptions, session: Session) -> list[Trial]:
    """A case goes on to the next target only if it has passed, since most bugs are on all."""
    trials = []
    for target in sorted(options.targets, key=lambda target: target.family != "cpu"):
        trials.append(trial := _trial(cases, target, options, session))
        cases = [case for case in cases if case not in trial.failures | trial.faults]
        emulated = [case for case, failure in trial.failures.items() if failure.emulated]
        if emulated and not any(each.family == "cpu" for each in options.targets):
            on_cpu = _trial(emulated, _CPU, options, session)
            trial.failures = {c: f for c, f in trial.failures.items() if c not in on_cpu.failures}
            trials.append(replace(on_cpu, not_run=[]))
    return trials


def _trial(
    cases: Sequence[Prepared], target: Target, options: HuntOptions, session: Session
) -> Trial:
    toolchain = options.toolchain
    executor = find_executor(target.on(toolchain), toolchain, session.devices, session)
    setting = Setting(toolchain, target, options.flags, session)
    trial = Trial(setting, executor if isinstance(executor, Executor) else None)
    trial.perform(cases)
    return trial


def _in_turn(waiting: dict[str, Iterator[Request]], turn: int, workers: int) -> list[Request]:
    """The next batches of all sources, evenly mixed. A source that has run out is dropped."""
    placed: list[tuple[float, Request]] = []
    for source, requests in list(waiting.items()):
        own = list(islice(requests, workers * SOURCES[source][1] * min(turn, 4) // 4))
        placed += [(n / len(own), request) for n, request in enumerate(own)]
        if not own:
            del waiting[source]
    return [request for _, request in sorted(placed, key=lambda pair: pair[0])]
