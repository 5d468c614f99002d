"""Splitting large chunks quickly, with Polars. Whatever is irregular is left to the csv module."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

import polars as pl

from tui.files.frames import REPEATS
from tui.files.raw import Pass
from tui.files.text.chunks import Chunk, count
from tui.files.text.layout import Layout

_WORTH_GROUPING = 0.7
_AHEAD = 2


class BulkSplitter:
    """Gives a chunk's rows as a frame, or None if Polars might not read them exactly.

    It has two short cuts, each of which it gives up once the file shows that it does not pay.
    """

    def __init__(self, mark: str, layout: Layout, wanted: Pass) -> None:
        self.mark, self.layout, self.wanted, self.width = mark, layout, wanted, layout.width
        self.names = [str(column) for column in range(self.width + layout.spare)]
        self.grouping = not wanted.in_order and layout.repetitive(range(self.width))
        self.picking = not (wanted.in_order or layout.spare)
        escaped = f"\\x{ord(mark):02x}"
        cell = rf'(?:"(?:[^"]|"")*"|[^"\n{escaped}]*)'
        self.well_quoted = rf"^{cell}(?:[\n{escaped}]{cell})*$"

    def frames(self, chunks: Iterable[Chunk]) -> Iterator[tuple[Chunk, pl.DataFrame | None]]:
        """In order. A few are split ahead, so that no core waits while the file is being read."""
        waiting: deque[tuple[Chunk, Future[pl.DataFrame | None]]] = deque()
        with ThreadPoolExecutor(_AHEAD) as pool:
            for chunk in chunks:
                waiting.append((chunk, pool.submit(self._frame, chunk.data)))
                while len(waiting) > (0 if chunk.last else _AHEAD):
                    ready, frame = waiting.popleft()
                    yield ready, frame.result()

    def _frame(self, data: bytes) -> pl.DataFrame | None:
        if not data:
            return None
        frame = self._distinct_lines(data) if self.grouping else None
        if frame is None and self.picking and b'"' not in data:
            frame = self._distinct_answers(data, list(self.wanted.columns))
        return self._all_lines(data) if frame is None else frame

    def _distinct_lines(self, data: bytes) -> pl.DataFrame | None:
        """Most files repeat a few lines many times, and only those few need splitting."""
        lines = pl.scan_lines(data).group_by("line").len(REPEATS).collect(engine="streaming")
        self.grouping = len(lines) < _WORTH_GROUPING * int(lines[REPEATS].sum())
        if self.width > 1:
            lines = lines.filter(pl.col("line").str.strip_chars(" ") != "")
        if b'"' in data and not lines["line"].str.contains(self.well_quoted).all():
            self.grouping = False
            return None
        frame = self._split(lines["line"].str.join("\n").cast(pl.Binary).item() + b"\n")
        if frame is None or len(frame) != len(lines):
            return None
        return frame.with_columns(lines[REPEATS])

    def _distinct_answers(self, data: bytes, columns: list[int]) -> pl.DataFrame | None:
        """Reads only some columns, which makes Polars overlook lines with too many cells.

        But if every line reaches its last cell and the separators add up, there are none.
        """
        if len(columns) == self.width or not self.layout.repetitive(columns):
            return None
        schema, last = dict.fromkeys(self.names, pl.String), self.names[-1]
        with suppress(pl.exceptions.PolarsError):
            scan = pl.scan_csv(data, has_header=False, separator=self.mark, schema=schema)
            grouped = scan.group_by({*map(str, columns), last}).len(REPEATS)
            frame = grouped.collect(engine="streaming")
            rows = int(frame[REPEATS].sum())
            if not frame[last].null_count() and count(data, self.mark) == rows * (self.width - 1):
                self.picking = len(frame) < rows / 10
                return frame
        self.picking = False
        return None

    def _all_lines(self, data: bytes) -> pl.DataFrame | None:
        quoted = b'"' in data
        if quoted and not pl.Series([data]).cast(pl.String).str.contains(self.well_quoted).item():
            return None
        frame = self._split(data)
        if frame is None or self.width == 1 or not frame["1"].null_count():
            return frame
        # Polars cannot tell a blank line from someone who answered nothing.
        if not re.search(rb"\n *\n", data) and not re.match(rb" *\n", data):
            return frame
        return None if quoted else self._split(re.sub(rb"\n *(?=\n)", b"", b"\n" + data)[1:])

    def _split(self, data: bytes) -> pl.DataFrame | None:
        header = self.mark.join(self.names).encode() + b"\n"
        try:
            frame = pl.read_csv(header + data, separator=self.mark, infer_schema=False)
        except pl.exceptions.PolarsError:
            return None
        if len(self.names) > self.width and frame[self.names[-1]].null_count() < len(frame):
            return None
        return frame
