"""Which columns become variables. A doubt stops only the questions that it could change."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from enum import Enum
from functools import cache, partial

from solvers.errors import Ambiguous, InputError
from solvers.names import counted, listed
from tui.files.columns import aside
from tui.files.columns.column import TableColumn
from tui.files.questions.finding import Question, SingleChoice, TickBoxes
from tui.files.questions.no_answers import codes_of, doubt_about_labels
from tui.files.rows.census import Census

_FEW_COLUMNS = 10
"""To describe more than this is to take an overview, which one doubtful column must not stop."""


class Purpose(Enum):
    """What the table is read for, which decides what becomes of a doubt about an unnamed column."""

    ANSWER = "Ask about its labels. If it may be a multi-select, set it aside and say so."
    OVERVIEW = "Set it aside, and say so."
    DESCRIPTION = "As for an answer if there are few columns; otherwise, only warn."


def variables_among(
    census: Census,
    questions: Mapping[TableColumn, Question],
    columns: Sequence[TableColumn],
    named: Collection[TableColumn],
    purpose: Purpose,
) -> list[TableColumn]:
    """The columns to use. The census is told why any is set aside, which none that is named is."""
    reasons, describing = census.reasons, purpose is Purpose.DESCRIPTION
    must_ask = purpose is Purpose.ANSWER or (describing and len(questions) <= _FEW_COLUMNS)
    several = {each for each in columns if not isinstance(questions[each], SingleChoice)}
    usable = [each for each in columns if each in named or each in several or not reasons[each]]
    doubts: dict[TableColumn, Ambiguous] = {}
    usual_codes = cache(partial(codes_of, census.plan))
    for column in usable:
        question = questions[column]
        is_box = isinstance(question, TickBoxes)
        if not is_box and (doubt := doubt_about_labels(census, column, usual_codes)):
            if must_ask or column in named:
                raise doubt
            doubts[column], reasons[column] = doubt, aside.MAYBE_CODED
        elif isinstance(question, SingleChoice) and question.doubt:
            if describing and not (must_ask and question.likely):
                census.warnings.append(str(question.doubt))
            elif describing or column in named:
                raise question.doubt
            else:
                doubts[column], reasons[column] = question.doubt, aside.MAYBE_TICKS
    if usable and len(doubts) == len(usable):
        raise doubts[usable[0]]
    shared = (doubt for doubt, uses in Counter(doubts.values()).items() if uses > 1)
    census.warnings += map(str, shared)  # These set a whole question aside.
    if coded := [doubts[column] for column in doubts if reasons[column] == aside.MAYBE_CODED]:
        number = counted(len(coded), "column is", "columns are")
        census.warnings.append(f"{number} set aside, in doubt. {coded[0]}")
    return [column for column in usable if column not in doubts]


def only_variable(census: Census, chosen: Sequence[TableColumn]) -> TableColumn:
    """When every column would be set aside, the one that is kept all the same."""
    reasons, name = census.reasons, census.plan.table.name
    filled = [column for column in chosen if reasons[column] != aside.EMPTY]
    answers = [column for column in filled if reasons[column] not in aside.NOT_ANSWERS]
    untimed = [each for each in answers if reasons[each] not in (aside.TIMESTAMPS, aside.NUMBERED)]
    if len(best := untimed or answers or filled) == 1:
        return best[0]
    if not best:
        raise InputError(f"{name} has no column with any answers in it.")
    why = listed((f"{column.shown} ({reasons[column]})" for column in best), most=6)
    raise InputError(
        f"No column of {name} looks like a variable: {why}. "
        'Name some with --columns, or cut numbers into ranges, as in --bin "Age=18,65".'
    )
