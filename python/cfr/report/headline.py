"""What was fitted and what it took, as every report begins."""

from cfr.base.wording import counted
from cfr.model import FormulaFit, Result
from cfr.model.result import Run
from cfr.searches.methods import METHODS

_STOPS = {
    "steps": "all steps done",
    "work": "budget used",
    "time": "time limit reached",
    "converged": "no more progress",
    "exact": "exact fit",
    "complete": "search complete",
    "interrupted": "interrupted, so this is the best so far",
}
_VISITED = {"grammar": "model", "mcts": "playout"}


def subject(result: Result, method: str) -> str:
    target = result.model.target
    if isinstance(result, FormulaFit):
        return f"Fit of {result.formula} to {target!r}"
    return f"{METHODS[method].title if method in METHODS else 'Search'} of {target!r}"


def effort(run: Run, method: str) -> str:
    steps = counted(run.steps, "step")
    if isinstance(run, FormulaFit):
        state = "converged" if run.converged else "NOT CONVERGED"
        return f"{steps} in {run.seconds:.2f} s: {state}"
    noun = _VISITED.get(method)
    visited = f"{counted(run.visited, noun)}, " if noun and isinstance(run, Result) else ""
    return (
        f"{visited}{steps} and {counted(run.evaluations, 'evaluation')} "
        f"in {run.seconds:.2f} s: {_STOPS.get(run.stop_reason, run.stop_reason)}"
    )


def method_of(result: Result) -> str:
    """A result is known by its options, since no two methods have the same."""
    own = {name: {option.name for option in each.options} for name, each in METHODS.items()}
    return next((name for name in own if own[name] == result.options.keys()), "")
