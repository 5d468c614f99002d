"""Events as evidence, which is all that a distribution has to understand.

Any event is a union of *boxes* that do not overlap. A box allows some levels of each of some
variables, so its probability is one marginal, however many variables it names. For example,
`A=x or B=y` is the box `A=x` and the box `A!=x, B=y`.
"""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvers.distribution import Distribution, Evidence
from solvers.errors import InputError
from solvers.language import And, Event, Not, Or, Term
from solvers.variable import Variable

MAX_BOXES = 10_000
_TOO_MANY = (
    f"That query splits into over {MAX_BOXES:,} cases. Ask it in parts, or use fewer of "
    "`or`, `not` and comparisons between variables."
)


def boxes(events: Sequence[Event], variables: Sequence[Variable]) -> list[Evidence]:
    """Where all the events hold. There are no boxes if they cannot."""
    return _Splitter(variables).every(events, truth=True)


def mass(
    distribution: Distribution,
    events: Sequence[Event],
    over: Sequence[Variable],
    answered: Sequence[Variable],
) -> NDArray[Any]:
    """P(over, events), of shape (…, *over): the sum of a marginal for each box.

    Every marginal names the variables in `answered`, so that counts leave out whoever lacks one.
    """
    place = {variable.name: axis for axis, variable in enumerate(distribution.variables)}
    axes = [place[variable.name] for variable in over]
    any_level = {place[each.name]: np.ones(len(each.levels), bool) for each in answered}

    def within(box: Evidence) -> NDArray[Any]:
        evidence = {axis: at for axis, at in {**any_level, **box}.items() if axis not in axes}
        table = distribution.marginal(axes, evidence)
        # A variable that ranges keeps all its levels, with zeros outside the box.
        for position, axis in enumerate(axes):
            if axis in box:
                later_axes = (1,) * (len(axes) - position - 1)
                table = table * box[axis].reshape(-1, *later_axes)
        return table

    tables = map(within, boxes(events, distribution.variables))
    if (first := next(tables, None)) is None:
        return np.asarray(0 * within({}))
    return np.asarray(sum(tables, first))


class _Splitter:
    def __init__(self, variables: Sequence[Variable]) -> None:
        self.variables = variables
        self.axis = {variable.name: axis for axis, variable in enumerate(variables)}

    def where(self, event: Event, truth: bool) -> list[Evidence]:
        """Where the event is true, or where it is false."""
        match event:
            case _ if event.ranges:
                return [{}] if truth else []
            case Term(name):
                axis = self.axis[name]
                allowed = np.full(len(self.variables[axis].levels), not truth)
                allowed[event.codes(self.variables[axis])] = truth
                return [{axis: allowed}] if allowed.any() else []
            case Not([inner]):
                return self.where(inner, not truth)
            case And(parts):
                return self.every(parts, True) if truth else self.some(parts, False)
            case Or(parts):
                return self.some(parts, True) if truth else self.every(parts, False)
        return self._compared(event, truth)

    def every(self, events: Sequence[Event], truth: bool) -> list[Evidence]:
        found: list[Evidence] = [{}]
        for event in events:
            found = _both(found, self.where(event, truth))
        return found

    def some(self, events: Sequence[Event], truth: bool) -> list[Evidence]:
        """Split by which event is the first to have that truth, so that no boxes overlap."""
        found: list[Evidence] = []
        none_yet: list[Evidence] = [{}]
        for position, event in enumerate(events):
            if position:
                none_yet = _both(none_yet, self.where(events[position - 1], not truth))
            found += _both(none_yet, self.where(event, truth))
        return found

    def _compared(self, event: Event, truth: bool) -> list[Evidence]:
        """For `A=B` or `X<Y`: a box for each combination of all its variables but the last."""
        axes = [self.axis[name] for name in event.names]
        variables = [self.variables[axis] for axis in axes]
        if math.prod(len(each.levels) for each in variables) > MAX_BOXES**2:
            raise InputError(_TOO_MANY)
        table = event.on_grid(variables) == truth
        found: list[Evidence] = []
        for codes in np.argwhere(table.any(axis=-1)):
            held = (np.arange(size) == code for size, code in zip(table.shape, codes, strict=False))
            found.append(dict(zip(axes, (*held, table[tuple(codes)]), strict=True)))
        return found


def _both(first: list[Evidence], second: list[Evidence]) -> list[Evidence]:
    if len(first) * len(second) > MAX_BOXES:
        raise InputError(_TOO_MANY)
    found: list[Evidence] = []
    for one, other in product(first, second):
        shared = {axis: one[axis] & other[axis] for axis in one.keys() & other.keys()}
        if all(allowed.any() for allowed in shared.values()):
            found.append({**one, **other, **shared})
    return found
