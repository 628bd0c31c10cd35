"""The one model type, teams of models, and the results that hold them."""

from cfr.expression.fraction import Fraction
from cfr.model.listing import Listing, Visit
from cfr.model.model import Model, Poles
from cfr.model.model import _restore as _restore  # The pickles of release 0.1 look for it here.
from cfr.model.noise import Noise
from cfr.model.result import Fold, FormulaFit, FrontEntry, Generation, Progress, Result, TeamResult
from cfr.model.team import Team
from cfr.model.uncertainty import Uncertainty

__all__ = [
    "Fold",
    "FormulaFit",
    "Fraction",
    "FrontEntry",
    "Generation",
    "Listing",
    "Model",
    "Noise",
    "Poles",
    "Progress",
    "Result",
    "Team",
    "TeamResult",
    "Uncertainty",
    "Visit",
]
