"""Totals in a table of counts, which must add up and must not be counted again."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvers.errors import Ambiguous, Choice
from solvers.names import tidy
from solvers.query.language import Term
from tui.files.labels import TOTAL, is_total
from tui.files.plan import Plan
from tui.files.tally import Tallied

_MOST_CHECKED = 2000


def total_codes(
    rows: Tallied, spellings: Mapping[int, Sequence[str]], plan: Plan
) -> dict[int, list[int]]:
    """The spellings, by column, that mark rows of totals."""
    marks = {
        j: [code for code, text in enumerate(texts) if _may_mark(tidy(text), plan, j)]
        for j, texts in spellings.items()
    }
    marks = {j: codes for j, codes in marks.items() if codes}
    totals = marked(rows, marks)
    if not marks or totals.all():
        return {}
    labels = {j: [tidy(spellings[j][code]) for code in codes] for j, codes in marks.items()}
    j = next((j for j in marks if TOTAL.fullmatch(labels[j][0])), next(iter(marks)))
    label, sure = labels[j][0], bool(TOTAL.fullmatch(labels[j][0]))
    for row in np.flatnonzero(totals)[:_MOST_CHECKED]:
        cells = {j: tidy(texts[rows.codes[j][row]]) for j, texts in spellings.items()}
        sums = _sums(rows, ~totals, row, marks, [j for j, cell in cells.items() if not cell])
        if not any(_agree(rows.amounts[row], total) for total in sums):
            if not sure:
                return {}
            where = ", ".join(filter(None, cells.values()))
            raise _doubt(
                f"In {plan.table.name}, '{where}' is {rows.amounts[row]:.12g}, "
                f"but the counts that it covers add up to {sums[-1]:.12g}.",
                f"Correct the table, or give --keep '{label}' if that is a level and not a total.",
                label,
                plan,
                [],
            )
    if label.casefold() == "all" and totals.sum() == 1 and len(spellings) == 1:
        without = (*plan.reading.where, str(Term(plan.names[j], "!=", (label,))))
        raise _doubt(
            f"In {plan.table.name}, is '{label}' a level, or the total of the others?",
            f"Give --keep {label} for a level; to drop it, add --where '{without[-1]}' as well.",
            label,
            plan,
            [Choice("It is their total", {"where": without})],
        )
    return marks


def marked(rows: Tallied, marks: Mapping[int, Sequence[int]]) -> NDArray[np.bool_]:
    found = np.zeros(len(rows), bool)
    for j, codes in marks.items():
        found |= np.isin(rows.codes[j], codes)
    return found


def _may_mark(label: str, plan: Plan, column: int) -> bool:
    return is_total(label) and plan.rules[column].decision(label) is not False


def _sums(
    rows: Tallied,
    counted: NDArray[np.bool_],
    row: Any,
    marks: Mapping[int, Sequence[int]],
    blank: Sequence[int],
) -> list[float]:
    """What a total may cover: a blank cell beside it means either a missing answer, or any."""
    same = {
        j: codes == codes[row]
        for j, codes in rows.codes.items()
        if codes[row] not in marks.get(j, ())
    }
    choices = (same.values(), [mask for j, mask in same.items() if j not in blank])
    return [
        float(rows.amounts[np.logical_and.reduce([counted, *masks])].sum()) for masks in choices
    ]


def _agree(stated: float, total: float) -> bool:
    """Shares and weighted counts are rounded before they are printed."""
    if stated == int(stated) and total == int(total):
        return stated == total
    return abs(stated - total) <= 0.011 * max(1, min(stated, 10))


def _doubt(
    question: str, way_out: str, label: str, plan: Plan, others: Sequence[Choice]
) -> Ambiguous:
    keep = {"keep": (*plan.reading.keep, label)}
    choices = [Choice(other.label, {**keep, **other.changes}) for other in others]
    return Ambiguous(question, way_out, [Choice(f"'{label}' is a level", keep), *choices])
