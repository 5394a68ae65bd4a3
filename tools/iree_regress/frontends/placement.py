"""Which device each op of an exported model runs on, from where the model puts its arguments."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from iree.compiler import ir

from iree_regress.mlir.tensor_types import TensorType
from iree_regress.system.faults import Fault

_LIST = "torch.prim.ListConstruct"
_OVERWRITE = "torch.overwrite.tensor.contents"
_TRANSFER = "flow.tensor.transfer"
_MOVES_NO_DATA = re.compile(
    r"torch_c\.|flow\.|torch\.(copy|overwrite)\."
    r"|torch\.aten\.(view|reshape|flatten|unflatten|squeeze|unsqueeze|alias|detach|clone)\b"
)


class _Pull(IntEnum):
    """An op runs where the first of its operands with the strongest pull is."""

    NONE = 0
    COMPUTED = 1
    PLACED = 2
    """A placed argument, or what is made from such alone, as a transposed weight is."""


@dataclass
class DevicePlacer:
    placement: dict[str, int]
    homes: dict[Any, tuple[int, _Pull]] = field(default_factory=dict)
    """By value. A constant has none, and IREE makes it where it is needed."""
    devices: dict[tuple[str, int], int] = field(default_factory=dict)
    """By function and the op's position in it."""
    working: set[int] = field(default_factory=set)

    def assign(self, function: Any, names: Sequence[str]) -> None:
        block = function.regions[0].blocks[0]
        for value, name in zip(block.arguments, names, strict=True):
            pull = _Pull.PLACED if name in self.placement else _Pull.NONE
            self.homes[value] = self.placement.get(name, 0), pull
        for index, op in enumerate(view.operation for view in block.operations):
            homes = [self.homes[value] for value in _tensors(op.operands) if value in self.homes]
            results = [value for value in op.results if _is_tensor(value)]
            if op.name == _TRANSFER and (
                own := re.search(r"_(\d+)>", str(op.attributes["target"]))
            ):
                self.homes[op.result] = int(own[1]), _Pull.PLACED
            elif homes and (results or op.name == _OVERWRITE):
                device, pull = (
                    homes[-1] if op.name == _OVERWRITE else max(homes, key=lambda h: h[1])
                )
                if any(other is not pull for _, other in homes):
                    pull = _Pull.COMPUTED
                self.devices[function.sym_name.value, index] = device
                self.homes |= dict.fromkeys(results, (device, pull))
                if not _MOVES_NO_DATA.match(op.name):
                    self.working.add(device)

    def check_each_has_work(self, wanted: int | None) -> int:
        """Gives the number of devices."""
        named = max([0, *(device for device, _ in self.homes.values())]) + 1
        if wanted and wanted < named:
            raise Fault(f"it uses device {named - 1}, but the repro is to have only {wanted}")
        count = wanted or named
        if count > 1 and (idle := sorted(set(range(count)) - self.working)):
            raise Fault(
                f"device {idle[0]} of {count} would get no work. Say in the model which arguments "
                f'live there, as in PLACEMENT = {{"shards.{idle[0]}.*": {idle[0]}}}'
            )
        return count

    def apply(self, function: Any) -> None:
        """Gives each argument and result its affinity, and transfers what an op needs."""
        block = function.regions[0].blocks[0]
        moved: dict[tuple[Any, int], Any] = {}

        def on(value: Any, device: int) -> Any:
            if _is_list(value):
                old = list(value.owner.operands)
                new = [on(each, device) for each in old]
                return value if new == old else ir.Operation.create(_LIST, [value.type], new).result
            if self.homes.get(value, (device,))[0] == device:
                return value
            if (value, device) not in moved:
                moved[value, device] = _transferred(value, device)
            return moved[value, device]

        for index, op in enumerate([view.operation for view in block.operations]):
            if (device := self.devices.get((function.sym_name.value, index))) is not None:
                with ir.InsertionPoint(op):
                    for position, value in enumerate(list(op.operands)):
                        op.operands[position] = on(value, device)
        returned = block.operations[len(block.operations) - 1].operands
        for key, values in (("arg_attrs", block.arguments), ("res_attrs", returned)):
            given = function.attributes[key] if key == "arg_attrs" else [[]] * len(values)
            function.attributes[key] = ir.ArrayAttr.get(
                [
                    ir.DictAttr.get(
                        {each.name: each.attr for each in old}
                        | {"iree.abi.affinity": device_attribute(self.homes.get(value, (0,))[0])}
                    )
                    for old, value in zip(given, values, strict=True)
                ]
            )


def device_attribute(device: int) -> Any:
    return ir.Attribute.parse(f"#hal.device.promise<@__device_{device}>")


def builtin_type(torch_type: Any) -> Any:
    if not (tensor := TensorType.parse(str(torch_type))):
        raise Fault(f"a {torch_type} cannot be put on a device or in a parameter file")
    sizes = "".join("?x" if size is None else f"{size}x" for size in tensor.shape)
    return ir.Type.parse(f"tensor<{sizes}{re.sub(r'^[su]i', 'i', tensor.element)}>")


def from_builtin(value: Any, torch_type: Any) -> Any:
    return ir.Operation.create("torch_c.from_builtin_tensor", [torch_type], [value]).result


def _transferred(value: Any, device: int) -> Any:
    kind, index = builtin_type(value.type), ir.IndexType.get()
    tensor = ir.Operation.create("torch_c.to_builtin_tensor", [kind], [value]).result
    sizes = []
    for dimension in filter(kind.is_dynamic_dim, range(kind.rank)):
        number = {"value": ir.IntegerAttr.get(index, dimension)}
        constant = ir.Operation.create("arith.constant", [index], attributes=number).result
        sizes.append(ir.Operation.create("tensor.dim", [index], [tensor, constant]).result)
    target = {"target": device_attribute(device)}
    there = ir.Operation.create(_TRANSFER, [kind], [tensor, *sizes], target).result
    return from_builtin(there, value.type)


def _is_tensor(value: Any) -> bool:
    return str(value.type).startswith(("!torch.vtensor", "!torch.tensor", "tensor<"))


def _is_list(value: Any) -> bool:
    return not isinstance(value.owner, ir.Block) and value.owner.operation.name == _LIST


def _tensors(operands: Any) -> list[Any]:
    """With those in lists."""
    return [
        each
        for value in operands
        for each in (_tensors(value.owner.operands) if _is_list(value) else [value])
    ]
