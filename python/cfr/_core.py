"""The compiled core, in the fastest build that this processor can run."""

import os
import sys
from importlib import import_module

# GNU OpenMP spins for milliseconds at each barrier. On a busy machine that makes two threads three
# times slower than one. It reads this as it loads, so other programs needn't inherit it.
_is_ours = not {"GOMP_SPINCOUNT", "OMP_WAIT_POLICY"} & os.environ.keys()
if _is_ours:
    os.environ["GOMP_SPINCOUNT"] = "10000"
try:
    _usable = import_module("cfr._core_baseline").usable_instruction_sets()
finally:
    if _is_ours:
        del os.environ["GOMP_SPINCOUNT"]

_chosen = os.environ.get("CFR_INSTRUCTION_SET") or _usable[-1]
if _chosen not in _usable:
    raise ImportError(
        f"CFR_INSTRUCTION_SET is {_chosen!r}, which can't run here: use {' or '.join(_usable)}"
    )
sys.modules[__name__] = import_module(f"cfr._core_{_chosen}")
