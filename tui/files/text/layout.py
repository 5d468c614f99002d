"""Where a text file's table starts: its titles, its header and any further header rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from solvers.counts import Kind
from solvers.errors import Ambiguous, Choice
from solvers.names import counted, listed
from tui.files.aside import are_row_numbers
from tui.files.numerals import is_number
from tui.files.text.dialect import MAX_TITLE_LINES, Dialect
from tui.files.text.head import Head
from tui.files.text.surveys import extra_headers, joined_headings


@dataclass(frozen=True)
class Layout:
    """What stands above the records.

    Attributes:
        start: the line of the first record.
        spare: lines end in a separator that the header lacks.
        empty_above: rows of separators alone, between the header and the first record.
        repeated_header: a pattern for the header's line, if it occurs again.
        first_cells: how often each label begins a row of the sample.
    """

    headings: Sequence[str]
    start: int
    sample: Sequence[Sequence[str]]
    notes: Sequence[str] = ()
    spare: bool = False
    empty_above: int = 0
    repeated_header: str = ""
    saved_as: Kind | None = None
    first_cells: Counter[str] = field(default_factory=Counter)

    @property
    def width(self) -> int:
        return len(self.headings)

    def repetitive(self, columns: Sequence[int]) -> bool:
        """Whether the first rows repeat in these columns, as they cannot beside an identifier."""
        return bool(columns) and len(set(map(itemgetter(*columns), self.sample))) < len(self.sample)


def table_start(head: Head) -> int:
    """The first row that is not a title, a comment or a note about the file."""
    last = min(MAX_TITLE_LINES, len(head.rows) - 1)
    top = next((row for row in range(last) if not _is_title(head, row)), last)
    for row in range(top, min(top + 10, last)):
        if head.gap_after(row) and _starts_afresh(head, top, row + 1):
            return row + 1
    # A header with too few names looks like a title, but then no header follows it.
    if top and head.filled(top - 1) > 1 and not head.gap_after(top - 1):
        return top - (head.could_be_data(top) and not _is_comment(head, top - 1))
    return top


def _is_comment(head: Head, row: int) -> bool:
    return bool(re.match(r"#+(\s|$)|//|%\s", head.rows[row][0])) and head.rows[row][0] != "#"


def _is_title(head: Head, row: int) -> bool:
    cells, filled = head.rows[row], head.filled(row)
    if _is_comment(head, row):
        return len(cells) != len(head.rows[row + 1]) or not head.could_be_data(row + 1)
    if any(head.recurs(row, j) for j, _ in head.answers(row)) or extra_headers(head, row):
        return False
    if head.usual_span == 1:
        return False
    if filled == 1:
        return bool(cells[0]) or head.span(row) < head.usual_span
    if head.span(row) < head.usual_span:
        named_below = head.only_names(row + 1) or "\\" in head.rows[row + 1][0]
        named_below = named_below and not _lacks_corner(head, row)
        return named_below or filled <= head.usual_span / 2 or bool(head.gap_after(row))
    if head.spaced(row) and not head.spaced(row + 1) and head.only_names(row + 1):
        return True  # A sentence, whose commas have spaces after them where the table's have not.
    groups_names = "" in cells[1 : head.span(row)] and head.filled(row + 1) > filled
    return groups_names and head.only_names(row + 1)


def _starts_afresh(head: Head, top: int, row: int) -> bool:
    """Whether a row after a gap is a header, and the rows above the gap are about the file."""
    above = range(top, row)
    if not head.only_names(row) or any(head.filled(i) > head.filled(row) for i in above):
        return False
    if any(head.recurs(i, j) for i in above for j, _ in head.answers(i)):
        return False
    gap = head.gap_after(row - 1)
    if all("".join(record.cells).strip() for record in gap):
        return False  # A rule, as under a header.
    columns = range(head.span(row))
    if any(head.over_numbers(row, j) for j in columns) or head.rows[top][0].endswith(":"):
        return True
    # A line of separators alone may be someone who answered nothing.
    parted = not all(record.cells for record in gap) or head.filled(top) < head.filled(row)
    return parted and all(len(set(cells := head.below(row, j))) < len(cells) for j in columns)


def _lacks_corner(head: Head, row: int) -> bool:
    """Whether the header has no cell over the rows' names, as when R prints a table."""
    body = head.rows[row + 1 :]
    if not body or any(len(cells) != len(head.rows[row]) + 1 for cells in body):
        return False
    side = [cells[0] for cells in body]
    inside = (cell for cells in body for cell in cells[1:])
    distinct = len(set(side)) == len(side) > 1 and any(cells[-1] for cells in body)
    return distinct and (are_row_numbers(side, gaps=True) or all(map(is_number, inside)))


def header_cells(head: Head, row: int) -> list[str]:
    if head.rows[row][0] == "#" and head.span(row) == head.usual_span + 1:
        return head.rows[row][1:]  # As numpy writes it.
    return [""] * _lacks_corner(head, row) + head.rows[row]


def has_header(head: Head, row: int, name: str) -> bool:
    """There is none when the first row is all numbers, or when its values occur again."""
    answers = head.answers(row)
    words = [j for j, cell in answers if not is_number(cell)]
    if not words:
        return len(answers) > 0 and _names_row_numbers(head, row)
    fresh = [j for j, _ in answers if not head.recurs(row, j)]
    if not fresh and not _is_repeated_header(head, row):
        return False
    fresh_words = set(fresh) & set(words)
    if any(head.over_numbers(row, j) for j in fresh_words) or row + 1 == len(head.rows):
        return True
    last, recurring = len(head.rows[row]) - 1, len(words) - len(fresh_words)
    counted_ends = (j in fresh and j not in words and head.over_numbers(row, j) for j in (0, last))
    all_differ = all(len(set(cells := head.below(row, j))) == len(cells) for j in fresh_words)
    mostly_recur = recurring >= 3 * len(fresh_words) or (recurring > 1 and all_differ)
    if mostly_recur or ((all_differ or recurring) and any(counted_ends)):
        shown = listed((cell for _, cell in answers), most=5)
        raise Ambiguous(
            f"Does the first row of {name} ({shown}) name the columns, or is it data?",
            "Give --header or --no-header.",
            [
                Choice("It names the columns", {"header": True}),
                Choice("It is data", {"header": False}),
            ],
        )
    return True


def _names_row_numbers(head: Head, row: int) -> bool:
    """Whether it is a data frame's header `,0,1,2`, with its empty corner over row numbers."""
    corner, *across = head.rows[row]
    return not corner and are_row_numbers(head.below(row, 0), gaps=are_row_numbers(across))


def _is_repeated_header(head: Head, row: int) -> bool:
    """Whether its values occur again only together, and seldom, as in files joined end to end."""
    first, rest = head.rows[row], head.rows[row + 1 :]
    copies = rest.count(first)
    if len(first) < 2 or copies > len(rest) / 8 or any(map(is_number, first)):
        return False
    return all(head.below(row, j).count(cell) == copies for j, cell in head.answers(row))


def lay_out(head: Head, top: int, header: bool, dialect: Dialect) -> Layout:
    """The layout of a table whose first row is `top`."""
    notes = [f"Skipped {counted(top, 'line')} above the table."] * bool(top)
    first, headings = top, [""] * max(len(cells) for cells in head.rows[top : top + 1])
    if header:
        extra = extra_headers(head, top)
        first, headings = top + 1 + extra, header_cells(head, top)
        if extra:
            headings = joined_headings(headings, head.rows[top + 1])
            notes.append(f"Skipped {counted(extra, 'extra header row')}.")
    else:
        lengths = Counter(len(cells) for cells in head.rows[top:])
        headings = [""] * max(len(headings), lengths.most_common(1)[0][0])
    body, width = head.rows[first:], len(headings)
    gap = head.gap_after(first - 1) if header else []
    repeats = header and width > 1 and head.rows[top] in body
    joint = f'"? *{re.escape(dialect.mark) or " "} *"?'
    return Layout(
        headings,
        head.line(first),
        [(cells + [""] * width)[:width] for cells in body],
        notes,
        spare=sum(len(cells) == width + 1 and not cells[-1] for cells in body) > len(body) / 2,
        empty_above=sum(bool(row.cells) and not "".join(row.cells).strip() for row in gap),
        repeated_header=f'"?{joint.join(map(re.escape, head.rows[top]))}"?' if repeats else "",
        first_cells=Counter(next(filter(None, cells)) for cells in body),
    )
