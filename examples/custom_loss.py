"""The line that nine in ten measurements stay below, from the pinball loss."""

import numpy as np

import cfr

rng = np.random.default_rng(0)
x = rng.uniform(1, 10, 400)
y = 2 * x + x * rng.normal(scale=0.3, size=400)


def pinball(y, prediction):
    return np.maximum(0.9 * (y - prediction), 0.1 * (prediction - y))


model = cfr.Engine(method="gp", loss=pinball, generations=20).fit(x, y, names=["x"]).model
print(model.formula(precision=3), f"is above {np.mean(model.predict(x) > y):.0%} of the rows")
