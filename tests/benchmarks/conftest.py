import sys
from pathlib import Path

# The benchmarks are programs, and import each other from their own folder.
sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))
