import numpy as np
import pytest

from solvers.rows import count_distinct, distinct_keys


@pytest.mark.parametrize("in_runs", [False, True])
@pytest.mark.parametrize("span", [1, 300, 2**18, 2**60])
@pytest.mark.parametrize("size", [0, 1, 255, 256, 257, 70_000])
def test_distinct_keys_are_those_of_numpy(size, span, in_runs):
    rng = np.random.default_rng(size)
    pool = rng.integers(span, size=size)
    for keys in (pool, rng.choice(pool, size)):
        found, expected = distinct_keys(keys, in_runs), np.unique(keys, return_inverse=True)
        assert [each.tolist() for each in found] == [each.tolist() for each in expected]


@pytest.mark.parametrize("width", [1, 5, 100])
def test_distinct_rows_are_counted_as_a_set_counts_them(width):
    rng = np.random.default_rng(width)
    rows = rng.choice(rng.integers(-1, 3, size=(200, width), dtype=np.int32), 300)
    assert count_distinct(rows, [3] * width) == len(set(map(tuple, rows.tolist())))
