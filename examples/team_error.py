"""A team that is scored by your own function: here, the two parts of a complex impedance."""

import numpy as np

import cfr

frequency = np.linspace(0.5, 8, 200)
measured = 5 + 1j * (2 * frequency - 3 / frequency)


def error(outputs):
    return np.abs(outputs[:, 0] + 1j * outputs[:, 1] - measured) ** 2


print(cfr.Engine(method="gp").fit_team(frequency, 2, error=error, names=["w"]).team)
