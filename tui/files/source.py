"""Finding a source: a path, standard input or a bundled example."""

import sys
from pathlib import Path

from solvers.errors import InputError
from tui.examples import EXAMPLES
from tui.files.document import Document


def read_text(source: str) -> Document[str]:
    """The text of a small file."""
    if source == "-":
        return Document(sys.stdin.buffer.read().decode("utf-8-sig"), source)
    if Path(source).exists():
        return Document(Path(source).read_text("utf-8-sig"), source, Path(source))
    if source in EXAMPLES:
        return Document(EXAMPLES[source].path.read_text("utf-8"), source)
    raise InputError(f"There is no file or example called '{source}'.")
