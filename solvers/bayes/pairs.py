"""The pairs of features that break the assumption of independence within each class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from solvers.bayes.model import NaiveBayes
from solvers.bayes.sample import Sample
from solvers.job import Job, Pace
from solvers.numbers import Style, exact
from solvers.query.independence import Independence, TwoWay
from solvers.query.independence_working import THIN_TEST_NOTE, result_cells, summary
from solvers.query.language import Query, Term
from solvers.working import Bar, Block, Cell, Equation, Heading, Symbol, Table, Working

MAX_FEATURES = 100


class Pair(NamedTuple):
    """Two features' conditional mutual information given the class, in nats, and its test."""

    first: str
    second: str
    information: float
    g2: float
    df: int
    thin: bool


@dataclass(frozen=True, eq=False)
class Dependences:
    """The pairs, most dependent first. Each rests on those who answered both."""

    sample: Sample
    pairs: Sequence[Pair]

    def test(self, pair: Pair) -> Independence:
        of, given = (Term(pair.first), Term(pair.second)), (Term(self.sample.target.name),)
        return Independence.tested(self.sample.counts, Query(of, given, "indep"))

    def table(self, most: int | None = None) -> Table:
        pairs, tested = self.pairs[:most], self.sample.counts.kind == "counts"
        reach = max((pair.information for pair in pairs), default=0) or 1
        rows: list[list[str | Cell]] = [
            [f"{pair.first}, {pair.second}", *_cells(pair, reach, tested)] for pair in pairs
        ]
        headers = ["features", "information", "", *["G²", "df", "p-value"] * tested]
        title = f"Dependence between features, given {self.sample.target.name}"
        thinness = [THIN_TEST_NOTE] * (tested and any(pair.thin for pair in pairs))
        note = " ".join(["Conditional mutual information, in nats.", *thinness, *self.notes()])
        return Table.of(title, headers, rows, self._working, note)

    def report(self, most: int, explain: bool) -> list[Block]:
        if not self.pairs:
            return ["There are no pairs to rank: that takes two features."]
        if not explain:
            return [self.table(most)]
        worked = self._working(0, 0, Style())
        heading = Heading("Dependent features")
        return [heading, self.table(most), Heading(worked.title, 2), *worked.blocks]

    def notes(self) -> list[str]:
        many = len(self.sample.features) > MAX_FEATURES
        return [
            f"Only the {MAX_FEATURES} features that say most about the class are paired."
        ] * many

    def data(self) -> list[dict[str, Any]]:
        return [{"features": pair[:2], "information": pair.information} for pair in self.pairs]

    def _working(self, row: int, column: int, style: Style) -> Working:
        test = self.test(self.pairs[row])
        g2, n = Symbol("G²", test.tables.g2), Symbol("n", exact(test.tables.n))
        reason = "What one says of the other once the class is known; naive Bayes assumes 0:"
        information = Equation(Symbol("I", self.pairs[row].information), g2 / (2 * n), reason)
        blocks = [information, *summary(test)] if n.value else ["Nobody answered both."]
        return Working(test.title, blocks, style)

    def _repr_markdown_(self) -> str:
        return self.table(most=20)._repr_markdown_()


def dependences(model: NaiveBayes) -> Job[Dependences]:
    sample, pairs, pace = model.sample, [], Pace()
    chosen = list(combinations(_most_telling(model), 2))
    # Each pair reads three columns, which is much quicker when each lies in one piece.
    counts = replace(sample.counts, rows=np.asfortranarray(sample.counts.rows))
    for done, (first, second) in enumerate(chosen):
        yield from pace.report("Pairing features", done / len(chosen))
        # Cutting the gaps off afterwards is quicker than picking out the complete rows.
        table = counts.dense([len(sample.features), first, second], missing=True)
        test = TwoWay(table[:-1, :-1, :-1])
        names = counts.names[first], counts.names[second]
        pairs.append(Pair(*names, test.information, test.g2, test.df, test.thin))
    return Dependences(sample, sorted(pairs, key=lambda pair: -pair.information))


def _cells(pair: Pair, reach: float, tested: bool) -> list[Cell]:
    test = result_cells(pair.g2, pair.df, pair.thin) if tested else []
    return [Cell(pair.information), Cell(Bar(pair.information / reach), colour=0), *test]


def _most_telling(model: NaiveBayes) -> list[int]:
    """The features, or those with most information about the class if there are too many."""
    if len(model.sample.features) <= MAX_FEATURES:
        return list(range(len(model.sample.features)))
    by_feature = np.split(model.tallies[:-1], model.sample.offsets[1:])
    g2s = np.array([TwoWay(tallies[None]).g2 for tallies in by_feature])
    return sorted(np.argsort(-g2s, kind="stable")[:MAX_FEATURES].tolist())
