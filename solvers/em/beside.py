"""EM's estimate from everyone, to stand beside a count that leaves people out."""

import math

from solvers.counts import Counts, Floats
from solvers.em.request import EmRequest
from solvers.errors import InputError
from solvers.job import Job
from solvers.query.language import Query

_QUICK_CELLS, _QUICK_STEP = 2**16, 500_000


def em_beside(counts: Counts, query: Query, digits: int = 4) -> Job[Floats | None]:
    """What `em --query` gives for each cell, NaN where it is not identified.

    None where that would be slow or is ambiguous, or where it could not be checked.
    """
    request = EmRequest(queries=(str(query),))
    if math.prod(counts.shape) > _QUICK_CELLS:
        return None
    try:
        if request.candidates(request.sample(counts))[0].cost > _QUICK_STEP:
            return None
        solution = yield from request.solve(counts, digits, parameters=False)
    except InputError:
        return None
    trusted = solution.converged and solution.fit.checked
    return solution.answers[0].p if trusted else None
