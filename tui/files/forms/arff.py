"""Weka's ARFF: declared attributes, then rows, which may be sparse."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from solvers.errors import InputError
from tui.files.raw import Block, Pass, RawTable, block_of
from tui.files.reading import Reading
from tui.files.source import Source
from tui.files.text import chunks
from tui.files.text.chunks import Chunk
from tui.files.text.decoding import Decoder
from tui.files.text.dialect import Dialect, Record

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}})?")
_VALUE = re.compile(rf"\s*((?:{_QUOTED}|[^,\t%])*?)\s*(?:([,\t])|%.*|$)")
_BLOCK_ROWS = 10_000


class Arff:
    def __init__(self, source: Source, reading: Reading) -> None:
        self.source, self.decoder = source, Decoder(source.name, reading.encoding)
        self.names: list[str] = []
        self.levels: dict[int, list[str]] = {}
        self.start = 0
        for number, line in self._lines():
            if line.casefold().startswith("@data"):
                self.start = number
                return
            if attribute := _ATTRIBUTE.match(line):
                if attribute[2] is not None:
                    self.levels[len(self.names)] = _values(attribute[2])
                self.names.append(_unquoted(attribute[1]))
        raise InputError(f"{source.name} starts like an ARFF file, but has no @data line.")

    def table(self) -> RawTable:
        sample = [row.cells for row in islice(self._rows(self._lines()), 1000)]
        return RawTable(
            self.source.name, self.names, sample, self._blocks, lambda: "ARFF", levels=self.levels
        )

    def _chunks(self) -> Iterator[tuple[Chunk, list[str]]]:
        text = chunks.pieces(self.source, self.decoder, self.start, 1 << 20)
        for chunk in chunks.chunks(text, Dialect(splitter=str.split), self.start + 1):
            yield chunk, chunk.data.decode().split("\n")

    def _lines(self) -> Iterator[tuple[int, str]]:
        for chunk, lines in self._chunks():
            yield from enumerate(map(str.strip, lines), chunk.line)

    def _rows(self, lines: Iterable[tuple[int, str]]) -> Iterator[Record]:
        for number, text in lines:
            if (line := text.strip()) and not line.startswith("%"):
                cells = self._sparse(line) if line.startswith("{") else _values(line)
                if len(cells) != len(self.names):
                    raise InputError(
                        f"Line {number:,} of {self.source.name} does not have a value for each of "
                        f"its {len(self.names)} attributes. Correct it; rows cannot have weights."
                    )
                yield Record(number, cells)

    def _sparse(self, line: str) -> list[str]:
        """What a sparse row leaves out is zero, or an attribute's first level."""
        cells = {str(j): self.levels.get(j, ["0"])[0] for j in range(len(self.names))}
        pairs = (pair.partition(" ") for pair in _values(line[1:].removesuffix("}")) if pair)
        return list(
            (cells | {index: _unquoted(value.strip()) for index, _, value in pairs}).values()
        )

    def _blocks(self, wanted: Pass) -> Iterator[Block]:
        for chunk, lines in self._chunks():
            numbered = list(enumerate(lines, chunk.line))
            if not wanted.in_order:
                # Each different line is split only once, where it first occurs.
                first = {line: number for number, line in reversed(numbered)}
                numbered = sorted(zip(first.values(), first, strict=True))
            rows, times = self._rows(numbered), Counter(() if wanted.in_order else lines)
            while some := list(islice(rows, _BLOCK_ROWS)):
                cells, place = [row.cells for row in some], partial(Record.place, some)
                repeats = np.array([times.get(lines[row.line - chunk.line], 1) for row in some])
                yield replace(block_of(cells, wanted.columns, place, chunk.done), repeats=repeats)


def _values(text: str) -> list[str]:
    if not re.search("['\"%\t]", text):
        return [value.strip() for value in text.split(",")]
    values = []
    for found in _VALUE.finditer(text):
        values.append(_unquoted(found[1]))
        if not found[2]:
            break
    return values


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", value[1:-1])
    return value
