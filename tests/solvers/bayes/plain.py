"""Naive Bayes on a list of people, as slowly and plainly as can be, and data to try it on."""

from fractions import Fraction

from hypothesis import strategies as st

from solvers import MISSING, Counts, Variable
from solvers.job import finish
from tui.files.reading import Reading
from tui.files.table import read_table


def example(name):
    return finish(read_table(name, Reading())).content


def counts_of(people, sizes):
    """From rows of level codes. The last variable is the target, Y."""
    names = [*(f"X{j}" for j in range(len(sizes) - 1)), "Y"]
    variables = [Variable(name, tuple("abcde"[:size])) for name, size in zip(names, sizes)]
    return Counts.tally(variables, people)


@st.composite
def samples(draw, gaps=True, fewest=2):
    """People and each variable's number of levels. Everyone has a class."""
    sizes = draw(st.lists(st.integers(1, 3), min_size=1, max_size=4))
    answers = [st.integers(MISSING if gaps else 0, size - 1) for size in sizes[:-1]]
    person = st.tuples(*answers, st.integers(0, sizes[-1] - 1))
    return draw(st.lists(person, min_size=fewest, max_size=25)), sizes


def posterior(people, sizes, case, smoothing=0, smooth_prior=False):
    """Each class's exact probability, or None if that is undefined."""
    scores = []
    for group in range(sizes[-1]):
        members = [person for person in people if person[-1] == group]
        factors = [Fraction(len(members) + smoothing * smooth_prior)]
        for j, level in enumerate(case):
            if level != MISSING and any(person[j] == level for person in people):
                answers = [person[j] for person in members if person[j] != MISSING]
                whole = len(answers) + smoothing * sizes[j]
                factors.append(Fraction(answers.count(level) + smoothing, whole) if whole else None)
        if 0 not in factors and None in factors:
            return None
        scores.append(0 if 0 in factors else product(factors))
    return [score / sum(scores) for score in scores] if any(scores) else None


def product(factors):
    return factors[0] * product(factors[1:]) if factors else 1
