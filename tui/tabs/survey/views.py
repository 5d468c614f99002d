"""What each view shows of the selected line. All the figures come from `solvers.tables`."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from threading import Lock
from typing import Any

from solvers.counts import Counts
from solvers.errors import InputError
from solvers.frozen import Frozen, replace
from solvers.job import Job, Progress
from solvers.language import Query, Term
from solvers.names import listed
from solvers.numbers import Style
from solvers.query.explain.independence import conclusion
from solvers.query.explain.tables import THIN_MARK
from solvers.query.independence import Independence
from solvers.statistics import evidence, p_value_text
from solvers.tables import Crosstab, Related, SurveyQuestion, Tabulator
from solvers.tables.explain.tables import MARGIN, banner_table, bars_table, battery_table
from solvers.variable import NOT_ASKED
from solvers.variance import THIN, is_thin
from solvers.working import Bar, Cell, Table, Working
from tui.tabs.survey.listing import Topic, topics_of, without_shared_openings, wording
from tui.tabs.survey.request import ANSWERS, RELATED, REPORT, SurveyRequest
from tui.widgets.hints import Hint

_MOST_ACROSS = 5
_STRENGTH = (
    "This is Cramér's V among those who answered both, less what chance alone would give "
    "(Bergsma 2013). It runs from 0, for no link, to 1, where one answer settles the other. "
    "For a multi-select question or a battery, it is that of the most related part."
)


class SurveyScene(Frozen):
    """
    Attributes:
        queries: what the table answers. They may depend on the row and column of the cursor.
        test: of independence, for the part of the table that a row and column are in.
        related: for each row, in the Related view.
    """

    table: Table
    queries: Callable[[int, int], Sequence[Query]]
    test: Callable[[int, int], str] | None = None
    related: Sequence[Related] = ()


class Questionnaire:
    """A table's questions, and the jobs that read them. Those take turns, since they share work."""

    def __init__(self, counts: Counts) -> None:
        self.counts, self.tabulator = counts, Tabulator(counts)
        self.questions = {question.name: question for question in self.tabulator.questions}
        self.topics = topics_of(self.tabulator.questions)
        self.brief = without_shared_openings(topic.wording for topic in self.topics)
        self._turn = Lock()

    def scene(self, topic: Topic, request: SurveyRequest) -> Job[SurveyScene]:
        """The figures that the request's view shows of a line of the list."""
        with self._turn:
            yield Progress("Working")  # A job that was superseded while it waited ends here.
            if request.view == ANSWERS:
                scene = self._answers(topic)
            elif request.view == RELATED:
                scene = self._related(topic)
            elif request.view == REPORT:
                scene = self._report_page(topic, request.banner)
            else:
                scene = self._breakdown(topic, self.questions[request.by])
        # The screen has the question above the table, but an export has only the table.
        return replace(scene, table=replace(scene.table, title=topic.wording))

    def _answers(self, topic: Topic) -> SurveyScene:
        overall = [self.tabulator.crosstab(question) for question in topic.questions]
        table = battery_table(overall) if topic.is_battery else bars_table(overall[0])
        notes = _thin_note(overall)
        if not self.counts.variance.withheld:
            notes.insert(0, f"{MARGIN} is the 95% margin of error.")
        queries = [crosstab.query() for crosstab in overall]
        return SurveyScene(table.noted(notes), lambda *_: queries)

    def _report_page(self, topic: Topic, banner: Sequence[str]) -> SurveyScene:
        own = {axis for question in topic.questions for axis in question.axes}
        by = [axis for name in banner for axis in self.questions[name].axes if axis not in own]
        if not by:
            return self._answers(topic)
        return SurveyScene(_crossed(self._crosstabs(topic, by)), lambda *_: ())

    def _breakdown(self, topic: Topic, by: SurveyQuestion) -> SurveyScene:
        questions = tuple(question for question in topic.questions if question != by)
        if not questions:
            raise InputError(
                Hint("The others are broken down by this one. Press b to choose another.")
            )
        items = self._crosstabs(Topic(questions), by.axes)
        table = _crossed(items)
        parts = _axes_by_row(questions, len(table.rows))
        groups = [by.axes[0], *(axis for axis in by.axes for _ in range(self.counts.shape[axis]))]

        def independence(row: int, column: int) -> Query:
            return self._independence(parts[row], groups[column])

        def queries(row: int, column: int) -> list[Query]:
            shares = (crosstab.query() for item in items for crosstab in item[1:])
            return [*shares, independence(row, column)]

        concluded = cache(self._conclusion)
        items_by_axis = {q.axes[0]: f"{q.item}. " for q in questions if topic.is_battery}

        def test(row: int, column: int) -> str:
            return items_by_axis.get(parts[row], "") + concluded(independence(row, column))

        test(0, 0)  # While still off the keyboard's thread.
        scene = SurveyScene(table, queries, test)
        many_groups = len(table.columns) > max(len(table.rows), _MOST_ACROSS)
        return _groups_down(scene) if many_groups and not topic.is_battery else scene

    def _related(self, topic: Topic) -> SurveyScene:
        axes = tuple(axis for question in topic.questions for axis in question.axes)
        ranked = self.tabulator.related(replace(topic.first, axes=axes))
        related = [each for each in ranked if each.question not in topic.questions]
        if not related:
            raise InputError("There is no other question to relate it to.")

        def explain(row: int, _: int, style: Style) -> Working:
            question, strength = related[row]
            said = f"The strength of the link is about {strength:.2f}."
            return Working(question.name, [wording(question), said, _STRENGTH], style)

        def row(each: Related) -> tuple[str, Cell, Cell]:
            label, strength = wording(each.question), each.strength
            bar = Cell(Bar(strength), colour=0)
            return self.brief.get(label, label), Cell(f"≈{strength:.2f}"), bar

        rows = list(map(row, related))
        table = Table.of("", ("question", "strength", " "), rows, explain)

        def queries(row: int, _: int) -> list[Query]:
            return [self._independence(axes[0], related[row].question.axes[0])]

        return SurveyScene(table, queries, related=related)

    def _crosstabs(self, topic: Topic, by: Sequence[int]) -> list[list[Crosstab]]:
        crosstab = self.tabulator.crosstab
        return [[crosstab(each, axis) for axis in (None, *by)] for each in topic.questions]

    def _independence(self, *axes: int) -> Query:
        pair = [self.counts.variables[axis] for axis in axes]
        asked = [Term(pair[0].name, "!=", (NOT_ASKED,))] if NOT_ASKED in pair[0].levels else []
        return Query(tuple(Term(variable.name) for variable in pair), tuple(asked), "indep")

    def _conclusion(self, query: Query) -> str:
        try:
            return _in_a_line(Independence.tested(self.counts, query))
        except InputError as error:
            return str(error)


def _in_a_line(test: Independence) -> str:
    """The screen already says which two questions it is about, but not which of their parts."""
    if (p := test.p_value) is None:
        return conclusion(test)
    statistic = f"G² = {test.g2 or 0:.1f}, df {test.df}"
    if test.adjusted:
        statistic = f"Rao and Scott's F = {test.adjusted.f:.2f}"
    verdict = "too thin to trust" if test.thin else f"{evidence(p)} evidence of a link"
    options = listed(variable.option for variable in test.pair if variable.option)
    subject = f"Test of {options}" if options else "Test"
    return f"{subject}: {verdict} ({statistic}, {p_value_text(p)})."


def _crossed(items: Sequence[Sequence[Crosstab]]) -> Table:
    crosstabs = [crosstab for item in items for crosstab in item]
    notes = _thin_note(crosstabs)
    if any(map(_has_letters, crosstabs)):
        notes.insert(0, "A letter after a share: it is significantly above that column.")
    table = banner_table(items).noted(notes)
    return table if crosstabs[0].counts.variance.withheld else _letters_first(table)


def _has_letters(crosstab: Crosstab) -> bool:
    places = product(range(len(crosstab.shares.p)), range(len(crosstab.groups)))
    return any(map(crosstab.above, places))


def _groups_down(scene: SurveyScene) -> SurveyScene:
    """Turned on its side, since a screen holds more labels down than across."""

    def turned(by_place: Callable[..., Any]) -> Callable[..., Any]:
        return lambda row, column, *rest: by_place(column, row, *rest)

    table = scene.table
    # A multi-select question's groups are told apart by their option.
    one_variable = len({variable for variable, _ in table.columns[1:]}) == 1
    groups = [(labels[-1] if one_variable else " ".join(labels),) for labels in table.columns]
    cell, explain = turned(table.cell), table.explain and turned(table.explain)
    note = table.note.replace("that column", "that row")
    on_its_side = Table(table.title, ("",), groups, ("",), table.rows, cell, explain, note)
    on_its_side = replace(on_its_side, long_headings=True)
    return SurveyScene(on_its_side, turned(scene.queries), scene.test and turned(scene.test))


def _letters_first(table: Table) -> Table:
    """So that a heading can be cut short, and keep its letter."""
    total, *groups = table.columns
    columns = [total]
    for variable, heading in groups:
        label, _, letter = heading.rpartition(" ")
        columns.append((variable, f"{letter} {label}"))
    return replace(table, columns=columns, long_headings=True)


def _thin_note(crosstabs: Sequence[Crosstab]) -> list[str]:
    bases = (each.base(group) for each in crosstabs for group in range(len(each.groups)))
    return [f"{THIN_MARK} Under {THIN} people."] if any(map(is_thin, bases)) else []


def _axes_by_row(questions: Sequence[SurveyQuestion], rows: int) -> list[int]:
    """The variable that each row of a banner table is about. Each item has as many extra rows."""
    extra = (rows - sum(len(question.answers) for question in questions)) // len(questions)
    axes: list[int] = []
    for question in questions:
        own = question.axes if question.several else question.axes * len(question.answers)
        axes += [*own, *[own[-1]] * extra]
    return axes
