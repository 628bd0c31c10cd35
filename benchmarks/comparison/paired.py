"""Paired tests of whether two builds differ by more than chance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from common.protocol import log_ratios

FALSE_ALARMS = 0.05
"""The chance that any comparison of two equally good builds is called a difference."""
NEGLIGIBLE = 0.03
"""Two builds of the same source can differ by so much in time or memory, again and again."""

MORE_IS_BETTER = {"recovered", "sound", "the_law", "solved", "speed_up"}
PROMISES = {"certified", "same_front", "in_time", "in_memory"}
"""These must hold in every case, whatever the other build does."""


class Difference(NamedTuple):
    measure: str
    ours: np.ndarray
    theirs: np.ndarray

    @property
    def is_count(self) -> bool:
        return self.ours.dtype == bool

    @property
    def changes(self) -> np.ndarray:
        """For each case: the difference of a yes or no, or else the logarithm of the ratio."""
        if self.is_count:
            return self.ours.astype(float) - self.theirs
        with np.errstate(all="ignore"):
            return log_ratios(np.where(self.ours == self.theirs, 1, self.ours / self.theirs))

    @property
    def gains(self) -> np.ndarray:
        return self.changes if self.measure in MORE_IS_BETTER | PROMISES else -self.changes

    @property
    def p_value(self) -> float:
        """By McNemar's exact test for counts, and by the paired t-test for ratios."""
        changes = self.changes
        if not changes.any() or len(changes) < 2:
            return 1.0
        if self.is_count:
            return stats.binomtest(int((changes > 0).sum()), np.count_nonzero(changes)).pvalue
        with np.errstate(divide="ignore"):
            return 2 * stats.t.sf(abs(changes.mean()) / self._standard_error, len(changes) - 1)

    @property
    def _standard_error(self) -> np.floating:
        return self.changes.std(ddof=1) / np.sqrt(len(self.changes))

    @property
    def interval(self) -> np.ndarray:
        """Of the geometric mean of the ratios, at 95%."""
        margin = stats.t.ppf(0.975, len(self.ours) - 1) * self._standard_error
        return np.exp(self.changes.mean() + np.array([-margin, margin]))


def holm(p_values: Sequence[float]) -> np.ndarray:
    """The p-values with their number allowed for, by Holm's method."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1)


def verdicts(differences: Sequence[Difference]) -> list[str]:
    """Capitals mark what is beyond chance, and a question mark what would be if it stood alone."""
    tested = [
        i
        for i, each in enumerate(differences)
        if each.changes.any() and each.measure not in PROMISES
    ]
    adjusted = dict(zip(tested, holm([differences[i].p_value for i in tested]), strict=True))

    def verdict(i: int, difference: Difference) -> str:
        if difference.measure in PROMISES:
            return "kept" if difference.ours.all() else "BROKEN"
        if i not in adjusted:
            return "same"
        gain = difference.gains.mean()
        is_negligible = not difference.is_count and abs(gain) < NEGLIGIBLE
        if is_negligible or difference.p_value > FALSE_ALARMS:
            return "alike"
        word = "better" if gain > 0 else "worse"
        return word.upper() if adjusted[i] <= FALSE_ALARMS else f"{word}?"

    return [verdict(i, each) for i, each in enumerate(differences)]
