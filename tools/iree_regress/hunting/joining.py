"""The text and the values of a module of many cases.

IREE spends about as long on each function as on the kernel of a small op. So cases that share
nothing with their caller are joined: one function calls them all, and IREE inlines them into it.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, islice

from iree_regress.failures.failure import Failure, Stage
from iree_regress.hunting.prepared import Prepared
from iree_regress.mlir.syntax import entry_function
from iree_regress.reference.tolerance import tolerance_of
from iree_regress.reference.values import CallValues, Values


def can_join(case: Prepared) -> bool:
    """An update in place and a promise about shapes both belong to the function that has them."""
    return not case.values.updated and "torch.assume_strict_symbolic_shapes" not in case.program


def separate_program(cases: Sequence[Prepared]) -> str:
    return "".join(map(_function, cases))


def separate_values(cases: Sequence[Prepared]) -> Values:
    firsts = accumulate((len(case.values.arguments) for case in cases), initial=0)
    calls = (
        replace(
            case.values, entry=_entry(case), shared=(*(first + n for n in case.values.buffers),)
        )
        for case, first in zip(cases, firsts, strict=False)
    )
    return Values(tuple(calls))


def joined_program(cases: Sequence[Prepared]) -> str:
    """Each case is on the same lines as in the separate program."""
    functions = [entry_function(case.program) for case in cases]
    taken = [type for function in functions for type in function.arguments.values()]
    given = [type for function in functions for type in function.results]
    arguments, results = (
        (f"%a{n}" for n in range(len(taken))),
        [f"%r{n}" for n in range(len(given))],
    )
    unassigned = iter(results)
    calls = "".join(
        f"  {', '.join(islice(unassigned, len(function.results)))} = func.call @{_entry(case)}"
        f"({', '.join(islice(arguments, len(function.arguments)))}) : "
        f"({', '.join(function.arguments.values())}) -> ({', '.join(function.results)})\n"
        for case, function in zip(cases, functions, strict=True)
    )
    signature = ", ".join(f"%a{n}: {type}" for n, type in enumerate(taken))
    return (
        separate_program(cases).replace("func.func @", "func.func private @")
        + f"func.func @main({signature}) -> ({', '.join(given)}) {{\n{calls}"
        + f"  return {', '.join(results)} : {', '.join(given)}\n}}\n"
    )


def joined_values(cases: Sequence[Prepared]) -> Values:
    calls = [case.values for case in cases]
    tolerances = (tolerance_of(call, subject) for call in calls for subject in call.computed)
    whole = CallValues(
        tuple(array for call in calls for array in call.arguments),
        tuple(array for call in calls for array in call.results),
        {},
        tolerances={f"result {n}": tolerance for n, tolerance in enumerate(tolerances)},
    )
    return Values((whole,))


def owner_of(failure: Failure, cases: Sequence[Prepared]) -> tuple[Prepared, Failure]:
    """The case that a wrong value of the joined program belongs to, and its number there."""
    is_result = failure.stage is Stage.RESULT
    case, number = [
        (case, n)
        for case in cases
        for n in range(len(case.values.results if is_result else case.values.arguments))
    ][failure.number or 0]
    return case, replace(failure, number=number, name="")


def _entry(case: Prepared) -> str:
    return f"case{case.label.number}"


def _function(case: Prepared) -> str:
    """Its constants are resources of the whole module, so they too need names of their own."""
    text = case.program.replace("@main(", f"@{_entry(case)}(", 1)
    return text.replace("torch_tensor", f"{_entry(case)}_tensor")
