"""Symbolic regression in seconds: short, trustworthy formulas from tables of measurements."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cfr.engine import Engine
    from cfr.errors import InputError
    from cfr.model import Model
    from cfr.result import Result
    from cfr.storage import load, load_models

__version__ = "0.1.0"
__all__ = ["Engine", "InputError", "Model", "Result", "load", "load_models"]

_HOMES = {
    "Engine": "engine",
    "InputError": "errors",
    "Model": "model",
    "Result": "result",
    "load": "storage",
    "load_models": "storage",
}


def __getattr__(name: str) -> Any:
    # On first use, so that the command line can set NumPy's threads before NumPy is loaded.
    if name not in _HOMES:
        raise AttributeError(f"module 'cfr' has no attribute {name!r}")
    return getattr(import_module(f"cfr.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
