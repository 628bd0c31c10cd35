"""Programs that follow the manual of release 0.1 keep working, and its pickles keep loading."""

import inspect
import pickle
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest

import cfr

PICKLES = Path(__file__).parent / "model" / "pickles_0.1"
ROW = [[2.0, 0.5]]

# Each callable that the manual shows, with its first parameters in their order.
CALLABLES = {
    "cfr:Engine": "method",
    "cfr:Engine.fit": "self X y weights dy names progress",
    "cfr:Engine.fit_team": "self X size mixing target error names progress",
    "cfr:fit_formula": "formula X y weights dy names",
    "cfr:description_length": "model X y sigma",
    "cfr:load": "path base",
    "cfr:load_models": "path base",
    "cfr:Model.predict": "self X flag_outside",
    "cfr:Model.outside": "self X",
    "cfr:Model.formula": "self format precision",
    "cfr:Model.faithful_precision": "self X tolerance at_least",
    "cfr:Model.derivative": "self name",
    "cfr:Model.with_uncertainty": "self X y weights dy",
    "cfr:Model.confidence_interval": "self X level",
    "cfr:Model.prediction_interval": "self X level dy",
    "cfr:Model.save": "self path",
    "cfr:Result.save_report": "self path X y weights dy",
    "cfr.cli:main": "argv",
    "cfr.data:read_table": "path options",
    "cfr.data:assign_roles": "table options",
    "cfr.data:RoleOptions": "target inputs",
    "cfr.data:split": "dataset test_fraction seed",
    "cfr.export:c_function": "model name precision",
    "cfr.plots:fit": "model X y",
    "cfr.plots:residuals": "model X y",
    "cfr.plots:front": "result",
    "cfr.plots:convergence": "result",
    "cfr.sklearn:SymbolicRegressor": "method",
    "cfr.sklearn:SymbolicRegressor.fit": "self X y sample_weight dy",
    "cfr.storage:load_models": "path base",
    "cfr.storage:save_models": "path models chosen",
}
KEYWORDS = {
    "cfr:fit_formula": "start bounds fixed objective loss seed threads time_limit",
    "cfr:Result.save_report": "test precision",
    "cfr.data:RoleOptions": "weights dy",
    "cfr.plots:fit": "dy test level ax",
    "cfr.plots:residuals": "dy test ax",
    "cfr.sklearn:SymbolicRegressor": "time_limit effort operators max_size objective threads "
    "random_state options",
}
RUN = "history steps evaluations seconds stop_reason"
ATTRIBUTES = {
    "cfr:Model": "names target used symbols legend size parameters ranges poles fraction to_sympy "
    "uncertainty standard_errors covariance undetermined chi2_per_dof",
    "cfr:Team": "models formula predict save to_sympy",
    "cfr:Result": f"{RUN} model front chosen chosen_run objective options notices stages folds "
    "generations visited listing fitted_rows runs round spread",
    "cfr:FormulaFit": "formula fixed converged",
    "cfr:Progress": "step seconds evaluations loss score size done model",
    "cfr.model:TeamResult": f"{RUN} team error models",
    "cfr.model:FrontEntry": "model loss score size",
    "cfr.model:Fold": "rows row train_mse test_mse",
    "cfr.model:Visit": "model length loss description_length",
    "cfr.model:Poles": "status at",
    "cfr.model:Fraction": "coefficients active base rounding depth parameters",
    "cfr.model.result:Spread": "loss size same_form found",
    "cfr.model.result:Range": "lowest median highest",
    "cfr.model.description_length:DescriptionLength": "residuals structure parameters total",
    "cfr.data:Selection": "dataset roles notices",
    "cfr.data:Dataset": "X y weights dy names target",
}


def in_a_new_process(code, *arguments):
    command = [sys.executable, "-W", "error", "-c", code, *arguments]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout.strip()


def unpickled(name):
    return pickle.loads((PICKLES / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", CALLABLES)
def test_calls_keep_their_parameters(name):
    parameters = inspect.signature(pkgutil.resolve_name(name)).parameters.values()
    positional = [each.name for each in parameters if each.kind == each.POSITIONAL_OR_KEYWORD]
    expected = CALLABLES[name].split()
    assert positional[: len(expected)] == expected
    assert set(KEYWORDS.get(name, "").split()) <= {each.name for each in parameters}


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_classes_keep_their_attributes(name):
    kind = pkgutil.resolve_name(name)
    present = {*dir(kind), *getattr(kind, "__dataclass_fields__", ())}
    assert set(ATTRIBUTES[name].split()) - present == set()


def test_dotted_names_need_only_the_package():
    names = "cfr.errors.InputError, cfr.export.c_function, cfr.data.split, cfr.storage.save_models"
    code = f"import cfr; print(*(each.__name__ for each in ({names})))"
    assert in_a_new_process(code) == "InputError c_function split save_models"
    assert cfr.InputError is cfr.errors.InputError


@pytest.mark.parametrize(
    ("name", "kind"), [("plain", "Model"), ("fraction", "Model"), ("team", "Team")]
)
def test_a_pickle_loads_before_the_package_is_imported(name, kind):
    code = "import pickle, sys; print(type(pickle.loads(bytes.fromhex(sys.argv[1]))).__name__)"
    assert in_a_new_process(code, (PICKLES / f"{name}.pickle").read_bytes().hex()) == kind


def test_pickled_models_give_the_figures_that_the_release_gave():
    plain, fraction, team = map(unpickled, ("plain", "fraction", "team"))
    models = [plain, fraction, team.models[0]]
    values = [model.predict(ROW)[0] for model in models]
    assert values == pytest.approx([1.4833218119260705, 1.4823223608710165, 1.5688493550450788])
    lows = [model.prediction_interval(ROW)[0][0] for model in models]
    assert lows == pytest.approx([1.46213376, 1.46171278, 1.11285928])
    errors = {"a": 0.015446552415692661, "b": 0.026026240287814324, "c": 0.004122236360692226}
    assert plain.standard_errors == pytest.approx(errors)
    assert (plain.legend, plain.poles.status) == ({"T_K": "T (K)"}, "none")
    assert (fraction.fraction.depth, team.formula()[1]) == (1, "x**2")
    assert [pickle.loads(pickle.dumps(each)) for each in (*models, team)] == [*models, team]


def test_pickled_results_load_and_show():
    """A fitted estimator holds one."""
    fit, fraction, grammar, gp, team = results = unpickled("results")
    assert (fit.method, fit.converged, fit.model) == ("fit", True, unpickled("plain"))
    assert (len(fraction.folds), len(grammar.listing), len(gp.generations)) == (2, 1, 2)
    assert team.error == 0.1590236643147291
    assert all("<math" in result._repr_html_() for result in results)
