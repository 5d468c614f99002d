"""Columns that look like part of a sample's design, which must not be ignored without a word."""

import re
import shlex
from collections.abc import Collection, Iterator

import numpy as np

from solvers.counts import Floats
from solvers.errors import Ambiguous, Choice
from solvers.names import listed
from tui.files.columns.column import TableColumn
from tui.files.columns.plan import Plan
from tui.files.reading import as_typed
from tui.files.rows.amounts import Amounts, weights_in

_WORD = r"(weights?|wei?ght|wgts?|wts?|gewicht|peso|poids)"
_SURELY = (
    r"(sampl(e|ing)|survey|svy|design|final|fnl|fin|person|pers?|post_?strat\w*|psp|rak(ed?|ing)"
    rf"|rim|panel|calib\w*|resp\w*|hh|household|pop\w*|an|[pda])[\W_]?{_WORD}[\W_]?\d*"
    r"|wt(mec|int|ss|fa|fin)\w*|[pw]?wgtp|_?llcpwt|pond(er\w*)?|fexp|factor_?(de_?)?exp\w*"
)
"""Names that only sampling weights have: `pweight`, `final_wt`, `WTMEC2YR`."""

_PERHAPS = (
    rf"w|factor|.*(weight|wgt|wght|gewicht|pond[eé]ra).*|((.*[\W_])?{_WORD}|.{{3,}}wt)([\W_\d].*)?"
)
_OF_SOMETHING_ELSE = (
    r"(^|[\W_])(kg|g|lbs?|oz|grams?|pounds)\b|body|birth|dry|fresh|gain|loss|over|weighted"
)

_FOR_ANALYSIS = r"(?i)final|analysis|anweight"
"""Among several weights, the one that is meant for use, and so is suggested."""

_CLUSTERS = r"(?i)(.*[\W_])?(sdmv|v|p)?(psu|cluster)(id)?([\W_\d].*)?"
_STRATA = r"(?i)(.*[\W_])?(sdmv|v|st)?stra(t(a|um)?)?(id)?([\W_\d].*)?"
_DESIGN = {
    "cluster": (_CLUSTERS, r"(?i)primary sampling unit|variance unit|\bpsu\b"),
    "strata": (_STRATA, r"(?i)(variance|sampl\w+) strat(a|um)\b"),
}
"""For each option, how its column may be named, and how it may be worded."""

_LEAST_MEAN, _MOST_MEAN = 0.3, 2.5
"""The mean of weights that were scaled to 1, even in part of a sample. Newborns average 3.3 kg."""

_LEAST_SPREAD = 5
"""Of weights that add up to a population, the largest is many times the smallest. Not so cars."""

_ABOVE_ADULTS, _ABOVE_NEWBORNS = 300, 10_000
"""Their mean is above that of adults in pounds. If they have no long upper tail, as birth weights
have none, it must be above that of newborns in grams too."""


def doubt_about_weights(
    plan: Plan, amounts: Amounts, named: Collection[TableColumn]
) -> Ambiguous | None:
    """A column that is `named` or binned is in use as a variable, and so is no weight."""
    if amounts.weights or (amounts.count and not amounts.guessed) or plan.reading.no_weight:
        return None
    free = (column for column in plan.columns if column not in named and not column.bins)
    if not (found := list(filter(_looks_like_weights, free))):
        return None
    found.sort(
        key=lambda each: not re.search(_FOR_ANALYSIS, f"{each.name} {each.declared.wording}")
    )
    return plan.reading.ask(
        f"In {plan.table.name}, {listed((column.name for column in found), most=4)} may hold "
        "sampling weights. Should the rows be weighted?",
        [*map(weights_in, found), Choice("Do not weight them", {"no_weight": True})],
        f"Give {as_typed(weights_in(found[0]))} or --no-weight.",
    )


def unused_design(plan: Plan, amounts: Amounts) -> Iterator[str]:
    """A warning for a weighted file with an unused column of what may be clusters or strata."""
    for option, (name, wording) in _DESIGN.items():
        if amounts.weights and not getattr(amounts, option):
            free = [column for column in plan.columns if column not in amounts.design]
            found = [each.name for each in free if re.fullmatch(name, each.name)]
            found += [each.name for each in free if re.search(wording, each.declared.wording)]
            if found:
                yield (
                    f"The errors do not allow for {found[0]}. If it is part of the sample's "
                    f"design, give --{option} {shlex.quote(found[0])}."
                )


def _looks_like_weights(column: TableColumn) -> bool:
    name, wording = column.name.casefold(), column.declared.wording.casefold()
    sure = re.fullmatch(_SURELY, name)
    said = name if re.fullmatch(_PERHAPS, name) else wording
    if not sure and (not re.fullmatch(_PERHAPS, said) or re.search(_OF_SOMETHING_ELSE, said)):
        return False
    values = column.numbers(list(column.first_answers().elements()))
    if len(np.unique(values)) < 2 or not (values >= 0).all():
        return False
    scaled_to_one = _LEAST_MEAN <= values.mean() <= _MOST_MEAN and (values != values.round()).any()
    return bool(sure or scaled_to_one) or _expand_to_a_population(values)


def _expand_to_a_population(values: Floats) -> bool:
    least = values[values > 0].min()
    if least < 1 or values.max() < _LEAST_SPREAD * least:  # Each stands for at least themselves.
        return False
    has_long_tail = values.mean() > np.median(values)
    return bool(values.mean() >= (_ABOVE_ADULTS if has_long_tail else _ABOVE_NEWBORNS))
