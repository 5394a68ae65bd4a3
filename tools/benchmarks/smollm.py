"""SmolLM2-135M-Instruct, as a model file for `iree-regress add`. It needs `transformers`.

As a script, it exports the model in a way that IREE 3.14.0 refuses: python smollm.py OUT.mlir
"""

import sys

import torch
from transformers import AutoModelForCausalLM

DTYPE = torch.float32


class Logits(torch.nn.Module):  # type: ignore[misc]  # mypy does not read torch
    def __init__(self) -> None:
        super().__init__()
        name = "HuggingFaceTB/SmolLM2-135M-Instruct"
        self.model = AutoModelForCausalLM.from_pretrained(name, dtype=DTYPE).eval()

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        return self.model(input_ids=tokens, use_cache=False).logits


def inputs() -> tuple[torch.Tensor]:
    return (torch.randint(49152, (1, 16), generator=torch.Generator().manual_seed(0)),)


def export_with_whole_ops(path: str) -> None:
    from iree.compiler.extras.fx_importer import FxImporter

    with torch.no_grad():
        exported = torch.export.export(Logits(), inputs())
    # The torch dialect lacks this one op.
    diff = torch.ops.aten.diff.default
    importer = FxImporter()
    importer.import_program(
        exported.run_decompositions({diff: torch.export.default_decompositions()[diff]})
    )
    with open(path, "wb") as file:
        importer.module.operation.print(file=file, binary=True)


if __name__ == "__main__":
    export_with_whole_ops(sys.argv[1])
