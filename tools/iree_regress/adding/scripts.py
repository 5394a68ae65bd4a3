"""A script that calls an exporter, as a model file that gives the same module and arguments."""

_TEMPLATE = '''\
"""Runs a script up to its first call of an exporter, and takes the module and the arguments."""

import importlib.machinery
import runpy
import sys
import types
from pathlib import Path
from unittest import mock

import torch

SCRIPT = Path(__file__).parent / {script!r}
FRONTENDS = ("iree.turbine", "shark_turbine", "torch_mlir")


class Exported(BaseException):
    """Not an Exception, so that the script's own handlers let it through."""


def export(module, args=(), kwargs=None, *, dynamic_shapes=None, **options):
    raise Exported(module, args, kwargs or {{}}, dynamic_shapes)


def export_with(module, *args, **options):
    if not isinstance(module, torch.nn.Module | types.FunctionType):
        raise TypeError(f"it exports {{module!r}}, which is neither a module nor a function")
    export(module, options.pop("args", None) or args, **options)


def compile_for(module, example_args=(), *_, **options):
    export(module, example_args if isinstance(example_args, tuple | list) else [example_args])


EXPORTERS = {{"export": export_with, "export_and_import": export_with, "compile": compile_for}}


class Frontend(types.ModuleType):
    """Stands in for the frontends and all that they hold, so that none has to be installed."""

    __path__ = ()
    __all__ = ("export",)

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return EXPORTERS.get(name) or Frontend(name)

    def __call__(self, *arguments, **options):
        return self

    def find_spec(self, name, path, target=None):
        ours = any(f"{{name}}.".startswith(f"{{frontend}}.") for frontend in FRONTENDS)
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if ours else None

    def create_module(self, spec):
        return Frontend(spec.name)

    def exec_module(self, module):
        pass


def first_export():
    with (
        mock.patch.object(sys, "meta_path", [Frontend("finder"), *sys.meta_path]),
        mock.patch.object(sys, "argv", [str(SCRIPT)]),
        mock.patch.object(torch.export, "export", export),
    ):
        try:
            sys.path.append(str(SCRIPT.parent))
            runpy.run_path(str(SCRIPT), run_name="__main__")
        except Exported as call:
            return call.args
        finally:
            for name in [n for n, m in sys.modules.items() if isinstance(m, Frontend)]:
                del sys.modules[name]
    raise ValueError("the script ends without calling an exporter")


reference, ARGUMENTS, KEYWORDS, DYNAMIC_SHAPES = first_export()


def inputs():
    return tuple(ARGUMENTS), KEYWORDS
'''


def model_of_script(script: str) -> str:
    """`script` is its path from the model file's folder."""
    return _TEMPLATE.format(script=script)
