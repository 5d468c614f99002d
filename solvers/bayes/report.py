"""The `bayes` command's report, put together from the parts that were asked for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from solvers.bayes import scorecard
from solvers.bayes.case import Case
from solvers.bayes.comparison import Comparison
from solvers.bayes.evidence import calculation, posterior_table, remarks
from solvers.bayes.factors import factors_json, likelihood_table, prior_table
from solvers.bayes.learning import learning_curve
from solvers.bayes.model import NaiveBayes
from solvers.bayes.pairs import dependences
from solvers.bayes.solution import factor_parts, solution
from solvers.bayes.validation import validated, why_not_held_out
from solvers.bayes.verdict import accuracies, error_table, sentences, verdict
from solvers.bayes.weights import weights_plot, weights_table
from solvers.job import Job, at_once
from solvers.numbers import Style
from solvers.query.people import json_amount, people
from solvers.request import Report
from solvers.working import Block, Heading, Plot, Working

if TYPE_CHECKING:
    from solvers.bayes.request import BayesRequest

_MOST_PAIRS, _MOST_CASES, _SMALL_TABLE = 20, 20, 200


@dataclass
class Draft:
    """`group` is the class to show, or None for each."""

    request: "BayesRequest"
    model: NaiveBayes
    style: Style
    explain: bool
    group: int | None
    blocks: list[Block] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    cells: Comparison | Case | None = None
    plot: Plot | None = None
    in_full: Callable[[], Working] | None = None

    def add_table(self, across: list[str] | None) -> Job[None]:
        request, group = self.request, self.group
        self.cells = comparison = yield from Comparison.of(self.model)
        if self.explain:
            self.blocks += yield from solution(comparison, group, across, self.style)
        elif not request.has_extras or (comparison.whole and comparison.alike.size <= _SMALL_TABLE):
            self.blocks.append(_printed(comparison).table(group=group, across=across))
        if not (self.explain or request.has_extras):
            # CSV has no title to say which class is meant, so it has every class.
            self.in_full = lambda: Working("", [comparison.table()], self.style)
        self.notes += comparison.notes()
        self.warnings += comparison.warnings()

    def add_case(self) -> None:
        case, group = Case.given(self.model, self.request.evidence), self.group
        self.cells = case
        if self.explain:
            self.blocks += factor_parts(self.model)
            self.blocks += calculation(case, case.ranked()[0] if group is None else group)
        self.blocks += [posterior := posterior_table(case), weights_table(case, group)]
        if not (self.explain or self.request.has_extras):
            self.in_full = lambda: Working("", [posterior], self.style)
        self.warnings += remarks(case)
        self.plot = weights_plot(case, group)

    def add_training(self) -> Job[None]:
        training = yield from validated(self.model, None)
        score = training.naive
        self.data["training"] = {"correct": json_amount(score.correct), "of": json_amount(score.of)}
        if not (self.explain or self.request.verdict) and self.request.given is None:
            self.blocks.append(accuracies(training))
        if score.undefined:
            who = people(score.undefined, self.model.sample.counts.kind)
            self.warnings.append(
                f"Naive Bayes has no answer for {who} in the data, because nobody in some class "
                f"answered one of their features. They count as wrong. Use {self.model.remedy}."
            )

    def add_factors(self) -> None:
        self.data["factors"] = list(factors_json(self.model, self.style))
        if not self.explain:
            self.blocks.append(prior_table(self.model))
            self.blocks += [likelihood_table(self.model)] * bool(self.model.sample.features)

    def add_verdict(self, across: list[str] | None) -> Job[None]:
        comparison = yield from Comparison.of(self.model)
        findings = yield from verdict(comparison, self.group, self.style)
        self.data["verdict"] = list(sentences(findings))
        if not self.explain or self.request.given is not None:
            errors = error_table(_printed(comparison), self.group, across)
            self.blocks += [errors, *findings]

    def add_held_out(self) -> Job[None]:
        request, reason = self.request, why_not_held_out(self.model.sample)
        self.data |= {"validation": None} if request.validate is not None else {}
        self.data |= {"curve": None} if request.curve else {}
        if reason:
            self.warnings.append(f"Nobody is held out to test on: {reason}.")
            return
        if request.validate is not None:
            result = yield from validated(self.model, request.validate, request.seed)
            self.data["validation"], self.plot = result.data(), scorecard.calibration_plot(result)
            self.blocks += scorecard.report(result, self.explain)
            self.notes += [scorecard.procedure(result)] * (not self.explain)
            self.warnings += scorecard.warnings(result)
        if request.curve:
            curve = yield from learning_curve(self.model, request.seed)
            self.data["curve"], self.plot = curve.data(), curve.plot()
            self.blocks += [Heading("The learning curve"), curve.procedure()] * self.explain
            self.blocks += [curve.table(), curve.conclusion()]

    def add_pairs(self) -> Job[None]:
        found = yield from dependences(self.model)
        self.data["pairs"] = found.data()
        self.notes += found.notes()
        self.blocks += found.report(_MOST_PAIRS, self.explain)

    def report(self) -> Report:
        model, sample, plot = self.model, self.model.sample, self.plot

        def data() -> dict[str, Any]:
            return {
                "n": sample.counts.people,
                "target": sample.target.name,
                "classes": sample.target.levels,
                "smoothing": json_amount(float(model.smoothing)),
                "smooth_prior": model.smooth_prior,
                "cells": self.cells and self.cells.cells(self.style),
            } | self.data

        working = Working(f"Naive Bayes for {sample.target.name}", self.blocks, self.style)
        draw = (lambda: at_once(lambda: plot)) if plot else None
        notes, warnings = model.notes() + self.notes, model.warnings() + self.warnings
        return Report(working, data, notes, warnings, plot=draw, in_full=self.in_full)


def _printed(comparison: Comparison) -> Comparison:
    return comparison if comparison.whole else comparison.commonest(_MOST_CASES)
