"""Probability queries: `P(Survival=yes | Class, Age)` and `indep(Gender, Admit | Dept)`."""

from typing import TYPE_CHECKING

from solvers.counts import Counts
from solvers.job import finish

if TYPE_CHECKING:
    from solvers.query.request import Answer

__all__ = ["ask"]


def ask(counts: Counts, query: str) -> "Answer":
    """Answer one query from the counts: `Probabilities` for P, and `Independence` for indep."""
    # Imported here, so that the query language alone loads quickly.
    from solvers.query.request import QueryRequest

    return finish(QueryRequest((query,)).solve(counts))[0]
