"""A two-way table as a textbook prints it: labels down the side and across the top."""

import re
from collections.abc import Callable, Iterator, Sequence

from solvers.errors import Ambiguous, Choice, InputError
from tui.files.amounts import COUNT_NAMES, SHARE_NAMES
from tui.files.aside import are_row_numbers, names_identifier
from tui.files.labels import is_total
from tui.files.numerals import any_number, is_number
from tui.files.raw import Block, Pass, RawTable, block_of
from tui.files.text.body import Body
from tui.files.text.head import Head
from tui.files.text.layout import header_cells

_NOBODY = ("", "-", "–", "—", ".")
_SMALL = 50


def two_way_names(head: Head, top: int, told: bool, name: str) -> tuple[str, str] | None:
    """The names of its two variables, if the table is a two-way one."""
    corner, *across = _inside_bars(header_cells(head, top))
    body = [_inside_bars(cells) for cells in head.rows[top + 1 :]]
    side_name, top_name = corner, ""
    if "\\" in corner or (told and "/" in corner):
        side_name, top_name = re.split(r"\s*\\+\s*" if "\\" in corner else r"\s*/\s*", corner)[:2]
    elif top and head.filled(top - 1) == 1 and not head.rows[top - 1][0]:
        top_name = "".join(head.rows[top - 1])
    elif corner and body and body[0][0] and not any(body[0][1:]) and len(body) > 2:
        side_name, top_name = body.pop(0)[0], corner  # As pandas prints it.
    if told:
        return side_name, top_name
    body = [cells for cells in body if any(cells[1:])]
    side, values = [cells[0] for cells in body], _counts_inside(body)
    if not head.whole or not values or not across or len(set(side)) < len(side):
        return None
    if top_name and ("\\" in corner or len(across) > 1):
        return side_name, top_name
    whole = all(value == int(value) for value in values)
    if len(side) < 2 or len(across) < 2 or not (whole or _sums_to_one(across, body)):
        return None
    numbered = are_row_numbers(side, gaps=True)
    if not corner and not numbered:
        return None if _flags(values, side) else ("", "")
    if numbered and not corner and not all(map(is_number, across)):
        return None
    if len(side) <= _SMALL and (not whole or max(values) > len(side)):
        if " / " in corner:
            return two_way_names(head, top, True, name)
        if not names_identifier(corner) and not _lists_counts(across):
            raise _doubt(name)
    return None


def _flags(values: Sequence[float], side: Sequence[str]) -> bool:
    """Whether these are the coded answers of many named people, as in a saved data frame."""
    return len(side) > _SMALL and max(values) <= 10


def _lists_counts(across: Sequence[str]) -> bool:
    return any(cell.casefold() in COUNT_NAMES | SHARE_NAMES for cell in across)


def _inside_bars(cells: list[str]) -> list[str]:
    """A Markdown table has a bar at each end of its lines."""
    return cells[1:-1] if len(cells) > 3 and not cells[0] and not cells[-1] else cells


def _counts_inside(body: Sequence[Sequence[str]]) -> list[float]:
    """The numbers inside, or nothing if anything else is there."""
    values = []
    for cells in body:
        for cell in cells[1:]:
            if cell not in _NOBODY:
                values.append(any_number(cell))
                if not abs(values[-1]) >= 0:
                    return []
    return values


def _sums_to_one(across: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    inside = [
        [
            cells[0],
            *(cell for label, cell in zip(across, cells[1:], strict=False) if not is_total(label)),
        ]
        for cells in body
        if not is_total(cells[0])
    ]
    return abs(sum(_counts_inside(inside)) - 1) < 0.02


def _doubt(name: str) -> Ambiguous:
    return Ambiguous(
        f"Is {name} a two-way table of counts, or does it have a row for each person?",
        "Give --crosstab or --no-crosstab.",
        [
            Choice("A two-way table of counts", {"crosstab": True}),
            Choice("A row for each person", {"crosstab": False}),
        ],
    )


def melted(body: Body, names: tuple[str, str], form: Callable[[], str]) -> RawTable:
    """The table as a row for each of its cells."""
    layout, met = body.layout, Pass([], has_totals=True)
    records = [row for row in body.rows(met) if "".join(row.cells[1:]).strip()]
    used = [
        j
        for j, heading in enumerate(layout.headings)
        if heading or any(row.cells[j].strip() for row in records)
    ]
    if len(used) < 2 or not records:
        raise InputError(
            f"{body.source.name} is no two-way table: that needs labels down the side and across "
            "the top, and counts inside. Leave out --crosstab."
        )
    side, *across = used
    rows, places = [], []
    for record in records:
        for j in across:
            cell = record.cells[j].strip()
            rows.append([record.cells[side], layout.headings[j], "0" if cell in _NOBODY else cell])
            places.append(f"line {record.line:,}")

    def blocks(wanted: Pass) -> Iterator[Block]:
        yield block_of(rows, wanted.columns, places.__getitem__)

    semicolons = body.dialect.mark == ";"
    return RawTable(
        body.source.name,
        [*names, "count"],
        rows,
        blocks,
        form,
        layout.notes,
        two_way=True,
        decimal_comma=semicolons,
    )
