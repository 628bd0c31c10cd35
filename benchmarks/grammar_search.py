"""Grammar search: recovery, HEAL.EquationSearch's examples, and speed beside a NumPy loop."""

import time
from pathlib import Path

import numpy as np
import scipy.optimize

import cfr
from cfr import _core
from cfr.data import ReadOptions, RoleOptions, assign_roles, read_table
from default_run import default_cost
from protocol import find, in_parallel, load, run_parts
from recovery import Law, is_recovered


def examples(folder: Path) -> None:
    names = tuple(f"x{i}" for i in range(1, 11))
    law = Law(
        "Poly-10", "x1*x2 + x3*x4 + x5*x6 + x1*x7*x9 + x3*x6*x10", names, (-1,) * 10, (1,) * 10
    )
    X, y = (part[:500] for part in law.draw(np.random.default_rng(0)))
    for grammar in ("full", "polynomial"):
        result = cfr.Engine("grammar", grammar=grammar, max_length=50, threads=1).fit(X, y)
        found = is_recovered(result.model, law)
        print(f"Poly-10, {grammar}: recovered {found}, {result.seconds:.2f} s")

    pipes = load(find(folder, "nikuradse_1"))
    for sigma in (0.015, None):
        engine = cfr.Engine("grammar", max_length=50, noise_sigma=sigma, seed=1234, threads=1)
        result = engine.fit_dataset(pipes)
        print(
            f"Nikuradse, sigma {sigma}: RMSE {result.chosen.loss**0.5:.4f}, {result.seconds:.1f} s"
        )

    # Bartlett, Desmond and Ferreira count the tree under the square root.
    table = read_table(find(folder, "CC_Hubble"), ReadOptions())
    data = assign_roles(table, RoleOptions(target="H", inputs=["x"], dy="H_err")).dataset
    nodes = [("constant", 3883.44), ("variable", 0), ("mul", 0), ("variable", 0), ("mul", 0)]
    tree, root = (
        cfr.description_length(cfr.Model(_core.Expression(each), ["x"]), data.X, data.y, data.dy)
        for each in (nodes, [*nodes, ("sqrt", 0)])
    )
    parts = root.residuals, tree.structure, root.parameters
    print(
        "Cosmic chronometers:", " + ".join(f"{part:.3f}" for part in parts), f"= {sum(parts):.2f}"
    )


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


def _recover(seed: int) -> bool:
    law = random_law(seed)
    engine = cfr.Engine("grammar", max_length=60, time_limit=5, threads=1)
    return is_recovered(engine.fit(*law.draw(np.random.default_rng(seed))).model, law)


def random_models(_: Path) -> None:
    print(f"{sum(in_parallel(_recover, range(1000, 1050)))} of 50 recovered in 5 s each")


def _plain_fit(model: cfr.Model, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> float:
    """The time that NumPy or SciPy takes over a model, from as many starts as we make."""
    stack, count = [], 0
    for name, value in model.expression.nodes:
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
    if not {name for name, _ in model.expression.nodes} & {"div", "log", "exp", "cos"}:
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


def speed(_: Path) -> None:
    rng = np.random.default_rng(0)
    X = rng.uniform(0.5, 2, (1_000, 3))
    y = np.tanh(X[:, 0] * X[:, 1]) + np.sqrt(X[:, 2]) + 0.01 * rng.normal(size=len(X))
    for grammar, length in (("polynomial", 37), ("full", 22)):
        options = {"grammar": grammar, "search": "exhaustive", "max_length": length, "threads": 1}
        result = cfr.Engine("grammar", **options).fit(X, y)
        listing = cfr.Engine("grammar", listing=True, **options).fit(X, y).listing
        plain = np.mean(
            [_plain_fit(listing[i].model, X, y, rng) for i in rng.choice(len(listing), 200)]
        )
        rate = result.visited / result.seconds
        print(f"{grammar}: {result.visited:,} models at {rate:,.0f} a second;", end=" ")
        print(f"the plain loop {1 / plain:,.0f}; {rate * plain:.0f}x")


def cost(_: Path) -> None:
    print(default_cost("grammar"))


if __name__ == "__main__":
    run_parts(__doc__, examples, random_models, speed, cost)
