"""The time of predict beside that of the same formula in NumPy.

NumPy's formula is compiled once and gets contiguous columns, while predict gets one table, in C or
Fortran order. The goal is that no ratio of NumPy's time to predict's is below 1.
"""

import re
from pathlib import Path

import numpy as np

import cfr
from common.measuring import Figures, Measures, least_seconds
from common.protocol import column

SIZES = (10, 1_000_000)
FORMULAS = (
    "2*x + 3",
    "x*y",
    "1.5*x - 0.3*y + 2*z + 1",
    "1.2*x + 3 + (0.7*y - 2)/(x + 0.4*z + 1.1)",
    "x + 1 + (2*y - z)/(y + 3 + (0.5*x + 1)/(z + 2 + (x - y)/(x + 0.1*y + 4)))",
    "exp(x)",
    "log(x)",
    "sin(x)",
    "tanh(x)",
    "x^1.7",
    "x^y",
    "2*exp(-0.5*x) + 3*exp(-(y - 2)^2) + exp(0.1*z)",
    "log(x + 1)*log(y) - 2*log(z + x)",
    "sin(3*x + 1)*cos(y) + cos(0.2*z)",
    "tanh(x - 2) + 0.5*tanh(0.3*y - z)",
    "2*x^1.7*y^-0.4 + z^3",
    "atan(x) + asin(y/6) + sqrt(z)",
    "exp(sin(x))*log(y + 2)/(1 + tanh(z)^2) + x^y",
)


def predict(text: str, rows: int, turns: int) -> Measures:
    names = sorted(set(re.findall(r"\b[xyz]\b", text)))
    by_row = np.random.default_rng(0).uniform(0.1, 5, size=(rows, len(names)))
    # With no parameter to fit, this only makes a model of the text.
    model = cfr.fit_formula(text, by_row[:10], np.arange(10), names=names).model
    by_column = np.asfortranarray(by_row)
    columns = list(by_column.T)
    compiled = eval(f"lambda {', '.join(model.symbols)}: {model}", dict(vars(np)))
    np.testing.assert_allclose(model.predict(by_row), compiled(*columns), rtol=1e-12, atol=1e-12)
    functions = [
        lambda: compiled(*columns),
        lambda: model.predict(by_row),
        lambda: model.predict(by_column),
    ]
    theirs, c, fortran = least_seconds(functions, turns, number=2 + 10_000 // rows)
    return {"seconds": (c + fortran) / 2, "C": theirs / c, "Fortran": theirs / fortran}


def prediction(_: Path) -> Figures:
    table = []
    for rows in SIZES:
        runs = [predict(text, rows, turns=15) for text in FORMULAS]
        for order in ("C", "Fortran"):
            speeds = column(runs, order)
            behind = {FORMULAS[i]: speeds[i] for i in np.flatnonzero(speeds < 1)}
            least = speeds.min(where=speeds >= 1, initial=speeds.max())
            ends = {"least": least, "most": speeds.max(), "behind": behind}
            table.append({"rows": rows, "order": order} | ends)
    return {"formulas": len(FORMULAS), "table": table}


SECTIONS = (prediction,)
