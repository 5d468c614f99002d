"""The `bayes` command's request."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from solvers.bayes import scorecard
from solvers.bayes.case import Case
from solvers.bayes.comparison import Comparison
from solvers.bayes.evidence import calculation, posterior_table, remarks
from solvers.bayes.learning import learning_curve
from solvers.bayes.model import NaiveBayes, check_smoothing, smoothing_text
from solvers.bayes.pairs import dependences
from solvers.bayes.sample import Sample, positive_class
from solvers.bayes.solution import factor_parts, solution
from solvers.bayes.validation import Folds, validated, why_not_held_out
from solvers.bayes.verdict import accuracies
from solvers.bayes.weights import weights_plot, weights_table
from solvers.counts import Counts, Kind, Variable
from solvers.errors import InputError
from solvers.job import Job, at_once
from solvers.numbers import Style
from solvers.query.language import Term, parse_conditions, parse_names
from solvers.query.people import json_amount, people
from solvers.query.request import names_across
from solvers.request import Report, Request
from solvers.working import Block, Heading, Plot, Working

_MOST_PAIRS, _MOST_CASES, _SMALL_TABLE = 20, 20, 200
_LIGHT_WEIGHT = 0.25
_BLANK_VALUE = re.compile(r'("[^"]*")|=\s*(?=,|$)')


@dataclass(frozen=True)
class BayesRequest(Request[Counts]):
    """
    Attributes:
        features: a list of names; by default, every other variable.
        level: the class that tables show; by default, the positive one of two, or else each.
        given: the evidence for one case, which may be empty.
        smoothing: by default 0, or 1 where people are held out.
        across: the variables to put along the top of the table.
    """

    command = "bayes"

    target: str
    features: str = ""
    level: str = ""
    given: str | None = None
    smoothing: float | Fraction | None = None
    smooth_prior: bool = False
    validate: Folds | None = None
    curve: bool = False
    pairs: bool = False
    seed: int = 0
    across: str | None = None

    def __post_init__(self) -> None:
        check_smoothing(self.smoothing or 0)
        folds = self.validate
        if folds not in (None, "loo") and not (isinstance(folds, int) and folds >= 2):
            raise InputError(f"--validate must be loo, or 2 or more folds, not {folds}.")
        if self.seed < 0:
            raise InputError(f"--seed must be 0 or more, not {self.seed}.")

    @property
    def evidence(self) -> tuple[Term, ...]:
        """A value left blank, as in `A=, B=y`, is a missing one."""
        text = _BLANK_VALUE.sub(lambda found: found[1] or '=""', (self.given or "").strip())
        return parse_conditions(text) if text else ()

    @property
    def judges(self) -> bool:
        return self.validate is not None or self.curve or self.pairs

    def amount(self, kind: Kind, predicting: bool = False) -> float | Fraction:
        """The smoothing, with its default filled in."""
        on_new_cases = predicting or self.curve or self.validate is not None
        usual = int(on_new_cases and kind != "probabilities")
        return usual if self.smoothing is None else self.smoothing

    def fit(self, counts: Counts, predicting: bool = False) -> Job[NaiveBayes]:
        sample = Sample.of(counts, self.target, parse_names(self.features))
        smoothing = self.amount(counts.kind, predicting)
        return (yield from NaiveBayes.fitted(sample, smoothing, self.smooth_prior))

    def group(self, target: Variable) -> int | None:
        """The class to show, or None for each."""
        return target.code(self.level) if self.level else positive_class(target)

    def check(self, counts: Counts) -> Job[None]:
        """Refuse now any name or level that the data does not have."""
        model = yield from self.fit(counts)
        Case.given(model, self.evidence)
        self.group(model.sample.target)
        names_across(self.across, counts)

    def answer(self, content: Counts, style: Style, explain: bool = False) -> Job[Report]:
        model = yield from self.fit(content)
        draft = _Draft(self, model, style, explain, notes=model_notes(model))
        draft.warnings += model_warnings(model)
        if self.given is None:
            yield from draft.add_table(names_across(self.across, content))
        else:
            draft.add_case()
        yield from draft.add_training()
        if self.validate is not None or self.curve:
            yield from draft.add_held_out()
        if self.pairs:
            yield from draft.add_pairs()
        return draft.report()


def model_notes(model: NaiveBayes) -> list[str]:
    """What was assumed, and who was left out."""
    prior = "and to each class's count" if model.smooth_prior else "but not to the classes' counts"
    added = f"that is added to each feature's counts, {prior}"
    effect = added if model.smoothing else "the counts are used as they are"
    return [f"Smoothing is {smoothing_text(model.smoothing)}: {effect}.", *model.sample.notes()]


def model_warnings(model: NaiveBayes) -> list[str]:
    counts = model.sample.counts
    fewest_people = counts.respondents or len(counts.rows)
    if not model.smoothing or counts.total >= _LIGHT_WEIGHT * fewest_people:
        return []
    return [
        f"The data adds up to only {counts.total:.4g}, so the smoothing may swamp it. "
        "Scale the weights to average 1, or give a smaller --smoothing."
    ]


@dataclass
class _Draft:
    """A report, put together part by part."""

    request: BayesRequest
    model: NaiveBayes
    style: Style
    explain: bool
    blocks: list[Block] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    cells: Comparison | Case | None = None
    plot: Plot | None = None
    in_full: Callable[[], Working] | None = None

    def add_table(self, across: list[str] | None) -> Job[None]:
        request, group = self.request, self.request.group(self.model.sample.target)
        self.cells = comparison = yield from Comparison.of(self.model)
        if self.explain:
            self.blocks += yield from solution(comparison, group, across, self.style)
        elif not request.judges or (comparison.whole and comparison.alike.size <= _SMALL_TABLE):
            shown = comparison if comparison.whole else comparison.commonest(_MOST_CASES)
            self.blocks.append(shown.table(group=group, across=across))
        if not (self.explain or request.judges):
            # CSV has no title to say which class is meant, so it has every class.
            self.in_full = lambda: Working("", [comparison.table()], self.style)
        self.notes += comparison.notes()
        self.warnings += comparison.warnings()

    def add_case(self) -> None:
        self.cells = case = Case.given(self.model, self.request.evidence)
        group = self.request.group(self.model.sample.target)
        if self.explain:
            self.blocks += factor_parts(self.model)
            self.blocks += calculation(case, case.ranked()[0] if group is None else group)
        self.blocks += [posterior := posterior_table(case), weights_table(case, group)]
        if not (self.explain or self.request.judges):
            self.in_full = lambda: Working("", [posterior], self.style)
        self.warnings += remarks(case)
        self.plot = weights_plot(case, group)

    def add_training(self) -> Job[None]:
        training = yield from validated(self.model, None)
        score = training.naive
        self.data["training"] = {"correct": json_amount(score.correct), "of": json_amount(score.of)}
        if not self.explain and self.request.given is None:
            self.blocks.append(accuracies(training))
        if score.undefined:
            who = people(score.undefined, self.model.sample.counts.kind)
            self.warnings.append(
                f"Naive Bayes has no answer for {who} in the data, because nobody in some class "
                "answered one of their features. They count as wrong. Use --smoothing 1."
            )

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
        return Report(working, data, self.notes, self.warnings, plot=draw, in_full=self.in_full)
