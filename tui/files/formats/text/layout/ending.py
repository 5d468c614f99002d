"""What may follow a table's last record: empty rows, rules, notes and totals."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from tui.files.formats.numerals import is_number
from tui.files.formats.raw import Pass
from tui.files.formats.text.chunks import end_of_content, filled_lines
from tui.files.formats.text.dialect import BadQuote, Dialect, Record
from tui.files.formats.text.printed import FOOTNOTE, is_footer, is_rule
from tui.files.formats.vocabulary import TOTAL, is_missing

_LONGEST_REMARK = 10
"""In lines. More lone cells than fill a paragraph may be short records."""

_FAR = 20
"""A lone cell this many lines down is off the screen, where it was typed by accident."""


class Ending:
    """Judges the last lines by the first `records`. Without them, each filled line is a record."""

    def __init__(self, dialect: Dialect, records: Sequence[Record] = ()) -> None:
        firsts = Counter(next(filter(None, map(str.strip, row.cells)), "") for row in records)
        self.dialect = dialect
        self.usual = {label for label, times in firsts.items() if times > 1}
        self.judges = bool(records)
        self.is_wide = any(len(row.cells) > 1 for row in records)
        self.may_have_footer = self.is_wide or any(map(is_rule, firsts))

    def trimmed(self, data: bytes, wanted: Pass) -> bytes:
        """Up to the last record. The lines after it are added to those left out."""
        end = len(data)
        while True:
            start, stop = self._last_line(data, end)
            wanted.left_out["empty"] += filled_lines(data[stop:end])
            reason = self._reason(data, start, stop)
            if not reason or (reason == "of totals" and wanted.has_totals):
                return data[:stop]
            wanted.left_out[reason] += 1
            end = start

    def _last_line(self, data: bytes, end: int) -> tuple[int, int]:
        stop = end_of_content(data, self.dialect, end)
        return data.rfind(b"\n", 0, max(0, stop - 1)) + 1, stop

    def _reason(self, data: bytes, start: int, stop: int) -> str:
        """Why a last line is left out; or nothing, if it may be a record."""
        line = data[start:stop].decode().rstrip()
        if self.may_have_footer and (is_rule(line) or is_footer(line)):
            return "ruled" if is_rule(line) else "of notes"
        cells = self._unusual_cells(line)
        if not cells:
            return ""
        if are_totals(cells):
            return "of totals"
        is_one_text = (
            len(cells) == 1 or self.dialect.splitter or re.search(r"[,;:] |= \d+,\d{3}", line)
        )
        if is_one_text and re.match(FOOTNOTE, line):
            return "of notes"
        gap = data.count(b"\n", end_of_content(data, self.dialect, start), start)
        is_stray = len(cells) == 1 and gap >= _FAR
        # In a single column, either would look like an answer that follows missing ones.
        return "of notes" if self.is_wide and (is_stray or self._is_remark(data, stop)) else ""

    def _is_remark(self, data: bytes, end: int) -> bool:
        """Whether the last lines are prose in the first column, with a gap above them."""
        for _ in range(_LONGEST_REMARK + 1):
            start, stop = self._last_line(data, end)
            if stop < end:
                return stop > 0
            line = data[start:stop].decode()
            cells = self._unusual_cells(line)
            is_prose = len(cells) == 1 and " " in cells[0] and line[0] != self.dialect.mark
            if not (is_prose or re.match(FOOTNOTE, line)):
                return False
            end = start
        return False

    def _unusual_cells(self, line: str) -> list[str]:
        """Those that are filled; or none, if the line begins as records do."""
        if self.judges and line and line.count('"') % 2 == 0:
            with suppress(BadQuote):
                cells = list(filter(None, map(str.strip, next(self.dialect.records(line)).cells)))
                if cells and not is_missing(cells[0]) and cells[0] not in self.usual:
                    return cells
        return []


def are_totals(cells: Sequence[str]) -> bool:
    label, *sums = [cell for cell in cells if cell] or [""]
    return bool(sums and TOTAL.fullmatch(label) and all(map(is_number, sums)))
