"""The time of predict beside that of the same formula in NumPy.

    python benchmarks/prediction.py [--rows 10 1000000]

NumPy's formula is compiled once and gets contiguous columns, while predict gets one table, in C or
Fortran order. The goal is that no ratio of NumPy's time to predict's is below 1.
"""

import argparse

import numpy as np

import cfr
from cfr.expression.parsing import parse_formula
from measuring import least_seconds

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


def ratios(text: str, rows: int) -> list[float]:
    model = cfr.Model(*parse_formula(text))
    by_row = np.random.default_rng(0).uniform(0.1, 5, size=(rows, len(model.names)))
    by_column = np.asfortranarray(by_row)
    columns = list(by_column.T)
    compiled = eval(f"lambda {', '.join(model.symbols)}: {model}", dict(vars(np)))
    np.testing.assert_allclose(model.predict(by_row), compiled(*columns), rtol=1e-12, atol=1e-12)
    functions = [
        lambda: compiled(*columns),
        lambda: model.predict(by_row),
        lambda: model.predict(by_column),
    ]
    theirs, *ours = least_seconds(functions, turns=15, number=2 + 10_000 // rows)
    return [theirs / seconds for seconds in ours]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10, 1_000_000])
    sizes = parser.parse_args().rows
    print(*(f"{f'{rows:,} {order}':>12}" for rows in sizes for order in "CF"), " formula")
    lowest = np.inf
    for text in FORMULAS:
        found = [ratio for rows in sizes for ratio in ratios(text, rows)]
        lowest = min(lowest, *found)
        print(*(f"{ratio:12.2f}" for ratio in found), "", text)
    print(f"Lowest ratio: {lowest:.2f}")


if __name__ == "__main__":
    main()
