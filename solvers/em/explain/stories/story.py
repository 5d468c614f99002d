"""What a model must say of itself for its steps to be explained, tabulated and plotted."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from solvers.counts import Floats, Mask
from solvers.em.explain.counts import CountsTable
from solvers.em.fitting.fit import Fit
from solvers.em.fitting.start import Start
from solvers.em.fitting.steps import Step
from solvers.em.models.model import Model
from solvers.em.uncertainty.estimates import Estimates
from solvers.factors import Array, from_log
from solvers.language import Query
from solvers.names import listed
from solvers.numbers import Number, Style, exact
from solvers.query.layout import Layout
from solvers.rows import Indices
from solvers.variable import Variable
from solvers.working import (
    Block,
    Cell,
    Equation,
    Expr,
    Log,
    Num,
    Symbol,
    Table,
    Words,
    Working,
)
from solvers.working.coded import Keys
from solvers.working.expr import with_the_rest
from solvers.working.notation import superscript
from solvers.working.prose import prose
from solvers.working.table import Combinations, Labels, Side

Json: TypeAlias = dict[str, Any]

MOST_TERMS, MOST_ROWS = 8, 40


def at(t: int) -> str:
    """The mark of step t on a symbol. The limit has none."""
    return superscript(f"({t})") if t >= 0 else ""


def in_prose(symbol: Symbol) -> str:
    """Its name, which is set as mathematics unless it holds words."""
    return symbol.name if isinstance(symbol, Words) else prose(f"${symbol.name}$")


def why_title(symbol: Symbol, style: Style) -> str:
    return prose("Why {name} = {value}", name=in_prose(symbol), value=style(symbol.value))


class Arrangement(NamedTuple):
    """Some numbered quantities as a table: one column of them, or one for each of some classes."""

    names: Labels
    rows: Sequence[Labels]
    classes: Labels = ()
    index_at: Callable[[int, int], int] = lambda row, _: row

    @classmethod
    def of(cls, layout: Layout) -> "Arrangement":
        """A query's cells."""
        cells = Combinations(layout.ranging)
        return cls(cells.names, cells) if cells.names else cls(("",), [(str(layout.query),)])

    def in_order(self, order: Sequence[int] | None) -> "Arrangement":
        if order is None:
            return self
        rows = Side(len(order), lambda row: self.rows[order[row]])
        return self._replace(
            rows=rows, index_at=lambda row, group: self.index_at(order[row], group)
        )

    def table(
        self,
        title: str,
        measures: Sequence[str],
        cell: Callable[[int, str], Cell],
        why: Callable[[int, str, Style], Working],
        note: str = "",
        keys: Callable[[str], Keys] | None = None,
    ) -> Table:
        """`cell` and `why` take a quantity's number and one of the `measures`. `keys` is as a
        table's, and only for a single column of quantities in their own order."""

        def locate(row: int, column: int) -> tuple[int, str]:
            group, measure = divmod(column, len(measures))
            return self.index_at(row, group), measures[measure]

        layers = [Variable("class", self.classes)] if self.classes else []
        top = Combinations([*layers, Variable("", tuple(measures))])
        return Table(
            title,
            self.names,
            self.rows,
            top.names,
            top,
            lambda row, column: cell(*locate(row, column)),
            lambda row, column, style: why(*locate(row, column), style),
            note,
            keys=keys and (lambda column: keys(measures[column])),
        )


class Story(ABC):
    """`before` is always the step whose E-step is meant: q⁽ᵗ⁾ comes from step t − 1."""

    IN_WORDS: str
    """What one step does."""
    HEADING = "p"
    """Of the column of parameters."""
    IF_UNIDENTIFIED = ""
    """What to try, where the data cannot fix the parameters."""
    title = "Estimates"
    has_symbols = False
    """Whether the parameters' names are mathematics, with none of the user's words."""
    is_one_step = False
    """Whether nothing is hidden, so that plain counting reaches the maximum."""
    counter: str = prose("$t$")
    """What the number of a step is called: t, unless a parameter has that name."""

    def __init__(self, model: Model) -> None:
        self.model, self.sample, self.listed = model, model.sample, model.listed
        # Kept for the last step asked about, since one working reads it many times.
        self.counts_after = lru_cache(1)(self._counts_after)

    def _counts_after(self, step: Step) -> Array:
        """The expected count behind each parameter, in fractions if the step has them."""
        counts = None if step.exact is None else self.model.exact_counts(step.exact)
        return step.expected if counts is None else counts

    @abstractmethod
    def name(self, index: int) -> str:
        """A parameter's short name, for plots and headings: `Prose`, if it is a symbol."""

    def symbol(self, index: int, step: Step) -> Symbol:
        return Symbol(self.name(index) + at(step.t), step.value(index))

    def values(self, theta: Floats) -> Floats:
        return theta

    def values_at(self, step: Step) -> Floats:
        return self.values(step.theta)

    def value(self, index: int, step: Step) -> Number:
        return step.value(index)

    @property
    @abstractmethod
    def arrangement(self) -> Arrangement: ...

    @abstractmethod
    def notation(self) -> list[Block]:
        """What the model is, and what its symbols mean."""

    @abstractmethod
    def e_step(self) -> Block: ...

    @abstractmethod
    def m_step(self) -> Block: ...

    def started(self, index: int, start: Start, step: Step) -> list[Block]:
        """Where a parameter's first value came from."""
        said = {
            "typed": "This start was given.",
            "partly typed": "Some of the start was given, and the rest was drawn at random.",
            "uniform": "Each distribution starts even.",
        }.get(start.kind, "The start was drawn at random.")
        symbol = self.symbol(index, step)
        return [Equation(symbol, Num(symbol.value)), said]

    @abstractmethod
    def updated(self, index: int, before: Step, step: Step) -> list[Block]:
        """The M-step for one parameter, with its numbers."""

    @abstractmethod
    def shared(self, index: int, before: Step) -> list[Block]:
        """The q's that went into one parameter, with their numbers."""

    @abstractmethod
    def expected(self, index: int, before: Step) -> Equation:
        """The expected count behind one parameter."""

    @abstractmethod
    def q_table(self, before: Step) -> Table: ...

    def filled_table(self, before: Step) -> Table:
        return self.arrangement.table(
            f"E-step {before.t + 1}: filled in",
            ["count"],
            lambda index, _: Cell(float(before.expected[index]), digits=1),
            lambda index, _, style: self.why_expected(index, before, style),
        )

    def chance(self, row: int, step: Step) -> Expr:
        """The probability of one row of answers."""
        rows = self.sample.used.rows[row : row + 1]
        return Num(from_log(float(self.model.log_chance(step.theta, rows)[0])))

    def probability(self, layout: Layout, cells: Mask, step: Step) -> Expr | None:
        """The total probability of some cells of a query's table, if it has a short formula."""
        return None

    def inference(self, query: Query, step: Step, style: Style) -> list[Block]:
        """The working of one probability, where the model has a better one than adding up cells."""
        return []

    @property
    def document_title(self) -> str:
        return f"EM for {listed(self.sample.names, most=5)}: {self.model.name}"

    def when(self, steps: str) -> str:
        """`t = 4`, or `step 4`."""
        return prose(f"$t$ = {steps}") if self.counter == "t" else f"{self.counter} {steps}"

    def data_table(self) -> Table:
        return CountsTable(self.sample.answers).table

    def first_e_step(self, shown: list[int], before: Step, style: Style) -> list[Block]:
        """With its numbers: all of it if it is short, or else the part for one of `shown`."""
        table = self.q_table(before)
        if len(shown) == len(self.model.listed) and 0 < len(table.rows) <= MOST_ROWS:
            assert table.explain
            places = product(range(len(table.rows)), range(len(table.columns)))
            return [
                "With the numbers, which are rounded only as they are printed, the first E-step is",
                *(table.explain(row, column, style).blocks[0] for row, column in places),
            ]
        equations = self.shared(shown[0], before)
        return ["With the numbers, the first E-step includes", *equations] if equations else []

    def first_m_step(self, shown: list[int], before: Step, step: Step) -> list[Block]:
        return [block for index in shown for block in self.updated(index, before, step)]

    def colour(self, index: int, followed: Sequence[int]) -> int | None:
        """Shared by a parameter's number, its bar and its curve."""
        return followed.index(index) if index in followed else None

    def why(
        self, index: int, start: Start, before: Step | None, step: Step, style: Style
    ) -> Working:
        symbol = self.symbol(index, step)
        title = why_title(symbol, style)
        if before is None:
            return Working(title, [*self.started(index, start, step), self.meaning(index)], style)
        blocks = [*self.updated(index, before, step), *self.shared(index, before)]
        blocks.append(self.IN_WORDS)
        if step.t < 0:
            blocks.append("At the limit, a step gives back the values that it was given.")
        return Working(title, [*blocks, self.meaning(index)], style)

    @abstractmethod
    def meaning(self, index: int) -> str: ...

    def legend(self, indices: Sequence[int]) -> list[str]:
        """What the names of some parameters mean, to go under a table of their steps."""
        return list(map(self.meaning, indices))

    def why_expected(self, index: int, before: Step, style: Style) -> Working:
        equation = self.expected(index, before)
        title = why_title(equation.result, style)
        return Working(title, [equation, *self.shared(index, before)], style)

    def why_log_likelihood(self, step: Step, style: Style) -> Working:
        counts = self.model.counts
        rows, others = heaviest(counts, np.arange(len(counts)), 12)
        terms: list[Expr] = []
        for row in rows:
            log = Log(self.chance(row, step))
            terms.append(log if counts[row] == 1 else Num(exact(counts[row])) * log)
        rest = counts[others] * self.model.log_chance(step.theta)[others] if others.size else others
        total = Symbol(f"ℓ{at(step.t)}", step.log_likelihood)
        said = "Each row of answers adds its count times the log of its probability."
        if not self.model.has_prior:
            said += " EM never lets this sum fall."
        equation = Equation(total, with_the_rest(terms, rest))
        return Working(f"Why the log-likelihood is {style(total.value)}", [equation, said], style)

    def free_parameters(self) -> list[Block]:
        """How they are counted."""
        free, fitted = self.model.free_parameters, int(self.model.possible.sum())
        said = "The probabilities that are fitted, less one for each set of them that sums to 1."
        return [Equation(Symbol("k", free), Num(fitted) - (fitted - free)), said]

    def why_many_maxima(self) -> str:
        """Completes "The likelihood has many maxima, because…"."""
        return "the cases cannot tell some values of the unknowns from others"

    def statistics(self, fit: Fit) -> dict[str, tuple[Equation, str]]:
        """Figures that only this kind of model has, by name, each with what it means."""
        return {}

    def why_trapped(self, start: Start) -> str:
        """Why a start held EM away from the maximum, and the way out."""
        return (
            "A probability that starts at 0 stays there, and classes that start alike stay alike. "
            "Try another --start."
        )

    def notes(self, fit: Fit) -> Iterator[str]:
        """Those that only this kind of model needs."""
        yield from ()

    def warnings(self, fit: Fit) -> Iterator[str]:
        """Those that only this kind of model can have."""
        yield from ()

    @abstractmethod
    def step_json(self, step: Step, style: Style) -> Json:
        """The keys that give a step's parameters."""

    def estimates_json(self, estimates: Estimates, style: Style) -> Json:
        """The keys that give the fitted parameters, unless those are a query's cells."""
        return {}


def heaviest(weights: Floats, items: Indices, most: int = MOST_TERMS) -> tuple[list[int], Indices]:
    """The items to write out, which are all or else those of most weight; and the others."""
    if len(items) <= most:
        return items.tolist(), items[:0]
    shown = most - 2
    ranked = items[np.argpartition(-weights, shown)]
    return sorted(ranked[:shown].tolist()), ranked[shown:]
