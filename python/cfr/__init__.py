"""Symbolic regression in seconds: short, trustworthy formulas from tables of measurements."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cfr.description import description_length
    from cfr.engine import Engine
    from cfr.errors import InputError
    from cfr.fitting import FormulaFit, fit_formula
    from cfr.model import Model
    from cfr.result import Progress, Result
    from cfr.storage import load_any as load
    from cfr.storage import load_models
    from cfr.team import Team

__version__ = "0.2.0"
__all__ = [
    "Engine",
    "FormulaFit",
    "InputError",
    "Model",
    "Progress",
    "Result",
    "Team",
    "description_length",
    "fit_formula",
    "load",
    "load_models",
]

_HOMES = {
    "Engine": "engine.Engine",
    "FormulaFit": "fitting.FormulaFit",
    "InputError": "errors.InputError",
    "Model": "model.Model",
    "Progress": "result.Progress",
    "Result": "result.Result",
    "Team": "team.Team",
    "description_length": "description.description_length",
    "fit_formula": "fitting.fit_formula",
    "load": "storage.load_any",
    "load_models": "storage.load_models",
}


def __getattr__(name: str) -> Any:
    # On first use, so that the command line can set NumPy's threads before NumPy is loaded.
    if name == "plots":
        return import_module("cfr.plots")
    if name not in _HOMES:
        raise AttributeError(f"module 'cfr' has no attribute {name!r}")
    module, attribute = _HOMES[name].split(".")
    return globals().setdefault(name, getattr(import_module(f"cfr.{module}"), attribute))


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
