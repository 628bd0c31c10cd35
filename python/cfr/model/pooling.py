"""One front, and one list of rivals, from several searches of the same data."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from cfr.data.scores import finds_noise
from cfr.model.result import FrontEntry, Result, form_of, front_of

_MOST_RIVALS = 5
_LEAST_ODDS = 0.01  # Of a rival against the choice
_SAME_LOSS = 1e-6  # Rewritings of one form fit alike, to this share of the loss.


def pooled(results: Sequence[Result]) -> Result:
    """The result with the best choice, with the models of all that found the same noise.

    Under other noise a loss is on another scale, or of other rows.
    """
    best = min(results, key=lambda result: result.chosen.score)
    alike = [result for result in results if _assumptions(result) == _assumptions(best)]
    entries = (replace(entry, weight=None) for result in alike for entry in result.front)
    best = replace(best, front=front_of(entries))
    if not finds_noise(best.objective):
        return best
    contenders = (entry for result in alike for entry in (result.chosen, *result.rivals))
    return replace(best, rivals=_rivals(best.chosen, contenders))


def _assumptions(result: Result) -> tuple[object, ...]:
    """The size of the skew is each fit's own, and only shifts its scale."""
    noise = result.noise
    if noise is None or not finds_noise(result.objective):
        return ()
    return noise.family, noise.floor, bool(noise.skew), noise.row_worth, result.outliers


def _rivals(choice: FrontEntry, contenders: Iterable[FrontEntry]) -> tuple[FrontEntry, ...]:
    forms = {form_of(choice.model): choice}
    for entry in sorted(contenders, key=lambda entry: entry.score):
        if len(forms) > _MOST_RIVALS or not entry.odds_against(choice) >= _LEAST_ODDS:
            break
        if not any(math.isclose(entry.loss, e.loss, rel_tol=_SAME_LOSS) for e in forms.values()):
            forms.setdefault(form_of(entry.model), entry)
    return tuple(forms.values())[1:]
