"""The statistics that describe a fit as a whole, and the comparison of several fits."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from solvers.em.explain.stories import story_of
from solvers.em.explain.uncertainty import people
from solvers.em.fitting.fit import Fit
from solvers.em.fitting.steps import at_the_limit, first_step, steps_from
from solvers.em.solution import Solution
from solvers.em.uncertainty.answers import OddsRatio, odds_ratio
from solvers.em.uncertainty.checks import RatioTest
from solvers.frozen import Frozen
from solvers.names import counted
from solvers.numbers import Number, Style
from solvers.statistics import evidence, p_value_text, t95
from solvers.working import (
    Block,
    Cell,
    Equation,
    Expr,
    Log,
    Num,
    Plot,
    Series,
    Symbol,
    Table,
    Words,
    Working,
)
from solvers.working.notation import superscript
from solvers.working.prose import prose

_RATE_WORK = 2e7


class Statistic(Frozen):
    label: str
    cell: Cell
    why: Callable[[Style], Working]


def summary_table(solution: Solution, style: Style, note: str = "") -> Table:
    statistics = [*_likelihood(solution.fit, style), *diagnostics(solution)]
    rows = [(statistic.label, statistic.cell) for statistic in statistics]
    return Table.of("The fit", ("", "value"), rows, lambda row, _, s: statistics[row].why(s), note)


def comparison_table(solution: Solution, style: Style) -> Table:
    best = solution.fit.bic or 0
    statistics = []
    for fit in solution.fits:
        behind = Equation(Words("behind", (fit.bic or 0) - best), Symbol("BIC", fit.bic) - best)
        said = "How far its BIC is above the best. Over 6 is strong evidence against a model."
        gap = Statistic("behind", Cell(behind.result.value, digits=1), _page("BIC", behind, said))
        statistics.append([*_likelihood(fit, Style(min(style.digits, 2))), gap])
    marks = list(map(_marks, solution.fits))
    rows: list[list[Cell | str]] = [
        [fit.model.name + mark, *(statistic.cell for statistic in own)]
        for fit, mark, own in zip(solution.fits, marks, statistics, strict=True)
    ]
    keys = {"†": "† Not identified.", "!": "! Did not converge."}
    return Table.of(
        "Models, ranked by BIC",
        ("model", *(statistic.label for statistic in statistics[0])),
        rows,
        lambda row, column, style: statistics[row][column].why(style),
        " ".join(key for sign, key in keys.items() if sign in "".join(marks)),
    )


def comparison_plot(solution: Solution) -> Plot:
    fits = sorted(solution.fits, key=lambda fit: fit.model.free_parameters)
    classes = [len(story_of(fit.model).arrangement.classes) for fit in fits]
    by_class = all(classes)
    x = classes if by_class else [fit.model.free_parameters for fit in fits]
    series = [
        Series("BIC", x, [fit.bic or 0 for fit in fits], 0, joined=by_class),
        Series("AIC", x, [fit.aic or 0 for fit in fits], 1, joined=by_class),
    ]
    return Plot("Lower is better", "classes" if by_class else "parameters", "criterion", series)


def _marks(fit: Fit) -> str:
    unidentified = " †" if fit.identified is False else ""
    return unidentified if fit.converged else unidentified + " !"


def _page(title: str, *blocks: Block) -> Callable[[Style], Working]:
    return partial(Working, title, blocks)


def _likelihood(fit: Fit, style: Style) -> Iterator[Statistic]:
    model, size = fit.model, fit.model.free_parameters
    digits, story = fit.sure_digits(style.digits), story_of(model)

    def why_likelihood(style: Style) -> Working:
        return story.why_log_likelihood(at_the_limit(model, fit.theta, None)[0], style)

    yield Statistic("log-likelihood", Cell(fit.log_likelihood, digits=digits), why_likelihood)
    counting = _page("The free parameters", *story.free_parameters())
    yield Statistic("parameters", Cell(size), counting)
    k: Expr = Symbol("k", size)
    twice: Expr = 2 * Symbol("ℓ", fit.log_likelihood)
    n = people(model.sample)
    said = "The fit, charged for each of the $k$ parameters. Lower is better."
    if features := model.sample.used.variance.allows_for:
        k *= Words("deff", fit.design_effect)
        twice /= Words("mean weight", model.sample.one_person)
        said += f" To allow for the {features}, each costs the parameters' mean design effect."
    for name, value, price in (("AIC", fit.aic, Num(2)), ("BIC", fit.bic, Log(n))):
        if value is not None:
            why = _page(name, Equation(Words(name, value), k * price - twice), prose(said))
            yield Statistic(name, Cell(value, digits=digits), why)


def diagnostics(solution: Solution) -> Iterator[Statistic]:
    fit = solution.fit
    if fit.information and fit.information.missing:
        missing = fit.information.missing
        yield Statistic("missing information", Cell(missing), partial(_why_missing, fit, missing))
    for name, (equation, said) in story_of(fit.model).statistics(fit).items():
        yield Statistic(name, Cell(equation.result.value), _page(name.capitalize(), equation, said))
    if odds := odds_ratio(fit):
        why = _page("The odds ratio", *_odds(fit, odds))
        yield Statistic("odds ratio", Cell(odds.value), why)
        for label, end in zip(("95% from", "95% to"), odds.interval or (), strict=False):
            yield Statistic(f"odds ratio, {label}", Cell(end), why)
    if not fit.model.saturated and not solution.sample.draws:
        yield from _test("against the full table", solution.against_full_table(fit), _FITS)
    if solution.sample.has_gaps:
        yield from _test("missing completely at random", solution.mcar, _MCAR)


def _why_missing(fit: Fit, missing: float, style: Style) -> Working:
    blocks: list[Block] = [
        f"In the worst direction, {missing:.0%} of the information that complete data would hold "
        "is hidden. That also sets the pace of EM: near the limit, each plain step leaves that "
        "share of the distance."
    ]
    if fit.identified and (rate := _observed_rate(fit)):
        blocks += [rate, prose("Here $d$ is the distance of the steps from their limit.")]
        if abs(float(rate.result.value or 0) - missing) > 0.02:
            blocks.append(
                "The two differ here: this start may lie along a quicker direction, or a "
                "probability on its way to 0, which the fraction leaves out, may be the slower."
            )
    return Working("The fraction of missing information", blocks, style)


def _observed_rate(fit: Fit) -> Equation | None:
    """As late in the steps as rounding, and patience, allow."""
    assert fit.information
    free, distances = fit.information.free, []
    for step in steps_from(fit.model, first_step(fit.model, fit.start)):
        distances.append(float(np.linalg.norm((step.theta - fit.theta)[free])))
        if distances[-1] < 1e-7 or step.t >= min(_RATE_WORK / fit.model.cost, 1000):
            break
    if step.t < 2 or distances[-1] > 0.01:
        return None
    last, before = (Symbol("d" + superscript(f"({step.t - i})"), distances[-1 - i]) for i in (0, 1))
    return Equation(Words("pace", distances[-1] / distances[-2]), last / before)


def _odds(fit: Fit, odds: OddsRatio) -> list[Block]:
    a, b, c, d = map(Num, fit.model.marginal(fit.theta, (0, 1)).ravel().tolist())
    rows, columns = fit.model.sample.variables
    blocks: list[Block] = [
        Equation(Words("odds ratio", odds.value), a * d / (b * c)),
        f"The odds of {columns.name}={columns.levels[0]} when {rows.name}={rows.levels[0]}, over "
        f"the same odds when {rows.name}={rows.levels[1]}. It is 1 if they are independent.",
    ]
    if odds.interval and odds.se_of_log and odds.se_of_log < 100:
        reach = Symbol("z" if math.isinf(fit.df) else "t", t95(fit.df))
        centre, width = Log(Num(odds.value)), reach * Words("se of log", odds.se_of_log)
        low, high = map(math.log, odds.interval)
        reason = "The 95% interval is symmetric on the log scale:"
        blocks += [Equation(Words("log from", low), centre - width, reason)]
        blocks += [Equation(Words("log to", high), centre + width)]
    return blocks


_MCAR = (
    "If answers go missing completely at random, one table describes people whatever they left "
    "out. $ℓ₁$ gives each pattern of gaps a table of its own, and $ℓ₀$ gives them all the same.",
    "those with gaps differ from the rest. The complete cases alone do not allow for that. EM "
    "does, but only if answers are missing at random, which the data cannot show",
)
_FITS = (
    "$ℓ₁$ is the full table's log-likelihood, and $ℓ₀$ is this model's. The degrees of freedom are "
    "the parameters that the model does without.",
    "the model leaves something out",
)


def _test(name: str, test: RatioTest | str, wording: tuple[str, str]) -> Iterator[Statistic]:
    title, (idea, claim) = f"Test: {name}", wording
    if isinstance(test, str):
        yield Statistic(name, Cell("no test"), _page(title, f"There is no test, because {test}."))
        return
    gain: Expr = 2 * (Symbol("ℓ₁", test.richer) - Symbol("ℓ₀", min(test.poorer, test.richer)))
    if test.f_df:
        gain /= Words("divisor", test.divisor)
        idea += (
            " The divisor is the mean weight times the mean design effect of what is tested. By "
            "Rao and Scott's second-order correction, $G²$ / df is referred to an $F$ distribution "
            f"on {test.f_df[0]:,.2f} and {test.f_df[1]:,.1f} df."
        )
    verdict = (
        "The expected counts are too small for $G²$ to follow a known distribution, so there is no "
        "$p$-value. Compare models by their BIC instead."
    )
    if (p := test.p_value) is not None:
        verdict = (
            f"On {counted(test.df, 'degree')} of freedom, $p${p_value_text(p)[1:]}. "
            f"There is {evidence(p)} evidence that {claim}."
        )
    why = _page(title, Equation(Symbol("G²", test.g2), gain), prose(verdict), prose(idea))
    values: dict[str, Number | str] = {"G²": test.g2, "df": test.df}
    values["p"] = "too thin" if p is None else p
    for label, value in values.items():
        yield Statistic(f"{name}: {label}", Cell(value, significant=label == "p"), why)
