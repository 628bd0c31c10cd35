"""Saving and loading models. Files are JSON, and loading runs no code."""

from cfr.storage.atomic import write_text_atomically
from cfr.storage.files import load, load_any, load_models, save_models
from cfr.storage.solution import solution_text

__all__ = [
    "load",
    "load_any",
    "load_models",
    "save_models",
    "solution_text",
    "write_text_atomically",
]
