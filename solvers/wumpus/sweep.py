"""Summing over a frontier's worlds without listing them.

The rooms are decided one at a time. All that the past tells the future is which open clues already
have a pit next door, so worlds that agree on that are merged into one *state*. A forward pass
weighs the ways into each state, a backward pass the ways out, and together they give every room.

A state is an integer. From the top, its bits hold which frontier it belongs to, its number of pits
so far (if those are being counted), and a bit per open clue.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from solvers.job import Job, Progress
from solvers.wumpus.arithmetic import Arithmetic, Weights
from solvers.wumpus.frontier import NO_CLUE, Indices
from solvers.wumpus.plan import Plan
from solvers.wumpus.rules import Rules

MAX_STATES = 40_000_000
MAX_STATES_AT_ONCE = 1_000_000
COUNTING = Progress("Counting worlds")

# A choice is a pit, or a clear room that is the last hope of 0 to 4 breezy and 0 to 4 quiet clues.
_SIDES = 5
PIT = _SIDES * _SIDES
_LARGE_LAYER, _KEEP_EVERY = 4096, 12

Layers: TypeAlias = dict[int, Weights]


class TooLarge(Exception):
    """A sweep would hold more states than it may."""


class Step(NamedTuple):
    """One room of each frontier that has any left. The arrays have an entry per state before it.

    Attributes:
        starts: where each frontier's states start.
        choice: which of `choices` it is to leave the room clear.
        clear, pit: the state that each choice leads to.
        going_on, ended: how many of the states after it have rooms to come, and how many none.
    """

    starts: Indices
    choice: NDArray[np.uint8]
    clear: NDArray[np.int32]
    pit: NDArray[np.int32]
    going_on: int
    ended: int

    def advance(
        self, into: Weights, weights: Weights, using: Arithmetic
    ) -> tuple[Weights, Weights]:
        """The weight of the ways into the states that go on, and into those that have ended."""
        after = using.zeros(self.going_on + self.ended)
        using.plus.at(after, self.clear, using.times(into, weights.take(self.choice)))
        using.plus.at(after, self.pit, using.times(into, weights[PIT:]))
        after = using.rescale(after)
        return after[: self.going_on], after[self.going_on :]


@lru_cache(maxsize=64)
def choices(rules: Rules) -> tuple[Fraction, ...]:
    """The weight of each choice. A clue with a pit next door counts as 1, and others against it."""
    pit, clear = (rules.prior, 1 - rules.prior) if rules.pits is None else (Fraction(1),) * 2
    breezy, quiet = (
        far / near if near else 1 for near, far in map(rules.likelihood, (True, False))
    )
    return *(clear * quiet**j * breezy**i for j in range(_SIDES) for i in range(_SIDES)), pit


@dataclass(frozen=True)
class Sweep:
    """The states of a plan and the steps between them, ready for any weights.

    Attributes:
        end_group, end_pits: the frontier and the number of pits of each final state, in order.
    """

    plan: Plan
    steps: list[Step]
    end_group: Indices
    end_pits: Indices

    @property
    def states(self) -> int:
        return sum(len(step.pit) for step in self.steps)

    def forward(self, weights: Weights, using: Arithmetic) -> Job[tuple[Layers, Weights]]:
        """The weight of the ways into the states before some steps, and into the final states."""
        layers, ends, into = {}, [], using.ones(len(self.plan.frontiers))
        for number, step in enumerate(self.steps):
            # Large layers are quicker to work out again than to keep.
            if len(into) < _LARGE_LAYER or number % _KEEP_EVERY == 0:
                layers[number] = into
            into, ended = step.advance(into, weights, using)
            ends.append(ended.copy())
            yield COUNTING
        return layers, np.concatenate(ends[::-1])

    def backward(
        self,
        weights: Weights,
        using: Arithmetic,
        ends: Weights,
        held: dict[int, bool] | None = None,
    ) -> Iterator[tuple[Weights, Weights]]:
        """From the last step to the first: the weight of the ways on by a clear room, and by a pit.

        `ends` weighs the final states. `held` says whether some steps must or must not be pits.
        """
        onward = ends[:0]
        for number, step in reversed(list(enumerate(self.steps))):
            if step.ended:
                onward, ends = np.concatenate([onward, ends[: step.ended]]), ends[step.ended :]
            clear = using.times(onward.take(step.clear), weights.take(step.choice))
            pit = using.times(onward.take(step.pit), weights[PIT:])
            if held and number in held:
                (clear if held[number] else pit)[:] = using.zero
            yield clear, pit
            onward = using.rescale(using.plus(clear, pit))

    def chances(
        self, weights: Weights, using: Arithmetic, layers: Layers, ends: Weights
    ) -> Job[Weights]:
        """The probability of a pit in each room of the plan, given the forward pass, used up."""
        clears, pits = [], []
        numbers = reversed(range(len(self.steps)))
        for number, (clear, pit) in zip(numbers, self.backward(weights, using, ends), strict=True):
            for kept in range(next(reversed(layers)), number):
                layers[kept + 1], _ = self.steps[kept].advance(layers[kept], weights, using)
            step, into = self.steps[number], layers.pop(number)
            clears.append(using.plus.reduceat(using.times(into, clear), step.starts))
            pits.append(using.plus.reduceat(using.times(into, pit), step.starts))
            yield COUNTING
        shares = using.share(np.concatenate(pits[::-1]), np.concatenate(clears[::-1]))
        by_room = np.empty_like(shares)
        by_room[_turns(self.plan).argsort(kind="stable")] = shares
        return by_room


def prepare(plan: Plan, rules: Rules, most: int = MAX_STATES) -> Job[Sweep]:
    """Find the states that can arise. Gives up as soon as they are on course to pass `most`."""
    sizes = plan.frontiers.sizes
    width = int(plan.slots.max()) + 1
    one_pit = 0 if rules.pits is None else 1 << width
    shift = width + (int(sizes[0]).bit_length() if one_pit else 0)
    if shift + len(sizes).bit_length() > 62:
        raise TooLarge
    possible = np.array([bool(weight) for weight in choices(rules)])
    masks, open_clues = _masks(plan)
    left = np.searchsorted(-sizes, -np.arange(len(masks) + 1))
    states = np.arange(len(sizes)) << shift
    firsts = np.append(states, len(sizes) << shift)
    steps, ends, starts = [], [], np.arange(len(sizes) + 1)
    for number, own in enumerate(masks):
        most -= len(states)
        if len(states) * (len(masks) - number) > most:
            as_wide = np.count_nonzero(open_clues[number:] >= open_clues[number])
            if len(states) * as_wide > most:
                raise TooLarge
        if len(states) > MAX_STATES_AT_ONCE:
            raise TooLarge
        touched, closing, breezy = own.take(states >> shift, 1) if len(sizes) > 1 else own
        missed = closing & ~states
        choice = np.bitwise_count(missed) + np.bitwise_count(missed & ~breezy) * (_SIDES - 1)
        pit = ((states | touched) & ~closing) + one_pit
        # An impossible choice weighs nothing, so it may as well lead where the other does.
        clear = np.where(possible.take(choice), states & ~closing, pit)
        after, where = _distinct(np.concatenate([clear, pit]))
        before, starts = starts[:-1], after.searchsorted(firsts[: left[number + 1] + 1])
        states, ended = after[: starts[-1]], after[starts[-1] :].copy()
        steps.append(
            Step(before, choice, where[: len(pit)], where[len(pit) :], len(states), len(ended))
        )
        ends.append(ended)
        yield COUNTING
    final = np.concatenate(ends[::-1])
    return Sweep(plan, steps, final >> shift, final % (1 << shift) >> width)


def _turns(plan: Plan) -> Indices:
    """The step at which each room is decided."""
    return np.arange(len(plan.rooms)) - plan.frontiers.starts[plan.frontiers.group]


def _masks(plan: Plan) -> tuple[Indices, Indices]:
    """By step and frontier: the bits that the room touches, those it closes, and the breezy ones.

    Also, how many clues are open before each step.
    """
    frontiers, turn = plan.frontiers, _turns(plan)
    present = frontiers.clues != NO_CLUE
    clue = (frontiers.clues + frontiers.group * (frontiers.clues.max() + 1))[present]
    when = np.broadcast_to(turn, present.shape)[present]
    last = np.zeros(clue.max() + 1, np.intp)
    np.maximum.at(last, clue, when)
    closing = np.zeros_like(present)
    closing[present] = last[clue] == when
    bits = present << np.maximum(plan.slots, 0)
    masks = np.zeros((turn.max() + 1, 3, len(frontiers)), np.intp)
    for kind, sides in enumerate((present, closing, frontiers.breezy)):
        masks[turn, kind, frontiers.group] = (bits * sides).sum(0)
    held, open_clues = 0, []
    for touched, closed in masks[:, :2, 0].tolist():
        open_clues.append(held.bit_count())
        held = (held | touched) & ~closed
    return masks, np.array(open_clues)


def _distinct(states: Indices) -> tuple[Indices, NDArray[np.int32]]:
    """Like `np.unique` with its inverse, but quicker on states, which come in sorted runs."""
    order = states.argsort(kind="stable")
    states = states.take(order)
    new = np.ones(len(states), bool)
    np.not_equal(states[1:], states[:-1], out=new[1:])
    where = np.empty(len(states), np.int32)
    where[order] = new.cumsum(dtype=np.int32) - 1
    return states[new], where
