"""Reading a table into counts."""

import csv
from collections.abc import Collection
from dataclasses import replace

from solvers.counts import MISSING, Counts, Variable
from solvers.job import Job
from solvers.names import counted, natural_key
from tui.files.document import Document
from tui.files.reading import Reading
from tui.files.source import read_text


def read_table(
    source: str,
    reading: Reading,
    needed: Collection[str] | None = None,
    named: Collection[str] = (),
) -> Job[Document[Counts]]:
    """Count the people in a file, on standard input (`-`) or in a bundled example."""
    yield from ()
    text = read_text(source)
    names, *rows = filter(None, csv.reader(text.content.splitlines()))
    columns = dict(zip(names, zip(*rows, strict=True), strict=True))
    amounts = columns.pop("count", None) or columns.pop("Freq", None)
    variables, codes = [], []
    for name, cells in columns.items():
        levels = [level for level in dict.fromkeys(cells) if level]
        levels = levels if amounts else sorted(levels, key=natural_key)
        code = {level: i for i, level in enumerate(levels)}
        variables.append(Variable(name, tuple(levels)))
        codes.append([code.get(cell, MISSING) for cell in cells])
    counts = Counts.tally(
        variables, list(zip(*codes, strict=True)), amounts and list(map(float, amounts))
    )
    note = f"Read {counted(len(rows), 'row')} from {text.name}."
    return replace(Document(counts, source, text.path, reading), notes=(note,))
