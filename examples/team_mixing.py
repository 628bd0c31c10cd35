"""Three formulas that are only ever seen mixed, by another matrix in each case."""

import numpy as np

import cfr

rng = np.random.default_rng(0)
X = rng.uniform(-10, 10, (300, 2))
hidden = np.column_stack([X[:, 0] * X[:, 1], X[:, 0] ** 2 - 3, 2 * X[:, 1]])
mixing = rng.uniform(-10, 10, (300, 3, 3))
seen = np.einsum("rij,rj->ri", mixing, hidden)

print(cfr.Engine(method="gp").fit_team(X, 3, mixing=mixing, target=seen).team)
