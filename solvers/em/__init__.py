"""EM for categorical data with missing answers: full tables, log-linear models, latent classes."""

from typing import Any

from solvers.counts import Counts
from solvers.em.request import EmRequest
from solvers.em.solution import Solution
from solvers.job import finish

__all__ = ["EmRequest", "Solution", "solve"]


def solve(counts: Counts, **options: Any) -> Solution:
    """Fit a distribution to incomplete counts. The options are the fields of `EmRequest`."""
    return finish(EmRequest(**options).solve(counts))
