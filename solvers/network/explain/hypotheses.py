"""Bayes' rule and total probability, when everything turns on one variable: the hypothesis."""

from collections.abc import Sequence
from typing import Self

from solvers.frozen import Frozen
from solvers.language import Event, Term
from solvers.network.explain.elimination import factor_name
from solvers.network.explain.question import Asked, Posed
from solvers.network.explain.terms import cases, entry, is_zero, levels_asked, product_in, unnamed
from solvers.network.inference.draws import drawn
from solvers.network.inference.factorisation import Factorisation
from solvers.numbers import Number, divided
from solvers.working import Block, Cell, Chance, Equation, Expr, Num, Product, Sum, Table

_MOST_HYPOTHESES, _MOST_NAMED = 12, 3


class Hypotheses(Frozen):
    """
    Attributes:
        priors: for each of the variable's levels.
    """

    question: Posed
    variable: int
    levels: Sequence[Term]
    priors: Sequence[Chance]

    @classmethod
    def of(cls, question: Posed) -> Self | None:
        """None unless just one variable is hidden, given which all else is a plain product."""
        events = question.evidence or question.asked[0].events
        factorisation = question.factorisation(events)
        if len(factorisation.hidden) != 1:
            return None
        (variable,) = factorisation.hidden
        network = question.network
        has_plain_prior = not set(network.parents[variable]).intersection(factorisation.parts)
        is_open = not _restricts(factorisation, variable)
        if not has_plain_prior or not is_open or network.sizes[variable] > _MOST_HYPOTHESES:
            return None
        each = list(cases(question, [variable], factorisation.observed))
        levels = [Term.at(network.variables[variable], case[variable]) for case in each]
        found = cls(question, variable, levels, [entry(question, variable, case) for case in each])
        return found if found._is_about_it or found._can_predict else None

    def blocks(self) -> list[Block]:
        question = self.question
        if not question.evidence:
            law = f"By the law of total probability, over {self._name}:"
            return [b for asked in question.asked for b in self._weighted(asked, self.priors, law)]
        blocks, likelihoods = self._likelihoods(question.evidence, question.evidence_name)
        paths = [prior * each for prior, each in zip(self.priors, likelihoods, strict=True)]
        formula = self._sum(paths)
        evidence = question.denominator(formula)
        reason = f"The denominator, by the law of total probability over {self._name}:"
        blocks = [self._rule(), *blocks, Equation(evidence, formula, reason)]
        shares = [divided(_value(path) or 0, evidence.value or 0) for path in paths]
        posteriors = [
            question.chance([level], share, question.evidence_name)
            for level, share in zip(self.levels, shares, strict=True)
        ]
        if len(self.levels) > _MOST_NAMED or not self._is_about_it:
            blocks.append(self._table(likelihoods, paths, posteriors))
        if self._is_about_it:
            return blocks + self._by_bayes_rule(paths, evidence)
        return blocks + [b for asked in question.asked for b in self._prediction(asked, posteriors)]

    @property
    def _name(self) -> str:
        return self.question.network.names[self.variable]

    @property
    def _is_about_it(self) -> bool:
        return self.question.sole_variable == self.variable

    @property
    def _can_predict(self) -> bool:
        """Whether P(asked | hypothesis) is a plain product, in which the evidence plays no part."""
        question = self.question
        evidence = question.factorisation(question.evidence)
        for asked in question.asked:
            own = question.factorisation(asked.events, (self.variable,))
            shared = set(own.parts).intersection(evidence.parts).difference([self.variable])
            if own.hidden or _restricts(own, self.variable):
                return False
            if any(isinstance(part, int) for part in shared):
                return False
        return True

    def _levels_asked(self, asked: Asked) -> list[int]:
        return levels_asked(self.question, asked, self.variable)

    def _rule(self) -> Equation:
        """P(h | e) = P(h) P(e | h) / P(e), before any numbers."""
        question, evidence = self.question, self.question.evidence_name
        codes = self._levels_asked(question.asked[0]) if self._is_about_it else []
        is_one = len(question.asked) == len(codes) == 1
        level = self.levels[codes[0]] if is_one else Term(self._name)
        general = question.named(factor_name(question.factorisation(()), self.variable), None)
        prior = self.priors[codes[0]] if is_one else general
        top = prior * question.chance(evidence, None, [level])
        reason = "By Bayes' rule:"
        if not self._is_about_it:
            reason = f"First see what the evidence says about {self._name}. {reason}"
        formula = top / question.chance(evidence, None)
        return Equation(question.chance([level], None, evidence), formula, reason, general=True)

    def _likelihoods(
        self, events: Sequence[Event], name: Sequence[Event]
    ) -> tuple[list[Block], list[Chance]]:
        """P(events | each hypothesis), with a line for each that is not simply in a table."""
        question, network = self.question, self.question.network
        factorisation = question.factorisation(events, (self.variable,)).without([self.variable])
        reason = f"Once {self._name} is known, the chances multiply:"
        if any(drawn(network, event) for event in events):
            reason = f"Once {self._name} is known, the draws are independent:"
        blocks: list[Block] = []
        likelihoods = []
        each = cases(question, [self.variable], factorisation.observed)
        for level, case in zip(self.levels, each, strict=True):
            formula = product_in(question, factorisation.parts, case) or Product([Num(0)])
            match formula.factors:
                case [Chance() as only]:
                    likelihoods.append(only)
                case _:
                    likelihoods.append(question.chance(name, _value(formula), [level]))
                    line = (unnamed(formula), "") if blocks else (formula, reason)
                    blocks.append(Equation(likelihoods[-1], *line))
        return blocks, likelihoods

    def _sum(self, terms: Sequence[Product]) -> Expr:
        """A term that is 0 is left out only if it has a factor that is not given."""
        total = Sum([term for term in terms if term.evaluate() is not None or not is_zero(term)])
        return total if len(terms) <= _MOST_NAMED else unnamed(total)

    def _weighted(self, asked: Asked, weights: Sequence[Chance], reason: str) -> list[Block]:
        """Σ weight × P(asked | hypothesis), where the weights are the priors or the posteriors."""
        blocks, chances = self._likelihoods(asked.events, asked.events)
        terms = [weight * chance for weight, chance in zip(weights, chances, strict=True)]
        if asked is not self.question.asked[0] and not blocks:
            reason = ""
        return [*blocks, Equation(self.question.answer(asked), self._sum(terms), reason)]

    def _by_bayes_rule(self, paths: Sequence[Product], evidence: Chance) -> list[Block]:
        blocks: list[Block] = []
        for asked in self.question.asked:
            formula = self._sum([paths[code] for code in self._levels_asked(asked)]) / evidence
            answer = self.question.answer(asked)
            blocks.append(Equation(answer, unnamed(formula), "" if blocks else "So:"))
        return blocks

    def _prediction(self, asked: Asked, posteriors: Sequence[Chance]) -> list[Block]:
        question, level = self.question, Term(self._name)
        posterior = question.chance([level], None, question.evidence_name).name
        chance = question.chance(asked.events, None, [level]).name
        reason = f"Then add up {posterior} × {chance} over the levels of {self._name}:"
        return self._weighted(asked, posteriors, reason)

    def _table(
        self, likelihoods: Sequence[Chance], paths: Sequence[Product], posteriors: Sequence[Chance]
    ) -> Table:
        products = [self.question.named("", _value(path)) for path in paths]
        columns = self.priors, likelihoods, products, posteriors
        levels = map(str, self.levels)
        rows: list[list[str | Cell]] = [
            [level, *map(Cell.spelt, row)] for level, *row in zip(levels, *columns, strict=True)
        ]
        headers = "hypothesis", "prior", "likelihood", "product", "posterior"
        note = "Each posterior is its product over the sum of the products."
        return Table.of("Prior to posterior", headers, rows, note=note)


def _restricts(factorisation: Factorisation, variable: int) -> bool:
    """Whether one of its events is about the variable itself."""
    name = factorisation.network.names[variable]
    return any(isinstance(part, Event) and name in part.names for part in factorisation.parts)


def _value(term: Product) -> Number:
    return 0 if is_zero(term) else term.evaluate()
