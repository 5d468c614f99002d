"""Which cells each row of answers allows, as a matrix that is applied but never written out."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvers.counts import Codes, Mask
from solvers.errors import InputError

MAX_SLOTS, MAX_COST = 30_000_000, 90_000_000
_ENTRY_COST = 4
_SMALL_MATRIX = 32


class Incidence:
    """Works on floats and on exact fractions.

    The first `slotted` axes get a slot for each answer, "missing" included, that holds the sum over
    the levels it allows; one matrix product per axis fills them all. Over the other axes, each row
    lists its cells. Slots multiply the table and lists multiply the rows, so by default the split
    is wherever their total is least.

    Attributes:
        cost: about how many numbers one pass touches.
    """

    def __init__(self, fits: Sequence[Mask], rows: Codes, slotted: int | None = None) -> None:
        # A question that everyone answered needs no slot for "missing".
        fits = [fit if (row < 0).any() else fit[:-1] for fit, row in zip(fits, rows.T, strict=True)]
        slotted = _cheapest_split(fits, rows) if slotted is None else slotted
        self._matrices = _joined(fits[:slotted])
        self._size = _size(fits, slotted)
        # Each product moves its axis to the end, so the listed axes come out first.
        self._places, self._lengths = listed_cells(fits[slotted:], rows[:, slotted:])
        if slotted:
            slots = [len(fit) for fit in fits[:slotted]]
            within = np.ravel_multi_index(tuple(rows[:, :slotted].T), slots, mode="wrap")
            self._places *= math.prod(slots)
            self._places += within.repeat(self._lengths)
        self._starts = self._lengths.cumsum() - self._lengths
        self._one_each = len(self._places) == len(rows)
        self.cost = self._size + (0 if self._one_each else _ENTRY_COST * len(self._places))

    def forward(self, cells: NDArray[Any]) -> NDArray[Any]:
        """For each row, the sum of a value over its cells."""
        for matrix in self._like(cells):
            cells = cells.reshape(matrix.shape[1], -1).T @ matrix.T
        entries: NDArray[Any] = cells.ravel().take(self._places)
        return entries if self._one_each else np.add.reduceat(entries, self._starts)

    def back(self, rows: NDArray[Any]) -> NDArray[Any]:
        """For each cell, the sum of a value over the rows that allow it. They must be distinct."""
        slots = np.zeros(self._size, rows.dtype)
        if self._one_each:
            slots[self._places] = rows
        else:
            np.add.at(slots, self._places, rows.repeat(self._lengths))
        for matrix in reversed(self._like(rows)):
            slots = matrix.T @ slots.reshape(-1, len(matrix)).T
        return slots.ravel()

    def _like(self, values: NDArray[Any]) -> list[NDArray[Any]]:
        if values.dtype == object:
            return [matrix.astype(int).astype(object) for matrix in self._matrices]
        return self._matrices


def listed_cells(fits: Sequence[Mask], rows: Codes) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The cells that each row allows, end to end, and how many each row has."""
    cells, lengths = np.zeros(len(rows), np.intp), np.ones(len(rows), np.intp)
    for fit, codes in zip(fits, rows.T, strict=True):
        choices, (_, levels) = fit.sum(axis=1), np.nonzero(fit)
        entries = codes.repeat(lengths)
        copies = choices[entries]
        # Where each new entry's level is, among all the answers' levels laid end to end.
        places = ((choices.cumsum() - choices)[entries] - (copies.cumsum() - copies)).repeat(copies)
        places += np.arange(len(places))
        cells = (cells * fit.shape[1]).repeat(copies)
        cells += levels[places]
        lengths *= choices[codes]
    return cells, lengths


def _size(fits: Sequence[Mask], slotted: int) -> int:
    return math.prod(fit.shape[axis >= slotted] for axis, fit in enumerate(fits))


def _cheapest_split(fits: Sequence[Mask], rows: Codes) -> int:
    if _size(fits, len(fits)) <= min(_ENTRY_COST * len(rows), MAX_SLOTS):
        return len(fits)
    costs, ways = {}, np.ones(len(rows))
    for slotted in range(len(fits), -1, -1):
        size, entries = _size(fits, slotted), float(ways.sum())
        if size <= MAX_SLOTS and size + _ENTRY_COST * entries <= MAX_COST:
            # A product with many levels takes longer for each slot.
            slow = 1 + max(map(len, fits[:slotted]), default=0) // 64
            costs[slotted] = size * slow + _ENTRY_COST * entries
        if slotted:
            ways *= fits[slotted - 1].sum(axis=1)[rows[:, slotted - 1]]
    if not costs:
        raise InputError(
            f"The missing answers could be filled in {entries:,.0f} ways, and a step would take "
            f"more than the limit of {MAX_COST:,} operations. Use fewer variables with --columns, "
            "or fit --classes instead."
        )
    return min(costs, key=costs.__getitem__)


def _joined(fits: Sequence[Mask]) -> list[NDArray[Any]]:
    """Neighbouring small axes share a product, which saves passes over the table."""
    matrices: list[NDArray[Any]] = []
    for fit in fits:
        small = matrices and len(matrices[-1]) * len(fit) <= _SMALL_MATRIX
        matrices.append((np.kron(matrices.pop(), fit) if small else fit).astype(np.float64))
    return matrices
