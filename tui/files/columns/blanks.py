"""Where a form's blank is an answer, and where what it writes is no more than a blank."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from tui.files.columns.column import TableColumn
from tui.files.formats.numerals import is_number
from tui.files.formats.raw import Column
from tui.files.formats.vocabulary import OTHER

_OTHER_ALONE = rf"(?i)({OTHER})\W*((please )?specify|text)?[\W\d]*"
"""`Other`, `Other.1` and `Other (please specify)`, but not `Other languages`."""

_REDCAP_BOX = r"(?s).+___.+|.+\(choice=.+\)"
_UNTICKED, _TICKED = {"0", "0.0", "Unchecked"}, {"1", "1.0", "Checked"}


def link_write_ins(columns: Sequence[TableColumn]) -> None:
    """Typeform leaves a choice blank for whoever chose `Other`, and puts their words after it."""
    for column, after in pairwise(columns):
        if not re.fullmatch(_OTHER_ALONE, after.part or after.heading) or column.exact:
            continue
        is_row_or_box = column.family and column.family.columns != [column, after]
        answers = column.first_answers()
        if is_row_or_box or len(answers) < 2 or all(map(is_number, answers)):
            continue
        cells = zip(column.first_cells(), after.first_cells(), strict=True)
        if not any(column.answer(own) and after.answer(words) for own, words in cells):
            column.write_in = after


def cells_of(column: TableColumn, block: Mapping[int, Column]) -> Column:
    """With `Other` in place of each blank that its write-in explains."""
    cells, write_in = block[column.position], column.write_in
    if not write_in:
        return cells
    chose_other = write_in.filled(block[write_in.position]) & ~column.filled(cells)
    if not chose_other.any():
        return cells
    other = re.sub(_OTHER_ALONE, r"\1", write_in.part or write_in.heading).capitalize()
    codes = np.where(chose_other, np.int32(len(cells.labels)), cells.codes)
    return Column([*cells.labels, other], codes)


def mark_empty_boxes(columns: Iterable[TableColumn]) -> None:
    """REDCap writes 0 in every box that is not ticked, even for those who never saw it."""
    for column in columns:
        is_named_so = column.family and re.fullmatch(_REDCAP_BOX, column.heading)
        if (
            is_named_so
            and not column.exact
            and column.first_answers().keys() <= _UNTICKED | _TICKED
        ):
            column.empty_box = _UNTICKED
