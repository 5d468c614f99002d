"""How a room's probability depends on the prior or, if that is fixed, on the number of pits."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from solvers.errors import InputError
from solvers.job import Job
from solvers.working import Plot, Series
from solvers.wumpus.board import Room
from solvers.wumpus.count import count
from solvers.wumpus.masks import rooms_in
from solvers.wumpus.quota import NoWorld
from solvers.wumpus.solution import Solution
from solvers.wumpus.solver import solving

Points: TypeAlias = dict[float, list[float]]
"""At each place along the axis, the probability for each room."""

_STEPS, _MOST_CURVES = 20, 6
# The ends are limits, since a prior of exactly 0 or 1 usually contradicts the board.
_EDGE = Fraction(1, 10**6)
_PRIORS = [_EDGE, *(Fraction(n, _STEPS) for n in range(1, _STEPS)), 1 - _EDGE]


def curves(solution: Solution, room: Room | None = None) -> Job[Plot]:
    """For one room or, by default, for the first few frontier rooms that differ."""
    rooms, rules = [room] if room else _telling_rooms(solution), solution.rules
    if rules.pits is None:
        against, now, x_range = "prior", float(rules.prior), (0, 1)
        points = yield from _by_prior(solution, rooms)
    else:
        against, now, x_range = "number of pits", rules.pits, None
        points = yield from _by_pits(solution, rooms, rules.pits)
    series = [
        Series(str(each), list(points), [chances[i] for chances in points.values()], colour=i)
        for i, each in enumerate(rooms)
    ]
    here = Series("now", [now] * len(rooms), _chances(solution, rooms), len(rooms), joined=False)
    title = f"P(pit in {room}) by {against}" if room else f"P(pit) by {against}"
    return Plot(title, against, "P(pit)", [*series, here], x_range, (0, 1))


def _telling_rooms(solution: Solution) -> list[Room]:
    by_chance: dict[float, Room] = {}
    for room in rooms_in(solution.frontier):
        by_chance.setdefault(round(solution.pit[solution.board.index(room)], 9), room)
    if not by_chance:
        raise InputError("No room is on a frontier, so none stands out. Name one with --room.")
    return list(by_chance.values())[:_MOST_CURVES]


def _by_prior(solution: Solution, rooms: list[Room]) -> Job[Points]:
    if not 0 < solution.rules.prior < 1:
        # That settles every room, as no other prior does.
        rules = replace(solution.rules, prior=Fraction(1, 2))
        solution = yield from solving(solution.board, rules, partly=True)
    groups = [group for room in rooms if (group := solution.group(room)) is not None]
    own = solution.frontiers.take(np.flatnonzero(np.isin(solution.frontiers.group, groups)))
    points = {}
    for prior in _PRIORS:
        tally = yield from count(solution.deduction, own, replace(solution.rules, prior=prior))
        points[float(prior)] = _chances(replace(solution, frontiers=own, tally=tally), rooms)
    return points


def _by_pits(solution: Solution, rooms: list[Room], now: int) -> Job[Points]:
    deduction, points = solution.deduction, {}
    least = int(deduction.certain.sum())
    numbers = np.linspace(least, least + deduction.doubtful.sum(), _STEPS + 1).round().astype(int)
    for pits in sorted({*numbers.tolist(), now}):
        with suppress(NoWorld):
            rules = replace(solution.rules, pits=pits)
            tally = yield from count(deduction, solution.frontiers, rules)
            points[float(pits)] = _chances(replace(solution, tally=tally), rooms)
    return points


def _chances(solution: Solution, rooms: list[Room]) -> list[float]:
    return [float(solution.pit[solution.board.index(room)]) for room in rooms]
