"""What all plots share: a figure that needs no display, colours, and names as text."""

import io
import warnings
from functools import cache

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from cfr.report.layout import truncated

MODEL_COLOUR, TRUE_COLOUR = "#c8372d", "tab:blue"
PART_STYLES = {"train": ("0.25", "o"), "test": ("#0a8fd0", "^"), "outliers": ("#d97a00", "X")}
"""A colour and a marker, so that print and colour-blind readers tell them apart too."""


class Picture(Figure):
    """Unknown to pyplot, so it needs no closing, yet a notebook shows it."""

    def __init__(self, width: float = 6.4, height: float = 4.4) -> None:
        super().__init__(figsize=(width, height), dpi=120, layout="constrained")

    def _repr_png_(self) -> bytes:
        return self._saved("png")

    def svg(self) -> bytes:
        """For a browser, if it was made and is saved with the setting svg.fonttype at "none"."""
        with warnings.catch_warnings():
            # Our fonts only measure the text. The browser draws it in its own.
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            return self._saved("svg", Date=None, Creator=None, Format=None, Type=None)

    def _saved(self, format: str, **metadata: None) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format=format, metadata=metadata)
        return file.getvalue()


def write_name(label: Text, name: str) -> None:
    """Never as mathematics, and in a font that has its letters, or else with their codes."""
    families = list(label.get_fontfamily())
    own_font = font_manager.get_font(font_manager.findfont(label.get_fontproperties()))
    is_for_browser = matplotlib.rcParams["svg.fonttype"] == "none"
    shown = []
    for char in truncated(name):
        if not char.isprintable():
            char = " "
        elif not (is_for_browser or own_font.get_char_index(ord(char))):
            if family := _family_with(char):
                families.append(family)
            else:
                char = char.encode("ascii", "backslashreplace").decode()
        shown.append(char)
    unique = list(dict.fromkeys(families))
    label.set(text="".join(shown), fontfamily=unique, parse_math=False, usetex=False)


@cache
def _family_with(char: str) -> str | None:
    for font in font_manager.fontManager.ttflist:
        # The last resort has a box for every letter.
        if font.style == "normal" and font.weight == 400 and "Last Resort" not in font.name:
            try:
                if font_manager.get_font(font.fname).get_char_index(ord(char)):
                    return font.name
            except OSError, RuntimeError:  # The list is a cache, and may be out of date
                continue
    return None
