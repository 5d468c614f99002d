"""Events: what a query asks about, and what it is given."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from solvers.errors import InputError
from solvers.frozen import Frozen, Keyed, replace
from solvers.language.grammar import quoted, quoted_strictly
from solvers.variable import Variable, find_variable

Operator: TypeAlias = Literal["", "=", "!=", "in", "not in"]
_Mask: TypeAlias = NDArray[np.bool_]
_Columns: TypeAlias = Mapping[str, tuple[Variable, NDArray[Any]]]

TRUE, FALSE = "true", "false"
INITIALS = {"t": TRUE, "f": FALSE}
_OPPOSITE: dict[Operator, Operator] = {"=": "!=", "!=": "=", "in": "not in", "not in": "in"}


class EventVariable(Variable):
    """A variable that happens or does not. Its bare name means that it does."""

    levels: tuple[str, ...] = (TRUE, FALSE)

    def code(self, level: str) -> int:
        return super().code(INITIALS.get(level.casefold(), level))


class Event(Frozen):
    """A statement about some variables. `str` gives text that parses back to it."""

    @property
    @abstractmethod
    def names(self) -> tuple[str, ...]:
        """Its variables, each once, in the order that they are mentioned."""

    @property
    def ranges(self) -> bool:
        """Whether it stands for each level, or each option, in turn. It then rules nothing out."""
        return False

    @abstractmethod
    def negated(self) -> "Event":
        """The event that this one does not happen."""

    def on_rows(self, rows: NDArray[Any], variables: Sequence[Variable]) -> _Mask:
        """Which rows of level codes, of shape (rows, variables), are known to satisfy it.

        A missing answer satisfies neither `A=x` nor `not A=x`, as in Kleene's logic.
        """
        columns = {each.name: (each, rows[:, axis]) for axis, each in enumerate(variables)}
        return np.array(np.broadcast_to(self.holds(columns), len(rows)))

    def on_grid(self, variables: Sequence[Variable]) -> _Mask:
        """Where it holds in the table of `variables`. An axis that it ignores has length 1."""
        axes = np.indices([len(each.levels) for each in variables], sparse=True)
        columns = {each.name: (each, codes) for each, codes in zip(variables, axes, strict=True)}
        return self.holds(columns) & np.ones([1] * len(variables), bool)

    @abstractmethod
    def holds(self, columns: _Columns) -> _Mask:
        """Where it holds, given each name's variable and codes, in arrays that broadcast."""

    def operand(self) -> str:
        """Its text as a part of a larger event."""
        return f"({self})" if isinstance(self, And | Or | AnyOrder | Options) else str(self)


class Term(Event, Keyed):
    """A variable that ranges over its levels, or that is held to some: `Class`, `Age!=child`.

    Attributes:
        is_event: it is written as an `EventVariable` is: `A`, `not A` or `A=*`.
        tick: the multi-select question and option that it is written with, as in `Pets=Cat`.
    """

    name: str
    operator: Operator = ""
    levels: tuple[str, ...] = ()
    is_event: bool = False
    tick: tuple[str, str] | None = None

    def _key(self) -> Hashable:
        return self.name, self.operator, self.levels

    @classmethod
    def at(cls, variable: Variable, code: int | None) -> Self:
        """A variable at one of its levels, or else ranging over them."""
        is_event = isinstance(variable, EventVariable)
        if code is None:
            return cls(variable.name, is_event=is_event)
        level = variable.levels[code]
        is_tick = variable.question and code == 0
        tick = (variable.question, variable.option or level) if is_tick else None
        return cls(variable.name, "=", (level,), is_event, tick)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def ranges(self) -> bool:
        return not self.operator

    def resolve(self, variables: Sequence[Variable]) -> Self:
        """With its name and levels spelt as the data spells them."""
        variable = variables[find_variable(self.name, variables)]
        levels = dict.fromkeys(variable.levels[variable.code(level)] for level in self.levels)
        return replace(self, name=variable.name, levels=tuple(levels))

    def codes(self, variable: Variable) -> list[int]:
        """The levels that the term allows."""
        named = {variable.code(level) for level in self.levels}
        wanted = self.operator in ("=", "in")
        return [code for code in range(len(variable.levels)) if (code in named) == wanted]

    def negated(self) -> "Term":
        if self.is_event and self.operator == "=":
            return replace(self, levels=(FALSE if self.levels == (TRUE,) else TRUE,))
        return replace(self, operator=_OPPOSITE[self.operator])

    def holds(self, columns: _Columns) -> _Mask:
        variable, codes = columns[self.name]
        # A missing answer's code is -1, which picks the extra place at the end.
        allowed = np.zeros(len(variable.levels) + 1, bool)
        allowed[self.codes(variable)] = True
        return np.asarray(allowed[codes])

    def operand(self) -> str:
        return self._text(quoted_strictly)

    def __str__(self) -> str:
        return self._text(quoted)

    def _text(self, spell: Callable[[str], str]) -> str:
        if self.tick:
            return self.operator.join(map(spell, self.tick))
        name, levels = spell(self.name), ", ".join(map(spell, self.levels))
        if self.is_event and self.ranges:
            return f"{name}=*"
        if self.is_event and self.operator == "=":
            name = quoted_strictly(self.name)
            return name if self.levels == (TRUE,) else f"not {name}"
        if self.operator.endswith("in"):
            return f"{name} {self.operator} {{{levels}}}"
        return f"{name}{self.operator}{levels}"


class Same(Event):
    """`Guess=Truth`: two variables have the same level. With `differ`, `Guess!=Truth`."""

    left: str
    right: str
    differ: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.left, self.right)))

    def negated(self) -> "Same":
        return replace(self, differ=not self.differ)

    def holds(self, columns: _Columns) -> _Mask:
        (left, left_codes), (right, right_codes) = columns[self.left], columns[self.right]
        same = np.array([*counterparts(left, right), -1])[left_codes] == right_codes
        answered = (left_codes >= 0) & (right_codes >= 0)
        return np.asarray(answered & (same != self.differ))

    def __str__(self) -> str:
        sign = "!=" if self.differ else "="
        return f"{quoted_strictly(self.left)}{sign}{quoted_strictly(self.right)}"


class Compound(Event):
    """An event that is made of others."""

    parts: tuple[Event, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for part in self.parts for name in part.names))

    def negated(self) -> Event:
        return Not((self,))


class And(Compound):
    """All of `parts` happen. `And(query.given)` is a query's condition, even an empty one."""

    def holds(self, columns: _Columns) -> _Mask:
        return reduce(np.logical_and, (p.holds(columns) for p in self.parts), np.array(True))

    def __str__(self) -> str:
        return " and ".join(part.operand() for part in self.parts)


class Or(Compound):
    """At least one of `parts` happens."""

    def holds(self, columns: _Columns) -> _Mask:
        return reduce(np.logical_or, (p.holds(columns) for p in self.parts), np.array(False))

    def __str__(self) -> str:
        return " or ".join(part.operand() for part in self.parts)


class Not(Compound):
    """Its one part does not happen. Make it with `negated`, which writes `not A=x` as `A!=x`."""

    def negated(self) -> Event:
        return self.parts[0]

    def holds(self, columns: _Columns) -> _Mask:
        # By De Morgan's laws, so that a missing answer still satisfies neither side.
        (inner,) = self.parts
        if not isinstance(inner, And | Or):
            return ~inner.holds(columns)
        opposites = tuple(part.negated() for part in inner.parts)
        return (Or if isinstance(inner, And) else And)(opposites).holds(columns)

    def __str__(self) -> str:
        return f"not ({self.parts[0]})"


class Draws(Compound):
    """Several draws of repeated variables, which no one table of those variables can hold."""

    def holds(self, columns: _Columns) -> _Mask:
        raise InputError(f"{self} is about several draws, so it needs a `repeated` variable.")


class Repeat(Draws):
    """`Flip=H*3`: its one part happens in each of that many draws."""

    times: int

    def __str__(self) -> str:
        (part,) = self.parts
        is_plain = isinstance(part, Term) and part.operator == "=" and part.levels != (FALSE,)
        return f"{part.operand()}*{self.times}" if is_plain else f"({part})*{self.times}"


class AnyOrder(Draws):
    """`Flip=H*3, Flip=T*2 in any order`: some ordering of the draws satisfies `parts`."""

    def __str__(self) -> str:
        return f"{written(self.parts)} in any order"


class Options(Compound):
    """`Pets`: each option of a multi-select question in turn. `parts` are `Pets=Cat` and so on."""

    question: str

    @property
    def ranges(self) -> bool:
        return True

    def holds(self, columns: _Columns) -> _Mask:
        return np.array(True)

    def labels(self, variables: Mapping[str, Variable]) -> tuple[str, ...]:
        """What a table calls each part."""
        boxes = (variables[part.names[0]] for part in self.parts)
        return tuple(box.option or box.levels[0] for box in boxes)

    def __str__(self) -> str:
        return quoted(self.question)


class SumValues(Options):
    """`X+Y`: each value of a sum or product in turn. `parts` are `X+Y=2` and so on."""

    def labels(self, variables: Mapping[str, Variable]) -> tuple[str, ...]:
        return tuple(str(part).rpartition("=")[2] for part in self.parts)


def written(events: Iterable[Event | str]) -> str:
    """Events or names as a list that parses back to them."""
    listed = list(events)

    def text(each: Event | str) -> str:
        if isinstance(each, str):
            return quoted(each)
        return each.operand() if isinstance(each, AnyOrder) and len(listed) > 1 else str(each)

    return ", ".join(map(text, listed))


def mentions(event: Event) -> Counter[str]:
    """How often each variable is mentioned. For a repeated one, that is its number of draws."""
    if isinstance(event, Same):
        return Counter([event.left, event.right])
    if isinstance(event, SumValues) or not isinstance(event, Compound):
        return Counter(event.names)
    inside: Counter[str] = sum(map(mentions, event.parts), Counter())
    times = event.times if isinstance(event, Repeat) else 1
    return Counter({name: count * times for name, count in inside.items()})


def has_draws(event: Event) -> bool:
    """Whether any part of it is repeated, or in any order."""
    if isinstance(event, Draws):
        return True
    return isinstance(event, Compound) and any(map(has_draws, event.parts))


def counterparts(left: Variable, right: Variable) -> list[int]:
    """For each level of `left`, its code in `right`, or -1. Letter case only breaks ties."""
    exact = {level: code for code, level in enumerate(right.levels)}
    own = set(left.levels)
    folded = {level.casefold(): code for level, code in exact.items() if level not in own}
    return [exact.get(level, folded.get(level.casefold(), -1)) for level in left.levels]
