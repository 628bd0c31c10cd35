"""Runs the README's first command, and draws what it finds in argon.png beside this file."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import cfr
from cfr import plots
from cfr.report.digits import digits_in_box

COMMAND = "auto TestData/Argon.csv --max-size 12"
ROOT = Path(__file__).parents[2]

with TemporaryDirectory() as folder:
    line = [sys.executable, "-m", "cfr", *COMMAND.split(), "--json", "--out-dir", folder]
    found = json.loads(subprocess.run(line, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)
    model = cfr.load(Path(found["folder"], "model.json"))

y, x = np.loadtxt(ROOT / "TestData/Argon.csv", delimiter=",", skiprows=1, unpack=True)
figure = plots.fit(model, x, y, level=None)
figure.set_size_inches(6.4, 3.2)
formula = model.formula(precision=digits_in_box(model, 4))
figure.suptitle(f"y = {formula}", family="monospace", size=9, wrap=True)
figure.axes[0].set(xlabel="distance x (Å)", ylabel="energy y (1/cm)")
figure.savefig(Path(__file__).with_name("argon.png"), dpi=110)
