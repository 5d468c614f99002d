"""The Bayes tab: its keys, and what they do to the bench."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from textual.app import ComposeResult
from textual.widgets import Input

from solvers.counts import Counts, Variable
from solvers.errors import InputError
from solvers.numbers import parse_count
from solvers.query.language import Query
from solvers.query.people import people
from solvers.query.probabilities import SHOWS
from solvers.request import Request
from tui.files.document import Document
from tui.tabs.base import Tab
from tui.tabs.bayes import about
from tui.tabs.bayes.bench import Bench
from tui.tabs.bayes.display import Display
from tui.tabs.bayes.views import VIEWS, Scene, Stage
from tui.widgets.bars import ChoiceBar, key
from tui.widgets.query_line import QueryLine
from tui.widgets.runner import Runner

_SMOOTHINGS = tuple(
    map(Fraction, ("0", "1/100", "1/10", "1/2", "1", "2", "5", "10", "100", "1000"))
)


class BayesTab(Tab[Counts, Bench]):
    TITLE = "Bayes"
    ABOUT = about.TAB
    DEFAULT_CSS = "BayesTab > QueryLine { display: none; }"
    BINDINGS = [
        key("v", "view(1)", "view", "Show the next view: joint, factors, verdict, validation…"),
        key("V", "view(-1)", "", "Show the view before"),
        key("g", "ask('view_menu')", "", "Go to a view, from a list that says what each shows"),
        key("slash", "query", "query", "Ask for any probability, or test independence"),
        key("t", "ask('target_menu')", "target", "Choose the variable to predict"),
        key(
            "s",
            "ask('smoothing_form')",
            "smooth",
            "Set the smoothing: textbook, scikit-learn, Weka",
        ),
        key("c", "case", "case", "Explain the case under the cursor, and change its evidence"),
        key("p", "pivot", "pivot", "Move variables between rows, columns and the condition"),
        key("m", "measure", "measure", "Switch between probabilities, counts and 95% intervals"),
        key("F", "ask('FeatureList')", "features", "Choose the features"),
        key("e", "edit", "edit", "Edit a count, or choose a value for the case's feature"),
        key("C", "next_class", "", "Show the next class's probability"),
        key("K", "ask('folds_form')", "", "Validate with leave-one-out or with shuffled folds"),
        key("plus,equals_sign", "smooth(1)", "", "Smooth more"),
        key("minus", "smooth(-1)", "", "Smooth less"),
        key("space", "next_value", "", "Give the case's feature its next value"),
        key("backspace,delete", "unobserve", "", "Leave the case's feature unobserved"),
        key("escape", "stop", "", "Cancel a long calculation"),
    ]

    def __init__(self, document: Document[Counts], request: Request[Counts] | None = None) -> None:
        super().__init__(document, Bench.of(request, document.content))
        self.bar, self.query_line, self.panels = (
            ChoiceBar(list(VIEWS)),
            QueryLine(),
            Display(self.why),
        )
        self.query_line.history = list(reversed(self.request.queries))
        self._runner = Runner(self, lambda progress: self._say(f"{progress} Escape cancels."))
        self._stage: Stage | None = None
        self._scene: Scene | None = None
        self._cursors: dict[str, tuple[int, int]] = {}
        self._drawn_view = ""

    def compose(self) -> ComposeResult:
        yield from (self.bar, self.query_line, self.panels)

    def on_mount(self) -> None:
        self.focus_panel(self.panels.main)

    def on_resize(self) -> None:
        self.redraw()

    @property
    def counts(self) -> Counts:
        return self.document.content

    def default_request(self, document: Document[Counts]) -> Bench:
        return Bench.of(None, document.content)

    def open(self, document: Document[Counts], request: Request[Counts] | None = None) -> None:
        if not isinstance(request, Bench):
            self._cursors, self._drawn_view = {}, ""
        self._close_query_line()
        super().open(document, Bench.of(request, document.content))

    def view_request(self) -> Request[Counts]:
        return self.request.shown(self.counts)

    def summary(self) -> str:
        kind, request = self.counts.kind, self.request.modelled
        size = people(self.counts.total, kind) if kind == "counts" else kind
        if self.request.view in ("Joint", "Query") or not (amount := request.amount(kind)):
            return size
        return f"{size} · smoothing {amount}" + ", prior too" * request.smooth_prior

    def recompute(self) -> None:
        view = self.request.view
        if moved := view != self._drawn_view:
            self._enter(view)
        self._stage, self._scene = self._wanted(), None
        self._runner.start(VIEWS[view].make(self._stage), self._solved, self._failed)
        if moved and not self._scene and self._runner.busy:
            self._say("Working… Escape cancels.", alone=True)

    def redraw(self) -> None:
        stage, wanted = self._stage, self._wanted()
        restyled = (
            self.request.view in ("Compare", "Verdict") and stage and stage.style != wanted.style
        )
        if not stage or stage.roomy != wanted.roomy or restyled:
            self.recompute()
        elif self._scene:
            self.panels.show(self._scene)
        self.follow()

    def on_choice_bar_clicked(self, event: ChoiceBar.Clicked) -> None:
        event.stop()
        self._become_bench(replace(self.request, view=list(VIEWS)[event.index]))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        text = event.value.strip()
        try:
            queries = (str(Query.parse(text).resolve(self.counts.variables)),) if text else ()
        except InputError as error:
            self.why.say(str(error), "The query")
            return
        self._close_query_line()
        self._cursors.pop("Query", None)
        self._drawn_view = ""
        self._become_bench(replace(self.request, view="Query", queries=queries, query_across=None))

    def action_view(self, step: int) -> None:
        views = list(VIEWS)
        view = views[(views.index(self.request.view) + step) % len(views)]
        self._become_bench(replace(self.request, view=view))

    def action_query(self) -> None:
        if not self.why.display:
            self._become_bench(replace(self.request, view="Query"))
        line, query = self.query_line, self._scene and self._scene.query
        line.variables, line.display = self.counts.variables, True
        line.value = next(iter(self.request.queries), str(query or ""))
        self.screen.set_focus(line)

    def action_stop(self) -> None:
        if self.query_line.display:
            self._close_query_line()
            self.follow()
        elif self._runner.busy:
            self._runner.cancel()
            self._say("Cancelled. Press u to undo, or v for another view.", alone=True)

    def action_measure(self) -> None:
        bench = self.request
        if bench.view in ("Joint", "Query"):
            show = SHOWS[(SHOWS.index(bench.show) + 1) % len(SHOWS)]
            self._become_bench(replace(bench, show=show))
        else:
            self._become_bench(replace(bench, view="Query", queries=(), show="counts"))

    def action_smooth(self, step: int) -> None:
        now = self.request.modelled.amount(self.counts.kind)
        further = [amount for amount in _SMOOTHINGS[::step] if (amount - now) * step > 0]
        self._become_bench(self._modelling.with_bayes(smoothing=next(iter(further), now)))

    def action_next_class(self) -> None:
        target = self.request.target(self.counts)
        group = self.request.bayes.group(target)
        levels = [*target.levels, *[""] * (len(target.levels) != 2)]
        level = levels[0 if group is None else (group + 1) % len(levels)]
        self._become_bench(self.request.with_bayes(level=level))

    def action_case(self) -> None:
        bench = replace(self.request, view="Case")
        if evidence := self._under_cursor():
            bench = bench.with_evidence(evidence.items(), self.counts)
        self._become_bench(bench)

    def action_next_value(self) -> None:
        if feature := self._feature():
            levels = ["", *feature.levels, ""]
            now = self.request.evidence(self.counts).get(feature.name, "")
            self._observe(feature, levels[levels.index(now) + 1] if now in levels else "")
        else:
            self.action_case()

    def action_unobserve(self) -> None:
        if feature := self._feature():
            self._observe(feature, "")

    def action_edit(self) -> None:
        from tui.tabs.bayes.dialogs import value_menu

        if feature := self._feature():
            menu = value_menu(self.request, self.counts, feature)
            self.app.push_screen(menu, partial(self._observe, feature))
        elif self.request.view == "Joint":
            self._edit_count()
        else:
            self._become_bench(replace(self.request, view="Joint", show="counts"))
            self.notify("Move to a count, and press e to change it.")

    def action_pivot(self) -> None:
        from tui.tabs.bayes.pivot import pivot_form

        query, table = self._scene and self._scene.query, self.panels.main.table
        if not query or not table:
            self.notify("There is no table of probabilities here to pivot. Press / to ask for one.")
            return
        form = pivot_form(self.request, self.counts, query, table.column_names)
        self.app.push_screen(form, self._become_bench)

    def action_ask(self, name: str) -> None:
        from tui.tabs.bayes import dialogs

        bench = self.request if name == "view_menu" else self._modelling
        self.app.push_screen(getattr(dialogs, name)(bench, self.counts), self._become_bench)

    @property
    def _modelling(self) -> Bench:
        """The bench, on a view in which a change to the model can be seen."""
        return (
            replace(self.request, view="Compare") if self.request.view == "Query" else self.request
        )

    def _wanted(self) -> Stage:
        return Stage(self.counts, self.request, self.numbers, self.screen.has_class("-tall"))

    def _become_bench(self, bench: Bench | None) -> None:
        """Moving to another view is not a change to undo."""
        if bench and replace(bench, view=self.request.view) != self.request:
            self.change(request=bench)
        elif bench:
            self.request = bench
            self.recompute()

    def _enter(self, view: str) -> None:
        """Each view keeps its own cursor."""
        main = self.panels.main
        self._cursors[self._drawn_view], self._drawn_view = (main.row, main.column), view
        main.row, main.column = self._cursors.get(view, (0, 0))
        self.bar.show(list(VIEWS).index(view))
        self._close_query_line()
        self.focus_panel(main)

    def _solved(self, scene: Scene) -> None:
        self._scene = scene
        self.redraw()

    def _failed(self, error: InputError) -> None:
        self._say(f"{error}\nPress t for another target, v for another view, or u to undo.", True)

    def _say(self, message: str, alone: bool = False) -> None:
        self.panels.say(message, self.request.view, alone)
        self.follow()

    def _close_query_line(self) -> None:
        if self.query_line.display:
            self.focus_panel()
            self.query_line.display = False

    def _under_cursor(self) -> dict[str, str]:
        """The level of each variable that the cursor's row and column name."""
        main, scene = self.panels.main, self._scene
        if scene and scene.cases:
            return {t.name: t.levels[0] for t in scene.cases.case(main.row).evidence.values()}
        if not (scene and scene.query and main.table and main.selected):
            return {}
        names = main.table.row_names + main.table.column_names
        labels = main.table.rows[main.row] + main.table.columns[main.column]
        return {name: label for name, label in zip(names, labels, strict=True) if name}

    def _feature(self) -> Variable | None:
        """The feature whose evidence is under the cursor."""
        features = self.request.features(self.counts) if self.request.view == "Case" else []
        return features[min(self.panels.main.row, len(features) - 1)] if features else None

    def _observe(self, feature: Variable, level: str | None) -> None:
        if level is not None:
            evidence = self.request.evidence(self.counts) | {feature.name: level}
            known = [(name, level) for name, level in evidence.items() if level]
            self._become_bench(self.request.with_evidence(known, self.counts))

    def _edit_count(self) -> None:
        from tui.screens.form import CellEditor

        counts, levels = self.counts, self._under_cursor()
        if len(levels) < len(counts.variables):
            self.notify("Only a table of all the variables can be edited. F chooses the features.")
            return
        row = [variable.levels.index(levels[variable.name]) for variable in counts.variables]
        count = counts.counts[(counts.rows == row).all(axis=1)].sum()
        self.focus_panel(self.panels.main)

        def accept(text: str) -> Counts:
            return counts.with_count(row, parse_count(text))

        editor = CellEditor(self.panels.main.cursor_region, f"{count:.15g}", accept)
        self.app.push_screen(editor, lambda edited: self.change(content=edited))
