"""A working on a page of its own."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.binding import Binding

from tui.screens.dialog import Dialog
from tui.screens.export import Subject, copy, export
from tui.widgets.bars import KeyBar
from tui.widgets.base_app import app_of
from tui.widgets.runner import Runner
from tui.widgets.working_view import WorkingView


class Reader(Dialog[None]):
    DEFAULT_CSS = """
    Reader > WorkingView { width: 100%; max-width: 112; height: 100%; background: $background; }
    Reader.-tall > WorkingView { height: 90%; padding: 1 1 1 3; }
    """
    BINDINGS = [
        Binding("escape,enter,q,d,question_mark", "close", "close"),
        Binding("space", "page", "page down"),
        Binding("f", "fractions", "fractions"),
        Binding("x", "export", "export"),
        Binding("y", "copy", "copy"),
    ]

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject.label)
        self.subject = subject
        self.view = WorkingView()
        self._runner = Runner(self, lambda progress: self.view.say(str(progress), subject.label))

    def compose(self) -> ComposeResult:
        yield self.view
        yield KeyBar()

    def on_mount(self) -> None:
        self._runner.start(
            self.subject.make(app_of(self).numbers),
            lambda report: self.view.show(report.page(), keep_place=True),
            lambda error: self.view.say(str(error), self.subject.label),
        )

    def action_page(self) -> None:
        self.view.action_page(1)

    def action_fractions(self) -> None:
        app = app_of(self)
        app.set_numbers(replace(app.numbers, fractions=not app.numbers.fractions))
        self.on_mount()

    def action_export(self) -> None:
        app = app_of(self)
        app.run_errand(lambda: export(app, self.subject))

    def action_copy(self) -> None:
        app = app_of(self)
        app.run_errand(lambda: copy(app, self.subject))
