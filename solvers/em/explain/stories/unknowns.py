"""A network's parameters and table entries, written in the user's own symbols."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from solvers.em.explain.stories.story import at
from solvers.em.fitting.steps import Step
from solvers.em.models.network.model import NetworkModel
from solvers.language import Term
from solvers.network.graph.network import entry_query
from solvers.network.typed.polynomials import Monomial
from solvers.network.typed.unknowns import is_mathematics
from solvers.numbers import Amount, Number, Style, exact
from solvers.working import Expr, Num, Product, Sum, Symbol, Words
from solvers.working.expr import Stated
from solvers.working.notation import Notation, superscript
from solvers.working.spelling import spelt

_SIMPLE_PARTS = {Fraction(1, n) for n in (2, 3, 4, 6, 8, 9, 16)}
"""Coefficients that a book writes as a division: t/4."""
_MOST_SYMBOLS = 8


def marked_symbol(name: str, value: Number, step: Step, marked: bool = True) -> Symbol:
    """With the mark of its step, if that is wanted and it is a plain symbol."""
    if not is_mathematics(name):
        return Words(name, value)
    name += at(step.t) if marked else ""
    if step.t == 0 and value is not None:
        return Stated(name, exact(value) if isinstance(value, float) else value)
    return Symbol(name, value)


class Unknowns:
    def __init__(self, model: NetworkModel) -> None:
        self.model, self.tying = model, model.tying
        self.taken = taken = {parameter.name for parameter in self.tying.parameters}
        taken.update(ranged.unknown for ranged in model.rescaled.values())
        free = [letter for letter in "qwγρ" if letter not in taken] + ["q", "w"]
        # The letters for a case's share of a hidden level, and for a term's share of its sum.
        self.w = "w" if "w" not in taken else free[1]
        self.q = next(letter for letter in free if letter != self.w)
        self._any_step = Step(0, model.even(), model.even(), 0, 0)

    @cached_property
    def are_symbols(self) -> bool:
        """Whether they are few, and every one can be set as mathematics."""
        plain = all(map(is_mathematics, self.taken))
        return plain and len(self.model.listed) <= _MOST_SYMBOLS

    def named(self, name: str, value: Number) -> Symbol:
        """A quantity whose name is built from the unknowns' own: `m(1 − a)`."""
        return Symbol(name, value) if self.are_symbols else Words(name, value)

    def name(self, parameter: int) -> str:
        name, complement, *_ = self.tying.parameters[parameter]
        return f"1 − {name}" if complement else name

    def bracketed(self, parameter: int) -> str:
        """Its name as a factor: `a`, or `(1 − a)`."""
        name = self.name(parameter)
        return f"({name})" if " " in name else name

    def symbol(self, parameter: int, step: Step, marked: bool = True) -> Symbol:
        return marked_symbol(self.name(parameter), step.value(parameter), step, marked)

    def product(self, coefficient: Amount, monomial: Monomial, step: Step) -> Expr:
        """`2 × p × r`, or `a⁵ × (1 − a)⁵`."""
        powers = [self._factor(j, step) ** power for j, power in Counter(monomial).items()]
        if powers and isinstance(coefficient, Fraction) and coefficient in _SIMPLE_PARTS:
            return Product(powers) / coefficient.denominator
        return Product(powers if coefficient == 1 and powers else [Num(coefficient), *powers])

    def entry(self, entry: int, step: Step) -> Expr:
        terms = self.tying.formulas[entry].items()
        return Sum([self.product(coefficient, monomial, step) for monomial, coefficient in terms])

    def text(self, entry: int, monomial: Monomial | None = None) -> str:
        """An entry's formula, or one term of it: `0.5 + t / 4`."""
        formula, step = self.tying.formulas[entry], self._any_step
        if monomial is None:
            return _TEXT.write(self.entry(entry, step), named=True)
        return _TEXT.write(self.product(formula[monomial], monomial, step), named=True)

    def term(self, coefficient: Amount, monomial: Monomial) -> str:
        """As a book prints it: `2 p r`, `p²` or `(1 − t)/4`."""
        factors = []
        for parameter, power in Counter(monomial).items():
            name = self.bracketed(parameter)
            factors.append(name + superscript(power) if power > 1 else name)
        if factors and coefficient in _SIMPLE_PARTS:
            return f"{' '.join(factors)}/{Fraction(coefficient).denominator}"
        if coefficient != 1 or not factors:
            factors.insert(0, spelt(coefficient, "decimal", Style()))
        return " ".join(factors)

    def share_name(self, entry: int, monomial: Monomial) -> str:
        """Of one term's part of an entry: `w(t/4)`. A prime tells apart the same term elsewhere."""
        coefficient = self.tying.formulas[entry][monomial]
        if not self.are_symbols:
            return f"{self.w}({self.text(entry, monomial)})"
        sums = (formula for formula in self.tying.formulas[:entry] if len(formula) > 1)
        primes = "′" * sum(formula.get(monomial) == coefficient for formula in sums)
        return f"{self.w}{primes}({self.term(coefficient, monomial)})"

    def entry_name(self, entry: int) -> str:
        """`P(Flip=H | Coin=A)`."""
        return str(entry_query(self.model.variables, self.model.parents, self.tying.place(entry)))

    def terms(self, axes: Sequence[int], codes: Sequence[int]) -> list[Term]:
        pairs = zip(axes, codes, strict=True)
        return [Term.at(self.model.variables[axis], code) for axis, code in pairs]

    def _factor(self, parameter: int, step: Step) -> Expr:
        if self.tying.parameters[parameter].complement:
            return 1 - self.symbol(parameter - 1, step, marked=False)
        return self.symbol(parameter, step, marked=False)


class _ShortNumbers(Style):
    def literal(self, number: Fraction | float | None) -> str:
        """A third stays `1/3`, and 0.95 stays that."""
        decimal = super().literal(number)
        exact = isinstance(number, Fraction) and decimal.replace(".", "").isdigit()
        return decimal if not exact or Fraction(decimal) == number else str(number)


_TEXT = Notation(_ShortNumbers())
