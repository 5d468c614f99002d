"""How a room's probability depends on the prior or, if that is fixed, on the number of pits."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from solvers.errors import InputError
from solvers.job import Job
from solvers.working import Plot, Series
from solvers.wumpus.board import Room
from solvers.wumpus.count import count, count_by_prior
from solvers.wumpus.quota import NoWorld
from solvers.wumpus.solution import Solution
from solvers.wumpus.solver import solving

_POINTS = 24
_MOST_CURVES = 6
# The ends are limits: a prior of exactly 0 or 1 usually contradicts the board.
_PRIORS = [Fraction(1, 10**6), *(Fraction(n, _POINTS) for n in range(1, _POINTS))]
_PRIORS.append(1 - _PRIORS[0])


def curves(solution: Solution, room: Room | None = None) -> Job[Plot]:
    """For one room or, by default, for the first few frontier rooms that differ."""
    rooms = [room] if room else _telling_rooms(solution)
    rules, series = solution.rules, []
    for colour, each in enumerate(rooms):
        points = yield from (_by_prior if rules.pits is None else _by_pits)(solution, each)
        series.append(Series(str(each), list(points), list(points.values()), colour))
    now = float(rules.prior) if rules.pits is None else rules.pits
    marks = [float(solution.pit[solution.board.index(each)]) for each in rooms]
    series.append(Series("now", [now] * len(rooms), marks, len(rooms), joined=False))
    subject, against = f"P(pit in {room})" if room else "P(pit)", "prior"
    if rules.pits is not None:
        against = "number of pits"
    x_range = (0, 1) if rules.pits is None else None
    return Plot(f"{subject} by {against}", against, "P(pit)", series, x_range, (0, 1))


def _telling_rooms(solution: Solution) -> list[Room]:
    by_chance: dict[float, Room] = {}
    for room in sorted(solution.frontiers.rooms(solution.board.height)):
        by_chance.setdefault(round(solution.pit[solution.board.index(room)], 9), room)
    if not by_chance:
        raise InputError("No room is on a frontier, so none stands out. Name one with --room.")
    return list(by_chance.values())[:_MOST_CURVES]


def _by_prior(solution: Solution, room: Room) -> Job[dict[float, float]]:
    solution = solution if 0 < solution.rules.prior < 1 else (yield from _in_doubt(solution))
    at = solution.board.index(room)
    if (group := solution.group(room)) is None:
        doubtful = solution.deduction.doubtful[at]
        return {prior: prior if doubtful else float(solution.pit[at]) for prior in (0.0, 1.0)}
    frontier = solution.frontiers.take(solution.frontiers.members(group))
    place, points = frontier.rooms(solution.board.height).index(room), {}
    for prior in _PRIORS:
        chances = yield from count_by_prior(frontier, replace(solution.rules, prior=prior))
        points[float(prior)] = float(chances[place])
    return points


def _in_doubt(solution: Solution) -> Job[Solution]:
    """A prior of 0 or 1 settles every room, which no other prior does."""
    return solving(solution.board, replace(solution.rules, prior=Fraction(1, 2)), partly=True)


def _by_pits(solution: Solution, room: Room) -> Job[dict[float, float]]:
    deduction, points = solution.deduction, {}
    least = int((deduction.known | deduction.forced).sum())
    numbers = np.linspace(least, least + deduction.doubtful.sum(), _POINTS).round().astype(int)
    for pits in sorted({*numbers.tolist(), solution.rules.pits or 0}):
        with suppress(NoWorld):
            tally = yield from count(
                deduction, solution.frontiers, replace(solution.rules, pits=pits)
            )
            points[float(pits)] = float(
                replace(solution, tally=tally).pit[solution.board.index(room)]
            )
    return points
