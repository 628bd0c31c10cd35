"""Pieces of HTML, for the page and for notebooks. All text is escaped here."""

from collections.abc import Container, Iterable, Sequence
from html import escape

from cfr.export.mathml import MathML
from cfr.model import Model
from cfr.report.formulas import where
from cfr.report.layout import truncated

_LONGEST_OPEN_CELL = 160

# Every rule is under .cfr, so that none touches the notebook around it.
_STYLE = """
.cfr h2 { font-size: 1.1em; margin: 1.4em 0 .4em }
.cfr h2 small { font-size: .85em; font-weight: normal; opacity: .7 }
.cfr p, .cfr li { overflow-wrap: anywhere }
.cfr .wide, .cfr .equation { overflow-x: auto }
.cfr .equation { font-size: 1.2em; padding: .2em 0 .2em 2em; text-indent: -2em }
.cfr math { text-indent: 0; margin: .25em 0; padding: .1em 0; font-family: "Latin Modern Math",
  "STIX Two Math", "Cambria Math", "Noto Sans Math", "DejaVu Math TeX Gyre", math, serif }
.cfr mfrac > mrow { padding: .12em .1em }
.cfr table { border-collapse: collapse; table-layout: auto; margin: 0;
  font-variant-numeric: tabular-nums }
.cfr th, .cfr td { padding: .2em .6em; text-align: right; vertical-align: baseline;
  white-space: nowrap; border-bottom: 1px solid #8883 }
.cfr table tr .left { text-align: left !important }
.cfr td.left:last-child { white-space: normal; overflow-wrap: anywhere; min-width: 16em;
  font-family: ui-monospace, Menlo, Consolas, monospace; font-size: .87em }
.cfr tr.chosen { background: #e8a00026; font-weight: 600 }
.cfr summary { cursor: pointer }
.cfr .notices { border-left: 4px solid #e8a000; background: #e8a0001a; padding: .5em 1em .5em 2em }
"""


def styled(*parts: str) -> str:
    """The classes keep a notebook's MathJax from reading the dollar signs in names."""
    body = "\n".join(filter(None, parts))
    return f'<div class="cfr tex2jax_ignore mathjax_ignore"><style>{_STYLE}</style>\n{body}\n</div>'


def paragraph(text: str) -> str:
    return text and f"<p>{escape(text)}</p>"


def heading(title: str) -> str:
    """A remark in brackets is set smaller."""
    name, bracket, remark = map(escape, title.partition(" ("))
    return f"<h2>{name}{remark and f'<small>{bracket}{remark}</small>'}</h2>"


def notices(texts: Iterable[str]) -> str:
    items = "".join(f"<li>Notice: {escape(text)}</li>" for text in texts)
    return items and f'<ul class="notices">{items}</ul>'


def equation(model: Model, digits: int) -> str:
    notation = MathML(model, digits)
    lines = "\n".join(f'<div class="equation">{line}</div>' for line in notation.lines())
    return lines + paragraph(where(notation.legend))


def table(
    title: str, header: Sequence[str], rows: Iterable[Sequence[str]], left: Container[int] = ()
) -> str:
    """As `layout.table`. A row that starts with a star stands out."""

    def line(tag: str, cells: Sequence[str]) -> str:
        opening = '<tr class="chosen">' if cells[0] == "*" else "<tr>"
        classes = (' class="left"' if column in left else "" for column in range(len(cells)))
        pairs = zip(classes, map(_cell, cells), strict=True)
        return opening + "".join(f"<{tag}{kind}>{cell}</{tag}>" for kind, cell in pairs) + "</tr>"

    head = f"<thead>{line('th', header)}</thead>" if header else ""
    body = "\n".join(line("td", row) for row in rows)
    return f'{heading(title)}<div class="wide"><table>{head}<tbody>{body}</tbody></table></div>'


def _cell(text: str) -> str:
    if len(text) <= _LONGEST_OPEN_CELL:
        return escape(text)
    return f"<details><summary>{escape(truncated(text))}</summary>{escape(text)}</details>"
