"""The flags that say how a data file is written."""

import argparse

from cfr.cli.parser import Parser
from cfr.data import ReadOptions, Table, read_table

FILE_HELP = "text, .gz or .xlsx; - is standard input"
FLAGS = (
    "--encoding",
    "--sheet",
    "--delimiter",
    "--decimal",
    "--header",
    "--no-header",
    "--drop-missing",
)


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument_group("file form (by default seen from the file)").add_argument
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1251")
    add("--sheet", metavar="NAME", help="a workbook's sheet, by name or by number from 1")
    add("--delimiter", metavar="MARK", help="one character, tab or space")
    add("--decimal", metavar="MARK", help="a point or a comma")
    add("--header", action=argparse.BooleanOptionalAction, help="whether a row names the columns")
    add("--drop-missing", action="store_true", help="drop rows with an empty or faulty cell")


def read(path: str, args: argparse.Namespace) -> Table:
    options = ReadOptions(
        args.encoding, args.sheet, args.delimiter, args.decimal, args.header, args.drop_missing
    )
    return read_table(path, options)
