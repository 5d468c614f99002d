"""Parquet files, read a slice at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import polars as pl

from solvers.errors import InputError
from tui.files.frames import columns_of
from tui.files.raw import Block, Pass, RawTable
from tui.files.source import Source

_BLOCK_CELLS = 6_000_000


def open_parquet(source: Source) -> RawTable:
    stored = source.stored
    with _explained(source):
        scan = pl.scan_parquet(stored.resolve() if isinstance(stored, Path) else stored, glob=False)
        schema = scan.collect_schema()
        height = scan.select(pl.len()).collect().item()
        text = [_as_text(j, kind).alias(str(j)) for j, kind in enumerate(schema.values())]
        sample = scan.head(1000).select(text).fill_null("").collect().rows()

    def blocks(wanted: Pass) -> Iterator[Block]:
        step = _BLOCK_CELLS // max(len(text), 1)
        for start in range(0, height, step):
            with _explained(source):
                picked = [text[j] for j in wanted.columns or [0]]
                frame = scan.slice(start, step).select(picked).collect()
            columns, repeats = columns_of(frame, wanted.columns, wanted.in_order)
            yield Block(
                columns, repeats, partial(_place, frame, start), min(1, (start + step) / height)
            )

    levels = {
        j: kind.categories.to_list()
        for j, kind in enumerate(schema.values())
        if isinstance(kind, pl.Enum)
    }
    return RawTable(source.name, schema.names(), sample, blocks, lambda: "Parquet", levels=levels)


def _as_text(position: int, kind: pl.DataType) -> pl.Expr:
    column = pl.nth(position)
    if kind.is_nested() or kind in (pl.Binary, pl.Object):
        return column.is_null().replace_strict({True: "", False: ""})
    if kind.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.dt.to_string() if kind == pl.Duration else column.cast(pl.String)


def _place(frame: pl.DataFrame, start: int, column: int, label: str) -> str:
    return f"row {start + (frame[str(column)].fill_null('') == label).arg_true()[0] + 1:,}"


@contextmanager
def _explained(source: Source) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{source.name} cannot be read as Parquet: {cause}") from None
