"""What every search subcommand does: read, fit, save and report."""

from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cfr.cli import loading, progress, report_flag, streams
from cfr.cli.parser import Parser, Tweaks, checked, given
from cfr.engine import Engine
from cfr.model import Result
from cfr.options import Option
from cfr.options.kinds import Integer
from cfr.report import folders
from cfr.report.destination import Copies, Destination
from cfr.report.digits import DEFAULT_DIGITS
from cfr.report.document import json_text, search_document
from cfr.report.outcome import Outcome, Split
from cfr.report.text import Style, TextReport
from cfr.searches.job import Solver
from cfr.searches.methods import METHODS
from cfr.searches.threads import default_threads

PRECISION = Option(
    "precision",
    "--out-prec",
    Integer(1, 18),
    None,
    f"digits shown, 1 to 18; by default {DEFAULT_DIGITS}, or as many more as the formula needs",
)
VERBOSITY = Option(
    "verbosity",
    "--verbose",
    Integer(0, 4),
    0,
    "1 adds the rational form and the whole front, 2 the settings, 3 the search's history, "
    "4 the inputs' ranges and the front's formulas in full",
)


Writer = Callable[[TextReport, Path], None]
"""Writes a subcommand's own files into the run's folder."""


@dataclass(frozen=True)
class SearchCommand:
    """The ways in which one search subcommand differs from the others."""

    method: str
    test_fraction: float = 0.0
    short_flags: Mapping[str, str] = field(default_factory=dict)
    """A short spelling for --out-prec, --verbose, --out-dir or --log."""
    tweaks: Tweaks = field(default_factory=dict)
    compact_front: bool = False
    """Whether low verbosities show only some of the front, with its formulas cut short."""
    shows_history: bool = False
    """Whether the report has the search's history at any verbosity."""
    own_options: tuple[Option, ...] = ()
    """Of a subcommand that is not in the table of methods."""

    def add_arguments(self, parser: Parser) -> None:
        loading.add_arguments(parser, self.test_fraction)
        options = self.own_options or METHODS[self.method].options
        parser.add_options("fit" if self.own_options else "search", options, self.tweaks)
        parser.add_options("report", self._style_options())
        add = parser.group("output")
        add("--json", action="store_true", help="print one JSON object in place of the report")
        add(
            *self._spellings("--out-dir").split(),
            metavar="FOLDER",
            help="holds each run's folder (default: Output)",
        )
        add(
            *self._spellings("--log").split(),
            metavar="FILE",
            help="add the report to this file; its folder is the default for --out-dir",
        )
        report_flag.add_argument(parser)

    def engine(self, args: Namespace, **options: Any) -> Engine:
        """Checks all flags that can be checked without the data."""
        self.style(args)
        return Engine(self.method, **given(args, METHODS[self.method].options), **options)

    def fit(
        self,
        args: Namespace,
        solver: Solver,
        rows: Split,
        write: Writer | None = None,
        copies: Copies = (),
    ) -> int:
        destination = Destination(args.out_dir, args.log, rows.files, copies)
        destination.check_copies(report_flag.copies(args))
        streams.tell(f"Fitting {rows}")
        with default_threads(solver.settings.threads):  # The report predicts all rows.
            result, told = _watched(solver, rows)
            report = TextReport(Outcome(result, rows), self.style(args))
            _publish(args, report, told, destination, write)
        return streams.INTERRUPTED if result.stop_reason == "interrupted" else 0

    def _spellings(self, flag: str) -> str:
        return f"{self.short_flags.get(flag, '')} {flag}".strip()

    def _style_options(self) -> list[Option]:
        return [replace(each, flags=self._spellings(each.flags)) for each in (PRECISION, VERBOSITY)]

    def style(self, args: Namespace) -> Style:
        style = checked(args, self._style_options())
        return Style(style.precision, style.verbosity, self.compact_front, self.shows_history)


def _publish(
    args: Namespace, report: TextReport, told: list[str], place: Destination, write: Writer | None
) -> None:
    """Save the run's files and print its report."""
    outcome, of_rows = report.outcome, report.outcome.rows.notices
    notices = [*outcome.notices, *report.notices]
    streams.notify(notice for notice in notices if notice not in told)
    text, folder = str(report), None
    try:
        folder = folders.claim(place.root)
        if write:
            write(report, folder)
        log = streams.notice_lines([*of_rows, *notices]) + text
        about_files = place.finish(folder, outcome.result, log)
        about_files += report_flag.write(args, report, folder)
        streams.notify(about_files)
        notices += about_files
    finally:
        # A full disk mustn't cost the user the formula too.
        if args.json:
            text = json_text(search_document(outcome, [*of_rows, *notices], folder))
        streams.show(text)
    streams.tell(f"Saved in {folder}")


def _watched(solver: Solver, rows: Split) -> tuple[Result, list[str]]:
    """The result, and those of its notices that were given as the search started."""
    told: list[str] = []

    def notify(notices: Sequence[str]) -> None:
        streams.notify(notices)
        told.extend(notices)

    numbers = replace(rows.train, origins=None)  # A cluster needn't be sent the rows' names.
    with progress.watching() as observer:
        return solver.fit_dataset(numbers, observer, notify), told
