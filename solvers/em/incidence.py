"""Which cells each row of answers allows, as a matrix that is applied but never written out.

`forward` adds up, for each row, a value over its cells. `back` adds up, for each cell, a value
over the rows that allow it. Both work on floats and on exact fractions.
"""

import math
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from solvers.counts import Codes
from solvers.em.sample import Mask
from solvers.errors import InputError

MAX_COST = 30_000_000
_SMALL_MATRIX = 32


class Incidence(Protocol):
    cost: int
    """About how many numbers one pass touches."""

    def forward(self, cells: NDArray[Any]) -> NDArray[Any]: ...

    def back(self, rows: NDArray[Any]) -> NDArray[Any]: ...


def incidence(fits: Sequence[Mask], rows: Codes) -> Incidence:
    """Whichever form is cheaper for these rows."""
    slots = Slots.count(fits, rows)
    cells = math.prod(fit.shape[1] for fit in fits)
    # A listed entry costs more than a slot, but slots' matrices grow with the levels.
    slots *= 1 + max(len(fit) for fit in fits) // 64
    entries = math.inf if slots <= len(rows) * 4 else Lists.count(fits, rows)
    if min(slots, entries) > MAX_COST:
        raise InputError(
            f"The missing answers could be filled in {entries:,.0f} ways, and the limit is "
            f"{MAX_COST:,}. Use fewer variables with --columns, or fit --classes instead."
        )
    listed = entries <= MAX_COST and (4 * entries + cells < slots or slots > MAX_COST)
    return Lists(fits, rows) if listed else Slots(fits, rows)


class Slots:
    """Each axis gets a slot for each answer, "missing" included, that holds the sum over the
    levels it allows. One matrix product per axis then gives every possible row at once."""

    def __init__(self, fits: Sequence[Mask], rows: Codes) -> None:
        fits = _in_use(fits, rows)
        shape = [len(fit) for fit in fits]
        self.cost = math.prod(shape)
        self._places = np.ravel_multi_index(tuple(rows.T), shape, mode="wrap")
        self._matrices: list[NDArray[np.float64]] = []
        for fit in fits:
            # Neighbouring small axes share a product, which saves passes over the array.
            joined = self._matrices and len(self._matrices[-1]) * len(fit) <= _SMALL_MATRIX
            matrix = np.kron(self._matrices.pop(), fit) if joined else fit
            self._matrices.append(matrix.astype(np.float64))

    @staticmethod
    def count(fits: Sequence[Mask], rows: Codes) -> int:
        return math.prod(len(fit) for fit in _in_use(fits, rows))

    def forward(self, cells: NDArray[Any]) -> NDArray[Any]:
        for matrix in self._like(cells):
            cells = cells.reshape(matrix.shape[1], -1).T @ matrix.T
        return np.asarray(cells.ravel()[self._places])

    def back(self, rows: NDArray[Any]) -> NDArray[Any]:
        slots = np.zeros(self.cost, rows.dtype)
        slots[self._places] = rows
        for matrix in reversed(self._like(rows)):
            slots = matrix.T @ slots.reshape(-1, len(matrix)).T
        return slots.ravel()

    def _like(self, values: NDArray[Any]) -> list[NDArray[Any]]:
        exact = values.dtype == object
        return (
            [each.astype(int).astype(object) for each in self._matrices]
            if exact
            else self._matrices
        )


class Lists:
    """The cells of each row, listed end to end. For tables with too many possible rows."""

    def __init__(self, fits: Sequence[Mask], rows: Codes) -> None:
        self._size = math.prod(fit.shape[1] for fit in fits)
        self.cells = np.zeros(len(rows), np.intp)
        self._lengths = np.ones(len(rows), np.intp)
        for fit, codes in zip(fits, rows.T, strict=True):
            choices = fit.sum(axis=1)
            self.cells *= fit.shape[1]
            self.cells += fit.argmax(axis=1)[codes].repeat(self._lengths)
            if (choices[codes] > 1).any():
                self._branch(fit, codes.repeat(self._lengths))
                self._lengths *= choices[codes]
        self._starts = self._lengths.cumsum() - self._lengths
        self.cost = 4 * len(self.cells) + self._size

    def _branch(self, fit: Mask, codes: Codes) -> None:
        """Each entry has its answer's first level; make it one entry for each level allowed."""
        choices = fit.sum(axis=1)
        answer, level = np.nonzero(fit)
        beyond_first = level - fit.argmax(axis=1)[answer]
        copies = choices[codes]
        shift = (choices.cumsum() - choices)[codes] - (copies.cumsum() - copies)
        self.cells = self.cells.repeat(copies)
        self.cells += beyond_first[np.arange(len(self.cells)) + shift.repeat(copies)]

    @staticmethod
    def count(fits: Sequence[Mask], rows: Codes) -> float:
        ways = np.ones(len(rows))
        for fit, codes in zip(fits, rows.T, strict=True):
            ways *= fit.sum(axis=1)[codes]
        return float(ways.sum())

    def forward(self, cells: NDArray[Any]) -> NDArray[Any]:
        return np.add.reduceat(cells.take(self.cells), self._starts)

    def back(self, rows: NDArray[Any]) -> NDArray[Any]:
        cells = np.zeros(self._size, rows.dtype)
        np.add.at(cells, self.cells, rows.repeat(self._lengths))
        return cells


def _in_use(fits: Sequence[Mask], rows: Codes) -> list[Mask]:
    """A question that everyone answered needs no slot for "missing"."""
    return [fit if (codes < 0).any() else fit[:-1] for fit, codes in zip(fits, rows.T, strict=True)]
