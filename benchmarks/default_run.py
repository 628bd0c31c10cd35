"""The time and peak memory of a fit to 1,000 noisy rows of 8 inputs. As a script it is that fit."""

import json
import sys
from typing import Any

import numpy as np

import cfr
from measuring import run_alone


def default_cost(method: str, **options: Any) -> str:
    """In a process without the benchmark's own imports, which take more memory than a search."""
    output, _, megabytes = run_alone(__file__, json.dumps({"method": method} | options))
    return f"{options or 'defaults'}: {output.strip()}, {megabytes:.1f} MB"


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    X = rng.uniform(-2, 2, (1_000, 8))
    y = np.sin(X[:, 0] * X[:, 1]) + np.abs(X[:, 2]) * X[:, 3] + 0.1 * rng.normal(size=len(X))
    result = cfr.Engine(threads=1, **json.loads(sys.argv[1])).fit(X, y)
    print(f"{result.steps} steps, {result.seconds:.1f} s")
