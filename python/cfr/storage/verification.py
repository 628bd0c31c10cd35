"""What a saved model says of its own formula, which an edit of the file can make untrue."""

import hashlib
import json
from dataclasses import replace

import numpy as np

from cfr import _core
from cfr.base.typing import Floats
from cfr.model import Model, Poles
from cfr.model.model import POLE_STATUSES

_MOST_BOXES = 20_000
_MOST_VISITED_NODES = 20_000_000
_BESIDE_A_POLE = 1e-5  # As a share of each range


def checksum(*values: object) -> str:
    """Of JSON values. It tells an edit, and is no defence against a forger."""
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]


def rechecked(model: Model) -> Model:
    """Without a fraction that isn't its formula, or a pole status that can't be shown again."""
    if model.fraction and model.fraction.expression().nodes != model.expression.nodes:
        model = replace(model, fraction=None)
    return model if _poles_hold(model) else replace(model, poles=Poles("unknown"))


def _poles_hold(model: Model) -> bool:
    if model.ranges is None or model.poles.status == "unknown":
        return False
    low, high = model.ranges.T
    if model.poles.at is not None and model.poles.status == "inside":
        at, reach = np.array(model.poles.at), _BESIDE_A_POLE * high - _BESIDE_A_POLE * low
        if not ((low - reach <= at) & (at <= high + reach)).all():
            return False
        low, high = np.clip(at - reach, low, high), np.clip(at + reach, low, high)
    return _status(model, low, high) == model.poles.status


def _status(model: Model, low: Floats, high: Floats) -> str:
    """Intervals take a zero of any inner denominator for a pole, so a fraction has its own test."""
    box = _core.Box(low, high)
    boxes = max(1, min(_MOST_BOXES, _MOST_VISITED_NODES // (model.size + len(low))))
    status = POLE_STATUSES[_core.certify(model.expression, box, boxes).poles]
    if status == "none":
        return status
    own = model.fraction
    fraction = own.native() if own else _core.to_fraction(model.expression, len(low))
    return status if fraction is None else POLE_STATUSES[fraction.certify(box).poles]
