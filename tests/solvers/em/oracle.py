"""Slow, plain versions of EM to compare with, and the tables to try them on."""

import math
from itertools import product

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from solvers import MISSING, Counts, Variable


def table(text, kind="counts"):
    """From `A B: a x 5, a ? 3`, where ? is missing and levels keep their order."""
    names, _, body = text.partition(":")
    rows = [row.split() for row in body.split(",")]
    *columns, counts = zip(*rows, strict=True)
    variables = [
        Variable(name, tuple(dict.fromkeys(label for label in column if label != "?")))
        for name, column in zip(names.split(), columns, strict=True)
    ]
    codes = [
        [
            (*v.levels, "?").index(label) if label != "?" else MISSING
            for v, label in zip(variables, row)
        ]
        for row in rows
    ]
    return Counts.tally(variables, codes, list(map(float, counts)), kind)


SURVEY = table(
    "ML Maths: like like 150, like dislike 25, like ? 78, dislike like 32, dislike dislike 13, "
    "dislike ? 62, ? like 45, ? dislike 25, ? ? 82"
)
CRIME = table(
    "V1 V2: no no 392, no yes 55, no ? 33, yes no 76, yes yes 38, yes ? 9, "
    "? no 31, ? yes 7, ? ? 115"
)
APART = table("A B: a ? 30, b ? 70, ? x 40, ? y 60")


def grid(shape, counts, with_gaps=False):
    """A count for every row, the last variable varying fastest."""
    variables = [Variable("ABCDEFGH"[i], tuple("abcdef"[:size])) for i, size in enumerate(shape)]
    rows = list(product(*([*range(size), *[MISSING] * with_gaps] for size in shape)))
    return Counts.tally(variables, rows, counts)


VALUES = grid([2] * 4, [20, 2, 9, 2, 6, 1, 4, 1, 38, 7, 24, 6, 25, 6, 23, 42])


@st.composite
def incomplete_tables(draw, sparse=True):
    shape = draw(st.lists(st.integers(2, 3), min_size=2, max_size=3))
    size = math.prod(levels + 1 for levels in shape)
    count = st.sampled_from([0, 0, 0, 1, 2, 7, 30]) if sparse else st.integers(1, 40)
    counts = grid(shape, draw(st.lists(count, min_size=size, max_size=size)), with_gaps=True)
    assume((counts.rows != MISSING).any())
    return counts


def fits_matrix(counts):
    """(rows, cells) for those who answered something, and their counts."""
    cells = list(product(*map(range, counts.shape)))
    used = [(row, n) for row, n in zip(counts.rows, counts.counts) if (row != MISSING).any()]
    matrix = [
        [all(a in (MISSING, b) for a, b in zip(row, cell)) for cell in cells] for row, _ in used
    ]
    return np.array(matrix, float), np.array([n for _, n in used])


def plain_step(counts, theta):
    matrix, n = fits_matrix(counts)
    return n @ (matrix * theta / (matrix @ theta)[:, None]) / n.sum()


def log_likelihood(counts, theta):
    matrix, n = fits_matrix(counts)
    return n @ np.log(matrix @ theta)


def numerical_covariance(height, x, step=1e-4):
    """The inverse of minus the Hessian, by central differences."""
    moves = np.eye(len(x)) * step
    hessian = [
        [
            height(x + a + b) - height(x + a - b) - height(x - a + b) + height(x - a - b)
            for b in moves
        ]
        for a in moves
    ]
    return np.linalg.inv(-np.array(hessian) / (4 * step**2))


def hide(rng, truth, people, rate):
    """A sample in which later answers go missing more often for the first level of the first."""
    rows = np.column_stack(
        np.unravel_index(rng.choice(truth.size, people, p=truth.ravel()), truth.shape)
    )
    chance = np.where(rows[:, :1] == 0, 1.4, 0.6) * rate
    rows[:, 1:][rng.random(rows[:, 1:].shape) < chance] = MISSING
    return Counts.tally(grid(truth.shape, np.ones(truth.size)).variables, rows)
