"""Several models of the same inputs that were fitted together."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from cfr.base.typing import Floats
from cfr.errors import InputError
from cfr.model.model import Model

if TYPE_CHECKING:
    import sympy


@dataclass(frozen=True, init=False)
class Team:
    models: tuple[Model, ...]

    def __init__(self, models: Sequence[Model]) -> None:
        if len({model.names for model in models}) != 1:
            raise InputError("a team is one or more models of the same inputs")
        vars(self).update(models=tuple(models))

    def predict(self, X: Any) -> Floats:
        """Rows by members, before any mixing."""
        return np.column_stack([model.predict(X) for model in self.models])

    def formula(self, format: str = "python", precision: int | None = None) -> list[str]:
        return [model.formula(format, precision) for model in self.models]

    def to_sympy(self) -> sympy.Matrix:
        """A column vector."""
        import sympy  # It is slow to import

        return sympy.Matrix([model.to_sympy() for model in self.models])

    def save(self, path: str | PathLike[str]) -> None:
        """Write the team to a JSON file that `cfr.load` reads."""
        from cfr.storage import save_models  # which imports this module

        save_models(path, self.models, chosen=None)

    def __str__(self) -> str:
        return "\n".join(f"{model.target} = {model}" for model in self.models)

    def _repr_html_(self) -> str:
        from cfr.report import notebook  # which imports this module

        return notebook.equations(self.models)

    def _repr_latex_(self) -> str:
        from cfr.report import notebook

        return notebook.latex(self.models)
