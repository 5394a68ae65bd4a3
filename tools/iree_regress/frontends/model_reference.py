"""The reference that stands in front of a user's PyTorch file, and the program exported from it."""

import shutil
from pathlib import Path

from iree_regress.reference.torch_child import output_of_wrapper

_TEMPLATE = '''\
"""Calls the model with its parameters and buffers as the first arguments."""

import runpy
import sys
from pathlib import Path

import torch
from torch.utils._pytree import tree_leaves

SOURCE = Path(__file__).parent.joinpath(
    "{source}",
)
sys.path.append(str(SOURCE.parent))
torch.manual_seed(0)
DEFINED = runpy.run_path(str(SOURCE), run_name="model")
globals().update({{key: DEFINED[key] for key in ("TOLERANCE", "CHECK_ARGUMENTS") & DEFINED.keys()}})


def find_model():
    found = [DEFINED["reference"]] if "reference" in DEFINED else []
    found = found or [value for value in DEFINED.values() if isinstance(value, torch.nn.Module)]
    classes = [value for value in DEFINED.values() if isinstance(value, type)]
    found = found or [
        c for c in classes if issubclass(c, torch.nn.Module) and c.__module__ == "model"
    ]
    if len(found) != 1 or "inputs" not in DEFINED:
        raise TypeError("expected inputs(), and a function or an nn.Module named `reference`")
    return found[0]() if isinstance(found[0], type) else found[0]


MODEL = find_model()
IS_MODULE = isinstance(MODEL, torch.nn.Module)
STATE = dict([*MODEL.named_parameters(), *MODEL.named_buffers()]) if IS_MODULE else {{}}


def inputs():
    torch.manual_seed(0)
    given = DEFINED["inputs"]()
    return (*STATE.values(), *(given if isinstance(given, tuple | list) else [given]))


@torch.no_grad()
def reference(*arguments):
    state, given = dict(zip(STATE, arguments, strict=False)), arguments[len(STATE) :]
    outputs = torch.func.functional_call(MODEL, state, given) if IS_MODULE else MODEL(*given)
    for before, after in zip(arguments, state.values(), strict=False):
        if after is not before:  # A buffer that was assigned to.
            before.copy_(after)
    return tuple(leaf for leaf in tree_leaves(outputs) if leaf is not None)
'''


def model_reference(source: str) -> str:
    """`source` is the model's path from the reference's folder."""
    return _TEMPLATE.format(source=source)


def export(reference: Path, program: Path) -> None:
    """Write the torch-dialect program of a `model_reference`."""
    with output_of_wrapper("iree_regress.frontends.exporting:export", reference) as output:
        shutil.move(output, program)
