from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given

from solvers import Counts, InputError
from solvers.distribution import JointTable
from solvers.language import Query
from solvers.query.layout import Layout
from solvers.variable import Variable
from solvers.working import Cell
from tests.solvers.query import random_queries

VARIABLES = [Variable("A", ("x", "y", "z")), Variable("B", ("u", "v")), Variable("C", ("s", "t"))]
QUERIES = [
    "P(A)",
    "P(A=x)",
    "P(C, A | B)",
    "P(B=u | A!=x, C)",
    "P(A=x | A in {x, y})",
    "P(A | A not in {z}, B)",
    "P(A=x | A)",
    "P(A, A | A)",
    "P(A=x, A=y)",
]


def laid_out(text):
    return Layout(Query.parse(text, VARIABLES), VARIABLES)


def holds(terms, person):
    return all((person[t.name] in t.levels) == (t.operator in ("=", "in")) for t in terms)


@pytest.mark.parametrize("text", QUERIES)
def test_cells_match_counting_one_combination_at_a_time(text):
    layout = laid_out(text)
    names = [variable.name for variable in layout.variables]
    combinations = product(*(variable.levels for variable in layout.variables))
    people = [dict(zip(names, levels, strict=True)) for levels in combinations]
    dense = np.random.default_rng(0).integers(
        0, 50, [2] + [len(v.levels) for v in layout.variables]
    )
    top, bottom = layout.split(dense)
    for index in range(layout.size):
        query, (event, condition) = layout.cell_query(index), layout.masks(index)
        assert event.ravel().tolist() == [holds(query.of, person) for person in people]
        assert condition.ravel().tolist() == [holds(query.given, person) for person in people]
        assert top[1, index] == dense[1][event & condition].sum()
        assert bottom[1, index] == dense[1][condition].sum()


@given(random_queries.QUERIES)
def test_any_query_on_a_batch_of_exact_tables_equals_enumeration(query):
    variables, holds = random_queries.VARIABLES, random_queries.holds
    tables = np.random.default_rng(0).integers(1, 50, (2, 3, 3, 3)).astype(object) * Fraction(1, 7)
    layout = Layout(query, variables)
    top, bottom = layout.evaluate(JointTable(variables, tables))
    for index in range(layout.size):
        at = {v.name: v.levels[c] for v, c in zip(layout.ranging, layout.codes(index), strict=True)}
        within = [cell for cell in np.ndindex(3, 3, 3) if holds(query.given, cell, at)]
        both = [cell for cell in within if holds(query.of, cell, at)]
        assert top[1, index] == sum(tables[1][cell] for cell in both)
        assert bottom[1, index] == sum(tables[1][cell] for cell in within)
        assert layout.is_certain(index) == (len(both) in (0, len(within)))


def test_an_or_of_forty_variables_needs_no_large_table():
    counts = Counts.from_columns({f"Q{j}": "yn" + "ny"[j == 39] + "n" for j in range(40)})
    query = Query.parse(f"P({' or '.join(f'Q{j}=y' for j in range(40))})", counts.variables)
    top, bottom = Layout(query, counts.variables).evaluate(counts)
    assert (top.item(), bottom.item()) == (2, 4)


def test_a_query_of_too_many_cases_is_refused():
    counts = Counts.from_columns({f"Q{j}": "yn" for j in range(40)})
    pairs = ", ".join(f"Q{j}=y or Q{j + 20}=y" for j in range(20))
    with pytest.raises(InputError, match="over 10,000 cases"):
        Layout(Query.parse(f"P({pairs})", counts.variables), counts.variables).evaluate(counts)


def test_so_is_a_comparison_of_very_many_levels():
    labels = [f"x{i}" for i in range(10_001)]
    counts = Counts.from_columns({"A": labels, "B": labels})
    with pytest.raises(InputError, match="over 10,000 cases"):
        Layout(Query.parse("P(A=B)", counts.variables), counts.variables).evaluate(counts)


def test_fractions_stay_exact():
    top, bottom = laid_out("P(A=x | A!=z)").split(np.array([Fraction(1, n) for n in (2, 3, 6)]))
    assert top[0] / bottom[0] == Fraction(3, 5)


def test_levels_name_what_ranges_or_is_set():
    assert laid_out("P(B=u | A!=x, C)").labelling == (Variable("B", ("u",)), VARIABLES[2])


@pytest.mark.parametrize("across", [None, "", "A", "BCA"])
def test_every_pivot_puts_each_cell_under_its_own_labels(across):
    layout = laid_out("P(A, B | C)")
    measures = {name: lambda i, n=name: Cell(f"{n}: {layout.cell_query(i)}") for name in "pq"}
    table = layout.table("", measures, across=across)
    assert len(table.rows) * len(table.columns) == 24
    for row, column in product(range(len(table.rows)), range(len(table.columns))):
        names, labels = (
            table.row_names + table.column_names,
            table.rows[row] + table.columns[column],
        )
        at = dict(zip(names, labels, strict=True))
        assert table.cell(row, column).value == at[""] + ": P(A={A}, B={B} | C={C})".format(**at)
