"""The noise and the error to expect, for people and for programs."""

from typing import Any

from cfr.data.scores import finds_noise
from cfr.model import FormulaFit, Result
from cfr.report.layout import number

_ERROR_DIGITS = 3


def noise_rows(result: Result) -> list[list[str]]:
    """A name and a phrase for each of the two, where the result has it."""
    noise, rows = result.noise, []
    if noise:
        is_assumed = not (finds_noise(result.objective) or noise.is_given or noise.is_exact)
        rows.append(["Noise", f"{noise}{' (taken to be constant)' * is_assumed}"])
    if result.expected_rmse is not None and not (noise and noise.is_exact):
        error = number(result.expected_rmse, _ERROR_DIGITS)
        such = ", outliers included" * bool(result.outliers)
        rows.append(["Expected error", f"{error} (rms on new rows like these{such})"])
    return rows


def noise_sentences(result: Result) -> str:
    return " ".join(f"{name}: {phrase}." for name, phrase in noise_rows(result))


def second_fit(result: Result) -> FormulaFit | None:
    """One that is cut short has nothing to say against the first."""
    second = result.under_noise if isinstance(result, FormulaFit) else None
    return second if second and second.converged else None


def second_fit_remark(second: Result, how: str) -> str:
    return (
        f"The residuals contradict constant noise: it is {second.noise}. "
        f"To fit under that, give {how}."
    )


def noise_document(result: Result) -> dict[str, Any]:
    noise = result.noise
    figures = {key: getattr(noise, key, None) for key in ("family", "floor", "size", "outliers")}
    return {
        "noise": noise and figures | {"description": str(noise)},
        "expected_rmse": result.expected_rmse,
    }
