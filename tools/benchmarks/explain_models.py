"""`explain` on public models: python tools/benchmarks/explain_models.py [MODEL[:DTYPE]...]

It has to find nothing in the healthy ones. `smollm_with_pow` has the corpus's pow of a negative
base in one layer. Each time on cpu is set against one plain export, compile and run. This needs
`transformers`, and downloads the models.
"""

import json
import runpy
import sys
import tempfile
from pathlib import Path

import numpy as np

from iree_regress.system import process
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain
from metering import COLUMNS, metered, print_heading, print_row

_SMOLLM = Path(__file__).with_name("smollm.py").read_text().partition("def export_with")[0]
_RESNET = """
import torch
from transformers import AutoModelForImageClassification

DTYPE = torch.float32

class Logits(torch.nn.Module):
    def __init__(self):
        super().__init__()
        name = "microsoft/resnet-50"
        self.model = AutoModelForImageClassification.from_pretrained(name, dtype=DTYPE).eval()

    def forward(self, image):
        return self.model(pixel_values=image).logits

def inputs():
    return (torch.randn(1, 3, 64, 64, generator=torch.Generator().manual_seed(0)).to(DTYPE),)
"""
_POW = """
        mlp = self.model.model.layers[17].mlp
        mlp.register_buffer("power", torch.tensor([2.0]))
        mlp.register_forward_hook(lambda mlp, _, out: out * (out.tanh() - 2) ** mlp.power / 4)

    def forward"""
MODELS = {
    "resnet": _RESNET,
    "distilgpt2": _SMOLLM.replace("HuggingFaceTB/SmolLM2-135M-Instruct", "distilbert/distilgpt2"),
    "smollm": _SMOLLM,
    "smollm_with_pow": _SMOLLM.replace("\n\n    def forward", _POW),
}
HEALTHY = [f"{name}:{dtype}" for name in list(MODELS)[:3] for dtype in ("float32", "bfloat16")]


def export(model: Path) -> None:
    import torch
    from iree.compiler.extras.fx_importer import FxImporter

    from iree_regress.frontends.exporting import functional

    defined, importer = runpy.run_path(str(model)), FxImporter()
    with torch.no_grad():
        exported = torch.export.export(defined["Logits"](), defined["inputs"]())
    importer.import_program(functional(exported, importer.module.context))
    with model.with_suffix(".mlir").open("wb") as file:
        importer.module.operation.print(file=file, binary=True)
    np.save(model.with_suffix(".npy"), defined["inputs"]()[0].numpy())


def plain_seconds(model: Path) -> float:
    """Of CPU time."""
    stem, seconds = model.stem, 0.0
    with Toolchain.installed().open() as programs:
        flags = Target("cpu").compile_flags(programs, 1, ())
        commands: list[list[process.Argument]] = [
            [sys.executable, Path(__file__).absolute(), "--export", model],
            [programs.compiler, *flags, f"{stem}.mlir", "-o", "module"],
            [programs.runtime, "--module=module", "--function=main", f"--input=@{stem}.npy"],
        ]
        for argv in commands:
            if not (finished := process.run(argv, cwd=model.parent)).ok:
                sys.exit(finished.last_lines())
            seconds += finished.cpu_seconds
    return seconds


def measure(name: str, dtype: str, folder: Path) -> None:
    model, answer = folder / f"{name}.py", folder / "answer.json"
    model.write_text(MODELS[name].replace("torch.float32", f"torch.{dtype}"))
    run = metered("explain", model, "--target", "cpu", "--no-cache", "--json", answer)
    said = run.finished.last_lines(1)
    if answer.exists() and (findings := json.loads(answer.read_text())["findings"]):
        said = f"{findings[0]['where']}, {[each['repro'] for each in findings[0]['known']]}"
    is_timed = name.startswith("smollm") and dtype == "float32"
    ratio = f"{run.finished.cpu_seconds / plain_seconds(model):.1f}" if is_timed else ""
    print_row(name, dtype, run.finished.status, said, *run.cells, ratio)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--export"]:
        export(Path(sys.argv[2]))
        sys.exit()
    print_heading("Model", "Type", "Exit", "Answer", *COLUMNS, "CPU time / plain")
    for each in sys.argv[1:] or [*HEALTHY, "smollm_with_pow"]:
        name, _, dtype = each.partition(":")
        with tempfile.TemporaryDirectory() as folder:
            measure(name, dtype or "float32", Path(folder))
