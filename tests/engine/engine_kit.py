"""The five methods and their classic presets, by name."""

import cfr

METHODS = ["auto", "cfr", "gp", "grammar", "mcts"]
CLASSICS = ["classic cfr", "classic gp", "classic mcts"]
_BRIEF = {
    "classic cfr": {"generations": 3, "depth": 2},
    "classic gp": {"generations": 15},
    "classic mcts": {"iterations": 5_000},
}


def engine(name, **options):
    *preset, method = name.split()
    return cfr.Engine(method, **({"preset": "classic"} if preset else {}), **options)


def brief(name, **options):
    """An engine whose fit takes moments."""
    return engine(name, **_BRIEF.get(name, {"effort": 0.02}) | options)
