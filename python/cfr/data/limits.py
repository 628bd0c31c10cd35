"""How large the parts of a file may be. Each limit keeps a small file from taking much memory."""

from cfr.errors import InputError

MAX_LINE_LENGTH = 1_000_000
# A spreadsheet may save all of its 1,048,576 rows, however few are filled.
MAX_IDLE_LINES = 2_000_000
# Comments and the lines above the data are read one by one.
MAX_PREAMBLE_LINES = 100_000

# Measurements compress about 3 to 1, and gzip at most 1,000 to 1.
MAX_EXPANSION = 250
FREE_BYTES = 64_000_000

# A table is held as a full rectangle.
MAX_SPARSENESS = 20
FREE_CELLS = 5_000_000


def check_expansion(packed: int, unpacked: int, source: str) -> None:
    if unpacked > max(FREE_BYTES, MAX_EXPANSION * packed):
        raise InputError(
            f"{source} unpacks to over {FREE_BYTES // 10**6} MB and over {MAX_EXPANSION} times its "
            "size, which is the limit; if it is sound, save it as plain CSV"
        )
