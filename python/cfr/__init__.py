"""Symbolic regression in seconds: short, trustworthy formulas from tables of measurements."""

from cfr.engine import Engine
from cfr.errors import InputError
from cfr.model import Model
from cfr.result import Result
from cfr.storage import load, load_models

__version__ = "0.1.0"
__all__ = ["Engine", "InputError", "Model", "Result", "load", "load_models"]
