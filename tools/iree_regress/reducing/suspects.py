"""The ops that a failure points at, around which the first cuts are made."""

import re
from dataclasses import replace
from pathlib import Path

from iree_regress.failures.failure import Outcome
from iree_regress.mlir import generic_form
from iree_regress.reducing.bench import NAME
from iree_regress.reducing.judge import Finding, Judge

_MOST = 2
_PLACE = re.compile(rf"{NAME}\.mlir:(\d+):\d+: error: ")


def find_suspects(judge: Judge, best: Finding) -> list[int]:
    """Their ids, at the cost of one compile."""
    if judge.bug.symptom.outcome is Outcome.WRONG:
        return _first_wrong(judge, best)[:_MOST]
    if judge.bug.first.failing == ("compile",) and judge.bug.first.outcome is Outcome.ERROR:
        return _located(judge, best)[:_MOST]
    return []


def _located(judge: Judge, best: Finding) -> list[int]:
    """In the generic form, each line is known to belong to one op."""
    draft = replace(judge.posed(best.draft), text=best.candidate.generic_text)
    owners = [id for _, id in generic_form.write(best.candidate.module)]
    with judge.bench.trial(draft, judge.bug.plan.toolchain, None, judge.early_stop) as result:
        log = Path(result.kept, "compile.log")
        output = log.read_text() if result.kept and log.exists() else ""
    first_line = draft.header.text(Path.cwd()).count("\n") + 1
    lines = (int(number) - first_line for number in _PLACE.findall(output))
    return list(dict.fromkeys(owners[line] for line in lines if 0 <= line < len(owners)))


def _first_wrong(judge: Judge, best: Finding) -> list[int]:
    """There may be none: ops whose values are all returned fuse in other ways."""
    assert judge.trace
    showing, ops, values = judge.trace.showing_all(best.candidate)
    if not ops or not (draft := judge.bench.draft(showing)):
        return []
    draft = replace(draft, header=draft.header.without("EXPECT"))
    with judge.bench.trial(draft, judge.bug.plan.toolchain, values) as result:
        wrong = (re.fullmatch(r"result (\d+)", subject) for subject in result.failing)
        return [ops[position] for position in sorted(int(match[1]) for match in wrong if match)]
