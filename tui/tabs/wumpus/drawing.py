"""Rooms as lines of text, as large as the space allows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rich.color import Color, blend_rgb
from rich.segment import Segment
from rich.style import Style as Ink

from solvers.numbers import Style
from solvers.wumpus import Board, Room
from tui.render.lines import Line
from tui.render.look import Look
from tui.tabs.wumpus.scene import AT_ODDS, Face, Tag, brief

_TALLEST = 6
# The lines that meet at a crossing, by its row and column: first, inner or last.
_JOINTS = ("┌┬┐", "├┼┤", "└┴┘")


class Size(NamedTuple):
    """The characters inside one room, and whether walls are drawn round it."""

    width: int
    height: int = 1
    walls: bool = False

    @property
    def compact(self) -> bool:
        return self.width <= 2

    def fitting(self, board: Board, width: int, height: int) -> tuple[int, int]:
        """How many columns and rows show, beside their numbers."""
        across = (width - len(f"{board.height} ") - self.walls) // (self.width + self.walls)
        down = (height - 1) // (self.height + self.walls)
        return min(max(across, 1), board.width), min(max(down, 1), board.height)


def choose_size(board: Board, width: int, height: int, least: int, compact: bool) -> Size:
    """The largest that shows the whole board, or else one that scrolls. `least` fits a number."""
    whole = board.width, board.height
    if compact:
        return Size(2 if Size(2).fitting(board, width, height)[0] == board.width else 1)
    widest = (width - len(f"{board.height} ") - 1) // board.width - 1
    for tall in range(_TALLEST, 0, -1):
        size = Size(min(widest, max(least + 2, 2 * tall + 6)), tall, True)
        if size.width >= max(least, 2 * tall + 1) and size.fitting(board, width, height) == whole:
            return size
    return Size(least + 1)


def room_lines(face: Face, size: Size, style: Style, look: Look) -> list[Segment]:
    """The inside of one room: a segment for each of its lines."""
    ground, tags = _ground(face, look), face.tags
    if size.compact:
        ink = _inked(ground, tags[:1], look) if tags or not face.heat else ground + look.dim
        return [Segment(face.glyph.rjust(size.width), ink)]
    # Without walls, a space parts each room from the next.
    width = size.width - (not size.walls)
    value = face.value if isinstance(face.value, str | None) else brief(face.value, style, width)
    if value and size.height == 1:
        value = value.replace("0.", ".", 1)
        signs = "".join(tag.sign for tag in tags if tag.sign != value)[: width - len(value)]
        rows = [((signs + value).rjust(min(width, style.digits + 2)), _inked(ground, tags, look))]
    else:
        rows = [(value, ground + (look.strong if tags else None))] if value else []
        # Each tag has a line to itself while there are enough, and the rest share the last.
        own = size.height - len(rows) - 1
        for line in filter(None, (*([tag] for tag in tags[:own]), tags[own:])):
            rows.append((_together(line, width), _inked(ground, line, look)))
    blank = [("", ground)]
    rows = (blank * ((size.height - len(rows)) // 2) + rows + blank * size.height)[: size.height]
    return [Segment(f"{text:^{size.width}}"[: size.width], ink) for text, ink in rows]


def _words(tag: Tag, width: int) -> str:
    """A sign that is not just the word's initial is shown too, where it fits."""
    both = f"{tag.sign} {tag.word}"
    needless = tag.sign == "·" or tag.word.lower().startswith(tag.sign.lower())
    options = [tag.word] if needless else [both, tag.word]
    return next((text for text in options if len(text) <= width), tag.sign)


def _together(tags: Sequence[Tag], width: int) -> str:
    first, *rest = tags
    signs = " ".join(tag.sign for tag in rest)
    words = _words(first, width - len(signs) - bool(signs))
    text = f"{words} {signs}".strip()
    return text if len(text) <= width else text.replace(" ", "")


def _ground(face: Face, look: Look) -> Ink:
    if AT_ODDS in face.tags:
        return look.warning + Ink(reverse=True)
    if face.visited:
        return _tint(look)
    return look.dim if face.heat is None else look.heat(face.heat)


@lru_cache(maxsize=8)
def _tint(look: Look) -> Ink:
    """Visited rooms are cool, where danger is warm."""
    if not look.cold or not look.accent.color:
        return Ink.null()
    colour = blend_rgb(look.cold, look.accent.color.get_truecolor(), 0.13)
    return Ink(bgcolor=Color.from_triplet(colour))


def _inked(ground: Ink, tags: Sequence[Tag], look: Look) -> Ink:
    """Signs keep their own colours only on a cool ground, where those can be read."""
    if not tags or ground.reverse or (ground.bgcolor and ground not in (_tint(look), look.heat(0))):
        return ground
    if tags[0].colour is None:
        return ground + (look.dim if tags[0].sign == "·" else look.strong)
    return ground + look.series(tags[0].colour) + look.strong


@dataclass(frozen=True)
class Sketch:
    """Some columns and rows of a board, the top row first, with their numbers and the cursor."""

    columns: range
    rows: range
    size: Size
    margin: int
    cursor: Room
    focused: bool
    look: Look
    inside: Callable[[Room], list[Segment]]

    @property
    def width(self) -> int:
        return (
            self.margin + self.size.walls + len(self.columns) * (self.size.width + self.size.walls)
        )

    @property
    def height(self) -> int:
        return 1 + len(self.rows) * (self.size.height + self.size.walls)

    def room_at(self, x: int, y: int) -> Room | None:
        size = self.size
        across = (x - self.margin - size.walls) // (size.width + size.walls)
        down = (y - size.walls) // (size.height + size.walls)
        if 0 <= across < len(self.columns) and 0 <= down < len(self.rows):
            return Room(self.columns[across], self.rows[down])
        return None

    def lines(self) -> Iterator[Line]:
        for row in self.rows:
            if self.size.walls:
                yield self._wall(row)
            rooms = [self.inside(Room(column, row)) for column in self.columns]
            for line in range(self.size.height):
                number = f"{row} " if line == (self.size.height - 1) // 2 else ""
                ink = self.look.heading if row == self.cursor.row else self.look.dim
                parts = [room[line] for room in rooms]
                yield [Segment(number.rjust(self.margin), ink), *self._across(row, parts)]
        yield self._wall(self.rows[-1] - 1) if self.size.walls else self._numbers()

    @property
    def _frame(self) -> Ink:
        return self.look.strong if self.focused else self.look.dim

    def _across(self, row: int, parts: Line) -> Line:
        here = row == self.cursor.row and self.cursor.column in self.columns
        at = self.cursor.column - self.columns.start
        if not self.size.walls:
            if here:
                ink = self.look.cursor if self.focused else self.look.idle_cursor
                parts[at] = Segment(parts[at].text, ink)
            return list(Segment.simplify(parts))
        walls = [Segment("│", self.look.faint)] * (len(parts) + 1)
        if here:
            walls[at] = walls[at + 1] = Segment("┃", self._frame)
        return [*(part for pair in zip(walls, parts, strict=False) for part in pair), walls[-1]]

    def _wall(self, above: int) -> Line:
        """The wall along the top of a row. The lowest carries the columns' numbers."""
        last = above < self.rows[-1]
        joints = _JOINTS[0 if above == self.rows[0] else 2 if last else 1]
        heavy = {above: "┏┓", above + 1: "┗┛"}.get(self.cursor.row)
        line = [Segment(" " * self.margin), Segment(joints[0], self.look.faint)]
        for column in self.columns:
            joint = joints[2 if column == self.columns[-1] else 1]
            dash, ink = "─", self.look.faint
            if heavy and column == self.cursor.column:
                dash, ink, joint = "━", self._frame, heavy[1]
                line[-1] = Segment(heavy[0], ink)
            label = f" {column} " if last else ""
            spare = self.size.width - len(label)
            line += [
                Segment(dash * (spare // 2), ink),
                Segment(label, self._number_ink(column)),
                Segment(dash * (spare - spare // 2), ink),
                Segment(joint, ink),
            ]
        return line

    def _numbers(self) -> Line:
        """Every column's number if there is room, and otherwise every fifth or tenth."""
        width = self.size.width
        every = {1: 10, 2: 5}.get(width, 1)
        line, used = [Segment(" " * self.margin)], 0
        for place, column in enumerate(self.columns):
            start = place * width + (width - 1 if self.size.compact else 0)
            if (column % every == 0 or not place) and start >= used:
                label = f"{column} " if self.size.compact else f"{column:^{width}}"
                line.append(Segment(" " * (start - used) + label, self._number_ink(column)))
                used = start + len(label)
        return line

    def _number_ink(self, column: int) -> Ink:
        return self.look.heading if column == self.cursor.column else self.look.dim
