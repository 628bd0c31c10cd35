import subprocess
import sys
from pathlib import Path


def test_the_vectorised_functions_have_the_coefficients_that_the_program_makes():
    program = Path(__file__).parents[1] / "tools/make_coefficients.py"
    run = subprocess.run([sys.executable, program, "--check"], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
