"""Options: their kinds of value, their declaration, and those that all methods share."""

from cfr.options.option import SAME, Option, Settings

__all__ = ["SAME", "Option", "Settings"]
