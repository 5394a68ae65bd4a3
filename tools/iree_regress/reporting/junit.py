"""Results as JUnit XML, valid against junit-10.xsd, with each status as pytest shows it."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from iree_regress.records.results_file import Results
from iree_regress.records.rows import Row
from iree_regress.records.status import Status

_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def junit(results: Results) -> str:
    root = ElementTree.Element("testsuites", name="iree-regress")
    suite = ElementTree.SubElement(root, "testsuite", name=results.suite or "iree-regress")
    for row in results.results:
        _add_row(suite, row)
    for departure in results.departures:
        _add(_case(suite, departure.repro, "live torch"), "failure", "golden", [departure.message])
    for fault in results.faults:
        case = _case(
            suite, fault.repro or "run", f"{fault.target} {fault.iree}".strip() or "set-up"
        )
        _add(case, "error", "fault", [f"fault of the set-up, not of IREE: {fault.message}"])
    if results.interrupted:
        _add(_case(suite, "run", "set-up"), "error", "interrupted", ["the run was interrupted"])
    for element in (root, suite):
        element.set("tests", str(len(suite)))
        element.set("time", f"{sum(row.result.seconds for row in results.results):.3f}")
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    del root.attrib["skipped"]  # The schema allows it on a suite only.
    ElementTree.indent(root)
    text = _NOT_IN_XML.sub("\ufffd", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'


def _add_row(suite: ElementTree.Element, row: Row) -> None:
    result = row.result
    case = _case(suite, result.repro, row.setting, result.seconds)
    where = " (emulator)" * result.emulated
    if row.status is Status.KNOWN:
        _add(case, "skipped", "xfail", [f"known {result.outcome}{where}: {result.headline}"])
    elif row.status is Status.SKIPPED:
        _add(case, "skipped", "skip", [row.reason + where])
    elif row.status.fails_the_run:
        boundary = row.boundary.lines if row.boundary else []
        when = " on its first execution" * row.first_execution
        lines = [f"{row.label}{when}{where}: {result.headline or row.reason}", row.reason]
        lines += [result.diagnosis, *boundary, *result.commands, *row.next_steps]
        _add(case, "failure", row.label, lines)
    # The schema gives a test case no <properties>.
    facts = "\n".join(f"{name}={value}" for name, value in row.properties)
    ElementTree.SubElement(case, "system-out").text = facts


def _case(
    suite: ElementTree.Element, repro: str, name: str, seconds: float = 0.0
) -> ElementTree.Element:
    return ElementTree.SubElement(
        suite, "testcase", classname=repro, name=name, time=f"{seconds:.3f}"
    )


def _add(case: ElementTree.Element, tag: str, kind: str, lines: Sequence[str]) -> None:
    element = ElementTree.SubElement(case, tag, type=kind, message=lines[0])
    element.text = "\n".join(filter(None, lines))
