"""Reading a formula, in infix form or as prefix tokens. Nothing of the text is executed."""

from cfr.expression.parsing.columns import Parsed, parse_model
from cfr.expression.parsing.letters import parse_formula
from cfr.expression.parsing.reader import MAX_NESTING, expand

__all__ = ["MAX_NESTING", "Parsed", "expand", "parse_formula", "parse_model"]
