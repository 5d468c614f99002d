"""Which answers each row gave, as a matrix of ones and zeros that is kept in factors."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from solvers.counts import Codes, Floats, distinct_rows

_MOST_PATTERNS = 4096


class OneHot:
    """The matrix is (answers, rows). A few neighbouring questions can be answered in only so many
    ways, so a product is worked out once for each of those ways and then looked up by the rows."""

    def __init__(self, rows: Codes, shape: Sequence[int]) -> None:
        self._matrices: list[Floats] = []
        self._pattern_of: list[np.ndarray] = []
        for questions in _groups(shape, len(rows)):
            patterns, which = distinct_rows(rows[:, questions], shape[questions])
            columns = zip(patterns.T, shape[questions], strict=True)
            gave = [codes == np.arange(answers)[:, None] for codes, answers in columns]
            self._matrices.append(np.vstack(gave).astype(np.float64))
            self._pattern_of.append(which)
        self._cuts = np.cumsum([len(matrix) for matrix in self._matrices])[:-1]
        self.cost = sum(matrix.size // 4 + len(rows) for matrix in self._matrices)

    def forward(self, by_answer: Floats) -> Floats:
        """(n, answers) to (n, rows): each row's sum over the answers that it gave."""
        parts = np.split(by_answer, self._cuts, axis=1)
        total = np.zeros((len(by_answer), len(self._pattern_of[0])))
        for part, matrix, which in zip(parts, self._matrices, self._pattern_of, strict=True):
            total += (part @ matrix).take(which, axis=1)
        return total

    def back(self, by_row: Floats) -> Floats:
        """(n, rows) to (n, answers): each answer's sum over the rows that gave it."""
        return np.hstack(
            [
                np.array([np.bincount(which, line, matrix.shape[1]) for line in by_row]) @ matrix.T
                for matrix, which in zip(self._matrices, self._pattern_of, strict=True)
            ]
        )

    def written_out(self, rows: slice) -> Floats:
        pairs = zip(self._matrices, self._pattern_of, strict=True)
        return np.vstack([matrix.take(which[rows], axis=1) for matrix, which in pairs])


def _groups(shape: Sequence[int], rows: int) -> Iterator[slice]:
    first = 0
    for end in range(1, len(shape) if rows > _MOST_PATTERNS else 0):
        if math.prod(answers + 1 for answers in shape[first : end + 1]) > _MOST_PATTERNS:
            yield slice(first, end)
            first = end
    yield slice(first, len(shape))
