"""The command line. Each subcommand is a module with `add_arguments` and `run`."""

import os
from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    # No command needs NumPy's BLAS, whose threads spin as it loads. So the import comes second.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from cfr.cli.commands import run

    return run(argv)
