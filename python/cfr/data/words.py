"""What a cell's text is: a number, a mark for a missing one, a unit, a quantity or a word."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from cfr.data._cells import parse_cell

UNSAVED_FORMULA = "=…"
"""Stands for a workbook's formula that has no saved value."""

_SHEET_ERROR = r"#(?:N/A|NV\b|[A-Z/0]+[!?])"
# A spreadsheet's #N/A or #DIV/0! in the first column is a missing value, not a comment.
_COMMENT = re.compile(rf"\s*(?!{_SHEET_ERROR})#")
_FAILED = re.compile(rf"{_SHEET_ERROR}|{UNSAVED_FORMULA}")
_MISSING = re.compile(rf"|[-+]?(nan|inf|infinity)|n/?a|null|none|[-?.]|{_FAILED.pattern}", re.I)

_CURRENCY = r"[A-Z]{0,2}[$€£¥₹₽₩]|USD|EUR|GBP|CHF|JPY|CNY|INR|AUD|CAD|SEK|NOK|DKK|PLN|BRL"
_SYMBOL = (
    r"[pnuµμmcdhkMG]?(?:mol|Hz|Pa|eV|Wh|bar|cal|rad|[Oo]hm|[mgslLAKNJWVCFTMΩ])|[°º][CFK]?|[%‰Åh]"
    r"|deg ?[CF]?|mins?|secs?|hrs?|yrs?|ft|in|lbs?|oz|mi|mph|psi|atm|mmHg|rpm|pp[mb]|dB|a\.u\.|ha"
    rf"|{_CURRENCY}|(?i:(?:kilo|centi|milli)?(?:met(?:er|re)|gram|second|lit(?:er|re))s?"
    r"|(?:minute|hour|day|week|month|year|degree|count|volt|amp|watt|joule|newton|mile)s"
    r"|kelvin|celsius|percent|feet|inches)"
)
_POWER = rf"(?:{_SYMBOL})(?:\^?-?[1-4]|⁻?[¹²³])?"
_UNIT = re.compile(rf"(?:1/)?{_POWER}(?:[ ·*./]{_POWER}){{0,4}}")

_DIGITS = r"[-+−]?(?:\d[\d.,']*|\.\d+)(?:[eE][-+]?\d+)?"
_QUANTITY = re.compile(
    rf"(?:[-+(<>≤≥~≈\s]|{_CURRENCY}){{0,4}}"
    rf"(?P<number>{_DIGITS}(?: \d{{3}}[\d.,]*)*+)\s*(?P<suffix>.*)"
)
_UNCERTAINTY = re.compile(rf"(?:±|\+/?-|\()\s*{_DIGITS}.*|[x×*]\s*10.*|\)?")
_SUFFIX = re.compile(r"[^\d\s:;|./,_-]\D*\d?|/\D+")
_MONTH = re.compile(r"(?i)(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?")
_LONGEST_QUANTITY = 100


def is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def is_number(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark."""
    return not (math.isnan(parse_cell(cell, ".")) and math.isnan(parse_cell(cell, ",")))


def is_word(cell: str) -> bool:
    """Whether the cell could be a name: it is no number, and no usual mark for a missing one."""
    return not is_number(cell) and not _MISSING.fullmatch(cell.strip())


def is_unit(cell: str) -> bool:
    """Whether it is made of common units, as m/s² is."""
    return _UNIT.fullmatch(cell.strip()) is not None


def kind(label: str) -> str:
    """The same for labels that differ only in their numbers, as P1 and P12 do."""
    return re.sub(r"\d+", "0", label.strip()).casefold()


def are_alike(labels: Sequence[str]) -> bool:
    """Whether they are of a few kinds, as P1, P2, P3 and Q1 are."""
    return 2 * len(set(map(kind, labels))) <= len(labels)


def are_measurements(labels: Sequence[str]) -> bool:
    """Whether a column's distinct texts stand for numbers, as 5%, 3 kg, 3 ± 1 and #DIV/0! do."""
    words = [label[:_LONGEST_QUANTITY] for label in labels if is_word(label) or is_number(label)]
    if not words:
        return any(map(_FAILED.fullmatch, labels))
    known = 0
    unknown: Counter[str] = Counter()
    for match in filter(None, map(_QUANTITY.fullmatch, words)):
        number, suffix = match["number"], match["suffix"]
        if is_unit(suffix) or _UNCERTAINTY.fullmatch(suffix):
            known += is_number(number)
        elif _SUFFIX.fullmatch(suffix) and not _MONTH.fullmatch(suffix) and is_number(number):
            # Any other unit follows a fraction or recurs, unlike the ends of labels such as 1a.
            known += not number.isdecimal()
            unknown[suffix] += 1
    return 2 * known > len(words) or 3 * max(unknown.values(), default=0) > 2 * len(words)
