"""The searches as a scikit-learn estimator."""

import copy
import numbers
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from cfr.base.typing import Floats
from cfr.data import as_dataset, as_inputs
from cfr.data.checks import MIN_ROWS
from cfr.data.frames import frame_of, in_row_order, labels_of
from cfr.engine import Engine
from cfr.errors import InputError, SearchWarning
from cfr.options.repeats import CLUSTER

try:
    from sklearn.base import BaseEstimator, RegressorMixin
    from sklearn.utils import check_array, check_random_state
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        'cfr.sklearn needs scikit-learn 1.10 or newer: pip install "scikit-learn>=1.10"'
    ) from error

__all__ = ["SymbolicRegressor"]


class SymbolicRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Finds a short formula for the target.

    Parameters
    ----------
    method, time_limit, effort, operators, max_size, objective, threads
        As for `cfr.Engine`. None stands for the method's default.
    random_state : int, RandomState or None
        An integer is the engine's `seed`. Otherwise each fit draws a seed from the generator, or
        from NumPy's global one.
    options : dict or None
        Any other options of `cfr.Engine`.

    Attributes
    ----------
    model_ : cfr.Model
        What `predict` uses. Assign another model of the front to use that one.
    formula_ : str
        That model's formula, at full precision.
    front_ : tuple
        The best model of each size.
    result_ : cfr.Result
        The whole record of the search.
    n_features_in_, feature_names_in_
        As in scikit-learn.
    """

    def __init__(
        self,
        method: str = "auto",
        *,
        time_limit: float | None = None,
        effort: float | None = None,
        operators: str | Sequence[str] | None = None,
        max_size: int | None = None,
        objective: str | None = None,
        threads: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.method = method
        self.time_limit = time_limit
        self.effort = effort
        self.operators = operators
        self.max_size = max_size
        self.objective = objective
        self.threads = threads
        self.random_state = random_state
        self.options = options

    def fit(self, X: Any, y: Any, sample_weight: Any = None, dy: Any = None) -> Self:
        """Search for a formula. `dy` holds the target's uncertainties.

        Ctrl-C raises KeyboardInterrupt, and leaves the estimator fitted with its best so far.
        """
        engine = self._engine()
        X, y, sample_weight, dy = in_row_order(X=X, y=y, sample_weight=sample_weight, dy=dy)
        target = labels_of(y, "y")
        if frame_of(X, "X") is None:
            X, y = validate_data(
                self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=MIN_ROWS
            )
        else:
            # Its conversion would take dates for numbers, and lose labels that aren't text.
            validate_data(self, X, y, skip_check_array=True)
        if isinstance(sample_weight, numbers.Real):
            sample_weight = np.full(len(X), sample_weight)
        data = as_dataset(X, y, weights=sample_weight, dy=dy)
        self.result_ = engine.fit_dataset(replace(data, target=target[0]) if target else data)
        self.model_, self.front_ = self.result_.model, self.result_.front
        if self.result_.stop_reason == "interrupted":
            # Or a grid search would score the unfinished model, and go on to the next.
            raise KeyboardInterrupt
        for notice in self.result_.notices:
            warnings.warn(notice, SearchWarning, stacklevel=2)
        return self

    def predict(self, X: Any) -> Floats:
        """The formula's value on each row. It is NaN outside the formula's domain."""
        if not self._needs_no_checks(X):
            check_is_fitted(self, "model_")
            if frame_of(X, "X") is None:
                X = validate_data(self, X, dtype=np.float64, reset=False)
            else:
                validate_data(self, X, reset=False, skip_check_array=True)
                X = check_array(as_inputs(X, self.model_.names), input_name="X", estimator=self)
        return self.model_.predict(X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², with rows that have labels paired by them, as in `fit`."""
        return float(super().score(*in_row_order(X=X, y=y, sample_weight=sample_weight)))

    @property
    def formula_(self) -> str:
        check_is_fitted(self, "model_")
        return self.model_.formula()

    def __sklearn_clone__(self) -> Self:
        """A Dask client can't be copied, so a clone and a pickle get its address."""
        return BaseEstimator.__sklearn_clone__(copy.copy(self))  # type: ignore[no-any-return]

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        cluster = self.options.get("cluster") if isinstance(self.options, Mapping) else None
        if cluster is not None and self.options is not None:
            state["options"] = {**self.options, "cluster": CLUSTER.read(cluster).address}
        return state

    def _needs_no_checks(self, X: Any) -> bool:
        """On a few rows, scikit-learn's checks take many times as long as the formula."""
        return (
            hasattr(self, "model_")
            and not hasattr(self, "feature_names_in_")
            and type(X) is np.ndarray
            and X.dtype == np.float64
            and X.shape[1:] == (self.n_features_in_,)
            and 0 < X.size <= 100_000
            and bool(np.isfinite(X).all())
        )

    def _engine(self) -> Engine:
        own = self.get_params(deep=False)
        del own["options"], own["random_state"]
        others = {} if self.options is None else self.options
        if not isinstance(others, Mapping):
            raise InputError(f"options must be a dict of the engine's options, not {others!r}")
        for name in others.keys() & {*own, "seed"}:
            parameter = "random_state" if name == "seed" else name
            raise InputError(f"options has {name!r}: give it as the parameter {parameter} instead")
        # A method refuses an option that it doesn't have, even as None.
        given = {name: value for name, value in own.items() if value is not None}
        return Engine(**given | {"method": self.method}, **others, seed=self._seed())

    def _seed(self) -> int:
        state = self.random_state
        if state is None or isinstance(state, np.random.RandomState):
            return int(check_random_state(state).randint(2**31 - 1))
        if not isinstance(state, numbers.Integral) or state < 0:
            raise InputError(
                f"random_state must be a whole number from 0, a RandomState or None, not {state!r}"
            )
        return int(state)
