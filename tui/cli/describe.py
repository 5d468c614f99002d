"""`probtui describe`: how a file was read."""

from collections.abc import Iterator
from typing import Any

import click

from solvers.counts import Counts
from solvers.numbers import Style, share
from solvers.request import Report
from solvers.working import Cell, Table, Working
from tui.cli.output import Output, output_options, watch
from tui.cli.reading import reading_options
from tui.cli.source import source_argument
from tui.files.document import Document
from tui.files.reading import Reading
from tui.files.table import read_table

_EXAMPLES = """\b
Examples:
  probtui describe titanic
  probtui describe answers.xlsx --sheet 2 --missing 99
  probtui describe people.csv --columns Sex,Age --bin "Age=18,65"
"""


@click.command(epilog=_EXAMPLES)
@source_argument
@output_options()
@reading_options
def describe(source: str, reading: Reading, output: Output) -> None:
    """Show how a file is read: its variables, levels and missing answers."""
    document = watch(read_table(source, reading))
    output.send(_report(document, output.style))


def _report(document: Document[Counts], style: Style) -> Report:
    counts = document.content
    variables = list(_variables(counts))
    skipped = {use.variable: use.skipped for use in document.columns if use.skipped}
    tables = [_levels_table(variables, counts)]
    if skipped:
        tables.append(Table.of("Set aside", ("column", "reason"), list(skipped.items())))
    data = {"n": counts.people, "variables": variables, "skipped": skipped}
    working = Working(document.name, tables, style)
    return Report(working, lambda: data, document.notes, document.warnings)


def _variables(counts: Counts) -> Iterator[dict[str, Any]]:
    for axis, variable in enumerate(counts.variables):
        *amounts, missing = map(_plain, counts.dense([axis], missing=True).tolist())
        levels = dict(zip(variable.levels, amounts, strict=True))
        yield {"name": variable.name, "levels": levels, "missing": missing}


def _levels_table(variables: list[dict[str, Any]], counts: Counts) -> Table:
    rows = []
    for variable in variables:
        rows += [(variable["name"], *level) for level in variable["levels"].items()]
        if variable["missing"]:
            rows.append((variable["name"], "(missing)", variable["missing"]))

    def cell(row: int, column: int) -> Cell:
        amount = rows[row][2]
        return Cell(share(amount, counts.total) if column else amount)

    amount = {"counts": "count", "weights": "weight", "probabilities": "probability"}[counts.kind]
    labels = [row[:2] for row in rows]
    return Table("Variables", ("variable", "level"), labels, ("",), [(amount,), ("share",)], cell)


def _plain(amount: float) -> int | float:
    return int(amount) if amount == int(amount) else amount
