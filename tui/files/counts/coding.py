"""The level of each row in some variables: for counting a file, and for going through its rows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvers.counts import MISSING, Codes, Mask
from solvers.names import tidy
from solvers.variable import Variable
from tui.files.columns.column import TableColumn
from tui.files.columns.parting import Separator, separators_for
from tui.files.formats.raw import Column
from tui.files.formats.vocabulary import is_missing
from tui.files.questions.finding import OptionList, Question, TickBoxes

_TICKED, _UNTICKED = np.int8(0), np.int8(1)
_UNSEEN = MISSING - 1


class RowCoder:
    """`columns` are those of the variables, where the file has them.

    Attributes:
        unseen: by variable, the labels met so far that are none of its levels.
    """

    def __init__(
        self,
        variables: Sequence[Variable],
        columns: Sequence[TableColumn | None],
        questions: Mapping[TableColumn, Question],
    ) -> None:
        self.variables = variables
        self.unseen: dict[str, Counter[str]] = {}
        self._axes: dict[Question, dict[int, TableColumn]] = {}
        for axis, column in enumerate(columns):
            if column:
                self._axes.setdefault(questions[column], {})[axis] = column

    def codes(self, cells: Mapping[int, Column], used: Mask) -> NDArray[Any]:
        """(rows, variables), in the narrowest integers. Only `used` rows can add to `unseen`."""
        most = max((len(variable.levels) for variable in self.variables), default=0)
        codes = np.full((len(self.variables), len(used)), MISSING, np.min_scalar_type(-most - 1))
        for question, columns in self._axes.items():
            axes = list(columns)
            if isinstance(question, OptionList):
                codes[axes] = self._listed(question, cells[question.column.position], axes)
                continue
            for axis, column in columns.items():
                codes[axis] = self._single(column, cells[column.position], axis, used)
            if isinstance(question, TickBoxes):
                signs = (*question.options, *question.write_ins)
                filled = [column.filled(cells[column.position]) for column in signs]
                answered = np.logical_or.reduce(filled) | (not question.name)
                codes[axes] = _option_levels(codes[axes] == _TICKED, answered)
        return codes.T

    def _single(self, column: TableColumn, cells: Column, axis: int, used: Mask) -> Codes:
        codes = level_codes(column, cells.labels, self.variables[axis])
        if (codes == _UNSEEN).any():
            uses = np.bincount(cells.codes[used], minlength=len(codes))
            for key in np.flatnonzero((codes == _UNSEEN) & (uses > 0)).tolist():
                if cells.labels[key] in column.empty_box:
                    continue
                unseen = self.unseen.setdefault(self.variables[axis].name, Counter())
                unseen[tidy(cells.labels[key])] += int(uses[key])
        return np.maximum(codes, MISSING)[cells.codes]

    def _listed(self, question: OptionList, cells: Column, axes: Sequence[int]) -> NDArray[np.int8]:
        column, variables = question.column, (self.variables[axis] for axis in axes)
        options = Variable("", tuple(each.option or each.levels[_TICKED] for each in variables))

        def chosen(separator: Separator) -> Mask:
            """By option and spelling. The last two rows are for parts unseen, and missing."""
            lists = [separator.parts(column.answer(text)) for text in cells.labels]
            codes = level_codes(column, [part for each in lists for part in each], options)
            found = np.zeros((len(axes) + 2, len(lists)), bool)
            found[codes, np.repeat(np.arange(len(lists)), list(map(len, lists)))] = True
            return found

        # In a new file, the separator is the one that finds the most options.
        separators = [question.separator] if question.separator else separators_for(options.levels)
        found = max(map(chosen, separators), key=lambda each: each[:_UNSEEN].sum())
        answered = np.logical_or.reduce(found[:MISSING])
        return _option_levels(found[:_UNSEEN], answered)[:, cells.codes]


def level_codes(column: TableColumn, spellings: Sequence[str], variable: Variable) -> Codes:
    """Each spelling's level; negative if it is missing, or is none of them."""
    exact = {level: code for code, level in enumerate(variable.levels)}
    unmerged = exact.keys() - {merge.result for merge in column.merges}
    key = column.sameness(unmerged.union(*(merge.values for merge in column.merges)))
    # A file without value labels may hold the codes of one that has them.
    alike = {key(text): code for code, text in enumerate(variable.codes) if text}
    alike |= {key(level): code for level, code in exact.items()}

    def code(spelling: str, label: str | None) -> int:
        if label is None:
            return exact.get(column.label(spelling), _UNSEEN)
        if level := label and column.merged(label, key):
            return exact[level] if level in exact else alike.get(key(level), _UNSEEN)
        # A saved table may have a level such as NA, and then so may the rows to classify.
        is_level = is_missing(spelling) and tidy(spelling) in unmerged
        return exact[tidy(spelling)] if is_level else MISSING

    distinct, which = Column.of(spellings)
    labels = column.binned(list(map(column.answer, distinct)))
    return np.array(list(map(code, distinct, labels)), np.int32)[which]


def _option_levels(ticked: Mask, answered: Mask) -> NDArray[np.int8]:
    """(options, rows). Someone who did not answer the question is missing in every option."""
    return np.where(ticked, _TICKED, np.where(answered, _UNTICKED, np.int8(MISSING)))
