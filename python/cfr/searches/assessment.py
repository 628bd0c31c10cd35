"""What a result says of its own errors: the noise, standard errors, and the error to expect."""

import math
from dataclasses import replace

from cfr.data.scores import objective_value
from cfr.model import FrontEntry, Model, Noise, Result
from cfr.model.uncertainty import estimate_quickly, evenly_sampled
from cfr.searches.job import Job

# A search's choice of form fits the rows as further parameters would.
_FREEDOM_PER_PARAMETER = 1.0
_FREEDOM_PER_NODE = 0.5
_MOST_FREEDOM_PER_ROW = 0.75

_MOST_ROWS = 100_000  # Of a longer table, a sample is measured.


def assessed(result: Result, job: Job) -> Result:
    """With standard errors for the choice and its rivals, if they are least-squares fits."""
    rmse = rmse_of(result.chosen, job)
    rows = result.fitted_rows or len(job.rows.y)
    expected = expected_rmse(rmse, rows, result.model, is_search=True)
    result = replace(result, expected_rmse=expected)
    if not job.is_least_squares:
        return result
    inliers, chosen = job.some_inliers(result.outliers, _MOST_ROWS), result.chosen
    fitted_rows = min(rows, len(job.rows.y) - len(result.outliers))

    def with_errors(entry: FrontEntry) -> FrontEntry:
        model = entry.model
        noise = model.noise or Noise().with_size(math.sqrt(rmse * expected), inliers.y, job.has_dy)
        found = estimate_quickly(model.expression, model.places, inliers, noise, fitted_rows)
        noise = noise.with_size(found.noise, inliers.y, job.has_dy) if found else noise
        return replace(entry, model=replace(model, uncertainty=found, noise=noise))

    best, *rivals = map(with_errors, (chosen, *result.rivals))
    if job.finds_noise:
        best, *rivals = _weighted([best, *rivals])
    front = tuple(best if entry is chosen else entry for entry in result.front)
    return replace(result, front=front, rivals=tuple(rivals))


def expected_rmse(rmse: float, rows: int, model: Model, is_search: bool) -> float:
    """On new rows, by generalised cross-validation from the RMSE on all the fitted ones."""
    freedom: float = len(model.places)
    if is_search:
        freedom = _FREEDOM_PER_PARAMETER * freedom + _FREEDOM_PER_NODE * (model.size - 1)
    return rmse / (1 - min(freedom / rows, _MOST_FREEDOM_PER_ROW))


def rmse_of(entry: FrontEntry, job: Job) -> float:
    """With the outliers, since new rows will have some too."""
    if job.objective == "mse":
        return math.sqrt(entry.loss)
    rows = evenly_sampled(job.rows, _MOST_ROWS)
    mse = objective_value("mse", entry.model.expression.evaluate(rows.X), rows)
    return math.inf if math.isnan(mse) else math.sqrt(mse)


def _weighted(entries: list[FrontEntry]) -> list[FrontEntry]:
    """The first is the choice."""
    total = sum(entry.odds_against(entries[0]) for entry in entries)
    return [replace(entry, weight=entry.odds_against(entries[0]) / total) for entry in entries]
