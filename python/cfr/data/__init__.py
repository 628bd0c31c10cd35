"""From files and arrays to checked numbers. Nothing here prints: notices are returned."""

from cfr.data.arrays import as_dataset, as_inputs
from cfr.data.dataset import Dataset
from cfr.data.matching import PredictionRows, match_inputs, match_roles
from cfr.data.options import ReadOptions
from cfr.data.reading import read_table
from cfr.data.selection import RoleOptions, Roles, Selection, assign_roles
from cfr.data.splits import split
from cfr.data.table import Table

__all__ = [
    "Dataset",
    "PredictionRows",
    "ReadOptions",
    "RoleOptions",
    "Roles",
    "Selection",
    "Table",
    "as_dataset",
    "as_inputs",
    "assign_roles",
    "match_inputs",
    "match_roles",
    "read_table",
    "split",
]
