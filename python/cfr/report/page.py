"""The report as one HTML page, which needs no other file, no network and no script."""

import warnings
from base64 import b64encode
from collections.abc import Callable
from html import escape
from os import PathLike
from pathlib import Path

import matplotlib.style
from matplotlib.axes import Axes

from cfr import _core
from cfr.base.version import __version__
from cfr.errors import InputError
from cfr.export.digits import checked_precision
from cfr.model import Result
from cfr.report import error_plot, markup
from cfr.report.canvas import Picture
from cfr.report.fit_plot import FitPlot
from cfr.report.formulas import legend
from cfr.report.headline import effort, subject
from cfr.report.noise import noise_sentences, second_fit
from cfr.report.outcome import Arrays, Outcome, Split
from cfr.report.outliers import stand_out
from cfr.report.text import Style, TextReport
from cfr.storage import write_text_atomically

_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #fff;
  max-width: 68rem; margin: 0 auto; padding: 1rem 1rem 2rem }
h1 { font-size: 1.5em; margin: .5em 0 0; overflow-wrap: anywhere }
h1 + p, figcaption, footer { color: #595959 }
h1 + p { margin-top: .2em }
figcaption, footer { font-size: .87em }
figure { margin: 0; break-inside: avoid }
img { width: 100%; height: auto }
footer, body > div > details { margin-top: 1.6em }
.pair { display: grid; gap: 0 2rem;
  grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)) }
.pair > * { min-width: 0 }
@media (max-width: 40rem) { .cfr div.equation { font-size: 1em } h1 { font-size: 1.2em } }
</style>"""
# The user's own settings are left out, so that the page looks the same from any machine.
_DRAWING = ["default", {"svg.fonttype": "none", "svg.hashsalt": "cfr", "savefig.dpi": 160}]
_MOST_OUTLIERS = 50
_BANDS = (
    "The confidence band bounds the true curve, and the prediction band a new measurement of "
    "typical noise. Both take the formula's form as given."
)


class Page:
    def __init__(self, outcome: Outcome, precision: int | None = None) -> None:
        self.outcome = outcome
        self.report = TextReport(outcome, Style(precision), markup.table)
        self.failures: list[str] = []
        """A notice for each plot that couldn't be drawn."""
        title = escape(subject(outcome.result))
        body = markup.styled(f"<h1>{title}</h1>", *self._sections())
        self.html = f"{_HEAD}\n<title>{title}</title>\n</head>\n<body>\n{body}\n</body>\n</html>\n"

    def _sections(self) -> list[str]:
        outcome, report = self.outcome, self.report
        result, model, rows = outcome.result, outcome.model, outcome.rows
        # A page is made to be passed on, so it doesn't tell the folders.
        files = ", ".join(Path(file).name for file in rows.files if file != "-")
        meanings = markup.paragraph(
            legend([entry.model for entry in (*result.front, *result.rivals)])
        )
        return [
            markup.paragraph(f"{files and f'{files}: '}{rows}; {effort(result)}"),
            markup.notices([*rows.notices, *outcome.notices, *report.notices]),
            markup.equation(model, report.digits_of(model)),
            markup.paragraph(noise_sentences(result)),
            self._fit_plots(),
            _pair(report.parameters(), report.scores()),
            report.shape(),
            report.outliers(_MOST_OUTLIERS),
            self._second_fit() if outcome.under_noise else "",
            report.rivals() + markup.paragraph(report.advice()) if result.rivals else "",
            report.model(),
            self._search_plots() + report.front() + meanings if result.is_search else "",
            report.runs() + report.spread() if result.runs else "",
            report.stages() if result.stages else "",
            _folded("Cross-validation", report.folds()) if result.folds else "",
            _folded("Ranges and settings", _pair(report.ranges(), report.settings())),
            f"<footer>Made by cfr {__version__}</footer>",
        ]

    def _second_fit(self) -> str:
        remark, parameters, outliers = self.report.under_noise(_MOST_OUTLIERS)
        return parameters + markup.paragraph(remark) + outliers

    def _fit_plots(self) -> str:
        plot = FitPlot(self.outcome.model, self.outcome.rows, self.outcome.result.outliers)
        if plot.only_input is None:
            caption = "The rows of a perfect model would lie on the line."
        else:
            caption = _BANDS if plot.model.uncertainty else "The model's curve over the rows."
        pattern = "A pattern here is something that the model has missed."
        return _pair(
            self._figure("Fit", plot.fit, caption),
            self._figure("Residuals", plot.residuals, pattern),
        )

    def _search_plots(self) -> str:
        outcome, result = self.outcome, self.outcome.result
        errors = {
            part: [outcome.errors(entry)[part] for entry in result.front]
            for part in outcome.rows.parts
        }
        return _pair(
            self._figure(
                "Error against size",
                lambda axes: error_plot.front(axes, result, errors, outcome.measure),
                "The best model of each size. Past a bend, more nodes buy little.",
            ),
            self._figure(
                "Convergence",
                lambda axes: error_plot.convergence(axes, result, outcome.course),
                "If the error was still falling at the end, a longer search may do better.",
            ),
        )

    def _figure(self, title: str, draw: Callable[[Axes], None], caption: str) -> str:
        try:
            with matplotlib.style.context(_DRAWING):  # type: ignore[arg-type]
                figure = Picture(5.4, 3.8)
                draw(figure.add_subplot())
                # As an image, an SVG can't clash with another over the names of its parts.
                source = f"data:image/svg+xml;base64,{b64encode(figure.svg()).decode()}"
        except Exception as error:  # The rest of the page is still worth having
            self.failures.append(f"the plot {title!r} couldn't be drawn: {error}")
            return markup.heading(title) + markup.notices(self.failures[-1:])
        image = f'<img alt="Plot: {title}" src="{source}">'
        caption = f"<figcaption>{escape(caption)}</figcaption>"
        return f"<figure>{markup.heading(title)}{image}{caption}</figure>"


def save(
    path: str | PathLike[str],
    result: Result,
    train: Arrays,
    test: Arrays | None,
    precision: int | None,
) -> None:
    rows = Split.given([entry.model for entry in (*result.front, *result.rivals)], train, test)
    needs_dy = _core.OBJECTIVES.get(result.objective, {}).get("needs_dy")
    if rows.train.dy is None and (needs_dy or (result.noise and result.noise.is_given)):
        raise InputError("this result was fitted with dy; give the same dy for its report")
    for fit in filter(None, (result, second_fit(result))):
        if fit.outliers and not stand_out(rows.train, fit.outliers, fit.model):
            raise InputError(
                "this result lists outliers, and these aren't the rows that it was fitted to; "
                "give those in the same order, and any others as test"
            )
    precision = None if precision is None else checked_precision(precision)
    page = Page(Outcome(result, rows), precision)
    write_text_atomically(path, page.html)
    for failure in page.failures:
        warnings.warn(failure, stacklevel=3)


def _pair(*parts: str) -> str:
    """Side by side, where the window is wide enough."""
    return '<div class="pair">' + "".join(f"<div>{part}</div>" for part in parts if part) + "</div>"


def _folded(title: str, content: str) -> str:
    return f"<details><summary>{title}</summary>{content}</details>"
