"""A plot as lines of Braille dots. Each curve is named at its end, so colour is only a help."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment

from solvers.counts import Floats
from solvers.numbers import rounded
from solvers.working import Plot, Series
from tui.render.abridge import abridged
from tui.render.lines import Line, pad, side_by_side
from tui.render.look import Look

_DOTS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])
_SHARED_HEIGHT, _STRIP_WIDTH = 12, 18
_MARKED_GAP = 3


def chart(plot: Plot, width: int, height: int, look: Look) -> list[Line]:
    if width < 16 or height < 3 or not plot.series:
        return []
    strips = plot.series[: max(width // _STRIP_WIDTH, 1)]
    if plot.separable and (height < _SHARED_HEIGHT or len(strips) == len(plot.series)):
        each = width // len(strips) - 1
        pictures = [_strip(plot, s, each, height, look) for s in _named_within(strips, each)]
        return side_by_side(pictures, width, gap=1)
    return _axes(plot, width, height, look, named=True)


def _named_within(series: Sequence[Series], width: int) -> list[Series]:
    short = abridged([each.name for each in series], width)
    return [replace(each, name=short[each.name]) for each in series]


def _strip(plot: Plot, series: Series, width: int, height: int, look: Look) -> list[Line]:
    """One series on its own scale, since a shared one flattens curves that are far apart."""
    name = Segment(pad(series.name, width, "^"), look.series(series.colour))
    alone = replace(plot, series=[series], y_range=None, x_label=plot.x_label.split()[-1])
    return [[name], *_axes(alone, width, height - 1, look, named=False)]


@dataclass(frozen=True)
class _Scale:
    low: float
    high: float
    log: bool
    whole: bool = False

    @classmethod
    def over(cls, values: Sequence[float], log: bool) -> "_Scale":
        placed = cls(0, 1, log).share(values)
        placed = placed[np.isfinite(placed)]
        low, high = (placed.min(), placed.max()) if placed.size else (0, 1)
        if high - low < 1e-9 * max(abs(low), 1):
            low, high = (low - 1, high + 1) if log else (low - 0.01 * (low != 0), high + 0.01)
        if log:
            return cls(math.floor(low), math.ceil(high), log)
        return cls(low, high, log, whole=high - low > 1 and low % 1 == high % 1 == 0)

    def share(self, values: Sequence[float]) -> Floats:
        """How far along the axis each value lies."""
        with np.errstate(divide="ignore", invalid="ignore"):
            placed: Floats = (
                np.log10(np.array(values, float)) if self.log else np.array(values, float)
            )
        return (placed - self.low) / (self.high - self.low)

    def ticks(self, most: int) -> dict[float, str]:
        """Round values and how far along they lie; the two ends, if there is room for no more."""
        span = self.high - self.low
        if most < 3:
            return {0: self._label(self.low, span / 10), 1: self._label(self.high, span / 10)}
        power = 10.0 ** math.floor(math.log10(span / most))
        unit = next(power * m for m in (1, 2, 5, 10) if span / (power * m) <= most)
        unit = max(unit, 1) if self.log or self.whole else unit
        steps = range(math.ceil(self.low / unit - 1e-9), math.floor(self.high / unit + 1e-9) + 1)
        return {(i * unit - self.low) / span: self._label(i * unit, unit) for i in steps}

    def _label(self, value: float, unit: float) -> str:
        if self.log:
            return f"{10**value:.0f}" if 0 <= value < 5 else f"1e{value:.0f}".replace("-", "−")
        return rounded(value, 0 if self.whole else max(-math.floor(math.log10(unit * 1.001)), 0))


def _axes(plot: Plot, width: int, height: int, look: Look, named: bool) -> list[Line]:
    limits = [series.limit for series in plot.series if series.limit is not None]
    across = _Scale.over(
        [x for s in plot.series for x in s.x] + [*(plot.x_range or ())], plot.log_x
    )
    up = _Scale.over(
        [y for s in plot.series for y in s.y] + limits + [*(plot.y_range or ())], plot.log_y
    )
    rows = height - 1
    ticks = {
        round((1 - share) * (4 * rows - 1)) // 4: label
        for share, label in up.ticks(rows * 2 // 5 if rows > 7 else 2).items()
    }
    side = max(map(len, ticks.values()), default=0)
    legend = min(max(cell_len(s.name) for s in plot.series) + 1, width * 2 // 5) if named else 0
    columns = max(width - side - 1 - legend, 2)

    canvas = _Canvas(columns, rows)
    for series in plot.series:
        if series.limit is not None:
            canvas.level(up.share([series.limit])[0], series.colour)
    for series in plot.series:
        canvas.curve(across.share(series.x), up.share(series.y), series)
    names = _names(_named_within(plot.series, legend - 1), up, rows) if named else {}

    lines = []
    for row in range(rows):
        axis = Segment(f"{ticks.get(row, ''):>{side}}{'┤' if row in ticks else '│'}", look.dim)
        lines.append([axis, *canvas.line(row, look)])
        if ending := names.get(row):
            lines[-1].append(Segment(" " + ending.name, look.series(ending.colour)))
    return [*lines, [Segment(" " * side + _x_axis(plot, across, columns), look.dim)]]


def _x_axis(plot: Plot, scale: _Scale, columns: int) -> str:
    """Numbers where they belong along the rule, and the label in the widest gap between them."""
    rule = "─" * columns
    for share, label in scale.ticks(columns // 10).items():
        start = max(min(round(share * (columns - 1)) - len(label) // 2, columns - len(label)), 0)
        rule = rule[:start] + label + rule[start + len(label) :]
    gap, title = max(re.findall("─*", rule)[::-1], key=len), f" {plot.x_label} "
    if cell_len(title) + 2 > len(gap):
        return f"└{rule}"
    before, _, after = rule.rpartition(gap)
    return f"└{before}{pad(title, len(gap), '^', '─')}{after}"


def _names(series: Sequence[Series], scale: _Scale, rows: int) -> dict[int, Series]:
    """Each name on the free row nearest to where its curve ends."""
    placed: dict[int, Series] = {}
    for one in series[:rows]:
        ends = scale.share([*one.y] if one.limit is None else [one.limit])
        ends = ends[np.isfinite(ends)]
        wanted = (1 - ends[-1]) * rows - 0.5 if ends.size else rows
        placed[min(set(range(rows)) - set(placed), key=lambda row: abs(row - wanted))] = one
    return placed


class _Canvas:
    def __init__(self, columns: int, rows: int) -> None:
        self.dots = np.zeros((rows, columns), int)
        self.colours = np.zeros((rows, columns), int)
        self.limits = np.zeros((rows, columns), int)

    def level(self, share: float, colour: int) -> None:
        if math.isfinite(share):
            y = round((1 - share) * (4 * len(self.dots) - 1))
            self.limits[y // 4] = _DOTS[y % 4, 0]
            self.colours[y // 4] = colour

    def curve(self, x: Floats, y: Floats, series: Series) -> None:
        rows, columns = self.dots.shape
        shown = np.isfinite(x) & np.isfinite(y)
        x, y = x[shown] * (2 * columns - 1), (1 - y[shown]) * (4 * rows - 1)
        if series.joined and len(x) > 1:
            travelled = np.append(0, np.maximum(abs(np.diff(x)), abs(np.diff(y))).cumsum())
            stops = np.append(np.arange(0, travelled[-1], 0.7), travelled[-1])
            self._mark(np.interp(stops, travelled, x), np.interp(stops, travelled, y), series)
        if len(x) == 1 or not series.joined:
            self._mark(x, y, series, large=True)
        elif rows > 7 and len(x) and np.diff(x).min() >= 2 * _MARKED_GAP:
            # A large dot sits in the middle of its character, which could be off the curve.
            for right, down in ((-1, 0), (1, 0), (0, -1), (0, 1)):
                around = (x + right).clip(0, 2 * columns - 1), (y + down).clip(0, 4 * rows - 1)
                self._mark(*around, series)

    def _mark(self, x: Floats, y: Floats, series: Series, large: bool = False) -> None:
        across, down = x.round().astype(int), y.round().astype(int)
        at = down // 4, across // 2
        np.bitwise_or.at(self.dots, at, 0x100 if large else _DOTS[down % 4, across % 2])
        self.colours[at] = series.colour

    def line(self, row: int, look: Look) -> Line:
        line = []
        cells = (array[row].tolist() for array in (self.dots, self.limits, self.colours))
        for dots, limit, colour in zip(*cells, strict=True):
            if dots:
                line.append(
                    Segment("●" if dots > 0xFF else chr(0x2800 + dots), look.series(colour))
                )
            else:
                line.append(Segment(chr(0x2800 + limit), look.faint) if limit else Segment(" "))
        return list(Segment.simplify(line))
