"""Print a model as torch-mlir lowers it, with its parameters as positional arguments.

As torch-mlir asks of its users, the names are attached by position, after the lowering.
"""

from collections import OrderedDict

import torch
from torch_mlir import fx, ir


class Functional(torch.nn.Module):
    def forward(self, *arguments):
        *parameters, x = arguments
        return torch.func.functional_call(MODEL, dict(zip(NAMES, parameters, strict=True)), x)


MODEL = torch.nn.Sequential(OrderedDict(up=torch.nn.Linear(4, 4), down=torch.nn.Linear(4, 4)))
NAMES = [name for name, _ in MODEL.named_parameters()]

examples = [parameter.detach().clone() for parameter in MODEL.parameters()]
module = fx.export_and_import(
    Functional(), *examples, torch.empty(3, 4), output_type="linalg-on-tensors"
)
with module.context:
    (main,) = module.body.operations
    main.attributes["arg_attrs"] = ir.ArrayAttr.get(
        [ir.DictAttr.get({"iree.abi.name": ir.StringAttr.get(name)}) for name in (*NAMES, "x")]
    )
print(module)
