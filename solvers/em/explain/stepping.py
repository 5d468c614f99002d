"""Tables and plots of the steps, for any model."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from solvers.counts import Floats
from solvers.em.explain.stories import story_of
from solvers.em.explain.stories.shares import TrackedShares
from solvers.em.explain.stories.story import Story
from solvers.em.fitting.steps import Settling, Step, Trajectory
from solvers.frozen import replace
from solvers.names import listed
from solvers.numbers import Style
from solvers.working import Bar, Cell, Equation, Plot, Series, Table, Words, Working
from solvers.working.prose import prose
from solvers.working.table import Side

Tracked: TypeAlias = Story | TrackedShares
"""The numbers that are followed from step to step: a model's parameters, or one query's shares."""

MOST_CURVES, ALL_CURVES = 6, 12
"""How many are picked from among many; and how many are still few enough to plot them all."""
_MANY = 1000


def most_moving(
    tracked: Tracked,
    path: Trajectory,
    limit: Floats,
    selected: int | None = None,
    most: int = MOST_CURVES,
) -> list[int]:
    """The numbers to plot: those that move furthest, and the one under the cursor.

    One that is 0 throughout, as an impossible cell is, has no curve.
    """
    shown, first, last = tracked.listed, tracked.values(path.start.theta), tracked.values(limit)
    if len(shown) <= most:
        return [index for index in shown if first[index] or last[index]] or list(shown)
    moved = np.nan_to_num(abs(last - first))
    if selected is not None:
        moved[selected] = np.inf
    among = moved if len(shown) == len(moved) else moved[shown]
    furthest = sorted(shown[i] for i in np.argpartition(-among, most)[:most])
    return sorted(furthest, key=lambda index: index != selected)


def parameters_table(
    tracked: Tracked, path: Trajectory, followed: Sequence[int], order: Sequence[int] | None = None
) -> Table:
    """The numbers now, each with its last change and a bar. `order` sorts the rows."""
    now, before, arrangement = path.now, path.before, tracked.arrangement.in_order(order)
    values, earlier = tracked.values_at(now), tracked.values_at(before or now)
    largest = float(np.fmax.reduce(values))
    widest = largest if 0 < largest < 0.25 else 1

    def change(index: int) -> float | None:
        difference = float(values[index] - earlier[index])
        return difference if before and np.isfinite(difference) else None

    def cell(index: int, measure: str) -> Cell:
        colour = tracked.colour(index, followed)
        if measure == "change":
            return Cell("") if change(index) is None else Cell(change(index), signed=True)
        if measure:
            return Cell(tracked.value(index, now), colour=colour, significant=len(values) > _MANY)
        return Cell(Bar(float(np.nan_to_num(values[index])) / widest), colour=colour)

    def why(index: int, measure: str, style: Style) -> Working:
        working = tracked.why(index, path.start, before, now, style)
        if measure != "change" or not before or change(index) is None:
            return working
        difference = tracked.symbol(index, now) - tracked.symbol(index, before)
        blocks = [Equation(Words("change", change(index)), difference), *working.blocks]
        return Working(f"The change in {tracked.name(index)}", blocks, style)

    measures = [tracked.HEADING, "change", ""] if before else [tracked.HEADING, ""]
    if arrangement.classes:
        measures = ["p", ""]
    return arrangement.table(f"{tracked.title}, {tracked.when(f'{now.t:,}')}", measures, cell, why)


def steps_table(
    tracked: Tracked, path: Trajectory, followed: Sequence[int], steps: Sequence[Step] | None = None
) -> Table:
    """A row for each step, and a column for each of the `followed` numbers."""
    shown = path.shown if steps is None else steps

    def cell(row: int, column: int) -> Cell:
        if column == len(followed):
            return Cell(shown[row].log_likelihood)
        colour = tracked.colour(followed[column], followed[:ALL_CURVES])
        return Cell(tracked.value(followed[column], shown[row]), colour=colour)

    def why(row: int, column: int, style: Style) -> Working:
        step = shown[row]
        if column == len(followed):
            return story_of(path.model).why_log_likelihood(step, style)
        before = path.at(step.t - 1) if step.t else None
        return tracked.why(followed[column], path.start, before, step, style)

    columns = [*((tracked.name(index),) for index in followed), ("log-likelihood",)]
    rows = Side(len(shown), lambda row: (str(shown[row].t),))
    return Table("Steps", (tracked.counter,), rows, ("",), columns, cell, why)


def parameters_plot(
    tracked: Tracked, path: Trajectory, followed: Sequence[int], limit: Floats | None
) -> Plot:
    times, values = [step.t for step in path.shown], list(map(tracked.values_at, path.shown))
    ends = None if limit is None else tracked.values(limit)
    series = [
        Series(
            tracked.name(index),
            times,
            [each[index] for each in values],
            tracked.colour(index, followed) or 0,
            None if ends is None else float(ends[index]),
        )
        for index in followed
    ]
    return Plot(
        "Convergence",
        "step t" if tracked.counter == "t" else "step",
        "probability",
        series,
        _span(path),
        separable=True,
        limit_name="" if limit is None else "the limit",
    )


def likelihood_plot(path: Trajectory, top: float | None, half_way: bool = False) -> Plot:
    """The E-step lifts the bound to the log-likelihood; the M-step raises the bound, and the
    log-likelihood rises by more."""
    steps = path.shown
    bound = [(t, y) for s in steps for t, y in ((s.t, s.bound), (s.t + 0.5, s.log_likelihood))]
    bound = bound if half_way else bound[:-1]
    times, heights = [step.t for step in steps], [step.log_likelihood for step in steps]
    series = [
        Series("bound B", [t for t, _ in bound], [y for _, y in bound], 1),
        Series("log-likelihood ℓ", times, heights, 0, top),
    ]
    return Plot(
        "Log-likelihood and its lower bound",
        "step t",
        "log-likelihood",
        series,
        _span(path),
        limit_name="" if top is None else "the maximum",
    )


def distance_plot(
    tracked: Tracked, path: Trajectory, followed: Sequence[int], limit: Floats
) -> Plot:
    plot, ends = parameters_plot(tracked, path, followed, None), tracked.values(limit)
    series = [
        replace(curve, y=[abs(y - ends[index]) for y in curve.y])
        for curve, index in zip(plot.series, followed, strict=True)
    ]
    title = "Distance from the limit, on a log scale"
    return Plot(title, plot.x_label, "distance", series, plot.x_range, log_y=True)


def settled_from(story: Tracked, settling: Settling) -> str:
    """`settled to 2, 3 and 4 decimals from t = 4, 9 and 14`."""
    known = {digits: t for digits, t in sorted(settling.at.items()) if t is not None}
    if not known:
        horizon = story.when(f"{settling.horizon:,}")
        return prose(f"not settled to {min(settling.at)} decimals by {{when}}", when=horizon)
    places, times = listed(map(str, known)), listed(f"{t:,}" for t in known.values())
    decimals = "decimal" if places == "1" else "decimals"
    return prose(f"settled to {places} {decimals} from {{when}}", when=story.when(times))


def _span(path: Trajectory) -> tuple[float, float]:
    """Room to the right, in jumps, so that the curves grow instead of being rescaled each step."""
    return 0, min((end for end in (6, 10, 20, 50) if end > path.now.t), default=path.now.t)
