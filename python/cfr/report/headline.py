"""What was fitted and what it took, as every report begins."""

from cfr.base.wording import counted
from cfr.model import Result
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


def subject(result: Result) -> str:
    if not result.is_search:
        return f"Fit of {result.given_formula} to {result.model.target!r}"
    title = METHODS[result.method].title if result.method else "Search"
    return f"{title} of {result.model.target!r}"


def effort(run: Run) -> str:
    steps = counted(run.steps, "step")
    if not run.is_search:
        state = "converged" if run.stop_reason == "converged" else "NOT CONVERGED"
        return f"{steps} in {run.seconds:.2f} s: {state}"
    noun = run.method and METHODS[run.method].visits
    visited = noun and f"{counted(run.visited, noun)}, "
    return (
        f"{visited}{steps} and {counted(run.evaluations, 'evaluation')} "
        f"in {run.seconds:.2f} s: {_STOPS.get(run.stop_reason, run.stop_reason)}"
    )
