"""Keeping the module and the line of Python behind each op of an export. For the torch child.

torch.export notes only frames named `forward`, and no path for a model that a wrapper calls.
"""

import inspect
import re
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any
from unittest import mock

import torch

from iree_regress.mlir.places import LIBRARY
from iree_regress.mlir.scanner import STRING, quoted

# Every importer makes a location of a node's stack trace, so a line of this file carries a number.
_CARRIER = "iree-regress-place"
_FILE_LOCATION = re.compile(rf"loc\(({STRING}):(\d+):\d+\)")


class SourceLines:
    def __init__(self, wrapper: Path, modules: Mapping[int, str]) -> None:
        """`modules` has the path of each nn.Module, by its id."""
        self._wrapper, self._modules = str(wrapper), modules
        self._numbers: dict[str, int] = {}

    @contextmanager
    def noted(self) -> Iterator[None]:
        """For the nodes that are traced in this block."""
        create_node = torch.fx.Graph.create_node

        def noting(*arguments: Any, **keywords: Any) -> Any:
            node = create_node(*arguments, **keywords)
            if node.op == "call_function" and (location := self._location(inspect.currentframe())):
                number = self._numbers.setdefault(location, len(self._numbers))
                node.meta["stack_trace"] = f'File "{_CARRIER}", line {number}, in forward\n'
            return node

        with mock.patch.object(torch.fx.Graph, "create_node", noting):
            yield

    def text_of(self, module: Any) -> str:
        """An imported module, with those locations and with no path of this machine."""
        locations = list(self._numbers)

        def written(found: re.Match[str]) -> str:
            is_ours = found[1] == quoted(_CARRIER)
            return f"loc({locations[int(found[2])] if is_ours else 'unknown'})"

        return _FILE_LOCATION.sub(written, module.operation.get_asm(enable_debug_info=True))

    def _location(self, frame: FrameType | None) -> str:
        """Empty outside a call of the model."""
        module, own, library, in_torch = None, "", "", ""
        while frame and frame.f_code.co_filename != self._wrapper:
            if module is None and frame.f_code.co_varnames[:1] == ("self",):
                module = self._modules.get(id(frame.f_locals.get("self")))
            if not own and (file := _short_name(frame.f_code.co_filename)):
                line = f"{quoted(file)}:{frame.f_lineno}:0"
                if file.startswith(f"{LIBRARY}torch/"):
                    in_torch = in_torch or line * (frame.f_code.co_name == "forward")
                elif file.startswith(LIBRARY):
                    library = library or line
                else:
                    own = line
            frame = frame.f_back
        if not frame:
            return ""
        lines = f"callsite({library} at {own})" if library and own else own or library or in_torch
        return f"{quoted(module)}({lines})" if module and lines else lines


@cache
def _short_name(file: str) -> str:
    """From the folder that it is imported from. Empty for Python's and our own code."""
    path = Path(file)
    if not path.is_absolute() or path.is_relative_to(Path(__file__).parents[1]):
        return ""
    folders = (Path(entry) for entry in sys.path if entry and path.is_relative_to(entry))
    folder = max(folders, key=lambda folder: len(folder.parts), default=path.parent)
    name = path.relative_to(folder)
    if folder == Path(sysconfig.get_path("stdlib")):
        return ""
    return LIBRARY * (name.parts[0] == "torch" or any(folder.glob("*.dist-info"))) + name.as_posix()
