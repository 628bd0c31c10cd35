"""Column names in LaTeX: symbols where they look like symbols, else escaped text.

All of it is ASCII that pdflatex sets with amsmath alone.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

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
    | {"∆": r"\Delta", "∇": r"\nabla", "√": r"\surd", "ħ": r"\hbar", "ℏ": r"\hbar", "ℓ": r"\ell"}
    | {"′": "{{}'}", "″": "{{}''}", '"': "{{}''}", "°": r"{{}^\circ}", "⁺": "{{}^+}"}
    | {"±": r"{\pm}", "×": r"{\times}", "·": r"{\cdot}", "⋅": r"{\cdot}", "÷": r"{\div}"}
    | {"≈": r"{\approx}", "≠": r"{\neq}", "∝": r"{\propto}", "→": r"{\to}", "⁄": "/", "∕": "/"}
    | {"∑": r"\Sigma", "⊥": r"{\perp}", "∥": r"{\parallel}", "⟨": r"\langle", "⟩": r"\rangle"}
    | {"☉": r"{\odot}", "⊙": r"{\odot}", "⊕": r"{\oplus}", "†": r"{\dagger}", "‡": r"{\ddagger}"}
)
_TEXT = (
    {char: char for char in map(chr, range(32, 127)) if char not in _MATH}
    | {char: rf"\{char}" for char in "#$%&_{}"}
    | {"ß": r"{\ss}", "æ": r"{\ae}", "Æ": r"{\AE}", "œ": r"{\oe}", "Œ": r"{\OE}", "ı": r"{\i}"}
    | {"ø": r"{\o}", "Ø": r"{\O}", "ł": r"{\l}", "Ł": r"{\L}", "£": r"{\pounds}"}
    | {"€": r"{\texteuro}", "‰": r"{\textperthousand}", "–": "--", "—": "---", "’": "'", "`": "{`}"}
)
# The commands for combining marks, in text and in math. Not every mark has both.
_TEXT_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0305\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~==u.\"rHvdc",
        strict=True,
    )
)
_MATH_ACCENTS = dict(
    zip(
        "\u0301\u0302\u0303\u0304\u0305\u0307\u0308\u20d7",
        ["acute", "hat", "tilde", "bar", "bar", "dot", "ddot", "vec"],
        strict=True,
    )
)
_LETTER = re.compile(f".[{''.join(_TEXT_ACCENTS | _MATH_ACCENTS)}]{{0,2}}")
_LONGEST_NAME = 200
_SYMBOL = re.compile(rf"([A-Za-z{''.join(_GREEK)}]|{'|'.join(_GREEK.values())})(?:_?([0-9]+))?")


def typeset_names(names: Sequence[str], letter: str = "x") -> list[str]:
    """Each column's name for math mode, or its stand-in."""
    others = stand_ins(names, letter)
    return [others.get(column) or _typeset(name) for column, name in enumerate(names)]


def stand_ins(names: Sequence[str], letter: str = "x") -> dict[int, str]:
    """By column, a symbol for each name that can't be set, or that would look like another."""
    typeset = list(map(_typeset, names))
    counts, symbols = Counter(typeset), {}
    for column, own in enumerate(typeset):
        if not own or counts[own] > 1:
            symbols[column] = f"{letter}_{{{column}}}"
            while symbols[column] in counts:
                symbols[column] += "'"
    return symbols


@lru_cache(maxsize=2**14)
def _typeset(name: str) -> str:
    """Nothing if it can't be set."""
    if len(name) > _LONGEST_NAME:
        return ""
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
    if not any(char.isalpha() for char in name):
        return ""
    letters = [_letter(*unicodedata.normalize("NFD", each)) for each in _LETTER.findall(name)]
    if not all(typeset for _, typeset in letters):
        return ""
    parts = []
    for is_text, group in groupby(letters, itemgetter(0)):
        run = [typeset for _, typeset in group]
        parts.append(rf"\text{{{''.join(run)}}}" if is_text else " ".join(run))
    return "".join(parts)


def _letter(base: str, *marks: str) -> tuple[bool, str]:
    """Whether it is for text mode, and the letter with its accents. Nothing if LaTeX lacks one."""
    if sign := _MATH.get(unicodedata.normalize("NFC", "".join((base, *marks)))):
        return False, sign
    is_text = base in _TEXT and set(marks) <= _TEXT_ACCENTS.keys()
    accents = _TEXT_ACCENTS if is_text else _MATH_ACCENTS
    if (base not in _TEXT and base not in _MATH) or not set(marks) <= accents.keys():
        return False, ""
    typeset = _TEXT[base] if is_text else _MATH.get(base) or rf"\text{{{_TEXT[base]}}}"
    for mark in marks:
        typeset = rf"\{accents[mark]}{{{typeset}}}"
    return is_text, typeset
