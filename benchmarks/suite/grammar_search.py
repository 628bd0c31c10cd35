"""Grammar search: recovery, HEAL.EquationSearch's examples, and speed beside a NumPy loop."""

import time
from pathlib import Path

import numpy as np
import scipy.optimize

import cfr
from common.measuring import Figures, in_parallel
from common.nodes import nodes_of
from common.protocol import column, find, load, read, search
from common.recovery import Law, is_recovered, rms
from suite.laws import recover

POLY_10 = Law(
    "Poly-10",
    "x1*x2 + x3*x4 + x5*x6 + x1*x7*x9 + x3*x6*x10",
    tuple(f"x{i}" for i in range(1, 11)),
    (-1,) * 10,
    (1,) * 10,
)
OPTIONS = {"method": "grammar", "max_length": 60}


def grammar_examples(folder: Path) -> Figures:
    rows = POLY_10.draw(np.random.default_rng(0)).take(np.arange(500))
    options = {"method": "grammar", "max_length": 50}
    model, seconds = search(rows, options)
    found: Figures = {"poly_10": {"recovered": is_recovered(model, POLY_10), "seconds": seconds}}

    pipes = load(find(folder, "nikuradse_1"))
    for name, sigma in (("given", 0.015), ("estimated", None)):
        model, seconds = search(pipes, options | {"noise_sigma": sigma, "seed": 1234})
        found[f"pipes_{name}"] = {"rmse": rms(model.predict(pipes.X) - pipes.y), "seconds": seconds}

    # Bartlett, Desmond and Ferreira count the tree under the square root.
    table = read(find(folder, "CC_Hubble"))
    x, y, dy = (table[name].to_numpy() for name in ("x", "H", "H_err"))
    tree, root = (
        cfr.description_length(cfr.fit_formula(text, x, y, dy=dy, names=["x"]).model, x, y, dy)
        for text in ("a*x*x", "sqrt(a*x*x)")
    )
    return found | {"chronometers": [root.residuals, tree.structure, root.parameters]}


def random_law(seed: int) -> Law:
    """Two or three terms, each of one or two factors of any kind, on inputs in 0.5..2."""
    rng = np.random.default_rng(seed)

    def monomial() -> str:
        return "*".join(f"x{i}" for i in rng.integers(3, size=rng.choice([1, 2], p=[0.7, 0.3])))

    def factor() -> str:
        p, signed = rng.uniform(0.5, 3), rng.choice([-1, 1]) * rng.uniform(0.5, 1.5)
        return rng.choice(
            [
                f"x{rng.integers(3)}",
                f"1/({p:.2f}*{monomial()} + 1)",
                f"log({p:.2f}*{monomial()} + 1)",
                f"exp({signed:.2f}*{monomial()})",
                f"cos({p:.2f}*{monomial()} + {rng.uniform(-3, 3):.2f})",
            ]
        )

    terms = [
        f"{rng.choice([-1, 1]) * rng.uniform(0.5, 3):.2f}*"
        + "*".join(factor() for _ in range(count))
        for count in rng.choice([1, 2], size=rng.integers(2, 4), p=[0.7, 0.3])
    ]
    formula = " + ".join([*terms, f"{rng.uniform(-3, 3):.2f}"])
    return Law(str(seed), formula, ("x0", "x1", "x2"), (0.5,) * 3, (2,) * 3)


def grammar_recovery(_: Path) -> Figures:
    options = OPTIONS | {"time_limit": 5}
    runs = in_parallel(
        recover, [(random_law(seed), 0, seed, options) for seed in range(1000, 1050)]
    )
    return {"laws": len(runs), "recovered": column(runs, "recovered").sum()}


def _plain_fit(model: cfr.Model, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> float:
    """The time that NumPy or SciPy takes over a model, from as many starts as we make."""
    nodes, stack, count = nodes_of(model), [], 0
    for name, value in nodes:
        if name == "constant":
            stack.append("1.0" if value == 1 else f"p[{count}]")
            count += value != 1
        elif name == "variable":
            stack.append(f"x[{int(value)}]")
        elif sign := {"add": "+", "mul": "*", "div": "/"}.get(name):
            stack[-2:] = [f"({stack[-2]} {sign} {stack[-1]})"]
        else:
            stack[-1] = f"np.{name}({stack[-1]})"
    function = eval(f"lambda p, x: {stack[0]}")
    columns = np.ascontiguousarray(X.T)
    if not {name for name, _ in nodes} & {"div", "log", "exp", "cos"}:
        # The columns are ready, so only the solve is timed.
        design = np.column_stack([function(unit, columns) + 0 * y for unit in np.eye(count)])
        start = time.process_time()
        np.linalg.lstsq(design, y)
        return time.process_time() - start
    start = time.process_time()
    for guess in rng.uniform(-3, 3, (2, count)):
        with np.errstate(all="ignore"):
            scipy.optimize.leastsq(lambda p: function(p, columns) - y, guess, full_output=True)
    return time.process_time() - start


def grammar_speed(_: Path) -> Figures:
    rng = np.random.default_rng(0)
    X = rng.uniform(0.5, 2, (1_000, 3))
    y = np.tanh(X[:, 0] * X[:, 1]) + np.sqrt(X[:, 2]) + 0.01 * rng.normal(size=len(X))
    found = {}
    for grammar, length in (("polynomial", 37), ("full", 22)):
        options = {"grammar": grammar, "search": "exhaustive", "max_length": length, "threads": 1}
        result = cfr.Engine("grammar", **options).fit(X, y)
        listing = cfr.Engine("grammar", listing=True, **options).fit(X, y).listing
        plain = np.mean(
            [_plain_fit(listing[i].model, X, y, rng) for i in rng.choice(len(listing), 200)]
        )
        rate = result.visited / result.seconds
        found[grammar] = {"rate": rate, "speed": rate * plain}
    return found


SECTIONS = (grammar_examples, grammar_recovery, grammar_speed)
