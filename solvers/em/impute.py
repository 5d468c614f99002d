"""Multiple imputation: completed copies of the data, each from its own draw of the parameters."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from solvers.counts import MISSING, Codes, Floats, distinct_rows
from solvers.em.climb import Goal, climb
from solvers.em.fit import Fit
from solvers.em.model import Model
from solvers.job import Job

Indices: TypeAlias = NDArray[np.intp]


def draw_parameters(fit: Fit, rng: np.random.Generator) -> Job[Floats]:
    """A draw from the weighted likelihood bootstrap (Newton and Raftery 1994).

    Each person, and one imaginary person shared out by the observed margins, gets a random weight,
    and the model is fitted again. On complete data that is exactly the Dirichlet posterior. Unlike
    a Markov chain, it gives independent draws however slow EM is.
    """
    model, sample = fit.model, fit.model.sample
    margins = []
    for axis, fits in enumerate(sample.fits):
        answers = sample.answers.dense([axis])
        shared = answers / fits[:-1].sum(axis=1) @ fits[:-1] + 1e-9
        margins.append(shared / shared.sum())
    imaginary = model.spread(margins)
    prior = rng.gamma(imaginary + model.prior)
    redrawn = model.reweighted(rng.gamma(model.counts), prior)
    # Off the boundary, which EM could not leave.
    start = model.admit(fit.theta + imaginary / (sample.used.total + 1))
    return (yield from climb(redrawn, start, Goal())).theta


def complete(
    model: Model, theta: Floats, rows: Codes, counts: Indices, rng: np.random.Generator
) -> tuple[Indices, Codes, Indices]:
    """Fill in rows of answers, a question at a time. A row with a count is split at random.

    Returns, for each completed row in order: the row it came from, its levels and its count.
    """
    sample, origin = model.sample, np.arange(len(rows))
    rows = rows.copy()
    for axis, levels in enumerate(sample.shape):
        gaps = np.flatnonzero((rows[:, axis] == MISSING) | (rows[:, axis] >= levels))
        if not gaps.size:
            continue
        split = rng.multinomial(counts[gaps], _chances(model, theta, rows[gaps], axis))
        # A row that stands for nobody keeps its place, with one of its possible levels.
        empty = counts[gaps] == 0
        drawn = split > 0
        drawn[empty, sample.fits[axis][rows[gaps[empty], axis]].argmax(axis=1)] = True
        copies = np.ones(len(rows), np.intp)
        copies[gaps] = drawn.sum(axis=1)
        filled = np.isin(np.arange(len(rows)), gaps, kind="table").repeat(copies)
        kept = np.arange(len(rows)).repeat(copies)
        origin, rows, counts = origin[kept], rows[kept], counts[kept]
        rows[filled, axis], counts[filled] = np.nonzero(drawn)[1], split[drawn]
    return origin, rows, counts


def _chances(model: Model, theta: Floats, rows: Codes, axis: int) -> Floats:
    """(rows, levels): the distribution of one question, given the rest of each row."""
    sample = model.sample
    levels = sample.shape[axis]
    blanked = rows.copy()
    blanked[:, axis] = MISSING
    distinct, which = distinct_rows(blanked, sample.answers.shape)
    trials = distinct.repeat(levels, axis=0)
    trials[:, axis] = np.tile(np.arange(levels), len(distinct))
    logs = model.log_chance(theta, trials).reshape(-1, levels)[which]
    logs = np.where(sample.fits[axis][rows[:, axis]], np.maximum(logs, -1e300), -np.inf)
    chances: Floats = np.exp(logs - logs.max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    return chances
