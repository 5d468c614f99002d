"""Boards to show: the percepts, a layer of probabilities, and one world."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from solvers.numbers import Style
from solvers.working import Block, Boards, Cell, Grid, Table
from solvers.wumpus.board import VISITED, Board, Room
from solvers.wumpus.explain.wording import cell
from solvers.wumpus.solution import Layer, Solution

PIT, CLEAR = "●", "–"
TITLES = {"pit": "P(pit)", "wumpus": "P(wumpus)", "danger": "P(pit or wumpus)"}

_MEANINGS = {
    "o": "visited, with nothing felt",
    "b": "visited, with a breeze",
    "s": "visited, with a stench",
    "x": "visited, with a breeze and a stench",
    "p": "a known pit",
}
_MOST_DRAWN, _PAGE_WIDTH = 12, 72
WINDOW = 9


def percepts(board: Board) -> Grid | Table:
    return _picture(
        "What is known", board, lambda r: Cell(board[r].strip("."), given=True), Style()
    )


def key(board: Board) -> str:
    """How to read `percepts`."""
    used = [mark for mark in _MEANINGS if any(mark in row for row in board.rows)]
    marks = "".join(f"; {mark} is {_MEANINGS[mark]}" for mark in used)
    return (
        f"Rooms are [column,row], counted from the bottom left. A blank room is unvisited{marks}."
    )


def chances(solution: Solution, layer: Layer, style: Style) -> Grid | Table:
    # A large board has few distinct values. `typed` keeps 1/2 apart from the estimate 0.5.
    shown = lru_cache(maxsize=4096, typed=True)(partial(cell, style=style))
    return _picture(
        TITLES[layer], solution.board, lambda room: shown(solution.chance(room, layer)), style
    )


def together(pictures: Sequence[Grid | Table]) -> list[Block]:
    grids = [picture for picture in pictures if isinstance(picture, Grid)]
    tables = [picture for picture in pictures if isinstance(picture, Table)]
    return [Boards(grids), *tables] if grids else [*tables]


def window(rooms: Sequence[Room], centre: Room) -> tuple[range, range]:
    """The columns and rows that hold these rooms, cut down to those near one of them."""

    def span(places: Sequence[int], middle: int) -> range:
        first = max(min(places), min(middle - WINDOW // 2, max(places) - WINDOW + 1))
        return range(first, min(max(places) + 1, first + WINDOW))

    columns, rows = zip(*rooms, strict=True)
    return span(columns, centre.column), span(rows, centre.row)


def world(
    board: Board, view: tuple[range, range], rooms: set[Room], pits: frozenset[Room], caption: str
) -> Grid:
    """Part of the board, with each room of a frontier shown as a pit or as clear."""

    def drawn(room: Room) -> Cell:
        if room in rooms:
            return Cell(PIT, heat=1) if room in pits else Cell(CLEAR)
        return Cell(board[room] if board[room] in VISITED + "p" else "")

    columns, rows = view
    cells = [[drawn(Room(column, row)) for column in columns] for row in reversed(rows)]
    return Grid(caption, cells, (columns.start, rows.start))


def _picture(title: str, board: Board, drawn: Callable[[Room], Cell], style: Style) -> Grid | Table:
    """A large board is a table, whose cells are made only when printed, and which can wrap."""
    columns, rows = range(1, board.width + 1), range(board.height, 0, -1)
    if max(board.width, board.height) <= _MOST_DRAWN:
        cells = [[drawn(Room(column, row)) for column in columns] for row in rows]
        longest = max(len(room.text(style)) for row in cells for room in row)
        if board.width * (longest + 3) <= _PAGE_WIDTH:
            return Grid(title, cells)
    side, top = ([(str(number),) for number in numbers] for numbers in (rows, columns))
    return Table(title, ("row",), side, ("column",), top, lambda y, x: drawn(Room(x + 1, rows[y])))
