"""Fit the parameters of a formula, such as "a*x/(b+x)", and give their standard errors.

Every name that isn't a column's is a parameter. The target is the column before an equals sign,
else the one named target or y, else the only one that the formula doesn't use.

For one input, a standard curve's name will do in place of a formula: logistic, or "2 gaussians".
"""

from argparse import Namespace
from dataclasses import replace

from cfr.base.wording import listed
from cfr.cli import loading
from cfr.cli.parser import Parser, given
from cfr.cli.search import SearchCommand
from cfr.data import RoleOptions, Table
from cfr.data.roles import ROLES
from cfr.errors import InputError
from cfr.expression.names import match_labels
from cfr.expression.parsing import parse_model
from cfr.model import FormulaFit, Model
from cfr.searches.fitting import OPTIONS, Fitter
from cfr.searches.job import Job, Notify
from cfr.storage.files import load

_COMMAND = SearchCommand("fit", own_options=OPTIONS)
_UNCHECKED = "no time was left to check that the noise is constant; --obj auto finds the noise"


class _CheckedFitter(Fitter):
    """The report always asks for the fit under the noise, so both fits share the time limit."""

    def run(self, job: Job, notify: Notify | None = None) -> FormulaFit:
        fit = super().run(job, notify)
        if fit.refit is None or fit.stop_reason in ("time", "interrupted"):
            return replace(fit, refit=None)
        fitter = Fitter(self.formula, **self.settings.given | {"objective": "auto"})
        try:
            # The second fit is never the quicker one.
            has_time = job.seconds_left > fit.seconds
            again = Job(job.data, fitter.settings, started=job.started)
            second = fitter.run(again) if has_time else None
        except InputError:
            return replace(fit, refit=None)
        if second is None or second.stop_reason in ("time", "interrupted"):
            return replace(fit, refit=None, notices=(*fit.notices, _UNCHECKED))
        return replace(fit, refit=lambda: second)


def add_arguments(parser: Parser) -> None:
    parser.usage = "%(prog)s FORMULA DATA [flags]"
    parser.starts_with_formula = True
    parser.add_argument(
        "formula",
        metavar="FORMULA",
        help="infix text, the name of a standard curve, or a model.json to refit",
    )
    loading.add_files(parser)
    _COMMAND.add_arguments(parser)


def run(args: Namespace) -> int:
    _COMMAND.style(args)
    text = args.formula.strip()
    fitter = _CheckedFitter(load(text) if text.endswith(".json") else text, **given(args, OPTIONS))
    rows = loading.load(args, lambda table: _roles(fitter, table, args), fitter.settings.seed)
    return _COMMAND.fit(args, fitter, rows)


def _roles(fitter: Fitter, table: Table, args: Namespace) -> RoleOptions:
    """By default only the formula's own columns are inputs, so that gaps in others do no harm."""
    if curve := fitter.curve(table.names):
        rules = RoleOptions(default_target="last" if len(table.numeric_names) == 2 else None)
        curve.check_inputs(loading.select(table, args, rules).roles.inputs)
        return rules
    model, named = _draft(fitter, table)
    used = [model.names[column] for column in model.used]
    if named is not None and named not in table.names:
        if named != "y" and args.target is None:
            raise table.no_column(named, f"write one of {listed(table.numeric_names)} before =")
        named = None
    spare = sum(not column.left_out and column.name not in used for column in table.columns)
    spare -= sum(getattr(args, key) is not None for key in ROLES)
    is_plain = spare == 1 or not used  # A formula without inputs is refused later, if need be
    rules = RoleOptions(named, used or None, default_target="last" if is_plain else None)
    roles = loading.select(table, args, rules).roles
    if absent := [name for name in used if name not in roles.inputs]:
        raise InputError(f"the formula uses {listed(absent)}; add that to --inputs")
    if isinstance(fitter.formula, str) and named not in (None, roles.target):
        raise InputError("--target and the name before = differ; leave one out")
    return rules


def _draft(fitter: Fitter, table: Table) -> tuple[Model, str | None]:
    """The formula before any column has a role, and the target that it names."""
    if isinstance(fitter.formula, Model):
        model = fitter.formula
        found = match_labels([*model.names, model.target], table.names)
        names = [found.get(name, name) for name in model.names]
        return Model(model.expression, names), found.get(model.target)
    parsed = parse_model(fitter.formula, table.names, fitter.declared)
    return Model(parsed.expression, table.names), parsed.target
