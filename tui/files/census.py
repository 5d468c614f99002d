"""A table's rows, counted, with the questions settled of which are people and which are totals."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from solvers.counts import Kind
from solvers.errors import Ambiguous, InputError
from solvers.job import Job
from tui.files import aside
from tui.files.amounts import ONE_EACH, PROBABILITY_NAMES, SHARE_NAMES, Amounts, counts_in
from tui.files.labels import is_total
from tui.files.limits import MAX_KEPT_CELLS
from tui.files.numerals import any_number
from tui.files.plan import Plan
from tui.files.tally import Tallied, Tally
from tui.files.totals import marked, total_codes

_ROUNDING = 0.0151
"""How far from 1 rounded probabilities may add up."""

_PLAINLY_IDENTIFIED = 1000
"""A column that differs in this many rows is an identifier, and no side of a table of counts."""


@dataclass
class Census:
    """The distinct rows, before their spellings become levels.

    Attributes:
        spellings: of each column that was read, in the order of their codes.
        reasons: why each column would be set aside; empty for a variable.
        totals: the spellings that mark rows of totals.
    """

    plan: Plan
    amounts: Amounts
    rows: Tallied
    spellings: dict[int, list[str]]
    left_out: Counter[str]
    reasons: dict[int, str] = field(default_factory=dict)
    totals: dict[int, set[str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    @property
    def kind(self) -> Kind:
        amounts, values = self.amounts, self.rows.amounts
        if amounts.weight is not None:
            return "weights"
        if amounts.count is None:
            return "counts"
        if self.plan.table.saved_as:
            return self.plan.table.saved_as
        shares = amounts.named(PROBABILITY_NAMES) or (values != np.round(values)).any()
        return "probabilities" if shares and abs(values.sum() - 1) <= _ROUNDING else "counts"


def take_census(
    plan: Plan, amounts: Amounts, columns: Sequence[int], named: Collection[int]
) -> Job[Census]:
    """Count the rows over `columns`, and over all the rest if a doubt about counts needs them."""
    suspect = amounts.guessed and _unnamed_counts(plan, amounts)
    if suspect or amounts.count is not None:
        columns = [j for j in range(len(plan.names)) if j not in amounts.columns]
    tally = Tally(plan, amounts, columns, named)
    rows = yield from tally.run()
    if rows is None:
        raise InputError(_no_rows(plan, tally.asked.left_out))
    spellings = {j: list(known) for j, known in tally.spellings.items()}
    census = Census(plan, amounts, rows, spellings, tally.asked.left_out)
    _find_reasons(census, columns)
    if amounts.count is not None and not plan.table.saved_as:
        _drop_totals(census)
        _find_reasons(census, columns)
    if amounts.guessed and amounts.named(PROBABILITY_NAMES):
        if census.kind != "probabilities":
            amounts = Amounts(plan, guess=False)
            everything = [j for j in range(len(plan.names)) if j not in amounts.columns]
            return (yield from take_census(plan, amounts, everything, named))
    elif amounts.guessed and amounts.count is not None:
        _check_no_repeats(census, amounts.count)
    elif suspect:
        _check_not_a_grid(census, len(plan.names) - 1)
    return census


def _no_rows(plan: Plan, left_out: Counter[str]) -> str:
    if left_out["with no weight"]:
        return f"No row of {plan.table.name} has a weight. Name another column with --weight."
    return (
        f"{plan.table.name} has a header but no rows. If its first line is data, give --no-header."
    )


def _find_reasons(census: Census, columns: Sequence[int]) -> None:
    plan, rows = census.plan, census.rows
    headings = plan.names if plan.reading.names else plan.table.headings
    tool = aside.survey_tool_columns(headings)
    records = census.amounts.count is None
    for j in columns:
        if plan.table.saved_as or plan.table.two_way:
            census.reasons[j] = ""
            continue
        answer = plan.rules[j].answer
        if j in census.spellings:
            uses = np.bincount(rows.codes[j], rows.repeats).tolist()
            used = list(zip(map(answer, census.spellings[j]), uses, strict=False))
        else:
            used = list(Counter(map(answer, plan.table.sampled(j))).items())
        labels = {label for label, times in used if label and times}
        filled = int(sum(times for label, times in used if label))
        corner = j == 0 and not headings[0].strip() and any(headings[1:])
        reason = aside.reason_to_set_aside(
            headings[j].strip(), labels, filled, j == 0, corner, records
        )
        if j not in census.spellings and reason in ("", aside.EMPTY, aside.ALL_DIFFER):
            reason = aside.MANY
        if not records and plan.names[j].casefold() in SHARE_NAMES and _are_amounts(labels):
            reason = aside.SHARES
        census.reasons[j] = aside.SURVEY_TOOL if j in tool else reason


def _are_amounts(labels: Collection[str]) -> bool:
    return bool(labels) and all(any_number(label) >= 0 for label in labels)


def _answering(census: Census, besides: int) -> list[int]:
    """The columns whose combinations tell the rows of a table of counts apart."""
    read = [j for j in census.spellings if j != besides]
    unique = {j for j in read if len(census.spellings[j]) == census.rows.repeats.sum()}
    return [
        j
        for j in read
        if census.reasons[j] not in aside.NOT_ANSWERS
        and not (census.reasons[j] == aside.TIMESTAMPS and j in unique)
    ]


def _drop_totals(census: Census) -> None:
    numbered = (aside.ROW_NUMBERS, aside.SHARES, aside.EMPTY)
    columns = [j for j in census.spellings if census.reasons[j] not in numbered]
    spellings = {j: census.spellings[j] for j in columns}
    rows = census.rows
    marks = total_codes(
        Tallied({j: rows.codes[j] for j in columns}, rows.repeats, rows.amounts),
        spellings,
        census.plan,
    )
    if marks:
        totals = marked(rows, marks)
        census.left_out["of totals, which add up"] += int(rows.repeats[totals].sum())
        census.rows = rows.keep(~totals)
        census.totals = {j: {spellings[j][code] for code in codes} for j, codes in marks.items()}


def _check_no_repeats(census: Census, count: int) -> None:
    others = _answering(census, count)
    if not any(census.reasons[j] != aside.EMPTY for j in others):
        others = list(census.spellings)
    if census.rows.merged(others).repeats.max() > 1:
        name = census.plan.names[count]
        raise _doubt(census, name, f"{name} is named like counts, but the other answers repeat.")


def _unnamed_counts(plan: Plan, amounts: Amounts) -> bool:
    """Whether the last column may hold counts under another name, going by the first rows."""
    last = len(plan.names) - 1
    if amounts.columns or not last or plan.rules[last].bins or last in plan.table.levels:
        return False
    rows = [row for row in plan.table.sample if any(row)]
    columns = list(zip(*rows, strict=True))[:last]
    if len(rows) > _PLAINLY_IDENTIFIED:
        columns = [cells for cells in columns if len(set(cells)) < len(rows)]
    combinations = math.prod(len(set(cells)) for cells in columns if len(set(cells)) < len(rows))
    if len(rows) < 2 or combinations * last > MAX_KEPT_CELLS:
        return False
    distinct = len(set(zip(*columns, strict=True))) == len(rows)
    return distinct and _are_amounts([row[last] for row in rows if any(row[:last])][:200])


def _check_not_a_grid(census: Census, last: int) -> None:
    others = _answering(census, last)
    abandoned = any(
        j not in census.spellings and why == aside.MANY
        for j, why in census.reasons.items()
        if j != last
    )
    answered = {j: _proper(map(census.plan.rules[j].answer, census.spellings[j])) for j in others}
    combinations = math.prod(int(mask.sum()) for mask in answered.values())
    if not others or abandoned or combinations > 2 * len(census.rows):
        return
    rows, name = census.rows.merged(others), census.plan.names[last]
    complete = int(np.logical_and.reduce([answered[j][rows.codes[j]] for j in others]).sum())
    if rows.repeats.max() > 1 or combinations > 2 * complete:
        return
    if complete == combinations:
        raise _doubt(census, name, f"{name} is a number for each combination of answers.")
    census.warnings.append(
        f"Each row was read as one person. If {name} holds counts, give --count '{name}'."
    )


def _proper(labels: Iterable[str]) -> NDArray[np.bool_]:
    return np.array([bool(label) and not is_total(label) for label in labels])


def _doubt(census: Census, name: str, evidence: str) -> Ambiguous:
    return Ambiguous(
        f"{evidence} Does it count people, or is each row of {census.plan.table.name} one person?",
        f"Give --count '{name}' or --no-count.",
        [counts_in(name), ONE_EACH],
    )
