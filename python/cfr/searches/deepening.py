"""Continued fractions of depth 0, 1, ..., each starting from the one before."""

from dataclasses import replace

import numpy as np

from cfr import _core
from cfr.base.typing import Floats
from cfr.expression.nodes import substituted
from cfr.model import Fraction, FrontEntry, Model, Poles, Result
from cfr.model.pooling import pooled
from cfr.options.fraction import base_of
from cfr.searches import fraction
from cfr.searches.job import Job
from cfr.searches.sequence import in_sequence

# Each use of the meta-feature repeats the whole previous formula, so sizes multiply.
_LARGEST_FORMULA = 100_000
_LEAST_GAIN = 0.1  # A mere refit can move a score by less.
# Of the time left. A stage with too little brings no gain, which would end the search.
_LEAST_SHARE = 1 / 9


def run(job: Job) -> Result:
    settings = job.settings
    first = settings.start.fraction.depth if settings.start else 0
    stages: list[Result] = []
    feature: _MetaFeature | None = None
    for depth in range(first, settings.depth + 1):
        stage = job.share_of_time(max(1 / (settings.depth + 1 - depth), _LEAST_SHARE), depth=depth)
        stage = stage.as_part(depth - first, settings.depth + 1 - first)
        if feature:
            result, feature = feature.run(stage)
            result = _as_stack(result, feature.model, len(stages), job)
        else:
            start = {"init": "sol", "start": stages[-1].model} if stages else {}
            result = fraction.run(stage.changed(**start))
            if settings.meta_feature:
                result = _as_stack(result, result.model, 0, job)
                feature = _MetaFeature(
                    result.model, result.model, job.data.X, job.ranges, job.data.weights
                )
        gained = not stages or result.chosen.score < stages[-1].chosen.score - _LEAST_GAIN
        stages.append(result)
        last = result.stop_reason in ("interrupted", "exact")
        if last or not gained or (settings.meta_feature and not (feature and feature.usable(job))):
            break
    return replace(in_sequence(stages, pooled(stages)), stages=tuple(stages))


def _as_stack(result: Result, model: Model, stages: int, job: Job) -> Result:
    """A stage's own score leaves out the parameters inside its meta-feature."""
    return replace(result, front=(FrontEntry(model, *job.merit_of(model.expression, stages)),))


class _MetaFeature:
    """The previous model as an extra input."""

    def __init__(
        self, model: Model, top: Model, X: Floats, ranges: Floats, weights: Floats | None
    ) -> None:
        """`top` is the model's outermost fraction, and `X` and `ranges` are that one's inputs."""
        assert top.fraction is not None
        self.model = model
        self.values = top.predict(X)
        counted = self.values if weights is None else self.values[weights > 0]
        self.seen = (float(counted.min()), float(counted.max()))
        self.bounds = top.fraction.native().certified_range(_core.Box(*ranges.T), *self.seen)

    def usable(self, job: Job) -> bool:
        """Without bounds on its values, no fraction of it could be cleared of poles."""
        certifiable = self.bounds is not None or job.settings.classic
        return certifiable and self.model.size < _LARGEST_FORMULA

    def run(self, job: Job) -> tuple[Result, _MetaFeature]:
        data, settings = job.data, job.settings
        names = (*data.names, "_" * (1 + max(map(len, data.names))))
        X = np.column_stack([data.X, self.values])
        ranges = np.vstack([job.ranges, self.bounds or self.seen])
        base = base_of(settings)
        identity = np.zeros((1 if base is None else 2, len(names) + 1))
        identity[0, -2] = 1.0
        start = Fraction(identity, identity != 0, base)
        counts = settings.parameter_counts and (*settings.parameter_counts, 0)
        wider = replace(job, data=replace(data, X=X, names=names)).changed(
            init="sol",
            start=Model(start.expression(), names, fraction=start),
            parameter_counts=counts,
        )
        result = fraction.run(wider, ranges)
        model = self._substituted(result.model, job)
        return result, _MetaFeature(model, result.model, X, ranges, data.weights)

    def _substituted(self, top: Model, job: Job) -> Model:
        feature = {len(job.data.names): self.model.expression.nodes}
        nodes = substituted(top.expression.nodes, feature)
        certified = (
            self.bounds is not None and top.poles.status == self.model.poles.status == "none"
        )
        poles = Poles("none" if certified else "unknown")
        return Model(_core.Expression(nodes), job.data.names, top.target, job.ranges, poles=poles)
