"""The side of a table: its rows' labels, and the corner above them."""

from operator import getitem

from rich.cells import cell_len

from solvers.names import printable
from solvers.working import Table
from solvers.working.table import Labels, without_repeats
from tui.render.abridge import abridged
from tui.render.lines import pad

_LONGEST_NAME = 32


class Stub:
    """Every line of it is `width` wide."""

    def __init__(self, table: Table, rows: range) -> None:
        self._names = table.row_names or ("",)
        short = abridged({*self._names, *table.column_names}, _LONGEST_NAME)
        self._down = tuple(short[name] for name in self._names)
        self._across = tuple(short[name] for name in table.column_names) or ("",)
        labels = table.rows if len(rows) == len(table.rows) else table.rows[rows.start : rows.stop]
        self._rows = list(without_repeats(labels))
        self._used = [{row[layer] for row in self._rows} for layer in range(len(self._down))]
        self._widths = self._measure()
        self._lines: list[str] = []

    @property
    def width(self) -> int:
        return sum(self._widths) + 2 * len(self._widths) - 1

    def share(self, width: int) -> int:
        """How much of a screen's width it keeps, when it gives way to the columns."""
        return min(self.width, max(width * 2 // 5, min(5 * len(self._widths), width - 9)))

    def narrow(self, width: int) -> None:
        """Cut the widest layers until it fits."""
        for most in range(min(max(self._widths), width), 0, -1):
            self._widths = [min(own, most) for own in self._widths]
            if self.width <= width:
                return

    def lines(self) -> list[str]:
        if not self._lines:
            layers = zip(self._used, self._widths, strict=True)
            padded = [
                {label: pad(short, width) for label, short in abridged(used, width).items()}
                for used, width in layers
            ]
            self._lines = ["  ".join(map(getitem, padded, row)) + " " for row in self._rows]
        return self._lines

    def corner(self, layer: int) -> str:
        """A layer's name. The innermost shares its place with the rows' names: `ML \\ Maths`."""
        name = self._across[layer]
        if layer < len(self._across) - 1:
            return pad(name, self.width - 1, ">") + " "
        side = "  ".join(
            pad(abridged(self._names, min(width, _LONGEST_NAME))[own], width)
            for own, width in zip(self._names, self._widths, strict=True)
        ).rstrip()
        return pad(f"{side} \\ {name}" if side and name else side or name, self.width - 1) + " "

    def _measure(self) -> list[int]:
        names, (*outer, inner) = _widths(self._down), _widths(self._across)
        names[-1] += inner + (3 if inner and any(names) else 0)
        labels = (max(_widths(tuple(used)), default=0) for used in self._used)
        widths = list(map(max, names, labels))
        widths[-1] += max(max(outer, default=0) - sum(widths) - 2 * (len(widths) - 1), 0)
        return widths


def _widths(labels: Labels) -> list[int]:
    return [cell_len(printable(label)) for label in labels]
