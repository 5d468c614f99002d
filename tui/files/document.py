"""Counts or a board, with where they came from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic

from solvers.request import Content
from tui.files.reading import Reading


@dataclass(frozen=True)
class Document(Generic[Content]):
    """What a source was read into.

    Attributes:
        source: as a command would name it: a path, `-` or an example. Empty if it has no source.
        path: the user's file, if it came from one.
        notes: how it was read.
        warnings: why that reading may mislead.
        edited: it differs from its source, and has not been saved since.
    """

    content: Content
    source: str = ""
    path: Path | None = None
    reading: Reading = field(default_factory=Reading)
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    edited: bool = False

    @property
    def name(self) -> str:
        if self.path:
            return self.path.name
        return {"-": "standard input", "": "untitled"}.get(self.source, self.source)
