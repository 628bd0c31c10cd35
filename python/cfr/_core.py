"""The compiled core, in the fastest build that this processor can run."""

import os
import sys
from importlib import import_module

from cfr._core_baseline import usable_instruction_sets

_usable = usable_instruction_sets()
_chosen = os.environ.get("CFR_INSTRUCTION_SET") or _usable[-1]
if _chosen not in _usable:
    raise ImportError(
        f"CFR_INSTRUCTION_SET is {_chosen!r}, which can't run here: use {' or '.join(_usable)}"
    )
sys.modules[__name__] = import_module(f"cfr._core_{_chosen}")
