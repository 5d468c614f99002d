import math
import re
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from solvers import Style
from solvers.working import Equation, Log, Num, Power, Product, Ratio, Sum, Symbol, Words
from solvers.working.expr import Difference
from solvers.working.notation import RAISED, Notation
from solvers.working.tex import Tex

EXPRESSIONS = st.recursive(
    st.fractions(-5, 5, max_denominator=4).map(Num),
    lambda parts: st.one_of(
        st.lists(parts, max_size=3).map(Sum),
        st.lists(parts, max_size=3).map(Product),
        st.builds(Difference, parts, parts),
        st.builds(Ratio, parts, parts),
        st.builds(Power, parts, st.integers(1, 3)),
    ),
    max_leaves=8,
)


@given(EXPRESSIONS)
def test_what_is_printed_has_the_value_of_the_expression(expr):
    assume(expr.evaluate() is not None)
    text = Notation(Style(fractions=True)).write(expr, named=False)
    text = re.sub(r"[0-9]+", r"F(\g<0>)", text).replace("−", "-").replace("×", "*")
    text = re.sub("[¹²³]", lambda power: f"**{RAISED[power[0]]}", text)
    assert eval(text, {"F": Fraction}) == expr.evaluate()


def test_an_equation_goes_from_names_to_numbers_to_its_value():
    a, b = Symbol("α₁₀⁽²⁾", Fraction(1, 3)), Words("P(x_1 | y)", 0.5)
    equation = Equation(Symbol("ñ", 0.4), a / (a + b))
    assert Notation(Style(2)).sides(equation) == [
        "ñ",
        "α₁₀⁽²⁾ / (α₁₀⁽²⁾ + P(x_1 | y))",
        "0.33 / (0.33 + 0.50)",
        "0.40",
    ]
    assert Tex(Style(), "<{}>".format).sides(equation)[1] == (
        r"\frac{\alpha _{10}^{(2)}}{\alpha _{10}^{(2)} + P<(x_1> \mid <y)>}"
    )


def test_what_is_undefined_stays_undefined():
    assert (Num(0) / 0 + 1).evaluate() is None


def test_the_log_of_a_product_too_small_for_a_float():
    assert Log(Num(Fraction(1, 10**500))).evaluate() == pytest.approx(-500 * math.log(10))
