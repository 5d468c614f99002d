"""Excel and OpenDocument workbooks. A sheet is read as the CSV that it would be saved as."""

import csv
import io
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)

from solvers.errors import Ambiguous, Choice, InputError
from solvers.names import find, listed
from tui.files.forms.cells import label
from tui.files.limits import MAX_SHEET_CELLS
from tui.files.raw import RawTable
from tui.files.reading import Reading
from tui.files.source import Source
from tui.files.text.opening import open_text

_QUICK_BYTES = 64 << 20


def open_workbook(source: Source, reading: Reading) -> RawTable:
    data = source.whole("Save the sheet as CSV, which can be of any size.")
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if not reading.sheet and _has_far_corner(data):
            raise _too_large(f"A sheet of {source.name}")
        sheet = _choose(book, reading.sheet, source.name)
        text = _as_csv(sheet)
    except CalamineError as error:
        raise InputError(
            f"{source.name} cannot be read as a workbook ({error}). If it is an archive, unpack "
            "it; otherwise save its table as CSV."
        ) from None
    plain = replace(reading, sep=",", encoding="utf-8")
    table = open_text(replace(source, stored=text.encode()), plain)
    return replace(table, form=lambda: f"sheet '{sheet.name}'")


def _choose(book: CalamineWorkbook, typed: str, name: str) -> CalamineSheet:
    """The sheet asked for, or the only one with a table on it."""
    names, sheet_called = book.sheet_names, partial(book.get_sheet_by_name, load_merged_cells=True)
    if typed.isdecimal() and typed not in names and 0 < int(typed) <= len(names):
        return sheet_called(names[int(typed) - 1])
    if typed:
        return sheet_called(names[find(typed, names, "sheet")])
    visible = (meta for meta in book.sheets_metadata if meta.visible == SheetVisibleEnum.Visible)
    sheets = [sheet for meta in visible if (sheet := sheet_called(meta.name)).height]
    tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1] or sheets
    if not tables:
        raise InputError(f"{name} is empty.")
    if len(tables) > 1:
        raise Ambiguous(
            f"Which sheet of {name}: {listed((sheet.name for sheet in tables), 'or')}?",
            "Give --sheet NAME.",
            [Choice(sheet.name, {"sheet": sheet.name}) for sheet in tables],
        )
    return tables[0]


def _has_far_corner(data: bytes) -> bool:
    """Calamine makes room for every cell up to the last, which one stray entry can make vast."""
    with suppress(BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        archive = ZipFile(io.BytesIO(data))
        for part in archive.infolist():
            if part.filename.startswith("xl/worksheets/") and part.file_size < _QUICK_BYTES:
                xml = archive.read(part)
                # The stated extent also covers cells that have only a format, which cost nothing.
                stated = re.findall(rb'<dimension ref="\w+:([A-Z]+)(\d+)', xml[:4096])
                filled = rb'<c r="([A-Z]+)(\d+)"[^>/]*>(?!</c>)'
                if _too_far(stated) and _too_far(re.findall(filled, xml)):
                    return True
    return False


def _too_far(cells: list[tuple[bytes, bytes]]) -> bool:
    columns = {letters for letters, _ in cells}
    widths = (reduce(lambda sofar, letter: 26 * sofar + letter - 64, name, 0) for name in columns)
    return bool(cells) and max(widths) * max(int(row) for _, row in cells) > MAX_SHEET_CELLS


def _too_large(sheet: str) -> InputError:
    return InputError(
        f"{sheet} spans over {MAX_SHEET_CELLS:,} cells. Clear any stray cell far from the table, "
        "or save it as CSV."
    )


def _as_csv(sheet: CalamineSheet) -> str:
    if sheet.height * sheet.width > MAX_SHEET_CELLS:
        raise _too_large(f"Sheet '{sheet.name}'")
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(_rows(sheet))
    return out.getvalue()


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    """From the sheet's first row, so that line numbers are row numbers."""
    if not sheet.start:
        return
    merged_down = {
        (row, left - sheet.start[1])
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or ()
        for row in range(top + 1, min(bottom, sheet.total_height) + 1)
    }
    above: list[str] = []
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows):
        cells = [cell.value if isinstance(cell, CellError) else label(cell) for cell in row]
        if merged_down and any(cells):
            # A label that is merged down several rows belongs to each of them.
            cells = [
                above[j] if (number, j) in merged_down and above else cell
                for j, cell in enumerate(cells)
            ]
        yield cells
        above = cells if any(cells) else above
