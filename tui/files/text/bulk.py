"""Splitting large chunks quickly, with Polars. Whatever is irregular is left to the csv module."""

import re

import polars as pl

from tui.files.frames import REPEATS

_WORTH_GROUPING = 0.7


class BulkSplitter:
    """Gives a chunk's rows as a frame, or None if Polars might not read them exactly.

    `spare` says that lines end in a separator, and so have a last cell that must be empty.
    """

    def __init__(self, mark: str, width: int, spare: bool, grouping: bool) -> None:
        self.mark, self.width, self.grouping = mark, width, grouping
        self.names = [str(column) for column in range(width + spare)]
        escaped = f"\\x{ord(mark):02x}"
        cell = rf'(?:"(?:[^"]|"")*"|[^"\n{escaped}]*)'
        self.well_quoted = rf"^{cell}(?:[\n{escaped}]{cell})*$"

    def __call__(self, data: bytes) -> pl.DataFrame | None:
        frame = self._distinct_lines(data) if self.grouping else None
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
