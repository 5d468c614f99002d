"""An EM answer as JSON."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

from solvers.em.answers import odds_ratio
from solvers.em.checks import Test
from solvers.em.explain.results import Results
from solvers.em.fit import Fit
from solvers.em.full_table import FullTable
from solvers.em.latent import LatentClasses
from solvers.em.model import Model
from solvers.em.solution import Solution
from solvers.em.steps import Step
from solvers.numbers import Number, Style
from solvers.request import json_cell

Json = dict[str, Any]


def answer_json(solution: Solution, style: Style) -> Json:
    fit = solution.fit
    odds = odds_ratio(fit)
    data = {
        "n": solution.counts.people,
        **_fit(solution, fit),
        "converged": solution.converged,
        "missing_information": fit.information.missing if fit.information else None,
        "mcar": _test(solution.mcar),
        "odds_ratio": {"value": odds.value, "interval": odds.interval} if odds else None,
    }
    if len(solution.fits) > 1:
        data["models"] = [_fit(solution, each) for each in solution.fits]
    if isinstance(fit.model, LatentClasses):
        estimates = solution.estimates
        data["classes"] = _classes(fit.model, lambda index: _finite(estimates.p[index]))
        errors = _classes(fit.model, lambda index: _finite(estimates.se[index]))
        for each, error in zip(data["classes"], errors, strict=True):
            each["se"] = error
    if solution.answers:
        data["results"] = [
            {
                "query": str(answer.layout.query),
                "n": data["n"],
                "cells": list(_cells(Results(answer), style)),
            }
            for answer in solution.answers
        ]
    elif isinstance(fit.model, FullTable):
        data["cells"] = _cells(Results(solution.estimates, of_parameters=True), style)
    return data


def trace_json(model: Model, steps: Sequence[Step], style: Style) -> Iterator[Json]:
    for step in steps:
        entry: Json = {"t": step.t, "log_likelihood": step.log_likelihood}
        if isinstance(model, LatentClasses):
            entry["classes"] = _classes(model, step.value)
        else:
            cells = product(*(variable.levels for variable in model.sample.variables))
            entry["cells"] = [
                json_cell(dict(zip(model.sample.names, levels, strict=True)), step.value(i), style)
                for i, levels in enumerate(cells)
            ]
        yield entry


def _fit(solution: Solution, fit: Fit) -> Json:
    smaller = type(fit.model) is not FullTable
    return {
        "model": fit.model.name,
        "converged": fit.converged,
        "iterations": fit.iterations,
        "starts": {"tried": fit.tried, "reached": fit.reached},
        "log_likelihood": fit.log_likelihood,
        "parameters": fit.model.free_parameters,
        "aic": fit.aic,
        "bic": fit.bic,
        "identified": fit.identified,
        "against_full_table": _test(solution.against_full_table(fit)) if smaller else None,
    }


def _cells(results: Results, style: Style) -> Iterator[Json]:
    answer = results.answer
    assert answer
    ranges = answer.has_ranges and answer.ranges_are_quick
    bounded = not results.of_parameters and answer.bounds_are_quick
    first, names = answer.layout.levels(0), [variable.name for variable in answer.layout.ranging]
    for index, levels in enumerate(product(*(each.levels for each in answer.layout.ranging))):
        cell = json_cell(first | dict(zip(names, levels, strict=True)), results.p(index), style)
        cell |= {"se": _finite(answer.se[index]), "interval": answer.interval(index)}
        if answer.unidentified[index]:
            cell["range"] = answer.range(index) if ranges else None
        if not results.of_parameters:
            ends = answer.bounds(index).ends if bounded else None
            cell["bounds"] = ends and list(map(float, ends))
        yield cell


def _classes(model: LatentClasses, value: Callable[[int], Number]) -> list[Json]:
    indices = iter(range(model.classes, model.size))
    variables = model.sample.variables
    return [
        {
            "share": value(group),
            "items": {
                v.name: {level: value(next(indices)) for level in v.levels} for v in variables
            },
        }
        for group in range(model.classes)
    ]


def _test(test: Test | str) -> Json | None:
    return (
        None if isinstance(test, str) else {"g2": test.g2, "df": test.df, "p_value": test.p_value}
    )


def _finite(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
