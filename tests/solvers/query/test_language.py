from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solvers import InputError
from solvers.names import tidy
from solvers.query.language import Query, Term, parse_conditions, parse_names, written
from tests.solvers.bayes.plain import example

PIECES = [*"(){}|,=!≠\"'“”‘’ \t\n", " in ", " not ", "in", "P(", "indep(", "Age", "1st", "é", "\\"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)
NAMES = (TEXTS | st.text(max_size=6)).map(tidy).filter(bool)
TERMS = (
    st.builds(Term, NAMES)
    | st.builds(Term, NAMES, st.sampled_from(["=", "!="]), st.tuples(NAMES))
    | st.builds(Term, NAMES, st.sampled_from(["in", "not in"]), st.tuples(NAMES, NAMES))
)


@settings(max_examples=300)
@given(st.lists(TERMS, min_size=1, max_size=3), st.lists(TERMS, max_size=2))
def test_any_names_survive_being_written_and_parsed(of, given):
    query = Query(tuple(of), tuple(given))
    assert Query.parse(str(query)) == query
    assert parse_names(written(term.name for term in of)) == tuple(term.name for term in of)


@settings(max_examples=300)
@given(TEXTS, st.sampled_from(["{}", "P({})", "P(A | {}"]))
def test_any_text_is_parsed_or_refused(text, frame):
    with suppress(InputError):
        query = Query.parse(frame.format(text))
        assert Query.parse(str(query)) == query


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("p( survival == YES|class IN {1ST,2nd} )", "P(Survival=yes | Class in {1st, 2nd})"),
        ("Pr(“Age” ≠ 'child')", "P(Age!=child)"),
        ("INDEP(age, gender | class not in {crew})", "indep(Age, Gender | Class not in {crew})"),
    ],
)
def test_queries_as_people_type_them(typed, meant):
    assert str(Query.parse(typed).resolve(example("titanic").variables)) == meant


@pytest.mark.parametrize(
    ("text", "place"), [("P(A | )", 7), ("P(A", 4), ("Q(A)", 1), ("P(A in {x)", 10), ('P("A)', 3)]
)
def test_an_error_points_at_its_place(text, place):
    with pytest.raises(InputError, match=f"character {place}:") as caught:
        Query.parse(text)
    assert str(caught.value).splitlines()[2] == " " * (place + 1) + "^"


def test_conditions_need_values_and_names_may_not_have_them():
    with pytest.raises(InputError, match="B needs a value"):
        parse_conditions("A=x, B")
    with pytest.raises(InputError, match="without a value"):
        parse_names("A=x, B")
