"""The compiled core, in the fastest build that this processor can run."""

import os
import sys
from importlib import import_module
from importlib.util import find_spec

from cfr._processor import instruction_sets
from cfr.base.affinity import unpin

_usable = [name for name in instruction_sets() if find_spec(f"cfr._core_{name}")]
_chosen = os.environ.get("CFR_INSTRUCTION_SET") or _usable[-1]
if _chosen not in _usable:
    raise ImportError(
        f"CFR_INSTRUCTION_SET is {_chosen!r}, which can't run here: use {' or '.join(_usable)}"
    )

# GNU OpenMP reads these as it loads, so other programs needn't inherit them. Binding would put
# every thread that opens a team, and so each of several runs, on the same core.
_settings = {"OMP_PROC_BIND": "false"}
# It spins for milliseconds at each barrier. On a busy machine that makes two threads three times
# slower than one.
if not {"GOMP_SPINCOUNT", "OMP_WAIT_POLICY"} & os.environ.keys():
    _settings["GOMP_SPINCOUNT"] = "10000"
_before = {name: os.environ[name] for name in _settings if name in os.environ}
unpin()  # The default number of threads is that of this thread's cores.
os.environ.update(_settings)
try:
    _core = import_module(f"cfr._core_{_chosen}")
finally:
    for _name in _settings:
        del os.environ[_name]
    os.environ.update(_before)

vars(_core).update(INSTRUCTION_SET=_chosen, USABLE_INSTRUCTION_SETS=_usable)
sys.modules[__name__] = _core
