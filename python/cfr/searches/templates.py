"""A search for the unknown functions in a given outer form."""

import itertools
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from cfr import _core
from cfr.base.wording import listed
from cfr.expression.nodes import columns_in
from cfr.expression.parameters import places_after_filling
from cfr.expression.parsing import Parsed, parse_model
from cfr.model import Model, Result
from cfr.searches import trees
from cfr.searches.job import Job


def run(job: Job, options: dict[str, Any], work: float, count: str = "") -> Result:
    """`work` is what the method would spend on one formula."""
    parsed = parse_model(
        job.settings.template, job.data.names, others=[job.data.target], holes=True
    )
    _check(parsed, job)
    form = {"outer": parsed.expression, "arguments": [hole.arguments for hole in parsed.holes]}
    supervision = job.supervision(work, count=count)
    outcome, _ = _core.search_template(trees.native_data(job), options | form, supervision)
    result = job.result(outcome)
    front, rivals = (
        tuple(replace(entry, model=_with_names(entry.model, parsed)) for entry in entries)
        for entries in (result.front, result.rivals)
    )
    return replace(result, front=front, rivals=rivals)


def _with_names(model: Model, template: Parsed) -> Model:
    """The template's parameters keep their names, and the holes' get the next that are free."""
    places = places_after_filling(template.expression, model.expression, len(model.names))
    named = {name: (places[place],) for name, (place,) in template.places.items()}
    free = (name for i in itertools.count() if (name := f"c{i}") not in named)
    others = {
        next(free): own
        for own in model.places.values()
        if not any(set(own) & set(each) for each in named.values())
    }
    return replace(model, given_places=named | others)


def _check(parsed: Parsed, job: Job) -> None:
    refuse, inputs = job.settings.refuse, len(job.data.names)
    if not parsed.holes:
        refuse("{template} has no unknown function such as f(x); to fit constants, use fit_formula")
    arguments = [argument for hole in parsed.holes for argument in hole.arguments]
    if any(_holes_in(argument, inputs) for argument in arguments):
        refuse("{template} has an unknown function inside another; join them into one")
    uses = Counter(parsed.holes[hole].name for hole in _holes_in(parsed.expression, inputs))
    uses.update({name: len(places) for name, places in parsed.places.items()})
    if repeated := [name for name, count in uses.items() if count > 1]:
        refuse(f"{{template}} needs {listed(repeated)} more than once; give each use its own name")
    if not all(np.isfinite(argument.evaluate(job.rows.X)).all() for argument in arguments):
        refuse("an argument in {template} isn't finite on all rows; leave those rows out")
    if len(parsed.expression) > job.settings.max_size:
        refuse("{template} alone is larger than {max_size}; raise that")


def _holes_in(expression: _core.Expression, inputs: int) -> list[int]:
    return [column - inputs for column in columns_in(expression) if column >= inputs]
