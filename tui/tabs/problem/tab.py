"""A problem's text beside its answers, or its network, kept in step with each key."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from textual.app import ComposeResult

from solvers.errors import InputError
from solvers.frozen import replace
from solvers.job import Job, Progress
from solvers.names import counted
from solvers.network.answering import ProblemAnswer
from solvers.network.request import ProblemRequest, Reply
from solvers.network.typed import Problem, ProblemError, Specification
from solvers.request import Request
from solvers.variable import Variable
from tui.files.document import Document
from tui.tabs.asking import AskingTab
from tui.tabs.problem import about
from tui.tabs.problem.answer_list import AnswerList, answer_rows
from tui.tabs.problem.network_view import NetworkView
from tui.tabs.problem.observed import ObservedNetwork
from tui.tabs.problem.request import ANSWERS, NETWORK, VIEWS, ProblemTabRequest
from tui.widgets.bars import key
from tui.widgets.base_app import Holder
from tui.widgets.hints import Hint
from tui.widgets.panel import Panel
from tui.widgets.problem_editor import ProblemEditor
from tui.widgets.runner import Runner

_SMALL = 8
"""With so few variables, there is room for the working beside the graph."""
_MANY_LINES = 1000
"""So long a problem is not solved within a key press, which then need not wait for it."""
_FEW_LINES = 8
"""A shorter text gives some of its rows to the working."""
_TO_FIT = "Press F to fit this problem in the EM tab."
_NOTHING_ASKED = "Nothing is asked yet. End a line in = ? to ask it."
_BIF_ASKS_NOTHING = Hint("Nothing is asked yet. Press / to ask.")


class _Solved(NamedTuple):
    """What one text came to: `replies` for the Answers view, or else its `network`."""

    specification: Specification
    replies: Sequence[Reply] = ()
    understood: Sequence[str] = ()
    network: ObservedNetwork | None = None


class _NeedsFitting(ProblemError):
    """The text can be read, but has unknowns or cases that only EM can use."""


class ProblemTab(AskingTab[Problem, ProblemTabRequest]):
    """
    Attributes:
        fault: why the text, as it stands, has no answers.
    """

    TITLE = "Bayes"
    ABOUT, LANGUAGE = about.TAB, about.LANGUAGE
    BINDINGS = [
        key("e", "edit", "edit", "Edit the problem's text"),
        key("v", "view(1)", "view", "Switch between the answers and the network"),
        key("slash", "query", "query", "Ask for any probability, or about independence"),
        key("F", "app.do('hand_over', 'em')", "", "Fit the problem's unknowns, in the EM tab"),
        key("escape", "escape", "", "Cancel a long calculation"),
    ]
    SCOPED_CSS = False
    DEFAULT_CSS = """
    ProblemTab #panels { layout: grid; grid-size: 2; grid-columns: 57fr 43fr; grid-rows: 3fr 2fr; }
    .-short ProblemTab.-brief #panels { grid-rows: 10 1fr; }
    ProblemTab #why, ProblemTab #network { column-span: 2; }
    .-wide ProblemTab #panels { grid-columns: 2fr 3fr; }
    .-wide.-tall ProblemTab #panels { grid-rows: 1fr 3fr; }
    .-wide.-tall ProblemTab #text { row-span: 2; }
    .-wide.-tall ProblemTab #why { column-span: 1; }
    ProblemTab #network { display: none; }
    ProblemTab.-network #network { display: block; }
    ProblemTab.-network #text, ProblemTab.-network #answers { display: none; }
    ProblemTab.-network #panels { grid-rows: 1fr 6; }
    .-tall ProblemTab.-network #panels, .-wide.-tall ProblemTab.-network #panels {
        grid-rows: 1fr 10;
    }
    .-wide.-tall ProblemTab.-network #why { column-span: 2; }
    .-wide.-tall ProblemTab.-network.-small #panels { grid-columns: 1fr 1fr; grid-rows: 1fr; }
    .-wide.-tall ProblemTab.-network.-small #network { column-span: 1; }
    .-wide.-tall ProblemTab.-network.-small #why { column-span: 1; }
    """

    def __init__(
        self, document: Document[Problem], request: Request[Problem] | None = None
    ) -> None:
        super().__init__(document, request)
        self.bar.show(labels=VIEWS)
        self.editor = ProblemEditor(self._typed, self._stop_typing, key="e")
        self.answers, self.network = AnswerList(), NetworkView(self)
        self.fault = ""
        self._solved: _Solved | None = None
        self._just_asked = bool(self.request.queries)
        self._solver = Runner(self, self._show_progress)

    def compose(self) -> ComposeResult:
        yield from (self.bar, self.query_line)
        yield Holder(self.editor, self.answers, self.network, self.why, id="panels")

    @property
    def problem(self) -> Problem:
        return self.document.content

    @property
    def panel(self) -> Panel:
        return self.network if self.request.view == NETWORK else self.answers

    def own_request(self, request: Request[Problem] | None, content: Problem) -> ProblemTabRequest:
        return ProblemTabRequest.of(request, content)

    def open(self, document: Document[Problem], request: Request[Problem] | None = None) -> None:
        self._solved = None
        self.answers.show([], [], [])
        self.network.say("")
        self.network.variable = self.network.level = self.answers.row = 0
        self.editor.move_cursor((0, 0))
        super().open(document, request)

    def focus_panel(self, panel: Panel | None = None) -> None:
        """With nothing typed yet, there is nothing to do but type."""
        if self.request.view == ANSWERS and not self.problem.text and self.display:
            self.screen.set_focus(self.editor, scroll_visible=False)
        else:
            super().focus_panel(panel)

    def view_request(self) -> Request[Problem]:
        observed = self.network.observed
        if self.request.view == NETWORK and observed:
            return ProblemRequest((str(observed.query(self.network.variable, None)),))
        return self.request.asked(self.problem)

    def part_in_view(self) -> str:
        row = self.answers.selected
        return row.question if row and self.answers.row and self.request.view == ANSWERS else ""

    def section_in_view(self) -> str:
        row = self.answers.selected
        return f"Given {row.condition}" if row else ""

    def summary(self) -> str:
        return (
            counted(len(self._solved.specification.variables), "variable") if self._solved else ""
        )

    def choose_view(self, index: int) -> None:
        """Moving to another view is not a change to undo."""
        self.request = replace(self.request, view=VIEWS[index])
        self.recompute()

    def query_variables(self) -> Sequence[Variable]:
        return self.editor.variables

    def shown_query(self) -> str:
        observed = self.network.observed
        if self.request.view == NETWORK and observed:
            return str(observed.query(self.network.variable, self.network.level))
        return next(reversed(self.request.queries), "")

    def checked_query(self, text: str) -> str:
        self.problem.specification.query(text)
        return text

    def ask(self, queries: tuple[str, ...]) -> None:
        self._just_asked = True
        self.change(request=replace(self.request, view=ANSWERS, queries=queries))

    def cancel_work(self) -> None:
        if self._solver.busy:
            self._solver.cancel()
            self._failed(InputError(Hint("Cancelled. Press u to undo, or e to edit the problem.")))

    def recompute(self) -> None:
        view = self.request.view
        if self.has_class("-network") != (view == NETWORK):
            self.set_class(view == NETWORK, "-network")
            self.set_asking(False)
            self.focus_panel()
        other = "answers" if view == NETWORK else "network"
        self.bar.show(VIEWS.index(view), Hint(f"v: the {other}"))
        lines = self.problem.text.count("\n")
        self.set_class(view == ANSWERS and lines < _FEW_LINES, "-brief")
        if view == ANSWERS:
            self.editor.show(self.problem.text)
        if self.problem.text.strip():
            start = partial(self._solver.start, wait=lines < _MANY_LINES)
            solve = self._solver.renew if self.editor.has_focus else start
            solve(_solving(self.problem, self.request), self._arrived, self._failed)
        else:
            self._solver.cancel()
            self._solved = None
            self.answers.show([], [], [])
            self._failed(InputError("The answers appear as you type."))

    def redraw(self) -> None:
        solved = self._solved
        if solved and not self.fault and not self._solver.busy:
            if solved.network:
                self.network.show(solved.network)
            else:
                self._show_answers(solved)
        self.follow()

    def follow(self) -> None:
        super().follow()
        if self.fault:
            self.show_fault(self.fault, "Why")
        elif self.editor.has_focus:
            self.why.caption(footer="")

    def action_edit(self) -> None:
        if self.request.view != ANSWERS:
            self.choose_view(VIEWS.index(ANSWERS))
        self.screen.set_focus(self.editor, scroll_visible=False)

    def _typed(self, text: str, same_line: bool) -> None:
        self.change(content=Problem(text), amend=same_line)

    def _stop_typing(self) -> None:
        super().focus_panel(self.answers)

    def on_text_area_selection_changed(self) -> None:
        """The working is that of the question under the text's cursor."""
        row = self.answers.row
        if self.editor.has_focus and not self.answers.stale:
            self.answers.go_to_line(self.editor.line)
        if self.answers.row != row:
            self.follow()

    def _arrived(self, solved: _Solved) -> None:
        self._solved, self.fault = solved, ""
        self.set_class(len(solved.specification.variables) <= _SMALL, "-small")
        self.editor.variables = solved.specification.variables
        self.editor.mark_fault(None)
        self.redraw()

    def _failed(self, error: InputError) -> None:
        lines = error.lines if isinstance(error, ProblemError) else ()
        to_fit = isinstance(error, _NeedsFitting)
        self.fault = Hint(_TO_FIT, after=f"{error}\n") if to_fit else str(error)
        self.editor.mark_fault(error)
        self.answers.outdate(f"see line {lines[0]}" if lines else "")
        self.network.say(Hint("Press e to edit the problem.", after=f"{error}\n"))
        self.follow()

    def _show_progress(self, progress: Progress) -> None:
        if self.request.view == ANSWERS:
            self.answers.outdate(str(progress))
        elif self.network.observed:
            self.network.caption(footer=str(progress))
        else:
            self.network.say(str(progress))

    def _show_answers(self, solved: _Solved) -> None:
        rows = [row for reply in solved.replies for row in answer_rows(reply, self.numbers)]
        outcomes = (reply.outcome for reply in solved.replies)
        answers = [each for each in outcomes if isinstance(each, ProblemAnswer)]
        warnings = [warning for answer in answers for warning in answer.warnings]
        notes = [] if self.hiding else [note for answer in answers for note in answer.notes]
        if solved.specification.for_em:
            warnings.append(Hint(_TO_FIT))
        elif not rows:
            notes.append(_BIF_ASKS_NOTHING if solved.specification.from_bif else _NOTHING_ASKED)
        notes += solved.understood
        self.answers.show(rows, warnings, list(dict.fromkeys(notes)))
        if self._just_asked:
            self.answers.go_to_line(None)
        elif self.editor.has_focus:
            self.answers.go_to_line(self.editor.line)
        self._just_asked = False


def _solving(problem: Problem, request: ProblemTabRequest) -> Job[_Solved]:
    specification = problem.specification
    try:
        if request.view == NETWORK:
            network, evidence = specification.certain_network(), dict(request.evidence)
            return _Solved(specification, network=ObservedNetwork.solved(network, evidence))
        replies = yield from ProblemRequest().solve(problem)
        if request.queries:
            replies += yield from ProblemRequest(request.queries).solve(problem)
        return _Solved(specification, replies, specification.understood)
    except ProblemError as error:
        if error.lines and specification.for_em:
            raise _NeedsFitting(error.lines, error.reason) from None
        raise
