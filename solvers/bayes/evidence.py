"""The working of one case: the product written out, and the weight of each piece of evidence."""

import math
from dataclasses import replace
from fractions import Fraction

from solvers.bayes.case import Case, product
from solvers.bayes.model import Factor
from solvers.names import listed
from solvers.numbers import Style
from solvers.query.explain import share_blocks
from solvers.query.language import Term, written
from solvers.query.tables import THIN_NOTE, share_cell
from solvers.working import (
    Bar,
    Block,
    Cell,
    Equation,
    Expr,
    Log,
    Product,
    Sum,
    Table,
    Words,
    Working,
)

_MOST_FACTORS, _MOST_CLASSES, _MOST_NAMED = 8, 6, 6


def case_name(case: Case) -> str:
    """`Class=2nd, Age=child`, cut short if there is a great deal of evidence."""
    terms = list(case.evidence.values())
    more = len(terms) - _MOST_NAMED
    return written(terms) if more < 2 else f"{written(terms[:_MOST_NAMED])} and {more:,} more"


def case_title(case: Case, group: int | None = None) -> str:
    asked = case.asked(group)
    return f"P({asked} | {case_name(case)})" if case.evidence else f"P({asked})"


def naive_working(case: Case, group: int, style: Style) -> Working:
    blocks = [*calculation(case, group), _beside_observed(case, group, style)]
    return Working(f"Naive Bayes: {case_title(case, group)}", blocks, style)


def observed_working(case: Case, group: int, style: Style) -> Working:
    kind, event = case.model.sample.counts.kind, str(case.asked(group))
    blocks = share_blocks(event, case_name(case), case.alike[group], case.alike.sum(), kind)
    blocks.append(f"Naive Bayes gives {style(case.shares[group])}:")
    return Working(f"Observed: {case_title(case, group)}", blocks + calculation(case, group), style)


def calculation(case: Case, group: int) -> list[Block]:
    """A score for each class, and then one class's share of them."""
    shown = list(dict.fromkeys([group, *case.ranked()]))
    shown, rest = shown[:_MOST_CLASSES], shown[_MOST_CLASSES:]
    features = _strongest(case, group)
    scores = [_score(case, each, features) for each in shown]
    parts: list[Expr] = [equation.result for equation in scores]
    if others := [case.scores[each] for each in rest]:
        total = None if None in others else sum(filter(None, others), Fraction(0))
        parts.append(Words(f"the other {len(rest):,} scores", total))
    result = Words(f"P({case.model.sample.target.levels[group]} | evidence)", case.shares[group])
    share = Equation(result, parts[0] / Sum(parts))
    return [replace(scores[0], reason=_recipe(case, features)), *scores[1:], share, *remarks(case)]


def remarks(case: Case) -> list[str]:
    """What a zero or an unseen value does to this case."""
    said = [f"Nobody in the data has {each}, so it is left unobserved." for each in case.unseen]
    said += [_obstacle(case, group) for group, score in enumerate(case.scores) if not score]
    said = said[:_MOST_CLASSES]
    if case.shares[0] is None:
        why = "A class cannot be scored" if None in case.scores else "Every class is ruled out"
        said.append(f"{why}, so the answer is undefined. Smoothing would give one.")
    return said


def posterior_table(case: Case) -> Table:
    sample, total = case.model.sample, case.alike.sum()
    observed = [share_cell(count, total, sample.counts.kind) for count in case.alike]
    rows: list[list[str | Cell]] = [
        [level, Cell(p, float(p or 0)), Cell(Bar(float(p or 0)), colour=0), seen]
        for (level, p), seen in zip(case.posterior.items(), observed, strict=True)
    ]

    def explain(row: int, column: int, style: Style) -> Working:
        return (observed_working if column == 2 else naive_working)(case, row, style)

    headers = (sample.target.name, "naive Bayes", "", "observed")
    return Table.of(case_title(case), headers, rows, explain, THIN_NOTE * bool(observed[0].mark))


def weights_table(case: Case, group: int | None = None) -> Table:
    """The log odds of a class against its closest rival, piece by piece, strongest first."""
    group, rival = _contest(case, group)
    weights = _weights(case, group, rival)
    pieces: list[int | None] = [None, *sorted(weights, key=lambda f: -abs(weights[f] or 0))]
    values = [_weight(*(case.model.prior(c).value for c in (group, rival)))]
    values += [weights[feature] for feature in pieces if feature is not None]
    values.append(_weight(case.scores[group], case.scores[rival]))
    labels = ["prior" if f is None else str(case.evidence[f]) for f in pieces] + ["total"]
    reach = max((abs(value) for value in values if value and math.isfinite(value)), default=1)
    rows = [[label, w, _bar(w, reach)] for label, w in zip(labels, values, strict=True)]
    levels = case.model.sample.target.levels

    def explain(row: int, column: int, style: Style) -> Working:
        if row < len(pieces):
            top, bottom = (_factor(case, pieces[row], c).formula for c in (group, rival))
        else:
            top, bottom = (_score_of(case, c) for c in (group, rival))
        blocks = _weight_blocks(values[row], top, bottom, levels[group], levels[rival])
        return Working(
            f"Weight of evidence: {labels[row]}", blocks + calculation(case, group), style
        )

    title = f"Weight of evidence for {levels[group]} against {levels[rival]}"
    return Table.of(
        title, ("evidence", "log odds", f"◀ {levels[rival]}, {levels[group]} ▶"), rows, explain
    )


def _weight_blocks(
    weight: float | None, top: Expr, bottom: Expr, one: str, other: str
) -> list[Block]:
    if weight is None:
        return [f"This has no weight: it rules out both {one} and {other}, or cannot be scored."]
    if math.isinf(weight):
        return [f"A zero rules out {other if weight > 0 else one}, so the weight is infinite."]
    reason = f"The log of how much likelier {one} makes it than {other} does. The weights add up:"
    return [Equation(Words("weight", weight), Log(top / bottom), reason)]


def _contest(case: Case, group: int | None) -> tuple[int, int]:
    ranked = case.ranked()
    group = next(g for g in (group, case.model.sample.positive, ranked[0]) if g is not None)
    return group, next((each for each in ranked if each != group), group)


def _weights(case: Case, group: int, rival: int) -> dict[int, float | None]:
    factors = {feature: case.model.likelihoods(slot) for feature, slot in case.slots.items()}
    return {feature: _weight(each[group], each[rival]) for feature, each in factors.items()}


def _weight(one: Fraction | None, other: Fraction | None) -> float | None:
    if one is None or other is None or not (one or other):
        return None
    if not (one and other):
        return math.inf if one else -math.inf
    return math.log(one.numerator * other.denominator) - math.log(one.denominator * other.numerator)


def _bar(weight: float | None, reach: float) -> Cell:
    end = 0.5 + max(min((weight or 0) / reach, 1), -1) / 2
    return Cell(Bar(max(end, 0.5), min(end, 0.5)), colour=int(end < 0.5))


def _strongest(case: Case, group: int) -> list[int]:
    """The features to write out: all of a few, or the most telling of many."""
    if len(case.slots) <= _MOST_FACTORS + 1:
        return list(case.slots)
    weights = _weights(case, *_contest(case, group))
    return sorted(weights, key=lambda feature: -abs(weights[feature] or 0))[:_MOST_FACTORS]


def _recipe(case: Case, features: list[int]) -> str:
    factors = [f"P({case.evidence[feature]} | c)" for feature in features]
    return " × ".join(["score(c) = P(c)", *factors, *"…" * (len(features) < len(case.slots))])


def _factor(case: Case, feature: int | None, group: int) -> Factor:
    model = case.model
    return model.prior(group) if feature is None else model.likelihood(case.slots[feature], group)


def _score_of(case: Case, group: int) -> Words:
    return Words(f"score({case.model.sample.target.levels[group]})", case.scores[group])


def _score(case: Case, group: int, features: list[int]) -> Equation:
    factors = [_factor(case, feature, group).formula for feature in (None, *features)]
    if rest := [slot for feature, slot in case.slots.items() if feature not in features]:
        value = product(case.model.likelihoods(slot)[group] for slot in rest)
        factors.append(Words(f"the other {len(rest):,} factors", value))
    if case.scores[group] == 0:
        # Beside a zero, it makes no difference what a factor of 0/0 might have been.
        factors = [factor for factor in factors if factor.evaluate() is not None]
    return Equation(_score_of(case, group), Product(factors))


def _obstacle(case: Case, group: int) -> str:
    """Why a class's score is zero, or undefined."""
    model, score = case.model, case.scores[group]
    name = Term.at(model.sample.target, group)
    if not model.prior(group).value:
        return f"Nobody has {name}, which rules it out."
    blamed = [
        case.evidence[f] for f, s in case.slots.items() if model.likelihoods(s)[group] == score
    ]
    if score is None:
        return f"Nobody with {name} answered {listed((t.name for t in blamed), 'or', 4)}."
    return f"Nobody with {name} has {listed(map(str, blamed), 'or', 4)}: that zero rules it out."


def _beside_observed(case: Case, group: int, style: Style) -> str:
    if (observed := case.observed(group)) is None:
        return "Nobody in the data is like this, so the observed table has no answer."
    count, of = case.alike[group], case.alike.sum()
    return f"The observed table has {style(observed)} ({count:,.15g} of {of:,.15g})."
