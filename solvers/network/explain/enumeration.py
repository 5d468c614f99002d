"""Inference by enumeration: write out each case as a product, and add them up."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from solvers.language import Event
from solvers.network.explain.question import Posed
from solvers.network.explain.terms import Assignment, cases, is_zero, product_in, terms_of, unnamed
from solvers.network.inference.factorisation import Factorisation
from solvers.numbers import Amount
from solvers.working import Equation, Exp, Expr, Log, Num, Power, Product, Sum, Words

MOST_CASES, _MOST_TRIED, _MOST_FACTORS = 12, 32, 10


class CaseTerm(NamedTuple):
    """One case: the events that name it, and its probability as a product."""

    case: Assignment
    events: tuple[Event, ...]
    term: Product


class CaseProducts:
    """The terms of P(events | background), leaving out those that are impossible."""

    def __init__(self, question: Posed, events: Sequence[Event]) -> None:
        self._question = question
        self.factorisation = factorisation = question.factorisation(events)
        self.terms: list[CaseTerm] = []
        self.has_zeros = False
        tried = math.prod(question.network.sizes[v] for v in factorisation.hidden)
        is_short = len(factorisation.parts) <= _MOST_FACTORS or tried == 1
        self.are_few = tried <= _MOST_TRIED and is_short
        if self.are_few:
            self._list(factorisation)
            self.are_few = len(self.terms) <= MOST_CASES

    def _list(self, factorisation: Factorisation) -> None:
        question, parts = self._question, factorisation.parts
        variables = [part for part in parts if isinstance(part, int)]
        for case in cases(question, factorisation.hidden, factorisation.observed):
            term = product_in(question, parts, case)
            if term and is_zero(term) and factorisation.hidden:
                self.has_zeros = True
            elif term:
                events = (*terms_of(question, variables, case), *factorisation.draws)
                self.terms.append(CaseTerm(case, events, term))

    def worked(self, in_full: bool = True) -> tuple[list[Equation], Expr]:
        """A line for each case, and the formula for their total, which has no line yet.

        With `in_full`, the first case names its factors.
        """
        if not self.factorisation.hidden and self.terms:
            term = self.terms[0].term
            return [], term if in_full else unnamed(term)
        lines: list[Equation] = []
        for _, events, term in self.terms:
            result = self._question.chance(events, term.evaluate())
            lines.append(Equation(result, term if in_full and not lines else unnamed(term)))
        return lines, unnamed(Sum([line.result for line in lines]))

    def in_logs(self) -> list[Equation]:
        """A line for the log of each case."""
        lines = []
        for _, events, term in self.terms:
            formula = _log_of(unnamed(term))
            name = f"log {self._question.chance(events, None).name}"
            lines.append(Equation(Words(name, formula.evaluate()), formula))
        return lines


def scaled_sum(logs: Sequence[Equation], largest: Amount) -> Sum:
    """Σ exp(log − largest), which cannot underflow where it matters."""
    return Sum([Exp(Num((line.result.value or 0) - largest)) for line in logs])


def _log_of(expr: Expr) -> Expr:
    match expr:
        case Product(factors):
            return Sum(list(map(_log_of, factors)))
        case Power(base, exponent):
            return exponent * _log_of(base) if exponent else Num(0)
        case Exp(log):
            return log
    return Log(expr)
