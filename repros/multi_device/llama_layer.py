"""Calls the model with flat tensors: its parameters and buffers, and then its own inputs.

iree-regress wrote this file, and `add --reexport` writes it again. Edit the model instead.
"""

import copy as _copy
import dataclasses
import functools
import inspect
import runpy
import sys
from pathlib import Path

import torch

SOURCE = "Inputs/llama_layer/model.py"
PARAMETERS = "Inputs/llama_layer/parameters.safetensors"
EXPORTED_FROM = {
    "Inputs/llama_layer/model.py": "11a40ef2b53d612c",
}
EXPORTED_WITH = []
_HERE = Path(__file__).parent
sys.path.append(str((_HERE / SOURCE).parent))
torch.manual_seed(0)
DEFINED = runpy.run_path(str(_HERE / SOURCE), run_name="model")
globals().update({key: DEFINED[key] for key in ("TOLERANCE", "CHECK_ARGUMENTS") & DEFINED.keys()})
HAS_CALLS = callable(DEFINED.get("calls"))


def _find_model():
    found = [DEFINED["reference"]] if "reference" in DEFINED else []
    found = found or [value for value in DEFINED.values() if isinstance(value, torch.nn.Module)]
    inner = [m for outer in found[len(found) == 1 :] for m in outer.modules() if m is not outer]
    found = [model for model in dict.fromkeys(found) if model not in inner]
    classes = [value for value in DEFINED.values() if isinstance(value, type)]
    found = found or [
        c for c in classes if issubclass(c, torch.nn.Module) and c.__module__ == "model"
    ]
    if HAS_CALLS and callable(DEFINED.get("inputs")):
        raise TypeError("it defines both inputs() and calls(): keep one")
    if HAS_CALLS and not found:
        return None
    if len(found) != 1 or not (HAS_CALLS or "inputs" in DEFINED):
        raise TypeError(
            "expected inputs() or calls(), and a function or an nn.Module named `reference`"
        )
    return found[0]() if isinstance(found[0], type) else found[0]


class _Holder(torch.nn.Module):
    """Through it, any method or function sees the model with other tensors in place."""

    def __init__(self, model):
        super().__init__()
        self.model = model if isinstance(model, torch.nn.Module) else torch.nn.Module()

    def forward(self, function, bound):
        return function(*bound.args, **bound.kwargs)


_MODEL = _find_model()
_HOLDER = _Holder(_MODEL)
WEIGHTS = dict(_HOLDER.model.named_parameters())
STATE = WEIGHTS | dict(_HOLDER.model.named_buffers())
IN_FILE = WEIGHTS if PARAMETERS else {}
if IN_FILE:
    import safetensors.torch

    STATE |= safetensors.torch.load((_HERE / PARAMETERS).read_bytes())


def _walk(value, name, visit):
    """The same structure, with visit(name, leaf) in place of each leaf."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = _copy.copy(value)
        for key in (field.name for field in dataclasses.fields(value)):
            object.__setattr__(value, key, _walk(getattr(value, key), f"{name}.{key}", visit))
        return value
    if isinstance(value, dict):
        return {key: _walk(item, f"{name}.{key}", visit) for key, item in value.items()}
    if isinstance(value, tuple | list):
        items = [_walk(item, f"{name}.{n}", visit) for n, item in enumerate(value)]
        return getattr(value, "_make", list if isinstance(value, list) else tuple)(items)
    return visit(name, value)


class Call:
    """One call as the model's file gives it."""

    def __init__(self, entry, given=(), keywords=None):
        method = None if entry == "forward" else getattr(_MODEL, entry, None)
        own = (method, DEFINED.get(entry)) if HAS_CALLS else ()
        is_main = entry in ("main", "forward") or not isinstance(_MODEL, torch.nn.Module)
        self.entry = entry
        self.function = next(filter(callable, (*own, _MODEL if is_main else None)), None)
        if self.function is None:
            raise TypeError(f"calls() names {entry}, which is no method and no function")
        self.bound = self._bind(given, keywords)
        self.leaves = {}
        for name, value in self.bound.arguments.items():
            _walk(value, name, self.leaves.setdefault)
        self.tensors = {name: leaf for name, leaf in self.leaves.items() if torch.is_tensor(leaf)}

    def _bind(self, given, keywords):
        signature = inspect.signature(getattr(self.function, "forward", self.function))
        plain = (given if isinstance(given, tuple | list) else [given], keywords or {})
        match given:
            case dict() if keywords is None:
                ways = [((), given), plain]
            case (tuple() | list(), dict()) if keywords is None:
                ways = [given, plain]
            case _:
                ways = [plain]
        errors = []
        for arguments, named in ways:
            try:
                return signature.bind(*arguments, **named)
            except TypeError as error:
                errors.append(error)
        raise TypeError(f"the inputs do not fit {self.entry}{signature}: {errors[0]}")

    def run(self, tensors):
        """`tensors` has those of STATE, and then those of this call."""
        state = {f"model.{name}": tensor for name, tensor in zip(STATE, tensors, strict=False)}
        own = dict(zip(self.tensors, tensors[len(STATE) :], strict=True))
        given = {name: _walk(value, name, own.get) for name, value in self.bound.arguments.items()}
        bound = inspect.BoundArguments(self.bound.signature, given)
        outputs = torch.func.functional_call(_HOLDER, state, (self.function, bound))
        for before, after in zip(tensors, state.values(), strict=False):
            if after is not before:  # A buffer that was assigned to.
                before.copy_(after)
        leaves = []
        _walk(outputs, "", lambda _, leaf: leaves.append(leaf))
        return tuple(leaf for leaf in leaves if leaf is not None)


@functools.cache
def model_calls():
    torch.manual_seed(0)
    if not HAS_CALLS:
        return [Call("main", DEFINED["inputs"]())]
    given = list(DEFINED["calls"]())
    if not given or not all(isinstance(call, tuple | list) for call in given):
        raise TypeError("calls() has to give a list of (entry, arguments), with at least one")
    return [Call(*call) for call in given]


def _arguments(call):
    return (*(STATE[name] for name in STATE if name not in IN_FILE), *call.tensors.values())


def _reference(call):
    @torch.no_grad()
    def function(*arguments):
        return call.run([*(STATE[name] for name in IN_FILE), *arguments])

    return function


if HAS_CALLS:
    _FUNCTIONS = {call.entry: _reference(call) for call in model_calls()}
    if _TAKEN := _FUNCTIONS.keys() & {*globals(), "calls", "inputs"}:
        raise TypeError(f"an entry cannot be named {_TAKEN.pop()}")
    globals().update(_FUNCTIONS)

    def calls():
        return [(call.entry, _arguments(call)) for call in model_calls()]

else:
    reference = _reference(model_calls()[0])

    def inputs():
        return _arguments(model_calls()[0])
