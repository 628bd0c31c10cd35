"""A fit to 1,000 noisy rows of 8 inputs, as a script that prints its seconds.

It has none of the benchmarks' imports, which take more memory than a search.
"""

import json
import sys

import numpy as np

import cfr

if __name__ == "__main__":
    rng = np.random.default_rng(0)
    X = rng.uniform(-2, 2, (1_000, 8))
    y = np.sin(X[:, 0] * X[:, 1]) + np.abs(X[:, 2]) * X[:, 3] + 0.1 * rng.normal(size=len(X))
    print(cfr.Engine(threads=1, **json.loads(sys.argv[1])).fit(X, y).seconds)
