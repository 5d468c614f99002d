"""The questions that a table's columns hold. One may span several columns, or list its answers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import TypeAlias

from solvers.errors import Ambiguous, Choice, InputError
from solvers.frozen import Frozen, replace
from solvers.language import LevelRule, joined
from solvers.names import listed, natural_key
from tui.files.columns import aside, lists
from tui.files.columns.column import TableColumn
from tui.files.columns.names import range_name
from tui.files.columns.parting import SPACE, Separator, separator_around, separators_in
from tui.files.columns.stems import following, named_after
from tui.files.formats.numerals import any_number, is_number
from tui.files.formats.vocabulary import OTHER
from tui.files.questions import boxes
from tui.files.reading import as_typed
from tui.files.rows.census import Census


class SingleChoice(Frozen, eq=False):
    """A column with one answer to a cell.

    Attributes:
        doubt: why it may be a multi-select question after all.
        likely: it probably is one.
    """

    column: TableColumn
    doubt: Ambiguous | None = None
    likely: bool = False


class OptionList(Frozen, eq=False):
    """A column whose cells list the options that were chosen.

    Its `separator` is None if that is yet to be found.
    """

    column: TableColumn
    separator: Separator | None = None


class TickBoxes(Frozen, eq=False):
    """A column for each option.

    Attributes:
        name: empty for a lone box, where a blank always means that it was not ticked.
        options: what each box is called.
        write_ins: columns of text, in which anything shows that the question was answered.
    """

    name: str
    options: dict[TableColumn, str]
    write_ins: Sequence[TableColumn] = ()


Question: TypeAlias = SingleChoice | OptionList | TickBoxes

_BLANKS = ("", ".", "na", "<na>", "nan", "null")
"""An empty cell, and what data tools write for one. `Not answered` and `?` are no empty boxes."""

_FEWEST_BOXES = 2
"""Of a question. So three boxes are one question, and four may be two."""


def find_questions(census: Census) -> dict[TableColumn, Question]:
    """The question that each column belongs to. Only rows of people are looked into unasked."""
    found: dict[TableColumn, Question] = {}
    for columns in census.plan.ticks:
        if all(column in census.spellings for column in columns):
            found |= _as_told(census, columns)
    if census.records and not census.plan.reading.no_ticks:
        free = [column for column in census.spellings if column not in found]
        for group in _box_groups(census, free):
            doubt = _where_it_ends(census, list(group.options))
            for box in group.options:
                found[box] = SingleChoice(box, doubt, likely=True) if doubt else group
        groups = (each for each in set(found.values()) if isinstance(each, TickBoxes))
        beside = {column for group in groups for column in group.write_ins}
        for column in [each for each in free if each not in found]:
            slipped = _slipped(census, column) if column in beside else None
            found[column] = slipped or _alone(census, column)
    return {column: found.get(column) or SingleChoice(column) for column in census.columns}


def _box_groups(census: Census, columns: Sequence[TableColumn]) -> Iterator[TickBoxes]:
    usable = (each for each in columns if each.family and census.reasons[each] in ("", aside.EMPTY))
    only = {each: boxes.only_label(each, census.answers[each]) for each in usable}
    labels = {each: label for each, label in only.items() if label is not None}
    families = dict.fromkeys(column.family for column in labels if column.family)
    by_stem = {family.stem: family for family in families}
    graded = {stem: boxes.grid_labels(family, census.answers) for stem, family in by_stem.items()}
    for family in families:
        found = boxes.boxes_among(family, labels, graded[family.stem])
        if _show_choices(census, {box: labels[box] for box in found if labels[box]}):
            yield _tick_boxes(census, found)


def _show_choices(census: Census, ticks: Mapping[TableColumn, str]) -> bool:
    """Whether the boxes that were used, with these labels, were left empty by choice."""
    if all(any_number(label) == 0 for label in ticks.values()):
        return False  # A zero is a count of none.
    ticked = [census.answered(box) for box in ticks]
    if len({rows.tobytes() for rows in ticked}) > 1:
        return True
    # From the very same people, these may be numbers or words that few were asked for.
    are_ticks = all(box.reads_as_tick(label) for box, label in ticks.items())
    is_numbered = len(set(ticks.values())) > 1 and all(map(is_number, ticks.values()))
    return len(ticks) > 1 and not ticked[0].all() and are_ticks and not is_numbered


def _where_it_ends(census: Census, columns: Sequence[TableColumn]) -> Ambiguous | None:
    """With no stem, nothing shows where one question ends and the next begins.

    The ticks cannot: people skip the half of one question as often as the whole of another.
    """
    ends = range(_FEWEST_BOXES, len(columns) - _FEWEST_BOXES + 1)
    if not (ends and columns[0].family and columns[0].family.is_range):
        return None
    whole, *openings = (range_name(columns[:end]) for end in (len(columns), *ends))
    one = Choice("They are all one question", {"ticks": (joined([whole]),)})
    others = [Choice(f"The first is {each}", {"ticks": (joined([each]),)}) for each in openings]
    return census.plan.reading.ask(
        f"The boxes {whole} have no stem to show which belong together. Are they one question?",
        [one, *others],
        f"If so, give {as_typed(one)}. If not, give --ticks First..Last for each question.",
    )


def _tick_boxes(census: Census, columns: Sequence[TableColumn]) -> TickBoxes:
    family, headings = columns[0].family, [column.variable for column in columns]
    name, parts, beside = range_name(columns) if len(columns) > 1 else "", headings, []
    if name and family and {*columns} <= {*family.kin}:
        is_nameless = family.is_range and family.name == family.stem
        is_taken = any(each.variable == family.name for each in {*family.kin} - {*columns})
        if not (is_nameless or is_taken or boxes.has_other_boxes(family, columns)):
            name = family.name
        parts = headings if family.is_range else [column.part for column in columns]
        near = {each for own in {box.family for box in columns} if own for each in own.columns}
        beside = census.plan.among(near.difference(columns) & census.spellings.keys())
        if family.is_range:
            beside = _short_of_other_boxes(census, beside, columns[0])
    ticks = [boxes.only_label(column, census.answers[column]) or "" for column in columns]
    options = dict(zip(columns, boxes.option_names(headings, parts, ticks), strict=True))
    signs = [each for each in beside if boxes.shows_an_answer(each) or _slips_later(census, each)]
    return TickBoxes(name, options, signs)


def _short_of_other_boxes(
    census: Census, columns: Sequence[TableColumn], box: TableColumn
) -> list[TableColumn]:
    """Those on either side of a box, as far as any box of another question."""

    def is_no_box(column: TableColumn) -> bool:
        return not column.is_headed(boxes.only_label(column, census.answers[column]) or "")

    before = [column for column in reversed(columns) if column.position < box.position]
    after = [column for column in columns if column.position > box.position]
    return [*takewhile(is_no_box, before), *takewhile(is_no_box, after)]


def _slips_later(census: Census, column: TableColumn) -> bool:
    """Whether it is a box in the first rows, and has a few other labels further down."""
    return boxes.starts_as_box(column) and bool(boxes.usual_label(column, census.answers[column]))


def _as_told(census: Census, columns: Sequence[TableColumn]) -> dict[TableColumn, Question]:
    """The columns of one `--ticks`. Its boxes are one question, unless they have several stems."""
    found: dict[TableColumn, Question] = {}
    groups: dict[str, list[TableColumn]] = {}
    for column in columns:
        label = boxes.only_label(column, answers := census.answers[column])
        if len(columns) > 1 and not label and column.is_write_in:
            continue
        if label is not None:
            stem = column.family.stem if column.family and not column.family.is_range else ""
            groups.setdefault(stem, []).append(column)
        elif separator := next(separators_in(answers), None):
            form = lists.list_form(column, answers)
            found[column] = OptionList(column, form.separator if form else separator)
        else:
            examples = listed((f"'{text}'" for text in sorted(answers, key=natural_key)), most=3)
            raise InputError(
                f"--ticks needs one label and blanks, or lists, but {column.shown} has "
                f"{examples}. If one of those means not ticked, give it to --missing-in."
            )
    for group in groups.values():
        found |= dict.fromkeys(group, _tick_boxes(census, group))
    return found


def _slipped(census: Census, column: TableColumn) -> SingleChoice | None:
    """A column beside boxes that would be one of them, but for a few other labels."""
    tick = boxes.usual_label(column, census.answers[column])
    others = tuple(sorted(census.answers[column].keys() - {tick}))
    if not tick or column.is_write_in or column.ruling(others[0]) is False:
        return None
    question = f"{column.shown} looks like a box ticked '{tick}', but also has '{others[0]}'."
    choices = [
        column.choice("A tick", "merge", *others, result=tick),
        column.choice("No tick", "missing_in", *others),
        column.choice("Another answer", "keep_in", *others),
    ]
    doubt = census.plan.reading.ask(f"{question} Is that a tick too?", choices)
    return SingleChoice(column, doubt, likely=True)


def _alone(census: Census, column: TableColumn) -> Question:
    """A column that is in no group of boxes. To keep one of its labels is to call it a level."""
    answers, plain = census.answers[column], SingleChoice(column)
    if census.reasons[column] not in ("", aside.MANY, aside.ALL_DIFFER):
        return plain
    if column.bins or len(column.declared.order) > 1:
        return plain
    if label := boxes.only_label(column, answers):
        settled = column.merges or column.ruling(label) is False
        if settled or not _has_blanks(census, column) or boxes.was_written_in(column, label):
            return plain
        question = f"{column.shown} has only '{label}' and blanks. What is a blank?"
        meanings = "A box that was not ticked", "A missing answer"
        doubt = _doubt(census, column, label, question, meanings)
        return SingleChoice(column, doubt, likely=column.reads_as_tick(label))
    if not (form := _list_form(census, column)):
        return plain
    several = [label for label in answers if len(form.separator.parts(label)) > 1]
    if any(column.ruling(label) is False for label in several):
        return plain
    plan, label = census.plan, min(sorted(several or answers), key=len)
    if plan.either and any(plan.either in each for each in several):
        # The other commands have no --either, and must be able to repeat this reading.
        rule = str(LevelRule(column.shown, (label,)))
        plan.reading = replace(plan.reading, keep_in=(*plan.reading.keep_in, rule))
        return plain
    if form.sure:
        return OptionList(column, form.separator)
    question = f"In {column.shown}, what is a cell such as '{label}'?"
    if "|" in label:
        question += " If it means one of its parts, use em --either '|'."
    meanings = "A list of several answers", "One answer"
    return SingleChoice(column, _doubt(census, column, label, question, meanings))


def _list_form(census: Census, column: TableColumn) -> lists.ListForm | None:
    """ODK and KoboToolbox part a list by spaces, and give each of its options a column next."""
    answers = census.answers[column]
    if (
        any(" " in label for label in answers)
        and len(options := _options_after(census, column)) > 1
    ):
        spaces = separator_around(options, SPACE)
        cells = list(map(spaces.parts, answers))
        strays = {part for parts in cells for part in parts} - options
        has_a_list = any(len(options.intersection(parts)) > 1 for parts in cells)
        if has_a_list and all(re.match(f"(?i){OTHER}", each) for each in strays):
            return lists.ListForm(spaces)
    return lists.list_form(column, answers)


def _options_after(census: Census, column: TableColumn) -> set[str]:
    """After `pets` they are headed `pets/cat`; or just `cat`, over ones and zeros."""
    columns = census.plan.columns
    if own := named_after(column, columns, "/."):
        return {each.name[len(column.name) + 1 :] for each in own}
    after = following(column, columns)
    binary = takewhile(lambda each: each.first_answers().keys() <= {"0", "1"}, after)
    return {each.heading for each in binary}


def _has_blanks(census: Census, column: TableColumn) -> bool:
    used = zip(census.spellings[column], census.uses[column], strict=True)
    labels = (column.label(spelling) for spelling, rows in used if rows)
    blanks = (label for label in labels if label.casefold() in _BLANKS or label in column.presumed)
    return any(column.ruling(label) is None for label in blanks)


def _doubt(
    census: Census, column: TableColumn, label: str, question: str, meanings: tuple[str, str]
) -> Ambiguous:
    ticks = Choice(meanings[0], {"ticks": (joined([column.shown]),)})
    level = Choice(meanings[1], {"keep_in": (str(LevelRule(column.shown, (label,))),)})
    return census.plan.reading.ask(
        question,
        [ticks, level],
        f"For {ticks.label.lower()}, give {as_typed(ticks)}. "
        f"For {level.label.lower()}, give {as_typed(level)}; "
        "or --no-ticks, if no question in the file allows several answers.",
    )
