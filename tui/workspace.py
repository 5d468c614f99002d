"""The three tabs and the data in them. A tab is built, and solved, only once it is looked at."""

import math
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

from textual.containers import Container

from solvers.counts import MISSING, Counts
from solvers.exercise import Exercise
from solvers.job import finish
from solvers.request import Request
from tui.examples import EXAMPLES
from tui.files.anything import read_any
from tui.files.document import Document
from tui.files.reading import Reading
from tui.tabs.base import AnyTab, Tab

TABS = {"em": "EM", "bayes": "Bayes", "wumpus": "Wumpus"}
_FOUNDING = {"em": "survey", "bayes": "titanic", "wumpus": "two-breezes"}
_EM_AT_A_GLANCE = 4096


def tab_for(document: Document[Any], request: Request[Any] | None = None) -> str:
    """The tab that suits some data: EM for a table with gaps, unless it is too large to step."""
    if request:
        return request.command if request.command in TABS else "bayes"
    if not isinstance(counts := document.content, Counts):
        return "wumpus"
    if not document.path and document.source in EXAMPLES:
        return EXAMPLES[document.source].tab
    steppable = math.prod(counts.shape) <= _EM_AT_A_GLANCE
    return "em" if steppable and (counts.rows == MISSING).any() else "bayes"


def tabs_sharing(document: Document[Any]) -> tuple[str, ...]:
    return ("em", "bayes") if isinstance(document.content, Counts) else ("wumpus",)


class Workspace(Container):
    def __init__(self) -> None:
        super().__init__()
        self.current = "em"
        self.exercises: dict[str, Exercise[Any]] = {}
        self._built: dict[str, AnyTab] = {}
        self._waiting: dict[str, tuple[Document[Any], Request[Any] | None]] = {}

    @property
    def tab(self) -> AnyTab:
        return self._built[self.current]

    def documents(self, tabs: Iterable[str]) -> dict[str, Document[Any]]:
        """The data in these tabs, less those that have yet to load their founding problem."""
        loaded = {name: tab.document for name, tab in self._built.items()}
        loaded |= {name: document for name, (document, _) in self._waiting.items()}
        return {name: loaded[name] for name in tabs if name in loaded}

    def holds(self, path: Path) -> bool:
        """Whether a tab's data came from this file."""
        paths = [document.path for document in self.documents(TABS).values() if document.path]
        return path.exists() and any(own.exists() and own.samefile(path) for own in paths)

    def give(self, name: str, document: Document[Any], request: Request[Any] | None = None) -> None:
        """Hand data to a tab, for when it is next shown."""
        self._waiting[name] = document, request

    async def open(
        self, document: Document[Any], request: Request[Any] | None = None, tab: str | None = None
    ) -> None:
        """Hand data to every tab that can use it, and show the one that suits it."""
        tab = tab or tab_for(document, request)
        for name in tabs_sharing(document):
            self.give(name, document, request if name == tab else None)
            self.exercises.pop(name, None)
        await self.show(tab)
        if request:
            self.tab.show_answer()

    async def show(self, name: str) -> None:
        # With the focus still in the old tab, hiding it would send the focus wandering.
        self.screen.set_focus(None)
        waiting = self._waiting.pop(name, None)
        for other, tab in self._built.items():
            tab.display = other == name
        if name not in self._built:
            kind = getattr(import_module(f"tui.tabs.{name}"), f"{name.title()}Tab")
            self._built[name], self.current = kind(*waiting or [_example(name)]), name
            await self.mount(self.tab)
        else:
            self.current = name
            self.tab.open(*waiting) if waiting else self.tab.redraw()
        self.tab.focus_panel()

    def on_tab_edited(self, event: Tab.Edited) -> None:
        """An edit in one tab reaches the other tab that has the same data."""
        for name, document in self.documents(TABS).items():
            if document is event.before and self._built.get(name) is not event.tab:
                waiting = self._waiting.get(name)
                self.give(name, event.after, waiting[1] if waiting else self._built[name].request)


def _example(tab: str) -> Document[Any]:
    """By its path, since a file of the same name in the user's folder would otherwise win."""
    name = _FOUNDING[tab]
    document = finish(read_any(str(EXAMPLES[name].path), Reading()))
    return Document(document.content, name, notes=document.notes)
