"""How a line is cut into cells."""

import csv
import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from solvers.errors import Ambiguous, Choice, InputError
from solvers.names import listed
from tui.files.limits import MAX_RECORD_BYTES
from tui.files.text.aligned import RULE, WIDE_GAP, Splitter, aligned_splitter, split_words

csv.field_size_limit(2 * MAX_RECORD_BYTES)

MARKS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
MAX_TITLE_LINES = 60
_SAMPLE_LINES = 400
_NO_ROW = re.compile(rf"(?s)#.*|{RULE.pattern}")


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
    splits = [_Split(text, mark) for mark in MARKS if mark in text]
    # The check comes before the library. Left to choose among all marks, a library now and then
    # picks one that does not split the header, and the file would pass for a single column.
    if marks := [split.mark for split in splits if split.parts_the_table]:
        if marks == [","] and _may_be_one_column(lines, ", ", longest_name=2):
            raise _title_or_heading(name)
        return Dialect(marks[0] if len(marks) == 1 else _detected(text, marks, name))
    if splitter := aligned_splitter(lines):
        return Dialect(splitter=splitter)
    if _may_be_one_column(lines, " "):
        raise _title_or_heading(name)
    for split in splits:
        if split.header == 0 and sum(len(row) > 1 for row in split.body) > 1:
            doubt = f"{MARKS[split.mark].capitalize()} split the first line of {name}, but not many"
            raise _doubt(f"{doubt} of the others.", [split.mark])
    return Dialect()


def _may_be_one_column(lines: list[str], gap: str, longest_name: float = math.inf) -> bool:
    """A line directly above pairs: a title over two columns, or the name of labels in two parts.

    The first pair could be a header only if neither of its parts recurs, and others repeat.
    """
    above, *pairs = [line.strip().split(gap) for line in "\n".join(lines).strip().split("\n")]
    if len(above) == 2 or len(gap.join(above).split()) > longest_name:
        return False
    if len(pairs) < 4 or any(len(pair) != 2 for pair in pairs):
        return False
    columns = zip(*pairs, strict=True)
    return all(first not in rest and len(set(rest)) < len(rest) for first, *rest in columns)


def _title_or_heading(name: str) -> Ambiguous:
    return Ambiguous(
        f"The first line of {name} may be a title, or its only heading.",
        "Give --skip 1 if it is a title over two columns, or --sep none if there is only one.",
        [
            Choice("It is a title over two columns", {"skip": 1}),
            Choice("There is one column", {"sep": "none"}),
        ],
    )


class _Split:
    """What a mark does to the first lines. A separator splits the header and nearly every line."""

    def __init__(self, text: str, mark: str) -> None:
        reader = csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)
        rows = islice(reader, _SAMPLE_LINES)
        self.mark = mark
        self.rows = [row for row in rows if len(row) != 1 or not _NO_ROW.fullmatch(row[0])]
        split = (i for i, row in enumerate(self.rows) if len(row) > 1)
        self.header = next(split, len(self.rows))
        self.body = [row for row in self.rows[self.header :] if row not in ([], [""])]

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
        tabular = len(self.body[0]) > 2 and len(set(map(len, self.body))) == 1
        return self.body[0] in self.body[1:] and not tabular


def _detected(text: str, marks: list[str], name: str) -> str:
    import clevercsv  # csv.Sniffer gives up on a file with a title or a short line.

    # Apostrophes would pass for quotes, and the commas of prose for separators. It refuses NUL.
    sample = re.sub(r"['\0]|,(?= )", "", text[:20_000])
    found = clevercsv.Detector().detect(sample, delimiters=marks)
    if not found or found.delimiter not in marks:
        raise _doubt(f"Both {listed(map(MARKS.__getitem__, marks))} split {name}.", marks)
    return found.delimiter


def _doubt(problem: str, marks: list[str]) -> Ambiguous:
    typed = {mark.replace("\t", "tab"): MARKS[mark].capitalize() for mark in marks}
    options = listed((f"--sep '{sep}'" for sep in typed), "or")
    choices = [Choice(f"{word} part the columns", {"sep": sep}) for sep, word in typed.items()]
    return Ambiguous(
        problem,
        f"Give {options} to part its columns, or --sep none if it has only one.",
        [*choices, Choice("There is one column", {"sep": "none"})],
    )
