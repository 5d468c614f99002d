"""The shell: the top line, the keys that work everywhere, the palette and the settings."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from textual import events
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static

from solvers.errors import InputError
from solvers.numbers import MAX_DIGITS, Style
from tui import settings
from tui.launch import Start
from tui.themes import DARK, LIGHT
from tui.widgets.bars import ChoiceBar, KeyBar, key
from tui.widgets.base_app import BaseApp
from tui.widgets.panel import Panel
from tui.workspace import TABS, Workspace

SMALLEST = 72, 20


class Probtui(BaseApp):
    TITLE = "probtui"
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]
    CSS = """
    #tabs { background: $panel; }
    #too-small { display: none; dock: top; height: 100%; content-align: center middle;
                 text-align: center; layer: notice; background: $background; }
    Screen { layers: base notice; }
    """
    BINDINGS = [
        *(
            key(str(number), f"tab('{name}')", "", f"Go to the {title} tab")
            for number, (name, title) in enumerate(TABS.items(), 1)
        ),
        key("d", "do('read_solution')", "derivation", "Read the whole worked solution"),
        key("f", "fractions", "fractions", "Switch between decimals and exact fractions"),
        key("greater_than_sign", "digits(1)", "", "Show one more decimal"),
        key("less_than_sign", "digits(-1)", "", "Show one decimal fewer"),
        key("o", "do('open_file')", "open", "Open a file or an example"),
        key("O", "do('review_file')", "", "See how the file was read, and change that"),
        key("N", "do('start_table')", "", "Start a new table: name its variables, or paste it"),
        key("w,ctrl+s", "do('save')", "", "Save the counts or the board to a file"),
        key("x", "do('export')", "export", "Export a working, a table or a plot to a file"),
        key("y", "do('copy')", "", "Copy a working or a table to the clipboard"),
        key("dollar_sign", "do('show_command')", "", "Show and copy the command for this view"),
        key("E", "do('start_exercise')", "exercise", "Load a fresh exercise"),
        key("Q", "do('read_question')", "", "Read the exercise's question again"),
        key("H", "hide", "", "Hide the answers to guess them, or show them all"),
        key("T", "light_or_dark", "", "Switch between the light and the dark theme"),
        key("ctrl+p", "command_palette", "palette", "Search all the actions"),
        key("question_mark,f1", "help", "help", "Help on this panel, and all the keys"),
        key("q,ctrl+c", "quit", "quit", "Quit"),
        Binding("ctrl+q", "quit", show=False, priority=True),
    ]

    def __init__(self, start: Start | None = None) -> None:
        super().__init__()
        self.start = start or Start()
        self.workspace = Workspace()
        self._tabs = ChoiceBar(
            [f"{i} {title}" for i, title in enumerate(TABS.values(), 1)], "tabs", prominent=True
        )
        self._too_small = Static(id="too-small")
        remembered = settings.recall()
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        theme = str(remembered.get("theme"))
        self.theme = theme if theme in self.available_themes else DARK.name
        if type(digits := remembered.get("digits")) is int:
            with suppress(InputError):
                self.numbers = Style(digits)
        self.numbers = replace(self.numbers, **self.start.style)

    def compose(self) -> ComposeResult:
        yield from (self._tabs, self.workspace, KeyBar(), self._too_small)

    async def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, self._remember_theme)
        self._first_theme = self.theme
        if self.start.document:
            await self.workspace.open(self.start.document, self.start.request)
        else:
            await self.workspace.show(self.start.exercise[0] if self.start.exercise else "em")
        if self.start.to_review or self.start.exercise or self.start.explain:
            self.action_do("begin")

    def on_resize(self, event: events.Resize) -> None:
        width, height = event.size
        self._too_small.display = width < SMALLEST[0] or height < SMALLEST[1]
        if self._too_small.display:
            self._too_small.update(
                f"This terminal is {width}×{height}, which is too small.\n"
                f"Make it at least {SMALLEST[0]}×{SMALLEST[1]}, or press q to quit."
            )

    def on_tab_redrawn(self) -> None:
        tab = self.workspace.tab
        name = tab.view_document().name + " (edited)" * tab.view_document().edited
        status = " · ".join(filter(None, ["answers hidden" * self.hiding, name, tab.summary()]))
        self._tabs.show(list(TABS).index(self.workspace.current), status)

    async def on_choice_bar_clicked(self, event: ChoiceBar.Clicked) -> None:
        if event.bar is self._tabs:
            await self.action_tab(list(TABS)[event.index])

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        from tui.screens.help import actions

        for action in actions(screen):
            if action.binding.action != "command_palette":
                run = partial(self.run_action, action.binding.action, action.node)
                yield SystemCommand(action.words, f"key: {action.key}", run)
        yield SystemCommand("Choose a theme", "from all of Textual's", self.action_change_theme)

    def get_key_display(self, binding: Binding) -> str:
        shown = super().get_key_display(binding)
        return {"⏎": "enter"}.get(shown, binding.key if "ctrl+" in binding.key else shown)

    def reads(self, path: Path) -> bool:
        return self.workspace.holds(path)

    def set_numbers(self, numbers: Style) -> None:
        super().set_numbers(numbers)
        self.workspace.tab.redraw()

    def set_hiding(self, hiding: bool) -> None:
        self.hiding = hiding
        for panel in self.workspace.query(Panel):
            panel.conceal()
            panel.repaint()
        self.workspace.tab.redraw()

    async def action_tab(self, name: str) -> None:
        await self.workspace.show(name)

    def action_do(self, errand: str) -> None:
        from tui.errands import Errands

        self.run_errand(getattr(Errands(self), errand))

    def action_fractions(self) -> None:
        self.set_numbers(replace(self.numbers, fractions=not self.numbers.fractions))

    def action_digits(self, more: int) -> None:
        digits = min(max(self.numbers.digits + more, 1), MAX_DIGITS)
        self.set_numbers(Style(digits))
        settings.remember(digits=digits)

    def action_hide(self) -> None:
        self.set_hiding(not self.hiding)

    def action_light_or_dark(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    def action_help(self) -> None:
        from tui.screens.export import Subject
        from tui.screens.help import help_page
        from tui.screens.reader import Reader

        page = help_page(self.workspace.tab)
        self.push_screen(Reader(Subject.of("Help", lambda _: page, "help")))

    async def action_quit(self) -> None:
        if any(document.edited for document in self.workspace.documents(TABS).values()):
            self.action_do("quit")
        else:
            self.exit()

    def _fatal_error(self) -> None:
        """Textual would print a traceback here. The launcher reports the fault instead."""
        self._close_messages_no_wait()

    def _remember_theme(self, _: object) -> None:
        if self.theme != self._first_theme:
            self._first_theme = ""
            settings.remember(theme=self.theme)
