"""Sharing a fixed number of pits between the frontiers and the other rooms.

Each frontier is a list of weights by its number of pits: a polynomial. They are multiplied in
pairs up a tree, and what the rest of the cave weighs is passed back down it.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from solvers.job import Job
from solvers.wumpus.arithmetic import Arithmetic, Weights
from solvers.wumpus.states import COUNTING

MAX_COUNTED_OTHERS = 64


class Quota(NamedTuple):
    """The pits that logic has not placed, and how many doubtful rooms are next to no clue."""

    pits: int
    others: int

    def ways(self, most: int) -> list[Fraction]:
        """The ways to fill the other rooms, if the frontiers take 0 to `most` of the pits.

        Past `MAX_COUNTED_OTHERS` rooms, these are only in proportion to the true numbers.
        """
        ways = [Fraction(0)] * (most + 1)
        first = max(self.pits - self.others, 0)
        small = self.others <= MAX_COUNTED_OTHERS
        way = Fraction(math.comb(self.others, self.pits - first) if small else 1)
        for taken in range(first, min(most, self.pits) + 1):
            ways[taken], left = way, self.pits - taken
            way *= Fraction(left, self.others - left + 1)
        return ways


class NoWorld(Exception):
    """No placement of that many pits fits the percepts."""


def share_out(
    frontiers: Sequence[Weights], quota: Quota, using: Arithmetic
) -> Job[tuple[list[Weights], Fraction | float]]:
    """What the rest of the cave weighs for each frontier, and the chance of any other room."""
    levels = [list(frontiers) or [using.ones(1)]]
    while len(below := levels[-1]) > 1:
        levels.append([])
        for left, right in zip(below[::2], below[1::2], strict=False):
            levels[-1].append((yield from _product(left, right, using)))
        levels[-1] += below[-1:] * (len(below) % 2)

    (whole,) = levels.pop()
    outside = [using.of(quota.ways(len(whole) - 1))]
    other = _other_room(using.times(whole, outside[0]), quota, using)
    for level in reversed(levels):
        above, outside = outside, []
        for number in range(len(level)):
            sibling = level[number ^ 1] if number ^ 1 < len(level) else using.ones(1)
            outside.append((yield from _summed_out(above[number // 2], sibling, using)))
    return outside, other


def _other_room(by_pits: Weights, quota: Quota, using: Arithmetic) -> Fraction | float:
    """The pits that the frontiers leave are spread evenly over the other rooms."""
    if (by_pits == using.zero).all():
        raise NoWorld
    if not quota.others:
        return Fraction(0)
    left = np.clip(quota.pits - np.arange(len(by_pits)), 0, quota.others).tolist()
    pit, clear = (
        using.plus.reduce(using.times(by_pits, using.of(rooms)), keepdims=True)
        for rooms in ([Fraction(n) for n in left], [Fraction(quota.others - n) for n in left])
    )
    chance: Fraction | float = using.share(pit, clear).tolist()[0]
    return chance


def _product(left: Weights, right: Weights, using: Arithmetic) -> Job[Weights]:
    product = using.zeros(len(left) + len(right) - 1)
    for pits in np.flatnonzero(right != using.zero):
        part = product[pits : pits + len(left)]
        using.plus(part, using.times(left, right[pits : pits + 1]), out=part)
        yield COUNTING
    return product


def _summed_out(outside: Weights, sibling: Weights, using: Arithmetic) -> Job[Weights]:
    """From what lies outside a pair, what lies outside one of the two."""
    total = using.zeros(len(outside) - len(sibling) + 1)
    for pits in np.flatnonzero(sibling != using.zero):
        term = using.times(outside[pits : pits + len(total)], sibling[pits : pits + 1])
        using.plus(total, term, out=total)
        yield COUNTING
    return total
