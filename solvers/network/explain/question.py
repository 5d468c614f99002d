"""What is to be worked out, once the evidence that makes no difference is set aside."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

from solvers.frozen import Frozen, replace
from solvers.language import And, Event, Query, Term, written
from solvers.network.graph import Network
from solvers.network.graph.arrows import reachable
from solvers.network.inference.factorisation import (
    Factorisation,
    FactorSource,
    depends_on,
    held_level,
    variables_of,
)
from solvers.numbers import Number, Probability
from solvers.working import Chance, Expr
from solvers.working.spelling import Spelling, short_decimal

_LONGEST_EVIDENCE = 48
_SHORT_NAME = Term("evidence")


class Asked(NamedTuple):
    """One cell's events, in which nothing ranges, and the solver's answer for it."""

    events: tuple[Event, ...]
    value: Probability


class Posed(Frozen, eq=False):
    """Some cells that share a condition: P(asked | evidence, background).

    Attributes:
        is_exact: the answers are fractions, so the working is too.
        condition: all that is given, in the order that it was typed.
        total: the solver's probability of the condition.
        background: observations that come before all else that matters, and so stay behind the bar.
        irrelevant: the rest of the condition, on which the answers do not depend.
    """

    network: Network
    is_exact: bool
    asked: Sequence[Asked]
    condition: tuple[Event, ...]
    total: Number
    evidence: tuple[Event, ...]
    background: tuple[Event, ...] = ()
    irrelevant: tuple[Event, ...] = ()

    def reduced(self) -> Self:
        """Without the factors that are the same above and below the line, and so cancel."""
        network, about = self.network, depends_on(self.network, And(self.asked[0].events))
        observed = Factorisation.of(network, self.evidence).observed
        whole = Factorisation.of(
            network, self.evidence, tuple(v for v in about if v not in observed)
        )
        linked = _linked(whole)
        tables = [part for part in linked if isinstance(part, int)]
        mentioned = set(about).union(*(variables_of(network, part) for part in linked))
        evidence, background, irrelevant = [], [], []
        for event in self.evidence:
            held = held_level(network, event)
            if event in linked or (held and held[0] in tables):
                evidence.append(event)
            elif held and held[0] in mentioned:
                background.append(event)
            else:
                irrelevant.append(event)
        if not reachable(network.parents, mentioned.difference(tables)).isdisjoint(tables):
            return self  # What is left would be no conditional probability, so it has no name.
        return replace(
            self, evidence=(*evidence,), background=(*background,), irrelevant=(*irrelevant,)
        )

    def factorisation(self, events: Sequence[Event], keep: tuple[int, ...] = ()) -> Factorisation:
        """Of P(keep, events | background)."""
        whole = Factorisation.of(self.network, [*self.background, *events], keep)
        return whole.without(self.network.ancestry(depends_on(self.network, And(self.background))))

    @property
    def numerator(self) -> tuple[Event, ...]:
        """The first cell's events, and the evidence."""
        return *self.asked[0].events, *self.evidence

    @property
    def sole_variable(self) -> int | None:
        """The variable that is asked about, if it is one, not repeated and not in the condition."""
        name, *others = And(self.asked[0].events).names
        if others:
            return None
        variable = self.network.position(name)
        is_given = name in And(self.evidence + self.background).names
        return None if is_given or variable in self.network.repeated else variable

    @cached_property
    def spelling(self) -> Spelling:
        """Decimals, unless some number that is used has no short one."""
        used = self.factorisation(self.numerator).tables_used
        tables = (self.network.exact_table(variable) for variable in used if self.is_exact)
        entries = {entry for table in tables if table is not None for entry in table.flat}
        return "decimal" if all(map(short_decimal, filter(None, entries))) else "fraction"

    @cached_property
    def is_abbreviated(self) -> bool:
        """Whether the evidence is too long to write out on every line."""
        return len(written(self.evidence)) > _LONGEST_EVIDENCE

    @property
    def evidence_name(self) -> tuple[Event, ...]:
        return (_SHORT_NAME,) if self.is_abbreviated else self.evidence

    def chance(self, of: Sequence[Event], value: Number, given: Sequence[Event] = ()) -> Chance:
        """P(of | given, background)."""
        behind = (*given, *self.background)
        if set(behind) <= set(self.condition) and len(set(behind)) == len(behind):
            behind = tuple(sorted(behind, key=self.condition.index))
        return self.named(str(Query(tuple(of), behind)), value)

    def denominator(self, formula: Expr) -> Chance:
        """P(evidence). The solver has it, unless some of the condition was set aside."""
        is_whole = self.evidence == self.condition
        return self.chance(self.evidence_name, self.total if is_whole else formula.evaluate())

    def named(self, name: str, value: Number) -> Chance:
        return Chance(name, value, self.spelling)

    def answer(self, asked: Asked) -> Chance:
        return replace(self.chance(asked.events, asked.value, self.evidence_name), is_answer=True)


def _linked(whole: Factorisation) -> list[FactorSource]:
    """The factors that a chain of unobserved variables joins to those that are kept."""
    scopes = [whole.scope(part) for part in whole.parts]
    neighbours: list[list[int]] = [[] for _ in whole.network.variables]
    for scope in scopes:
        for variable in scope:
            neighbours[variable] += scope
    joined = reachable(neighbours, whole.keep)
    return [part for part, scope in zip(whole.parts, scopes, strict=True) if joined & set(scope)]
