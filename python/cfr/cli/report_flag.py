"""--report, which may stand anywhere, and takes the next word only if that names a page."""

import shutil
from argparse import Namespace
from pathlib import Path

from cfr.cli.parser import Parser
from cfr.errors import InputError
from cfr.report.destination import Copies, Copy
from cfr.report.text import TextReport
from cfr.storage import write_text_atomically

_FLAG, _FILE = "--report", "report.html"


def add_argument(parser: Parser) -> None:
    parser.group("page")(
        _FLAG,
        nargs="?",
        const="",
        metavar="COPY.html",
        help=f"write {_FILE}, with the formula, tables and plots, into the run's folder",
    )
    parser.choosy_flags[_FLAG] = _is_page


def _is_page(name: str) -> bool:
    return name.lower().endswith(".html") and not name.startswith("-")


def copies(args: Namespace) -> Copies:
    if args.report and not _is_page(args.report):
        raise InputError(f"{_FLAG} can't write {args.report}; give a name that ends in .html")
    return [Copy(_FILE, Path(args.report), _FLAG)] if args.report else []


def write(args: Namespace, report: TextReport, folder: Path) -> list[str]:
    """Write the page if it is wanted. A failure is only a notice: the run itself has succeeded."""
    if args.report is None:
        return []
    try:
        from cfr.report.page import Page  # matplotlib is slow to import

        page = Page(report.outcome, report.style.precision)
        write_text_atomically(folder / _FILE, page.html)
        for copy in copies(args):
            shutil.copyfile(folder / copy.name, copy.path)
    except Exception as error:
        return [f"{_FLAG} failed, but the other results are saved: {error}"]
    return page.failures
