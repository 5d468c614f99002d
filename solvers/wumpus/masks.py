"""Sets of rooms as arrays of booleans, top row first."""

import numpy as np
from numpy.typing import NDArray

from solvers.counts import Mask
from solvers.wumpus.board import Board, Room


def marked(board: Board, *kinds: str) -> list[Mask]:
    """For each string of marks, the rooms that have one of them."""
    codes = np.frombuffer("".join(board.rows).encode(), np.uint8).reshape(board.height, -1)
    masks = [np.zeros(codes.shape, bool) for _ in kinds]
    for mask, marks in zip(masks, kinds, strict=True):
        for mark in marks:
            mask |= codes == ord(mark)
    return masks


def neighbours(mask: Mask) -> NDArray[np.uint8]:
    """How many of each room's four neighbours are in the set."""
    ones = mask.view(np.uint8)
    count = np.zeros_like(ones)
    count[1:] = ones[:-1]
    count[:-1] += ones[1:]
    count[:, 1:] += ones[:, :-1]
    count[:, :-1] += ones[:, 1:]
    return count


def beside(mask: Mask) -> Mask:
    return neighbours(mask) > 0


def rooms_in(mask: Mask) -> list[Room]:
    """In the order of their names: by column, then by row."""
    return [Room(*place) for place in (np.argwhere(mask[::-1].T) + 1).tolist()]
