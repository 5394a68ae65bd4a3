"""The reference that stands in front of a user's PyTorch file."""

from collections.abc import Mapping, Sequence
from importlib import resources

import msgspec

PARAMETER_FILE = "parameters.safetensors"
PARAMETER_SCOPE = "model"


def model_reference(
    source: str,
    digests: Mapping[str, str] | None = None,
    pins: Sequence[str] = (),
    parameters: str = "",
) -> str:
    """`source` is the model's path from the reference's folder, as are the other paths."""
    settings = {
        "SOURCE": source,
        "PARAMETERS": parameters,
        "EXPORTED_FROM": dict(digests or {}),
        "EXPORTED_WITH": list(pins),
    }
    lines = (f"{name} = {_literal(value)}\n" for name, value in settings.items())
    template = (resources.files(__package__) / "assets" / "model_reference.py.in").read_text()
    return template.replace("@SETTINGS@\n", "".join(lines))


def _literal(value: object) -> str:
    """With a comma after each last item, as a formatter leaves it."""
    text = msgspec.json.format(msgspec.json.encode(value), indent=4).decode()
    return text.replace('"\n}', '",\n}').replace('"\n]', '",\n]')
