"""Columns that are boxes to tick: each holds one label, or a blank."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from tui.files.columns.column import Family, TableColumn
from tui.files.columns.plan import Plan
from tui.files.columns.short_names import plain_text
from tui.files.formats.numerals import is_number
from tui.files.formats.vocabulary import OTHER, TICKS

_NUMBERING = r"(?i)r?\d+|[a-z]|"

_NEARLY_ALL = 9 / 10
"""Beside tick boxes, a column with this share of one label is one of them, with slips in it."""


def only_label(column: TableColumn, answers: Collection[str]) -> str | None:
    """The one label among a column's answers; nothing if it has none, and None if it has more."""
    answers = {*answers} - column.stand_ins(answers)
    key = column.sameness(answers)
    labels = {key(column.merged(label, key)): label for label in sorted(answers)}
    labels.pop("", None)
    return None if column.bins or len(labels) > 1 else next(iter(labels.values()), "")


def was_written_in(column: TableColumn, label: str, ticks: Collection[str] = TICKS) -> bool:
    """Whether a column's only label is the one thing that somebody wrote under `Other`.

    It is a tick instead if it is one of the usual `ticks`, a code, or the box's own name.
    """
    is_own_name = plain_text(label) == plain_text(column.part) or re.match(f"(?i){OTHER}", label)
    is_tick = label.casefold() in ticks or is_number(label) or is_own_name
    return column.is_write_in and not (label and is_tick)


def usual_label(column: TableColumn, answers: Counter[str]) -> str:
    """The commonest of several labels: if nearly all are that, or it is the column's own name, or
    all are marks such as `x` and `yes`."""
    label, rows = answers.most_common(1)[0] if len(answers) > 1 else ("", 0)
    is_own_name = plain_text(label) == plain_text(column.part)
    are_marks = all(each.casefold() in TICKS for each in answers)
    return label if is_own_name or are_marks or rows >= _NEARLY_ALL * answers.total() else ""


def shows_an_answer(column: TableColumn) -> bool:
    """Whether it is no box, but anything in it means that the boxes beside it were answered."""
    answers = column.first_answers()
    has_blanks = answers.total() < len(column.first_cells())
    return column.is_write_in or (has_blanks and bool(usual_label(column, answers)))


def has_other_boxes(family: Family, own: Collection[TableColumn]) -> bool:
    """Whether another group has the same stem, which then cannot name either."""
    others = (each for each in {*family.kin}.difference(own) if not each.is_write_in)
    return sum(map(starts_as_box, others)) > 1


def boxes_among(
    family: Family, labels: Mapping[TableColumn, str], graded: Collection[str]
) -> list[TableColumn]:
    """Which of a family's columns are its boxes. `labels` has those with one label, or none.

    If they share a label with a grid, they are rows of it that happen to have had only one answer.
    """
    single = [column for column in family.columns if column in labels]
    used = Counter(labels[column].casefold() for column in single if labels[column])
    if any(label in graded for label in used):
        return []
    if family.is_range:  # Beyond the boxes that hold their headings, nothing ties a column to them.
        own = [i for i, box in enumerate(single) if box.is_headed(labels[box])]
        single = single[own[0] : own[-1] + 1] if own else []
    repeated = {label for label in used if used[label] > 1}
    return [column for column in single if not was_written_in(column, labels[column], repeated)]


def grid_labels(family: Family, read: Mapping[TableColumn, Counter[str]]) -> set[str]:
    """The labels of the columns with its stem that hold several, in whatever has been `read`."""
    labels: set[str] = set()
    for column in family.kin:
        answers = read[column] if column in read else column.first_answers()
        is_box = only_label(column, answers) is not None or usual_label(column, answers)
        if not is_box and not column.is_write_in:
            labels.update(map(str.casefold, answers))
    return labels


def boxes_beside(column: TableColumn) -> list[TableColumn]:
    """If it may be a box: the columns of its family that may be boxes too, or their write-ins."""
    if not column.family or not starts_as_box(column):
        return []
    return [each for each in column.family.columns if starts_as_box(each) or shows_an_answer(each)]


def starts_as_box(column: TableColumn) -> bool:
    return only_label(column, column.first_answers()) is not None


def with_companions(plan: Plan, columns: Iterable[TableColumn]) -> set[TableColumn]:
    """These columns, and those that may be parts of the same questions.

    They must be read too, since they tell a box that was left empty from a question skipped.
    """
    columns = set(columns)
    told = set[TableColumn]().union(*(group for group in plan.ticks if columns.intersection(group)))
    beside: set[TableColumn] = set()
    for column in told if plan.reading.no_ticks else columns | told:
        if column not in beside:
            beside.update(boxes_beside(column))
    return columns | told | beside


def option_names(headings: Sequence[str], parts: Sequence[str], ticks: Sequence[str]) -> list[str]:
    """What a question's boxes are called: by their labels, or by their headings if those say more.

    `parts` are what the headings add to their stem. The tick of a box that nobody ticked is empty.
    """
    given = list(filter(None, ticks))
    telling = len(set(given)) == len(given) and not all(map(is_number, given))
    names = [
        tick if tick and telling and _says_no_more(part, tick) else plain_text(part or heading)
        for heading, part, tick in zip(headings, parts, ticks, strict=True)
    ]
    return names if len(set(names)) == len(names) else list(headings)


def _says_no_more(part: str, tick: str) -> bool:
    repeated = plain_text(tick).casefold().startswith(plain_text(part).casefold())
    return repeated or bool(re.fullmatch(_NUMBERING, part))
