"""Opening delimited or aligned text."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import cast

from solvers.counts import Kind
from solvers.errors import InputError
from tui.files.limits import MAX_RECORD_BYTES, check_width
from tui.files.raw import Block, Column, Pass, RawTable
from tui.files.reading import Reading
from tui.files.saved import MARKER, unescaped
from tui.files.source import Source
from tui.files.text import chunks
from tui.files.text.body import Body
from tui.files.text.decoding import Decoder
from tui.files.text.dialect import BadQuote, Dialect, Record, choose_dialect
from tui.files.text.head import Head
from tui.files.text.layout import Layout, has_header, lay_out, table_start
from tui.files.text.two_way import melted, two_way_names

_HEAD_BYTES = 1 << 18
_HEAD_LINES = 30
_HEAD_ROWS = 2000


def open_text(source: Source, reading: Reading) -> RawTable:
    decoder, skip = Decoder(source.name, reading.encoding), reading.skip or 0
    text, whole = _first_lines(source, decoder, skip)
    if saved := MARKER.match(text):
        return _open_saved(source, decoder, text, cast(Kind, saved["kind"]), skip, saved["mark"])
    if re.match(r"\s*(?:[\[{]\s*[\[{\"].*[:\n]|<[?!]|<html|<table|%PDF)", text):
        raise InputError(f"{source.name} is not a table of text. Save its table as CSV.")
    dialect = choose_dialect(text, reading.separator, source.name)
    records = _first_records(text, dialect, skip, whole)
    if records:  # Before so many columns are looked into.
        check_width(source.name, len(records[len(records) // 2].cells))
    head = Head(records, whole and len(records) < _HEAD_ROWS)
    if not head.rows:
        raise InputError(f"{source.name} is empty{' after the skipped lines' * bool(skip)}.")
    top = table_start(head) if reading.skip is None else 0

    def form() -> str:
        return ", ".join(filter(None, (dialect.name, _encoding_name(decoder.encoding))))

    names = None
    if reading.crosstab or (reading.crosstab is None and _may_be_two_way(reading)):
        names = two_way_names(head, top, bool(reading.crosstab), source.name)
    header = True if names else reading.header
    header = has_header(head, top, source.name) if header is None else header
    body = Body(source, decoder, dialect, lay_out(head, top, header, dialect))
    if names:
        return melted(body, names, form)
    layout = body.layout
    notes = [*layout.notes, *["The first row is data, not names."] * (not header)]
    return RawTable(
        source.name,
        layout.headings,
        layout.sample,
        body.blocks,
        form,
        notes,
        decimal_comma=dialect.mark == ";",
    )


def _may_be_two_way(reading: Reading) -> bool:
    return reading.header is not False and not (reading.count or reading.no_count or reading.weight)


def _first_lines(source: Source, decoder: Decoder, skip: int) -> tuple[str, bool]:
    """Enough whole lines to judge the file by, and whether they are all of it."""
    data = b""
    for piece, _ in chunks.pieces(source, decoder, skip, _HEAD_BYTES):
        enough = len(data) >= _HEAD_BYTES // 2 and data.count(b"\n") > _HEAD_LINES
        if enough or len(data) > MAX_RECORD_BYTES:
            if b"\n" not in data:
                raise InputError(f"{source.name} has no line ends, so it is not a table.")
            return data[: data.rfind(b"\n") + 1].decode(), False
        data += piece
    return data.decode() + "\n" * (not data.endswith(b"\n")), True


def _first_records(text: str, dialect: Dialect, skip: int, whole: bool) -> list[Record]:
    records: list[Record] = []
    # The text may stop in the middle of a quoted cell.
    with suppress(*[] if whole else [BadQuote]):
        records.extend(islice(dialect.records(text, skip + 1), _HEAD_ROWS))
    return records


def _encoding_name(encoding: str) -> str:
    name = codecs.lookup(encoding or "utf-8").name
    return "" if name.startswith("utf-8") else name.upper().replace("CP125", "Windows-125")


def _open_saved(
    source: Source, decoder: Decoder, text: str, kind: Kind, skip: int, mark: str
) -> RawTable:
    """A file that this program saved, in which nothing is left to judge."""
    dialect = Dialect(mark or ",")
    _, header, *rest = _first_records(text + "\n", dialect, skip, whole=False)
    if not header.cells:
        raise InputError(f"{source.name} has no table under its first line.")
    sample = [row.cells for row in rest if len(row.cells) == len(header.cells)]
    start = rest[0].line if rest else header.line + 1
    body = Body(source, decoder, dialect, Layout(header.cells, start, sample, saved_as=kind))

    def blocks(wanted: Pass) -> Iterator[Block]:
        for block in body.blocks(wanted):
            columns = {
                j: Column(list(map(unescaped, column.labels)), column.codes)
                for j, column in block.columns.items()
            }
            yield replace(block, columns=columns)

    headings = list(map(unescaped, header.cells))
    return RawTable(source.name, headings, sample, blocks, lambda: "saved table", saved_as=kind)
