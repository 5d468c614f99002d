"""Naive Bayes beside the observed table, case by case."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np

from solvers.bayes.case import Case
from solvers.bayes.evidence import case_name, case_title, naive_working, observed_working
from solvers.bayes.model import NaiveBayes, guesses
from solvers.bayes.sample import Sample
from solvers.counts import MISSING, Codes, Floats, Mask
from solvers.job import Job
from solvers.numbers import Number, Probability, Style, share
from solvers.query.language import Query, Term
from solvers.query.layout import Layout
from solvers.query.people import is_thin, portion
from solvers.query.tables import EMPTY_NOTE, THIN_NOTE, share_cell
from solvers.working import Cell, Equation, Table, Words, Working
from solvers.working.coded import Coded
from solvers.working.json_cells import JsonCells

MAX_TABLE = 100_000
OBSERVED, NAIVE, ERROR, SCORE = "observed", "naive Bayes", "error", "score"
FLIP_MARK = "≠"
_GAP_NOTE = "?: not answered; the observed share is of those with the same gaps."
_COMMONEST, _MOST_FEATURES, _MOST_LABELS = 100, 30, 8


@dataclass(frozen=True, eq=False)
class Comparison:
    """
    Attributes:
        whole: the cases are every combination of levels. Where that would pass `MAX_TABLE` cells,
            they are the commonest that occur instead.
        cases: (cases, features) level codes.
        alike: (cases, classes) counts of people.
        logs: (cases, classes) log posteriors.
    """

    model: NaiveBayes
    whole: bool
    cases: Codes
    alike: Floats
    logs: Floats

    @classmethod
    def of(cls, model: NaiveBayes) -> Job[Self]:
        sample, shape = model.sample, model.sample.counts.shape
        if whole := math.prod(shape) <= MAX_TABLE and len(sample.features) <= _MOST_FEATURES:
            alike = sample.counts.dense(range(len(shape))).reshape(-1, sample.width)
            cases = np.indices(shape[:-1], np.int32).reshape(len(shape) - 1, len(alike)).T
        else:
            cases, alike = _commonest(sample)
        return cls(model, whole, cases, alike, (yield from model.classify(cases)))

    def commonest(self, most: int) -> Self:
        """Only the cases that hold most people."""
        kept = np.argsort(-self.totals, kind="stable")[:most]
        return type(self)(self.model, False, self.cases[kept], self.alike[kept], self.logs[kept])

    def case(self, index: int) -> Case:
        return Case(self.model, self.cases[index].tolist(), self.alike[index])

    @cached_property
    def totals(self) -> Floats:
        totals: Floats = self.alike.sum(axis=1)
        return totals

    @cached_property
    def observed(self) -> Floats:
        """(cases, classes); NaN is undefined."""
        return self.alike / np.where(self.totals > 0, self.totals, np.nan)[:, None]

    @cached_property
    def answered(self) -> Mask:
        """The cases in which naive Bayes is defined."""
        answered: Mask = ~np.isnan(self.logs[:, 0])
        return answered

    @cached_property
    def flips(self) -> Mask:
        """The cases in which naive Bayes picks a class that the table puts behind another."""
        picked = np.c_[self.alike, np.full(len(self.alike), np.inf)]
        flips: Mask = picked[np.arange(len(picked)), guesses(self.logs)] < self.alike.max(axis=1)
        return flips

    def notes(self) -> list[str]:
        counts = self.model.sample.counts
        if not self.whole:
            return [
                f"The full table would have over {MAX_TABLE:,} cells, so it is not given. For one "
                "case, use --given; for fewer features, --features."
            ]
        if not (counts.rows == MISSING).any():
            return []
        complete = portion(self.totals.sum(), counts.total, counts.kind)
        return [
            "Naive Bayes also uses those who skipped a feature, and leaves it unobserved. The "
            f"observed table does not, and so has {complete}."
        ]

    def warnings(self) -> list[str]:
        if not (self.whole and (undefined := (~self.answered).sum())):
            return []
        return [
            f"Naive Bayes is undefined in {undefined:,} of the table's cases, where counts of "
            f"zero leave no class to choose. {self.model.remedy} gives them an answer."
        ]

    def query(self, group: int | None = None) -> Query:
        """What the tables show: one class given the features, or each."""
        sample = self.model.sample
        given = tuple(Term(feature.name) for feature in sample.features)
        return Query((Term.at(sample.target, group),), given)

    def table(
        self,
        measures: Sequence[str] = (OBSERVED, NAIVE),
        group: int | None = None,
        across: Sequence[str] | None = None,
    ) -> Table:
        """Some of `OBSERVED`, `NAIVE`, `ERROR` and `SCORE`, for one class or for each."""
        makers = {
            OBSERVED: self._observed,
            NAIVE: self._naive,
            ERROR: self._error,
            SCORE: self._score,
        }
        cells = {measure: makers[measure] for measure in measures}
        if not self.whole:
            return self._listed(cells, group)
        layout = Layout(self.query(group), self.model.sample.counts.variables)

        def at(index: int) -> tuple[int, int]:
            return divmod(index, self.model.sample.width) if group is None else (index, group)

        def by_index(make: Callable[[int, int], Cell]) -> Callable[[int], Cell]:
            return lambda index: make(*at(index))

        counts = self.alike.ravel() if group is None else self.alike[:, group]
        observed = counts, self.totals.repeat(len(counts) // len(self.totals))
        return layout.table(
            str(layout.query),
            {measure: by_index(make) for measure, make in cells.items()},
            lambda index, measure, style: self._working(*at(index), measure, style),
            across,
            self._note(measures),
            apart=True,
            keys=lambda measure: observed if measure == OBSERVED else (),
        )

    def cells(self, style: Style) -> JsonCells | None:
        """Every case and class as JSON, unless they are too many."""
        if not self.whole:
            return None
        variables = Layout(self.query(), self.model.sample.counts.variables).labelling
        if not style.fractions:
            numbers = {"p": np.exp(self.logs).ravel(), "observed": self.observed.ravel()}
            return JsonCells(variables, numbers)
        cells = (cell for i in range(len(self.cases)) for cell in self.case(i).numbers(style))
        return JsonCells(variables, {}, Coded(list(cells)))

    def _listed(self, cells: Mapping[str, Callable[[int, int], Cell]], group: int | None) -> Table:
        sample = self.model.sample
        groups = range(sample.width) if group is None else [group]
        places = [(measure, each) for measure in cells for each in groups]
        layers, shown = 1 + (group is None), sample.features[:_MOST_LABELS]
        more = "…" * (len(shown) < len(sample.features))

        def label(number: int, codes: Codes) -> tuple[str]:
            answers = (
                "?" if c == MISSING else v.levels[c] for v, c in zip(shown, codes, strict=False)
            )
            return (f"{number}. {', '.join(answers)}{more}",)

        return Table(
            f"P({self.query(group).of[0]} | {len(sample.features):,} features), commonest cases",
            ("case",),
            [label(number, codes) for number, codes in enumerate(self.cases, 1)],
            ("", sample.target.name)[:layers],
            [(measure, sample.target.levels[each])[:layers] for measure, each in places],
            lambda row, column: cells[places[column][0]](row, places[column][1]),
            lambda row, column, style: self._working(row, *places[column][::-1], style),
            self._note(list(cells)),
        )

    @cached_property
    def _shares(self) -> Callable[[int], list[Probability]]:
        """Kept, since a case's classes are worked out together but printed a column at a time."""
        return cache(lambda index: self.case(index).shares)

    def _p(self, index: int, group: int) -> Number:
        """Exact, except where the fraction would be both slow and far too long to print."""
        if len(self.model.sample.features) <= _MOST_FEATURES:
            return self._shares(index)[group]
        return math.exp(self.logs[index, group]) if self.answered[index] else None

    def _observed(self, index: int, group: int) -> Cell:
        kind = self.model.sample.counts.kind
        return share_cell(self.alike[index, group], self.totals[index], kind)

    def _naive(self, index: int, group: int) -> Cell:
        p = self._p(index, group)
        return Cell(p, None if p is None else float(p))

    def _score(self, index: int, group: int) -> Cell:
        return Cell(self.case(index).scores[group], significant=True)

    def _difference(self, index: int, group: int) -> Number:
        p, observed = self._p(index, group), share(self.alike[index, group], self.totals[index])
        return None if p is None or observed is None else p - observed

    def _error(self, index: int, group: int) -> Cell:
        error = self._difference(index, group)
        return Cell(error, abs(float(error or 0)), FLIP_MARK * int(self.flips[index]))

    def _working(self, index: int, group: int, measure: str, style: Style) -> Working:
        case = self.case(index)
        if measure != ERROR:
            return (observed_working if measure == OBSERVED else naive_working)(case, group, style)
        naive, observed = Words(NAIVE, case.shares[group]), Words(OBSERVED, case.observed(group))
        error = Equation(Words(ERROR, self._difference(index, group)), naive - observed)
        flip = f"For {case_name(case)}, the two predict different classes."
        blocks = [
            error,
            *[flip] * int(self.flips[index]),
            *naive_working(case, group, style).blocks,
        ]
        return Working(f"Error in {case_title(case, group)}", blocks, style)

    def _note(self, measures: Sequence[str]) -> str:
        filled = self.totals[self.totals > 0]
        thin = filled.size > 0 and is_thin(filled.min(), self.model.sample.counts.kind)
        notes = {
            THIN_NOTE: OBSERVED in measures and thin,
            f"{FLIP_MARK} the predicted class flips.": ERROR in measures and self.flips.any(),
            EMPTY_NOTE: OBSERVED in measures and not self.totals.all(),
            _GAP_NOTE: OBSERVED in measures and (self.cases == MISSING).any(),
        }
        return " ".join(note for note, applies in notes.items() if applies)

    def _repr_markdown_(self) -> str:
        return self.table(group=self.model.sample.positive)._repr_markdown_()


def _commonest(sample: Sample) -> tuple[Codes, Floats]:
    people = np.bincount(sample.cases, sample.counts.counts)
    rows = np.searchsorted(sample.cases, np.argsort(-people, kind="stable")[:_COMMONEST])
    return sample.counts.rows[rows, :-1], sample.alike(rows, sample.counts.counts)
