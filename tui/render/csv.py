"""A working's tables as tidy CSV: a column for each variable, then one for each measure."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from solvers.errors import InputError
from solvers.names import printable
from solvers.numbers import Style
from solvers.working import Bar, Boards, Cell, Table, Working

FORMULA = r"^\s*[=+\-@]|^[\t\r]"
NUMBER = r"^\s*[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?\s*$"


@lru_cache(maxsize=4096)
def inert(text: str) -> str:
    """With a leading apostrophe, if a spreadsheet would otherwise run it as a formula."""
    return f"'{text}" if re.match(FORMULA, text) and not re.match(NUMBER, text) else text


def tables_csv(working: Working) -> str:
    """Several tables each follow their title, with a blank line between them."""
    tables = [table for block in working.blocks for table in _tables(block)]
    if not tables:
        raise InputError("There is no table here to write as CSV. Choose another format.")
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    for number, table in enumerate(tables):
        heading = [[], [table.title]][number == 0 :] if len(tables) > 1 else []
        rows = [*heading, *_tidy(table, working.style)]
        writer.writerows([inert(printable(text)) for text in row] for row in rows)
    return out.getvalue()


def _tables(block: object) -> list[Table]:
    if isinstance(block, Boards):
        return [grid.table() for grid in block.grids]
    return [block] if isinstance(block, Table) else []


def _tidy(table: Table, style: Style) -> Iterator[list[str]]:
    variables = [layer for layer, name in enumerate(table.column_names) if name]
    # For each combination of the variables across the top, the column that holds each measure.
    groups: dict[tuple[str, ...], dict[str, int]] = {}
    for column, labels in enumerate(table.columns):
        if table.rows and isinstance(table.cell(0, column).value, Bar):
            continue
        measure = " ".join(text for i, text in enumerate(labels) if i not in variables).strip()
        groups.setdefault(tuple(labels[i] for i in variables), {})[measure or table.value] = column
    measures = list(dict.fromkeys(measure for group in groups.values() for measure in group))
    yield [*table.row_names, *(table.column_names[i] for i in variables), *measures]
    for row, side in enumerate(table.rows):
        for top, group in groups.items():
            cells = [table.cell(row, group[m]) if m in group else Cell("") for m in measures]
            yield [*side, *top, *(_value(cell, style) for cell in cells)]


def _value(cell: Cell, style: Style) -> str:
    text = (replace(cell, signed=False) if cell.signed else cell).text(style)
    return text if isinstance(cell.value, str) else text.replace("−", "-")
