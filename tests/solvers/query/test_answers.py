import json
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from solvers import MISSING, Counts, InputError, Style, Variable, query
from solvers.job import finish
from solvers.query.language import Query, Term
from solvers.query.probabilities import SHOWS
from solvers.query.request import QueryRequest, warnings
from solvers.query.tables import detail_table
from solvers.working import Table
from tests.solvers.bayes.plain import example
from tests.support import check_cells, check_working
from tui.render.formats import EXTENSIONS, render

LEVELS = ("x", "y", "z")
VARIABLES = [Variable(name, LEVELS) for name in "ABC"]
PEOPLE = st.lists(st.tuples(*[st.integers(MISSING, 2)] * 3), min_size=1, max_size=30)


@st.composite
def terms(draw, name=None):
    operator = draw(st.sampled_from(["", "", "=", "!=", "in", "not in"]))
    size = {"": 0, "=": 1, "!=": 1}.get(operator, 2)
    return Term(
        name or draw(st.sampled_from("ABC")), operator, tuple(draw(st.permutations(LEVELS))[:size])
    )


QUERIES = st.builds(Query, *(st.lists(terms(), min_size=n, max_size=2).map(tuple) for n in (1, 0)))
TESTS = st.builds(
    Query, st.tuples(terms("A"), terms("B")), st.tuples() | st.tuples(terms("C")), st.just("indep")
)


def holds(terms, person, ranging):
    for term in terms:
        level = LEVELS[person["ABC".index(term.name)]]
        wanted = term.levels or (ranging[term.name],)
        if (level in wanted) != (term.operator in ("", "=", "in")):
            return False
    return True


def report_on(counts, asked, **options):
    return finish(QueryRequest((str(asked),), em=False, **options).answer(counts, Style(), True))


@given(PEOPLE, QUERIES)
def test_any_query_equals_counting_people_one_by_one(people, asked):
    report = report_on(Counts.tally(VARIABLES, people), asked)
    (result,) = json.loads(render(report, "json").text)["results"]
    people = [p for p in people if all(p["ABC".index(name)] != MISSING for name in asked.names)]
    assert result["n"] == len(people)
    assert len(result["cells"]) == 3 ** len({term.name for term in asked.terms if term.ranges})
    for cell in result["cells"]:
        among = [person for person in people if holds(asked.given, person, cell["levels"])]
        count = sum(holds(asked.of, person, cell["levels"]) for person in among)
        assert (cell["count"], cell["of"]) == (count, len(among))
        assert cell["p"] == (count / len(among) if among else None)


@given(PEOPLE, QUERIES | TESTS, st.sampled_from(SHOWS), st.sampled_from(["counts", "weights"]))
def test_workings_add_up_and_print_in_every_format(people, asked, show, kind):
    counts = Counts.tally(VARIABLES, people)
    counts = replace(counts, kind=kind, counts=counts.counts / (7 if kind == "weights" else 1))
    report = report_on(counts, asked, show=show)
    check_working(report.working)
    for block in report.working.blocks:
        if isinstance(block, Table) and block.explain:
            check_cells(block)
    assert all(render(report, form).text for form in EXTENSIONS)
    assert json.loads(render(report, "json").text)["results"]


@given(st.lists(st.integers(0, 12), min_size=27, max_size=27))
def test_the_independence_test_agrees_with_scipy(amounts):
    table = np.reshape(amounts, (3, 3, 3)) // 3
    counts = Counts.tally(VARIABLES, np.argwhere(table >= 0), table.ravel())
    g2 = df = 0
    for stratum in table.transpose(2, 0, 1):
        stratum = stratum[stratum.any(axis=1)][:, stratum.any(axis=0)]
        if stratum.size:
            peer = stats.chi2_contingency(stratum, correction=False, lambda_="log-likelihood")
            g2, df = g2 + peer.statistic, df + peer.dof
    test = query.ask(counts, "indep(A, B | C)")
    assert (test.g2, test.df) == (pytest.approx(g2, abs=1e-9), df)
    assert test.p_value == (pytest.approx(stats.chi2.sf(g2, df)) if df else None)


def test_intervals_agree_with_scipy():
    answer = query.ask(example("titanic"), "P(Survival | Class, Age, Gender)")
    for index, (k, n) in enumerate(zip(answer.count, answer.of, strict=True)):
        peer = n and stats.binomtest(int(k), int(n)).proportion_ci(method="wilson")
        assert answer.interval(index) == (pytest.approx(tuple(peer)) if n else None)
    assert check_cells(detail_table(answer))


def test_what_logic_settles_has_no_margin_of_error():
    answer = query.ask(example("titanic"), "P(Class | Class in {1st, 2nd})")
    assert answer.interval(3) == (0, 0) and answer.interval(0)[0] < answer.at(0)
    assert query.ask(example("titanic"), "P(Class!=crew | Class=1st)").interval(0) == (1, 1)


def test_one_cell_by_its_levels_and_in_a_notebook():
    answer = query.ask(example("titanic"), "P(Survival=yes | Class, Age)")
    assert answer.p(age="child", Class="3rd") == Fraction(27, 79)
    assert answer.p(Age="child", Class="crew") is None
    assert "undefined" in answer._repr_markdown_()
    assert (
        "21.7355"
        in query.ask(example("admissions"), "indep(Gender, Admit | Dept)")._repr_markdown_()
    )


@pytest.mark.parametrize("asked", ["P(A, B, C)", "P(C | A, B)", "P(A=0 | A, B, C)"])
@pytest.mark.parametrize("across", [None, ["C"], []])
def test_a_long_table_printed_by_column_has_each_cell_in_its_place(asked, across):
    rng = np.random.default_rng(0)
    counts = Counts.from_columns({name: rng.integers(0, 9, 900) for name in "ABC"})
    table = query.ask(counts, asked).table("intervals", across)
    rows = range(len(table.rows))
    for column in range(len(table.columns)):
        assert table.column(column).items() == [table.cell(row, column) for row in rows]


def test_dependence_does_not_depend_on_the_scale_of_the_weights():
    tests = (
        query.ask(Counts.from_columns({"A": "xxy", "B": "uvv"}, [w] * 3, "weights"), "indep(A, B)")
        for w in (1, 1e-200)
    )
    assert [test.tables.information for test in tests] == pytest.approx([np.log(27 / 16) / 3] * 2)


def test_forty_variables_with_values_need_no_large_table():
    counts = Counts.from_columns({f"Q{j}": "yyn" for j in range(40)} | {"Y": "aba"})
    condition = ", ".join(f"Q{j}=y" for j in range(40))
    assert query.ask(counts, f"P(Y=a | {condition})").p() == Fraction(1, 2)
    with pytest.raises(InputError, match="over 1,048,576 cells"):
        query.ask(counts, f"P({condition.replace('=y', '')})")


def test_a_thin_test_says_so():
    few = Counts.from_columns({"A": "xxxyyy", "B": "uuvvvu"})
    assert "too thin" in warnings(query.ask(few, "indep(A, B)"))[0]
    assert not warnings(query.ask(example("admissions"), "indep(Gender, Admit)"))


@pytest.mark.parametrize("text", ["indep(A)", "indep(A, A)", "indep(A, B, C)", "indep(A, B | A)"])
def test_a_test_needs_two_free_variables(text):
    with pytest.raises(InputError, match="indep"):
        query.ask(Counts.tally(VARIABLES, [(0, 0, 0)]), text)


def stones(amounts):
    columns = {"Treatment": "AAAABBBB", "Size": "ssllssll", "Cured": "ynynynyn"}
    return Counts.from_columns(columns, amounts)


@pytest.mark.parametrize(
    ("counts", "text", "words"),
    [
        ("admissions", "P(Admit | Gender, Dept)", "Gender=Male (44.5%) than for Gender=Female"),
        ("admissions", "P(Admit=Rejected | Dept, Gender)", "4 of the 6 groups by Dept"),
        ("admissions", "indep(Gender, Admit | Dept)", "Admit=Admitted is likelier for Gender=Male"),
        # Kidney stones, from Charig and others, 1986.
        ([81, 6, 192, 71, 234, 36, 55, 25], "P(Cured=y | Treatment, Size)", "both groups by Size"),
    ],
)
def test_simpsons_reversal_is_pointed_out(counts, text, words):
    counts = example(counts) if isinstance(counts, str) else stones(counts)
    (warning,) = warnings(query.ask(counts, text))
    assert "Simpson" in warning and words in warning


def test_no_reversal_is_claimed_where_there_is_none():
    assert not warnings(query.ask(example("titanic"), "P(Survival | Gender, Age)"))
    assert not warnings(query.ask(stones([9, 1, 6, 4, 8, 2, 5, 5]), "P(Cured | Treatment, Size)"))
