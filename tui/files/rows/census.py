"""A table's rows, counted; less those that are nobody, and with what is no variable marked."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from solvers.counts import Floats, Mask
from solvers.frozen import replace
from solvers.job import Job
from solvers.variance import Kind
from solvers.variance.design import totals
from tui.files.columns import aside
from tui.files.columns.column import TableColumn
from tui.files.columns.plan import Plan
from tui.files.formats.numerals import any_number, are_amounts
from tui.files.formats.vocabulary import PROBABILITY_NAMES, SHARE_NAMES
from tui.files.rows.amounts import ROUNDING, Amounts
from tui.files.rows.survey_tools import SurveyTool
from tui.files.rows.tally import RowCounter, Tallied

Marks: TypeAlias = Mapping[TableColumn, Sequence[int]]
"""By column, the codes of the spellings that mark some rows."""


class Census:
    """The distinct rows, before their spellings become levels.

    Attributes:
        columns: those that were read.
        spellings: of each, in the order of their codes; but not of one that had too many to keep.
        uses: how many of the file's rows have each spelling.
        answers: the same for each answer; from the first rows, if the spellings were not kept.
        reasons: why each column would be set aside; empty for a variable.
        dropped: by column, the spellings that mark rows which are nobody, such as totals.
        really_weights: what was given as counts can only be sampling weights.
        copy: the column that numbers imputed copies.
    """

    def __init__(self, counter: RowCounter, rows: Tallied, tool: SurveyTool) -> None:
        self.plan, self.amounts, self.columns = counter.plan, counter.amounts, counter.columns
        self.rows, self.left_out, self._tool = rows, counter.asked.left_out, tool
        self.spellings = {column: list(known) for column, known in counter.spellings.items()}
        self.dropped: dict[TableColumn, set[str]] = {}
        self.warnings: list[str] = []
        self.really_weights = False
        self.copy: TableColumn | None = None
        for column in () if self.records else self.columns:
            column.empty_box = ()  # Only rows of people have boxes.
        self.judge_columns()

    @property
    def records(self) -> bool:
        """Whether each row is one person."""
        if self.plan.table.saved_as or self.plan.table.two_way:
            return False
        return not self.amounts.count or self.really_weights

    @property
    def kind(self) -> Kind:
        if self.amounts.weights or self.really_weights:
            return "weights"
        if not self.amounts.count:
            return "counts"
        if self.plan.table.saved_as:
            return self.plan.table.saved_as
        shares = self.amounts.count_is_called(PROBABILITY_NAMES) or self.has_fractions()
        adds_up = abs(self.rows.amounts.sum() - 1) <= ROUNDING
        return "probabilities" if shares and adds_up else "counts"

    def has_fractions(self) -> bool:
        return bool((self.rows.amounts != self.rows.amounts.round()).any())

    def amounts_of(self, column: TableColumn) -> Floats:
        """What the rows with each of a column's spellings count for."""
        if not self.amounts.columns:
            return self.uses[column]
        return totals(self.rows.codes[column], self.rows.amounts, len(self.spellings[column]))

    def spellings_in_use(self, column: TableColumn) -> list[str]:
        """With a blank in place of each that was only in rows which have been dropped."""
        used = zip(self.spellings[column], self.uses[column].tolist(), strict=True)
        return [spelling if rows or not self.dropped else "" for spelling, rows in used]

    def answered(self, column: TableColumn) -> Mask:
        """Which rows have an answer in a column."""
        answers = map(column.answer, self.spellings[column])
        return np.fromiter(map(bool, answers), bool).take(self.rows.codes[column])

    def marked(self, marks: Marks) -> Mask:
        """Which rows have any of these codes."""
        found = np.zeros(len(self.rows), bool)
        for column, codes in marks.items():
            found |= np.isin(self.rows.codes[column], codes)
        return found

    def drop(self, marks: Marks, reason: str) -> None:
        """Leave out the rows that have any of these codes."""
        nobody = self.marked(marks)
        self.left_out[reason] += int(self.rows.repeats[nobody].sum())
        self.rows = self.rows.keep(~nobody)
        for column, codes in marks.items():
            self.dropped[column] = {self.spellings[column][code] for code in codes}
        self.judge_columns()

    def judge_columns(self, copies: int = 1) -> None:
        """Find each column's answers, and any reason to set it aside, as in one of the `copies`."""
        self.uses = {
            column: totals(self.rows.codes[column], self.rows.repeats, len(spellings))
            for column, spellings in self.spellings.items()
        }
        self.answers = {column: self._answers(column, copies) for column in self.columns}
        self.reasons = {column: self._reason(column) for column in self.columns}

    def _answers(self, column: TableColumn, copies: int) -> Counter[str]:
        if column in self.spellings:
            uses = np.ceil(self.uses[column] / copies).astype(int).tolist()
            answers = column.answers(zip(self.spellings[column], uses, strict=True))
        else:
            answers = column.first_answers()
        for label in column.stand_ins(answers):
            column.presumed.add(label)
            del answers[label]
        return answers

    def _reason(self, column: TableColumn) -> str:
        table = self.plan.table
        if table.saved_as or table.two_way:
            reason = ""
        elif self.records and column in self._tool.own:
            reason = aside.SURVEY_TOOL
        elif column.declared.index:
            reason = aside.ROW_NUMBERS
        elif not self.records and self._holds_shares(column):
            reason = aside.SHARES
        else:
            corner = column.position == 0 and not column.heading and any(table.headings)
            reason = aside.reason_to_set_aside(column, self.answers[column], corner, self.records)
        if column not in self.spellings and reason in ("", aside.EMPTY, aside.ALL_DIFFER):
            return aside.MANY
        return reason

    def _holds_shares(self, column: TableColumn) -> bool:
        """Shares follow from the other answers, so no two rows differ in their share alone."""
        name, labels = column.name.casefold(), self.answers[column]
        if name not in SHARE_NAMES or not are_amounts(labels):
            return False
        if name == "p" and are_whole(labels):
            return False
        others = [each for each in self.spellings if each.name.casefold() not in SHARE_NAMES]
        return bool(others) and self.rows.distinct(others) == self.rows.distinct(self.spellings)


def are_whole(labels: Collection[str]) -> bool:
    return all(any_number(label).is_integer() for label in labels)


def take_census(
    plan: Plan,
    amounts: Amounts,
    wanted: Collection[TableColumn],
    named: Collection[TableColumn],
    filtered: Collection[TableColumn],
) -> Job[Census]:
    """Count the rows, over the columns that are wanted and those that say who is a person.

    Those that the user has `named` may have many values. `--where` uses those `filtered`.
    """
    tool = SurveyTool(plan)
    telling = () if amounts.count else tool.telling.values()
    columns = plan.among({*wanted, *filtered, *telling, *amounts.design} - {*amounts.columns})
    counter = RowCounter(plan, amounts, columns, {*named, *filtered})
    rows = yield from counter.run()
    if plan.table.rejoined and _headings_recur(plan, counter.spellings):
        plan.table = replace(plan.table, blocks=plan.table.rejoined, rejoined=None)
        return (yield from take_census(plan, amounts, wanted, named, filtered))
    census = Census(counter, rows, tool)
    for column, spellings, reason in tool.nobodies(census.spellings, filtered) if telling else ():
        marks = {column: [counter.spellings[column][spelling] for spelling in spellings]}
        if census.marked(marks).all():
            census.warnings.append(f"The rows were all used, although they are all {reason}.")
        elif spellings:
            census.drop(marks, reason)
    return census


def _headings_recur(plan: Plan, spellings: Mapping[TableColumn, Collection[str]]) -> bool:
    """As they do where several files were joined."""
    return bool(spellings) and all(
        plan.table.headings[column.position] in map(str.strip, own)
        for column, own in spellings.items()
    )
