"""A solution as the report that every format is made from."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from solvers.em.explain import remarks
from solvers.em.explain.data import answer_json, trace_json
from solvers.em.explain.results import CHECKED, Results
from solvers.em.explain.stepping import (
    most_moving,
    parameters_plot,
    settled_from,
    steps_table,
    story_of,
)
from solvers.em.explain.summary import comparison_plot, comparison_table, summary_table
from solvers.em.solution import Solution
from solvers.em.steps import Path, Settling, Step, first_step, settling, steps_from
from solvers.errors import InputError
from solvers.job import Job, Pace, finish
from solvers.names import listed
from solvers.numbers import Style
from solvers.request import Report
from solvers.working import Block, Heading, Plot, Working

MAX_TRACE = 2_000_000
_LISTED_IN_FULL, _LARGEST_LISTED = 5000, 50
_TRACED_IN_FULL = 64
_UNSETTLED_STEPS = 20


def report(solution: Solution, style: Style, explain: bool) -> Job[Report]:
    request, fit = solution.request, solution.fit
    story, traced = story_of(fit.model), request.trace or request.steps is not None
    answer = [*_results(solution, _LISTED_IN_FULL), summary_table(solution, style)]
    if len(solution.fits) > 1:
        answer.insert(0, comparison_table(solution, style))
    blocks, trace = answer, []

    if traced or explain:
        settled = yield from settling(fit, sorted({2, 3, 4, style.digits}))
    if explain:
        from solvers.em.explain.derivation import afterword, derivation

        path = yield from _settled_path(solution, settled, style)
        blocks = [*derivation(solution, story, path, settled, style)]
        blocks += [Heading("(e) The answer, and how sure it is"), *answer]
        blocks += afterword(solution, style)
    if traced:
        trace = yield from _trace(solution, settled.at[style.digits], style)
        path = Path(fit.model, fit.start, tuple(trace), trace[-1])
        followed = most_moving(trace[0].theta, settled.limit)
        table = steps_table(
            story, path, range(fit.model.size) if fit.model.size <= _TRACED_IN_FULL else followed
        )
        legend = " ".join(story.meaning(index) for index in followed) if fit.model.size <= 6 else ""
        blocks = [*blocks, table, f"The steps are {settled_from(settled)}. {legend}".strip()]

    def data() -> dict[str, Any]:
        whole = answer_json(solution, style)
        if traced:
            whole |= {"trace": trace_json(fit.model, trace, style)}
            whole |= {"settled_at": settled.at[style.digits]}
        return whole

    def in_full() -> Working:
        if traced:
            return Working("", [steps_table(story, path, range(fit.model.size))], style)
        return Working("", answer[:1] if len(solution.fits) > 1 else [*_results(solution)], style)

    def plot() -> Plot:
        if len(solution.fits) > 1:
            return comparison_plot(solution)
        known = settled if traced or explain else finish(settling(fit, [style.digits]))
        steps = path if traced or explain else finish(_settled_path(solution, known, style))
        return parameters_plot(story, steps, most_moving(fit.start.theta, known.limit), known.limit)

    title = f"EM for {listed(solution.sample.names, most=5)}: {fit.model.name}"
    return Report(
        Working(title + ", not converged" * (not solution.converged), blocks, style),
        data,
        list(remarks.notes(solution)),
        list(remarks.warnings(solution)),
        solution.converged,
        plot,
        in_full,
    )


def _results(solution: Solution, most_rows: int | None = None) -> Iterator[Block]:
    for estimates in solution.answers or (solution.estimates,):
        results = Results(estimates, of_parameters=not solution.answers)
        if not most_rows and not solution.fit.checked:
            # CSV has no marks, so this one becomes a column.
            yield results.table([*results.measures(bool(solution.answers)), CHECKED])
            continue
        if solution.answers or not results.answer or len(estimates.value) <= (most_rows or np.inf):
            yield results.table()
            continue
        largest = np.argsort(-estimates.value, kind="stable")[:_LARGEST_LISTED].tolist()
        yield results.table(title=f"The {len(largest)} largest cells", order=largest)
        yield f"CSV and JSON list all {len(estimates.value):,} cells; --query sums over them."


def _settled_path(solution: Solution, settled: Settling, style: Style) -> Job[Path]:
    known = [t for t in settled.at.values() if t is not None]
    end = max(known, default=_UNSETTLED_STEPS)
    return Path.begin(solution.fit.model, solution.fit.start, style.fractions).to(max(end, 1))


def _trace(solution: Solution, settled_at: int | None, style: Style) -> Job[list[Step]]:
    model, end = solution.fit.model, solution.request.steps
    most = MAX_TRACE // model.size - 1
    if (end := settled_at if end is None else end) is None or end > most:
        raise InputError(
            f"That trace would be too long: the limit is {MAX_TRACE:,} numbers. "
            + (
                f"Ask for fewer steps, such as --steps {min(most, 100)}."
                if most > 0
                else "Use fewer --columns."
            )
        )
    trace, pace = [], Pace()
    for step in islice(
        steps_from(model, first_step(model, solution.fit.start, style.fractions)), end + 1
    ):
        trace.append(step)
        yield from pace.report("Stepping", step.t / (end + 1))
    return trace
