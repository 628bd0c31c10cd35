"""Symbolic regression in seconds: short, trustworthy formulas from tables of measurements."""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cfr.base.version import __version__ as __version__
    from cfr.engine import Engine
    from cfr.errors import InputError
    from cfr.model import FormulaFit, Model, Noise, Progress, Result, Team
    from cfr.model.description_length import description_length
    from cfr.searches.fitting import fit_formula
    from cfr.storage import load_any as load
    from cfr.storage import load_models

__all__ = [
    "Engine",
    "FormulaFit",
    "InputError",
    "Model",
    "Noise",
    "Progress",
    "Result",
    "Team",
    "description_length",
    "fit_formula",
    "load",
    "load_models",
]

_HOMES = {name: f"model.{name}" for name in __all__} | {
    "Engine": "engine.Engine",
    "InputError": "errors.InputError",
    "__version__": "base.version.__version__",
    "description_length": "model.description_length.description_length",
    "fit_formula": "searches.fitting.fit_formula",
    "load": "storage.load_any",
    "load_models": "storage.load_models",
}


def __getattr__(name: str) -> Any:
    # On first use, so that the command line can set NumPy's threads before NumPy is loaded.
    if name in ("data", "errors", "export", "plots", "storage"):
        return import_module(f"cfr.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'cfr' has no attribute {name!r}")
    module, _, attribute = _HOMES[name].rpartition(".")
    return globals().setdefault(name, getattr(import_module(f"cfr.{module}"), attribute))


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]


class _MovedModule(ModuleType):
    """A module that the pickles of release 0.1 name. Its classes are now in `cfr.model`."""

    def __getattr__(self, name: str) -> Any:
        if not name[:1].isupper():
            raise AttributeError(name)
        return getattr(import_module("cfr.model"), name)


for _name in ("fitting", "fraction", "listing", "result", "team", "uncertainty"):
    sys.modules[f"cfr.{_name}"] = _MovedModule(f"cfr.{_name}")
