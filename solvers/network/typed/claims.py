"""The givens of a problem, with their meaning: probabilities of events, and independence."""

import math
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from solvers.errors import InputError
from solvers.frozen import Frozen
from solvers.language import And, Event, Query, Term, quoted, written
from solvers.language.events import has_draws
from solvers.language.grammar import ParseTree
from solvers.language.query import compared
from solvers.language.scope import NameScope
from solvers.names import listed
from solvers.network.typed.formulas import Formula, Value, probability_of, weights_of
from solvers.network.typed.statements import Statement, name_of, whole_distribution
from solvers.network.typed.unknowns import NamedUnknowns
from solvers.numbers import Style
from solvers.variable import Variable

ROUNDING = Fraction(1, 10**12)
"""Floats that are written in full miss a sum of 1 by less than this."""

_MOST_CONDITIONS, _MOST_LISTED = 2**20, 6


class Given(Frozen):
    """`P(of | condition) = value`. A whole distribution is one of these for each level."""

    of: tuple[Event, ...]
    condition: tuple[Event, ...]
    value: Value
    line: int

    @property
    def query(self) -> Query:
        return Query(self.of, self.condition)

    @property
    def names(self) -> tuple[str, ...]:
        return self.query.names

    def __str__(self) -> str:
        return f"{self.query} = {value_text(self.value)}"


class Equality(Frozen):
    """`P(A) + 2 P(B) = 0.7`: the `weights` times their probabilities, and `constant`, sum to 0."""

    weights: tuple[tuple[Query, Fraction], ...]
    constant: Fraction
    text: str
    line: int

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for query, _ in self.weights for name in query.names)

    def __str__(self) -> str:
        return self.text


class Independent(Frozen):
    """`independent A, B`. More than two are mutually independent; a variable, at every level."""

    events: tuple[Event, ...]
    condition: tuple[Event, ...]
    line: int

    @property
    def names(self) -> tuple[str, ...]:
        return And(self.events + self.condition).names

    def sentence(self) -> str:
        events = listed(each.operand() for each in self.events)
        how = "mutually independent" if len(self.events) > 2 else "independent"
        given = [f"each level of {x}" if x.ranges else x.operand() for x in self.condition]
        return f"{events} are {how}, given {listed(given)}" if given else f"{events} are {how}"

    def __str__(self) -> str:
        events = ", ".join(each.operand() for each in self.events)
        bar = f" | {written(self.condition)}" if self.condition else ""
        return f"independent {events}{bar}"


Claim: TypeAlias = Given | Equality | Independent


def value_text(value: Value) -> str:
    """As a decimal or a fraction, if either is short. Otherwise it is marked as rounded."""
    if isinstance(value, Formula):
        return str(value)
    if 10**8 % value.denominator == 0:
        return Style().literal(value)
    return str(value) if value.denominator <= 10**6 else f"≈{float(value):.8g}"


def read_givens(scope: NameScope, unknowns: NamedUnknowns, statement: Statement) -> list[Given]:
    """The given of one line, or one for each level of a whole distribution."""
    head, bar, right = statement.tree.children
    condition = held(bar, scope)
    if not (whole := whole_distribution(statement)):
        _check_has_level(head, scope)
        value = probability_of(right, unknowns)
        return [Given(held(head, scope), condition, value, statement.line)]
    variable = scope.find(name_of(whole[0]))
    codes = [variable.code(name_of(level)) for level in whole[1]]
    values = _whole([probability_of(tree, unknowns) for tree in whole[2]], variable)
    return [
        Given((Term.at(variable, code),), condition, value, statement.line)
        for code, value in zip(codes, values, strict=True)
    ]


def read_equality(scope: NameScope, statement: Statement) -> Equality:
    weights = weights_of(statement.tree)
    constant = weights.pop(None, Fraction(0))
    sides = (entry.children for entry in weights if entry)
    queries = (Query(held(of, scope), held(bar, scope)) for of, bar in sides)
    pairs = tuple(zip(queries, weights.values(), strict=True))
    return Equality(pairs, constant, statement.text, statement.line)


def read_independent(scope: NameScope, statement: Statement) -> Independent:
    side, bar = statement.tree.children
    first, *rest, _ = side.children
    if not rest and first.data == "bracket":  # `independent(A, B)`
        side = first.children[0]
    elif not rest and first.data == "all_of":  # `independent A and B`
        side = type(side)(side.data, [*first.children, None])
    events = scope.listed(side)
    if len(events) < 2:
        raise InputError("Name two events, as in: independent A, B")
    return Independent(events, compared(bar, scope) if bar else (), statement.line)


def held(side: ParseTree | None, scope: NameScope) -> tuple[Event, ...]:
    """One side of a given, in which every variable has a value."""
    if side is None:
        return ()
    event = scope.one_event(side)
    if has_draws(event):
        raise InputError(f"A given is about one draw, but {event} is about several.")
    return event.parts if isinstance(event, And) else (event,)


def with_nothing_left(
    names: Collection[str],
    givens: Sequence[Given],
    variables: Sequence[Variable],
    unknowns: NamedUnknowns,
) -> set[str]:
    """Those of `names` whose last level, `other`, gets nothing: the rest always sum to 1."""
    # At arbitrary values, a sum of formulas is 1 only if it always is.
    values = unknowns.arbitrary_values()
    by_name, found = {each.name: each for each in variables}, set()
    for name in names:
        full = [And(each) for each in _full_conditions(by_name[name], givens, values)]
        grid = [by_name[each] for each in And(tuple(full)).names]
        shape = [len(each.levels) for each in grid]
        if full and math.prod(shape) <= _MOST_CONDITIONS:
            covered = np.zeros(shape, bool)
            for condition in full:
                covered |= condition.on_grid(grid)
            if covered.all():
                found.add(name)
    return found


def _check_has_level(head: ParseTree, scope: NameScope) -> None:
    """`P(Die) = 1/6` may be meant of one level, or of each."""
    match scope.side(head):
        case [Term() as term] if term.ranges:
            variable = scope.find(term.name)
            each = ", ".join(f"{quoted(level)}: …" for level in variable.levels[:_MOST_LISTED])
            raise InputError(
                f"Here {term} needs a value, as in {Term.at(variable, 0)}. For all its levels at "
                f"once, write P({term}) = {each}"
            )


def _full_conditions(
    variable: Variable, givens: Sequence[Given], values: Sequence[Fraction]
) -> Iterator[tuple[Event, ...]]:
    """The conditions under which some cases of the variable, alone or with others, sum to 1."""
    rows: dict[tuple[frozenset[Event], frozenset[str]], dict[frozenset[Event], Fraction]] = {}
    for given in givens:
        names, value = And(given.of).names, given.value
        is_case = all(isinstance(each, Term) and each.operator == "=" for each in given.of)
        if variable.name in names and is_case and len(names) == len(given.of):
            row = rows.setdefault((frozenset(given.condition), frozenset(names)), {})
            row[frozenset(given.of)] = value.value(values) if isinstance(value, Formula) else value
    return (tuple(condition) for (condition, _), row in rows.items() if sum(row.values()) == 1)


def _whole(values: list[Value], variable: Variable) -> list[Value]:
    """The values of a whole distribution, which must sum to 1 unless a level is left out."""
    numbers = [value for value in values if isinstance(value, Fraction)]
    total = sum(numbers, Fraction(0))
    if len(numbers) < len(values):
        return values
    if abs(total - 1) < ROUNDING:
        largest = numbers.index(max(numbers))
        return [*numbers[:largest], numbers[largest] + 1 - total, *numbers[largest + 1 :]]
    if total > 1 or len(values) == len(variable.levels):
        near = abs(total - 1) <= Fraction(1, 50)
        advice = " Numbers are exact, so write a third as 1/3, not 0.33." if near else ""
        name = quoted(variable.name)
        raise InputError(f"The probabilities of {name} sum to {value_text(total)}, not 1.{advice}")
    return values
