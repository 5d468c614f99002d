"""Rows of level codes: their places in a table, and which of them are the same."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]
Places: TypeAlias = NDArray[np.unsignedinteger[Any]]
Codes: TypeAlias = NDArray[np.int32]

MISSING = -1
"""The code of a missing answer. As an index, it picks the last slot of an axis."""

MAX_AXES = 32
"""The most that an array can have in every version of numpy."""

_LARGEST_KEY = 2**62
_KEYS_MARKED_PER_ROW = 8
"""Up to this many possible keys to a row, marking those seen is much quicker than sorting."""

_KEYS_IN_CACHE = 2**18
"""So it is up to this many in all, however few the rows."""


def flat_index(rows: Codes, shape: Sequence[int]) -> NDArray[np.intp]:
    """Each row's place in an array of this shape. `MISSING` wraps round to the last slot."""
    if not shape:
        return np.zeros(len(rows), np.intp)
    return np.asarray(np.ravel_multi_index(tuple(rows.T), shape, mode="wrap"))


def distinct_rows(rows: Codes, shape: Sequence[int]) -> tuple[Codes, NDArray[np.intp]]:
    """The distinct rows, sorted with missing answers last, and which of them each row is."""
    examples, groups = row_groups(rows, shape)
    return rows.take(examples, axis=0), groups


def row_groups(rows: Codes, shape: Sequence[int]) -> tuple[Indices, Indices]:
    """As `distinct_rows`, but gives the position of one of each, for a caller to copy or not."""
    distinct, places = distinct_keys(_keys(rows, [levels + 1 for levels in shape]))
    examples, groups = np.empty(len(distinct), np.intp), places.astype(np.intp)
    examples[groups] = np.arange(len(rows))
    return examples, groups


def count_distinct(rows: Codes, shape: Sequence[int]) -> int:
    """Several times as quick as finding out which rows they are."""
    keys = np.sort(_keys(rows, [levels + 1 for levels in shape]))
    return int(np.count_nonzero(np.diff(keys, prepend=-1)))


def distinct_keys(keys: Indices, in_runs: bool = False) -> tuple[Indices, Places]:
    """As `np.unique` with its inverse, but quicker on keys that are small or in sorted runs."""
    span = int(keys.max(initial=0)) + 1
    # Fresh memory is much of the cost, so places are no wider than they need to be.
    narrow = np.min_scalar_type(len(keys))
    if span <= max(_KEYS_MARKED_PER_ROW * len(keys), _KEYS_IN_CACHE):
        seen, place_of = np.zeros(span, bool), np.empty(span, narrow)
        seen[keys] = True
        distinct = np.flatnonzero(seen)
        place_of[distinct] = np.arange(len(distinct), dtype=narrow)
        return distinct, place_of.take(keys)
    order = keys.argsort(stable=in_runs)
    keys, new, places = keys.take(order), np.zeros(len(keys), bool), np.empty(len(keys), narrow)
    np.not_equal(keys[1:], keys[:-1], out=new[1:])
    places[order] = new.cumsum(dtype=narrow)
    new[0] = True
    return keys.compress(new), places


def _keys(rows: Codes, slots: Sequence[int]) -> Indices:
    """An integer for each row that sorts as the row does."""
    keys, span, first = np.zeros(len(rows), np.intp), 1, 0
    while first < len(slots):
        # As many columns at a time as fit in a key.
        end, most = first + 1, min(len(slots), first + MAX_AXES)
        while end < most and span * math.prod(slots[first : end + 1]) < _LARGEST_KEY:
            end += 1
        size = math.prod(slots[first:end])
        keys = keys * size + flat_index(rows[:, first:end], slots[first:end])
        span *= size
        if end < len(slots):
            # The key is full, so renumber it to make room for more columns.
            distinct, keys = np.unique(keys, return_inverse=True)
            span = len(distinct)
            if span == len(rows):  # No two are alike, so later columns cannot change their order.
                break
        first = end
    return keys
