"""How much is added to each count, and how to speak of it."""

from fractions import Fraction

from solvers.counts import Counts
from solvers.errors import InputError
from solvers.numbers import Amount, divided, exact

MAX_SMOOTHING = 10**9


def check_smoothing(smoothing: Amount) -> None:
    if not 0 <= smoothing <= MAX_SMOOTHING:
        raise InputError(
            f"--smoothing must be from 0 to {MAX_SMOOTHING:,}, not {smoothing_text(smoothing)}."
        )


def one_person(counts: Counts) -> Amount:
    """The usual smoothing: 1, unless that would outweigh two people, as it can among weights."""
    people = counts.respondents or len(counts.rows)
    return 1 if 2 * counts.total >= people else divided(exact(counts.total), people) or 1


def smoothing_text(amount: Amount) -> str:
    """`0.1` where a short decimal is exact, and otherwise `1/3`."""
    decimal = f"{float(amount):.10g}"
    return decimal if isinstance(amount, float) or Fraction(decimal) == amount else str(amount)
