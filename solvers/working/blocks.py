"""A working is a title and a list of blocks.

All text is plain: a paragraph is a `str`, and signs are Unicode. Renderers do the escaping.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from solvers.numbers import Style
from solvers.working.expr import Expr, Symbol
from solvers.working.table import Cell, Table


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Equation:
    """Prints as `name = formula = formula with its numbers = value`.

    `result` holds the solver's own answer; tests check that `formula` evaluates to it.
    """

    result: Symbol
    formula: Expr
    reason: str = ""


class Line(NamedTuple):
    """One line of a proof. Its reason comes first, and leads into it.

    `text` is Unicode and `tex` is LaTeX; neither may hold users' labels. Both can run to several
    lines, with a newline in `text`, and `\\\\` and an `&` on each line in `tex`.
    """

    reason: str
    text: str
    tex: str


@dataclass(frozen=True)
class Proof:
    lines: Sequence[Line]


@dataclass(frozen=True)
class Grid:
    """A board, top row first. `origin` numbers its sides, from the bottom left [column, row]."""

    caption: str
    rows: Sequence[Sequence[Cell]]
    origin: tuple[int, int] | None = (1, 1)

    def table(self) -> Table:
        """The same rooms as a table, for formats that cannot draw."""
        left, bottom = self.origin or (1, 1)
        rows = [(str(bottom + i),) for i in reversed(range(len(self.rows)))]
        columns = [(str(left + i),) for i in range(len(self.rows[0]))]
        return Table(self.caption, ("row",), rows, ("column",), columns, self._room)

    def _room(self, row: int, column: int) -> Cell:
        return self.rows[row][column]


@dataclass(frozen=True)
class Boards:
    """Grids side by side, wrapping as the page requires."""

    grids: Sequence[Grid]


Block: TypeAlias = str | Heading | Bullets | Equation | Proof | Table | Boards


@dataclass(frozen=True)
class Working:
    """A document, from one cell's sum to a whole worked solution.

    A cell's working leads with what matters most, since a short pane shows only its start.
    """

    title: str
    blocks: Sequence[Block]
    style: Style = field(default_factory=Style)

    def _repr_markdown_(self) -> str:
        from solvers.working.markdown import markdown

        return markdown(self)
