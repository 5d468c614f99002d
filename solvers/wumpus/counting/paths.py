"""Single worlds in a sweep of one frontier. A *path* says, for each step, whether it is a pit.

`ends` and `held` are as for `Sweep.backward`.
"""

import heapq
import math
from collections import deque
from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from solvers.job import Job
from solvers.wumpus.counting.arithmetic import HEAVIEST, Semiring, Weights
from solvers.wumpus.counting.states import COUNTING, PIT
from solvers.wumpus.counting.sweep import Sweep

Decisions: TypeAlias = list[bool]


class _Turn(NamedTuple):
    """A choice that a path did not make, and the heaviest path that makes it instead.

    Attributes:
        cost: minus the log weight of that path.
        leaves: which of the paths found so far it leaves.
        steps: how many rooms are decided, the last of them the other way.
        state: where that leads.
    """

    cost: float
    leaves: int
    steps: int
    state: int


def heaviest_paths(
    sweep: Sweep, choices: Sequence[Fraction], ends: Weights, held: dict[int, bool], most: int
) -> Job[list[tuple[float, Decisions]]]:
    """The `most` heaviest, each after its log weight.

    Follow the best path to its end, noting each turn not taken; then the best of those turns.
    """
    ways_on: deque[tuple[Weights, Weights]] = deque()
    for ways in sweep.backward(HEAVIEST.of(choices), HEAVIEST, ends, held):
        ways_on.appendleft(ways)
        yield COUNTING
    best = float(max(way[0] for way in ways_on[0]))
    turns = [] if best == -math.inf else [_Turn(-best, leaves=0, steps=0, state=0)]
    found: list[tuple[float, Decisions]] = []
    while turns and len(found) < most:
        cost, leaves, steps, state = heapq.heappop(turns)
        path: Decisions = []
        if steps:
            _, left = found[leaves]
            path = [*left[: steps - 1], not left[steps - 1]]
        for number in range(steps, len(sweep.steps)):
            step, (clear, pit) = sweep.steps[number], ways_on[number]
            gain = float(pit[state] - clear[state])
            taken, passed = (step.pit, step.clear) if gain > 0 else (step.clear, step.pit)
            if math.isfinite(gain):
                turn = _Turn(cost + abs(gain), len(found), number + 1, passed[state])
                heapq.heappush(turns, turn)
            path.append(gain > 0)
            state = taken[state]
        found.append((-cost, path))
        yield COUNTING
    return found


def other_paths(
    sweep: Sweep,
    weights: Weights,
    using: Semiring,
    ends: Weights,
    held: dict[int, bool],
    listed: list[Decisions],
) -> Job[Any]:
    """The total weight of the paths that are not `listed`, with no subtraction.

    Each follows some listed paths up to a step, and there makes a choice that none of them does.
    So it is the sum, over such choices, of the one way in times all the ways on. With none listed,
    those are the two choices at the first step.
    """
    # For each step, the choices that none makes: the way in, its state, and whether it is a pit.
    untaken: list[list[tuple[Weights, int, bool]]] = [[] for _ in sweep.steps]
    branches = [(listed, using.ones(1), 0)]
    for number, step in enumerate(sweep.steps if listed else sweep.steps[:1]):
        before, branches = branches, []
        for (paths, into, state), is_pit in product(before, (False, True)):
            agreeing = [path for path in paths if path[number] == is_pit]
            if agreeing:
                choice, after = (PIT, step.pit) if is_pit else (step.choice[state], step.clear)
                branches.append((agreeing, using.times(into, weights[[choice]]), after[state]))
            else:
                untaken[number].append((into, state, is_pit))
        yield COUNTING
    total = using.zeros(1)
    for clear, pit in sweep.backward(weights, using, ends, held):
        for into, state, is_pit in untaken.pop():
            ways_on = pit if is_pit else clear
            total = using.plus(total, using.times(into, ways_on[[state]]))
        yield COUNTING
    return total.tolist()[0]
