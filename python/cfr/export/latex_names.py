"""Column names in LaTeX: symbols where they look like symbols, else escaped text."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

# The letters that LaTeX has a command for. The others look like Latin ones.
_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ",
        """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau
        upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
        """.split(),  # noqa: SIM905
        strict=True,
    )
)
# Characters that text mode lacks, or prints as something else.
_MATH = (
    {letter: rf"\{name}" for letter, name in _GREEK.items()}
    | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
    | {char: f"{{{char}}}" for char in "<>|"}
    | {char: "{{}^" + mark + "}" for char, mark in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-", strict=True)}
    | {char: "{{}_" + str(digit) + "}" for digit, char in enumerate("₀₁₂₃₄₅₆₇₈₉")}
    | {"ς": r"\varsigma", "\\": r"\backslash", "~": r"{\sim}", "^": r"\hat{\ }"}
    | {"−": "{-}", "≤": r"{\leq}", "≥": r"{\geq}", "∞": r"\infty", "∂": r"\partial"}
)
_ESCAPED = str.maketrans({char: rf"\{char}" for char in "#$%&_{}"})
_SYMBOL = re.compile(rf"([A-Za-z{''.join(_GREEK)}]|{'|'.join(_GREEK.values())})(?:_?([0-9]+))?")


def typeset_names(names: Sequence[str], symbols: Sequence[str]) -> list[str]:
    """Each column's name for math mode, or the safe names if two columns would look alike."""
    typeset = [_typeset(name) or _text(symbol) for name, symbol in zip(names, symbols, strict=True)]
    return typeset if len(set(typeset)) == len(typeset) else [_text(symbol) for symbol in symbols]


def _typeset(name: str) -> str:
    # NFKC turns signs such as micro and ohm into the Greek letters that LaTeX knows.
    normal = "".join(
        char if char in _MATH else unicodedata.normalize("NFKC", char)
        for char in unicodedata.normalize("NFC", name)
    )
    name = " ".join("".join(char if char.isprintable() else " " for char in normal).split())
    if symbol := _SYMBOL.fullmatch(name):
        letter, index = symbol.groups()
        head = rf"\{letter}" if len(letter) > 1 else _MATH.get(letter, letter)
        return f"{head}_{{{index}}}" if index else head
    # A name without a letter, such as "2019", would pass for a constant.
    return _text(name) if any(char.isalpha() for char in name) else ""


def _text(name: str) -> str:
    return "".join(
        " ".join(_MATH[char] for char in run)
        if is_math
        else rf"\text{{{''.join(run).translate(_ESCAPED)}}}"
        for is_math, run in groupby(name, _MATH.__contains__)
    )
