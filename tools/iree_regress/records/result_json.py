"""A Result as it stands in the JSON of `run`, `history` and `probe`."""

from dataclasses import replace
from typing import Any

import msgspec

from iree_regress.evaluation.result import Result
from iree_regress.records import format_1


class _FirstKeys(msgspec.Struct):
    """What stood for `ran_on` and `failures` before there were such keys."""

    ran: bool = False
    failing: tuple[str, ...] = ()


def result_to_json(result: Result) -> dict[str, Any]:
    fingerprint = result.fingerprint
    derived = {"ran": result.ran, "failing": result.failing, "signature": fingerprint.signature}
    return {**msgspec.to_builtins(result), **derived}


def result_from_json(data: dict[str, Any]) -> Result:
    """Raises a ValueError that names the damaged key."""
    result = msgspec.convert({"requested": data.get("target")} | data, Result)
    if "failures" in data:
        return result
    old = msgspec.convert(data, _FirstKeys)
    return replace(
        result,
        ran_on=format_1.ran_on(*result.target.partition(":")[::2]) if old.ran else "",
        failures=format_1.failures_in(result.outcome, old.failing, result.diagnosis),
    )
