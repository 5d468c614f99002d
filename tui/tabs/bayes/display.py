"""The Bayes tab's panels, and fitting a scene's panes onto the screen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Container
from textual.geometry import Region

from solvers.numbers import Style
from solvers.working import Plot, Table, Working
from tui.render.lines import wrap
from tui.render.look import Look
from tui.render.text import Page
from tui.tabs.bayes.views import Pane, Scene
from tui.widgets.base_app import app_of
from tui.widgets.panel import Panel
from tui.widgets.plot_view import PlotView
from tui.widgets.table_view import TableView
from tui.widgets.working_view import WorkingView

_BESIDE, _PANES_WIDTH = 140, 88
_WHY_HEIGHT, _UNCROWDED = 6, 32
_FRAME, _BOUNDLESS = 2, 1000
_HIDDEN = "Hidden with the answers. H shows them all."


class Display(Container):
    """Views differ in their panes, so it keeps a stock of panels and places those it needs."""

    DEFAULT_CSS = "Display > Panel { position: absolute; }"

    def __init__(self, why: WorkingView) -> None:
        super().__init__()
        self.main = TableView(id="main")
        self.tables = [self.main, TableView(), TableView(), TableView()]
        self.plot, self.page, self.why = PlotView(), WorkingView(), why
        self._stock: list[TableView | PlotView | WorkingView] = [*self.tables, self.plot, self.page]
        self._scene: Scene | None = None
        self._aside: Panel | None = None
        self._bands: list[list[Panel]] = [[self.main]]

    def compose(self) -> ComposeResult:
        yield from (*self._stock, self.why)

    def on_resize(self) -> None:
        self._arrange()

    def show(self, scene: Scene) -> None:
        tables = iter(self.tables)
        self._bands = [[self._fill(pane, tables) for pane in band] for band in scene.bands]
        self._scene, self._aside = scene, scene.aside and self._fill(scene.aside, tables)
        self._arrange()

    def say(self, message: str, title: str, alone: bool) -> None:
        """There is no answer, so nothing of the last may stay. Unless `alone`, its frames do."""
        for panel in self._stock:
            panel.say("", "")
        self.main.say(message, title)
        if alone:
            self._scene, self._bands = None, [[self.main]]
        self._arrange()

    def _fill(self, pane: Pane, tables: Iterator[TableView]) -> Panel:
        content, hiding = pane.content, app_of(self).hiding
        panel: TableView | PlotView | WorkingView
        if isinstance(content, Table):
            (panel := next(tables)).show(_discreet(content) if hiding else content)
        elif isinstance(content, Plot):
            (panel := self.plot).show(content)
        else:
            (panel := self.page).show(content, keep_place=content.title == self.page.title)
        if pane.secret and hiding:
            panel.say(_HIDDEN, "Hidden")
        panel.caption(footer="" if hiding else pane.footer)
        panel.about = pane.about
        return panel

    def _arrange(self) -> None:
        regions = dict(self._regions(*self.size))
        for panel in self.query(Panel):
            region = regions.get(panel)
            if region and panel.styles.offset.resolve(self.size, self.size) != region.offset:
                panel.styles.offset = region.offset
            if region:
                panel.styles.width, panel.styles.height = region.size
            elif panel.has_focus:
                self.screen.set_focus(self.main, scroll_visible=False)
            panel.display = region is not None

    def _regions(self, width: int, height: int) -> Iterator[tuple[Panel, Region]]:
        scene, beside = self._scene, width >= _BESIDE
        across = max(_PANES_WIDTH, width * 58 // 100) if beside else width
        below = not beside and not (scene and scene.crowded and height < _UNCROWDED)
        wants = (
            [max(_lines(pane, across) for pane in band) for band in scene.bands] if scene else [8]
        )
        heights = _shared(wants, height - below * max(_WHY_HEIGHT, height // 4))
        if not below:
            heights[-1] += height - sum(heights)
        y = 0
        for number, (panels, lines) in enumerate(zip(self._bands, heights, strict=True)):
            shares = [pane.share for pane in scene.bands[number]] if scene else [1]
            edges = [across * sum(shares[:i]) // sum(shares) for i in range(len(shares) + 1)]
            for panel, left, right in zip(panels, edges, edges[1:], strict=False):
                yield panel, Region(left, y, right - left, lines)
            y += lines
        if beside:
            column = Region(across, 0, width - across, height)
            if scene and scene.aside and self._aside and height >= _UNCROWDED:
                lines = min(_lines(scene.aside, column.width), height // 2)
                column, under = column.split_horizontal(-lines)
                yield self._aside, under
            yield self.why, column
        elif below:
            yield self.why, Region(0, y, width, height - y)


def _discreet(table: Table) -> Table:
    """A cell that is given stays in view, but its working would go on to the answers."""

    def explain(row: int, column: int, style: Style) -> Working:
        if table.explain and not table.cell(row, column).given:
            return table.explain(row, column, style)
        return Working("Given", ["This is part of the question."])

    return replace(table, explain=explain)


def _lines(pane: Pane, width: int) -> int:
    """The height at which a pane shows all that it holds."""
    content, room = pane.content, width - 2 * _FRAME
    if isinstance(content, Plot):
        return _BOUNDLESS
    if isinstance(content, Table):
        note = len(wrap(content.note, room)) if content.note else 0
        return _FRAME + len(content.column_names) + len(content.rows) + note
    return _FRAME + len(list(Page(content.style, Look(), room, tight=True).lines(content)))


def _shared(wants: Sequence[int], height: int) -> list[int]:
    """Each gets what it wants, unless that is more than an equal share of what is left."""
    given = [0] * len(wants)
    for done, band in enumerate(sorted(range(len(wants)), key=wants.__getitem__)):
        given[band] = max(min(wants[band], (height - sum(given)) // (len(wants) - done)), 0)
    return given
