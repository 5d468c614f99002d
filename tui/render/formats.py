"""The one way from a report to a document, in any format."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from solvers.errors import InputError
from solvers.names import listed
from solvers.request import Report

EXTENSIONS = {"text": ".txt", "json": ".json", "csv": ".csv", "markdown": ".md", "latex": ".tex"}
_ENCODER = json.JSONEncoder(allow_nan=False)


class Rendered(NamedTuple):
    """A document, and what the user should be told beside it."""

    text: str
    remarks: tuple[str, ...] = ()


def format_of(path: Path) -> str:
    """The format that a file's extension asks for."""
    formats = {"": "text", ".markdown": "markdown"} | {end: f for f, end in EXTENSIONS.items()}
    if (extension := path.suffix.lower()) not in formats:
        raise InputError(
            f"Cannot tell a format from '{path.name}'. "
            f"End the name with {listed(EXTENSIONS.values(), 'or')}, or give --format."
        )
    return formats[extension]


def render(report: Report, form: str, width: int | None = None) -> Rendered:
    """`width` is that of the terminal which the document is going to, if it is going to one."""
    if form == "json":
        data = report.data() | {"notes": list(report.notes), "warnings": list(report.warnings)}
        members = (f"{_json(key)}: {_json(value)}" for key, value in data.items())
        return Rendered(f"{{{', '.join(members)}}}\n")
    if form == "csv":
        from tui.render.csv import tables_csv

        working = report.in_full() if report.in_full else report.working
        return Rendered(tables_csv(working), (*report.notes, *report.warnings))
    if form == "markdown":
        from solvers.working.markdown import markdown

        return Rendered(markdown(report.page()))
    if form == "latex":
        from tui.render.latex import latex

        document, warnings = latex(report.page())
        return Rendered(document, tuple(warnings))

    from tui.render.text import text

    return Rendered(text(report.page(), width, emphasis=True) if width else text(report.page()))


def _json(value: object) -> str:
    if isinstance(value, Iterator):
        return f"[{', '.join(map(_ENCODER.encode, value))}]"
    return _ENCODER.encode(value)
