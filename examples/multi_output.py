"""One formula for each column of a target, saved and loaded as a team."""

import numpy as np

import cfr

polar = np.random.default_rng(0).uniform(0.5, 3, (200, 2))
radius, angle = polar.T
cartesian = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])

result = cfr.Engine(method="gp").fit_team(polar, 2, target=cartesian, names=["r", "theta"])
result.team.save("cartesian.json")
print(cfr.load("cartesian.json").formula("latex"))
