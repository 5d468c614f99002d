"""A working as Markdown with mathematics. It lives here so that notebooks can display results."""

import re
from itertools import chain

from solvers.names import printable
from solvers.numbers import Style
from solvers.working.blocks import Block, Boards, Bullets, Equation, Heading, Proof, Working
from solvers.working.notation import Notation
from solvers.working.table import Cell, Table, relabelled
from solvers.working.tex import Tex

_ONE_LINE = 90
_IN_TEXT = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", **{char: "\\" + char for char in "\\`*_[]|$~#^"}}
)
# As commands, these mean nothing to a reader that passes over the mathematics as plain Markdown.
_IN_MATHEMATICS = {
    "\\": r"\backslash ",
    "{": r"\lbrace ",
    "}": r"\rbrace ",
    "[": r"\lbrack ",
    "]": r"\rbrack ",
    "<": r"{\lt}",
    ">": r"{\gt}",
    "|": r"\vert ",
    "*": r"{\ast}",
    "~": r"{\sim}",
    "^": r"\hat{}",
    "`": r"\grave{}",
    **{char: "\\" + char for char in "$%&#_"},
}


def markdown(working: Working) -> str:
    title = [f"# {_text(working.title)}"] if working.title else []
    return "\n\n".join(title + [_block(block, working.style) for block in working.blocks]) + "\n"


def _block(block: Block, style: Style) -> str:
    match block:
        case str():
            return _paragraph(block)
        case Heading(text, level):
            return f"{'#' * (level + 1)} {_text(text)}"
        case Bullets(items):
            return "\n".join(f"- {_paragraph(item)}" for item in items)
        case Equation():
            (_, name), *steps = Tex(style, _words).steps(block)
            if sum(map(len, Notation(style).sides(block))) <= _ONE_LINE:
                return _display(block.reason, " ".join([name, *map(" ".join, steps)]))
            lines = (f" &{sign} {side}" for sign, side in steps)
            return _display(block.reason, name + " \\\\\n".join(lines))
        case Proof():
            return "\n\n".join(_display(line.reason, line.tex) for line in block.lines)
        case Table():
            return _table(block, style)
        case Boards(grids):
            return "\n\n".join(_table(grid.table(), style) for grid in grids)


def _display(reason: str, tex: str) -> str:
    if re.search(r"(?<!\\)&", tex):
        tex = f"\\begin{{aligned}}\n{tex}\n\\end{{aligned}}"
    return f"{_paragraph(reason)}\n\n$$\n{tex}\n$$".lstrip()


def _table(table: Table, style: Style) -> str:
    def text(cell: Cell) -> str:
        return _text(f"{cell.text(style)} {cell.mark}".strip())

    columns = range(len(table.columns))
    header = tuple(map(_text, [*table.row_names, *map(table.heading, columns)]))
    rule = (":--",) * len(table.row_names) + ("--:",) * len(columns)
    texts = (table.column(column).map(text).items() for column in columns)
    rows = zip(relabelled(table.rows, _text), *texts, strict=True)
    lines = chain([header, rule], (row[0] + row[1:] for row in rows))
    body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    title = f"**{_text(table.title).strip()}**" if table.title else ""
    return "\n\n".join(filter(None, [title, body, _paragraph(table.note)]))


def _text(text: str) -> str:
    return printable(text).translate(_IN_TEXT)


def _paragraph(text: str) -> str:
    """Text that starts a line, where it could also be taken for a list or a rule."""
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))", r"\1\\", _text(text).strip())


def _words(text: str) -> str:
    runs = re.split(f"([{re.escape(''.join(_IN_MATHEMATICS))}])", printable(text))
    return "".join(_IN_MATHEMATICS.get(run, rf"\text{{{run}}}") for run in runs if run)
