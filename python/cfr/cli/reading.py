"""The flags that say how a data file is written."""

import argparse
from dataclasses import fields

from cfr.cli.parser import Parser
from cfr.data import ReadOptions, Table, read_table

FILE_HELP = "text, .gz, .xlsx or Parquet; - is standard input"
FLAGS = ("--no-header", *(f"--{field.name.replace('_', '-')}" for field in fields(ReadOptions)))


def add_arguments(parser: Parser) -> None:
    add = parser.group("file form (by default seen from the file)")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1251")
    add("--sheet", metavar="NAME", help="a workbook's sheet, by name or by number from 1")
    add("--delimiter", metavar="MARK", help="one character, tab or space")
    add("--decimal", metavar="MARK", help="a point or a comma")
    add("--header", action=argparse.BooleanOptionalAction, help="whether a row names the columns")
    add("--drop-missing", action="store_true", help="drop totals, and rows with a faulty cell")
    add("--keep-all-rows", action="store_true", help="keep rows that look like totals as data")


def read(path: str, args: argparse.Namespace) -> Table:
    given = {field.name: getattr(args, field.name) for field in fields(ReadOptions)}
    return read_table(path, ReadOptions(**given))
