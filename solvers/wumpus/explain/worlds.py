"""The worlds of one frontier. They are listed only to be shown, the heaviest first."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from solvers.frozen import Frozen
from solvers.job import Job
from solvers.numbers import Amount
from solvers.working import Expr, Num, Product
from solvers.wumpus.cave.board import BREEZY, Room
from solvers.wumpus.counting.arithmetic import EXACT, LOGS, Semiring, Weights
from solvers.wumpus.counting.paths import heaviest_paths, other_paths
from solvers.wumpus.counting.plan import plan_alone
from solvers.wumpus.counting.quota import MAX_COUNTED_OTHERS
from solvers.wumpus.counting.states import choices
from solvers.wumpus.counting.sweep import Sweep
from solvers.wumpus.solution import SolvedBoard

Held: TypeAlias = dict[Room, bool]

MAX_LISTED_STATES = 8_000_000
_EXACT_ROOMS, _EXACT_STATES = 60, 50_000
# A number of worlds is found by way of its log, which gives every figure only up to here.
_MOST_COUNTED = 1e10


class World(NamedTuple):
    pits: frozenset[Room]
    weight: Expr


class Listing(NamedTuple):
    """The heaviest of some worlds.

    Attributes:
        number: how many there are in all, unless they are too many to count.
        weight: that of them all.
        rest: that of those not listed. It is summed on its own, and so checks `weight`.
    """

    worlds: list[World]
    number: int | None
    weight: Amount
    rest: Amount = 0

    @property
    def complete(self) -> bool:
        return self.number == len(self.worlds)


class Worlds(Frozen):
    """One frontier, swept so that its worlds can be listed and summed.

    Attributes:
        rooms: the frontier, in the order of its sweep.
        clues: the visited rooms that bear on it.
    """

    solution: SolvedBoard
    group: int
    sweep: Sweep
    rooms: list[Room]
    clues: list[Room]

    @classmethod
    def of(cls, solution: SolvedBoard, group: int) -> Job[Self]:
        """Raises `TooLarge` past `MAX_LISTED_STATES`."""
        plan = plan_alone(solution.frontiers, group)
        sweep = yield from Sweep.of(plan, solution.rules, MAX_LISTED_STATES)
        rooms = plan.frontiers.rooms(solution.board.height)
        return cls(solution, group, sweep, rooms, solution.clues(rooms))

    @property
    def exact(self) -> bool:
        """Whether weights are true products. Otherwise each is its share of the total."""
        solution, rules = self.solution, self.solution.rules
        if rules.pits is None:
            return len(self.rooms) <= _EXACT_ROOMS and self.sweep.states <= _EXACT_STATES
        countable = solution.deduction.doubtful.sum() <= MAX_COUNTED_OTHERS
        whole_ways = countable and (len(solution.frontiers) == 1 or not rules.noisy)
        return bool(whole_ways and solution.exact and solution.exact.elsewhere)

    def listing(self, most: int, held: Held | None = None) -> Job[Listing]:
        """The heaviest worlds in which the `held` rooms have pits, or none, as it says."""
        held = held or {}
        found = yield from self._heaviest(most, held)
        if not found:
            return Listing([], 0, Fraction(0))
        number = len(found) if len(found) < most else (yield from self._number(held))
        weigh = yield from self._scale(found[0][1])
        if self.exact:
            worlds = [World(pits, self._product(pits)) for _, pits in found]
        else:
            worlds = [World(pits, Num(weigh(score))) for score, pits in found]
        weight = weigh((yield from self._sum(held)))
        if number == len(found):
            return Listing(worlds, number, weight)
        rest = yield from self._sum(held, but=worlds)
        return Listing(worlds, number, weight, weigh(rest))

    def weights_with_pit(self, rooms: Sequence[Room], listing: Listing) -> Job[list[Amount]]:
        """For each room, the weight of the worlds with a pit there, in the listing's units."""
        weigh = yield from self._scale(listing.worlds[0].pits)
        weights = []
        for room in rooms:
            weights.append(weigh((yield from self._sum({room: True}))))
        return weights

    @cached_property
    def _using(self) -> Semiring:
        return EXACT if self.exact else LOGS

    def _scale(self, pits: frozenset[Room]) -> Job[Callable[[Any], Amount]]:
        """From a sum as the sweep has it to a weight as it is shown. `pits` is any one world."""
        if not self.exact:
            total = yield from self._sum({})
            return lambda log_weight: math.exp(log_weight - total)
        swept = yield from self._sum({room: room in pits for room in self.rooms})
        unit = Fraction(self._product(pits).evaluate() or 0) / swept
        return lambda whole: _simplest(whole * unit)

    def _product(self, pits: frozenset[Room]) -> Expr:
        """The chance of these pits, times that of the percepts given them."""
        board, rules, exact = self.solution.board, self.solution.rules, self.solution.exact
        if rules.pits is None:
            powers = [(rules.prior, len(pits)), (1 - rules.prior, len(self.rooms) - len(pits))]
            factors: list[Expr] = [Num(base) ** power for base, power in powers if power]
        else:
            assert exact
            factors = [Num(exact.elsewhere[self.group][len(pits)])]
        percepts: Counter[Fraction] = Counter()
        for clue in self.clues:
            near, far = rules.likelihood(board[clue] in BREEZY)
            percepts[far if pits.isdisjoint(board.beside(clue)) else near] += 1
        return Product(factors + [Num(p) ** times for p, times in percepts.items() if p != 1])

    def _heaviest(self, most: int, held: Held) -> Job[list[tuple[float, frozenset[Room]]]]:
        """Each with its log weight. Those of equal weight are in the order of their rooms."""
        weights, ends = choices(self.solution.rules), self._ends(LOGS)
        paths = yield from heaviest_paths(self.sweep, weights, ends, self._steps(held), most)
        found = [(score, frozenset(compress(self.rooms, path))) for score, path in paths]
        return sorted(found, key=lambda one: (-round(one[0], 9), sorted(one[1])))

    def _number(self, held: Held) -> Job[int | None]:
        """How many worlds there are, unless that is too many to be sure of every figure."""
        possible = LOGS.of([int(weight > 0) for weight in choices(self.solution.rules)])
        ends = np.where(self._ends(LOGS) > -np.inf, 0, -np.inf)
        logarithm = yield from other_paths(self.sweep, possible, LOGS, ends, self._steps(held), [])
        return round(math.exp(logarithm)) if logarithm < math.log(_MOST_COUNTED) else None

    def _sum(self, held: Held, but: Sequence[World] = ()) -> Job[Any]:
        """The weight, as the sweep has it, of all the worlds that fit `held` `but` some."""
        paths = [[room in world.pits for room in self.rooms] for world in but]
        weights, ends = self._using.of(choices(self.solution.rules)), self._ends(self._using)
        return other_paths(self.sweep, weights, self._using, ends, self._steps(held), paths)

    def _ends(self, using: Semiring) -> Weights:
        floats = self.solution.exact if using is EXACT else self.solution.floats
        if self.solution.rules.pits is None or not floats:
            return using.ones(1)
        return floats.elsewhere[self.group][self.sweep.endings[1]]

    def _steps(self, held: Held) -> dict[int, bool]:
        return {number: held[room] for number, room in enumerate(self.rooms) if room in held}


def _simplest(weight: Fraction) -> Amount:
    return int(weight) if weight.denominator == 1 else weight
