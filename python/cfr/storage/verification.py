"""What a saved model says of its own formula, which an edit of the file can make untrue."""

import hashlib
import json
from dataclasses import replace

import numpy as np

from cfr import _core
from cfr.model import Model, Poles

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
    fraction = model.fraction.native() if model.fraction else None
    poles = _core.find_poles(model.expression, fraction, _core.Box(low, high))
    return poles.status == model.poles.status
