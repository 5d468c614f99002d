"""How a line is cut into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from solvers.errors import Ambiguous, Choice, InputError
from tui.files.limits import MAX_RECORD_BYTES
from tui.files.text.aligned import WIDE_GAP, Splitter, aligned_splitter, split_words

csv.field_size_limit(2 * MAX_RECORD_BYTES)

MARKS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
MAX_TITLE_LINES = 60
_SAMPLE_LINES = 400


class Record(NamedTuple):
    """A row's cells, and the number of its first line. A blank line has no cells."""

    line: int
    cells: list[str]

    @staticmethod
    def place(records: "list[Record]", index: int) -> str:
        return f"line {records[index].line:,}"


class BadQuote(InputError):
    def __init__(self, line: int) -> None:
        super().__init__(f'Line {line:,} opens a quote (") that is not closed. Close or remove it.')


@dataclass(frozen=True)
class Dialect:
    """Cells are parted by `mark`; or by `splitter`, in aligned text; or not at all."""

    mark: str = ""
    splitter: Splitter | None = None

    @property
    def name(self) -> str:
        if self.mark:
            return MARKS.get(self.mark, f"'{self.mark}' between cells")
        return "spaces" if self.splitter else "one column"

    def records(self, text: str, first: int = 1) -> Iterator[Record]:
        """The rows of some text whose first line is number `first`."""
        lines = io.StringIO(text, newline="\n").readlines()
        if self.splitter:
            yield from map(Record, range(first, first + len(lines)), map(self.splitter, lines))
            return
        # The reader needs some mark, so a single column gets one that text never holds.
        mark = self.mark or "\x1f"
        padded = f'{mark} "' in text
        reader = csv.reader(lines, delimiter=mark, skipinitialspace=padded)
        start = 0
        for cells in reader:
            end = reader.line_num
            if end - start > 1 or (end == len(lines) and cells and cells[-1].endswith("\n")):
                _check_quotes(lines[start:end], mark, padded, first + start)
            blank = len(cells) == 1 and lines[start].isspace()
            yield Record(first + start, [] if blank else cells)
            start = end


def _check_quotes(lines: list[str], mark: str, padded: bool, line: int) -> None:
    """A stray quote would otherwise swallow the rows that follow it."""
    try:
        list(csv.reader(lines, delimiter=mark, skipinitialspace=padded, strict=True))
    except csv.Error:
        raise BadQuote(line) from None


def choose_dialect(text: str, separator: str | None, name: str) -> Dialect:
    """The dialect of a file that starts with `text`, given the user's separator, if any."""
    if separator is None and (hint := re.match(r'"?sep=(.)"?\n', text)):
        separator = hint[1]
    lines = text.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    if separator == " ":
        return Dialect(splitter=aligned_splitter(lines) or split_words)
    if separator is not None:
        return Dialect(separator)
    splits = {mark: _Split(text, mark) for mark in MARKS if mark in text}
    fits = {mark: split.evenness for mark, split in splits.items() if split.parts_the_table}
    if best := [mark for mark in fits if fits[mark] == max(fits.values())]:
        return Dialect(best[0] if len(best) == 1 else _likeliest(text, best))
    if splitter := aligned_splitter(lines):
        return Dialect(splitter=splitter)
    for mark, split in splits.items():
        if split.header == 0 and sum(len(row) > 1 for row in split.body) > 1:
            raise _doubt(name, mark)
    return Dialect()


class _Split:
    """What a mark does to the first lines. A separator splits the header and nearly every line."""

    def __init__(self, text: str, mark: str) -> None:
        reader = csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)
        rows = islice(reader, _SAMPLE_LINES)
        self.mark = mark
        self.rows = [row for row in rows if len(row) != 1 or not row[0].startswith("#")]
        split = (i for i, row in enumerate(self.rows) if len(row) > 1)
        self.header = next(split, len(self.rows))
        self.body = [row for row in self.rows[self.header :] if row not in ([], [""])]

    @property
    def evenness(self) -> int:
        return max(Counter(len(row) for row in self.body if len(row) > 1).values())

    @property
    def parts_the_table(self) -> bool:
        whole = [row[0] for row in self.body if len(row) == 1]
        # Notes under the table say nothing about the separator.
        ending = next((i for i, row in enumerate(reversed(self.body)) if len(row) > 1), 0)
        unsplit = len(whole) - (min(ending, 3) if len(self.body) - ending > 1 else 0)
        if not self.body or self.header > MAX_TITLE_LINES:
            return False
        if self.header == 0 or not self.rows[self.header - 1]:
            return unsplit <= len(self.body) / 3
        titles = [row[0] for row in self.rows[: self.header] if row]
        if len(self.body) < 2 or unsplit > len(self.body) / 10 or len(set(titles)) < len(titles):
            return False
        return not self._heads_the_lines(titles[-1])

    def _heads_the_lines(self, above: str) -> bool:
        """Whether the unsplit line above is the real header, so that the mark is part of labels."""
        if WIDE_GAP.search(above) and WIDE_GAP.search(self.mark.join(self.body[0])):
            return True
        tabular = len(self.body[0]) > 2 and self.evenness == len(self.body)
        return self.body[0] in self.body[1:] and not tabular


def _likeliest(text: str, marks: list[str]) -> str:
    import clevercsv

    found = clevercsv.Detector().detect(text[:20_000], delimiters=marks)
    return found.delimiter if found and found.delimiter else marks[0]


def _doubt(name: str, mark: str) -> Ambiguous:
    typed = "tab" if mark == "\t" else mark
    return Ambiguous(
        f"{MARKS[mark].capitalize()} split the first line of {name}, but not many of the others.",
        f"Give --sep '{typed}' if they part its columns, or --sep none if it has only one.",
        [
            Choice(f"{MARKS[mark].capitalize()} part the columns", {"sep": typed}),
            Choice("There is one column", {"sep": "none"}),
        ],
    )
