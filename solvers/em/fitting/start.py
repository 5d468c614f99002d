"""Where EM starts."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from solvers.counts import Floats, Mask
from solvers.em.models.model import Fractions, Model
from solvers.errors import InputError
from solvers.frozen import Frozen
from solvers.numbers import Style, parse_number

NAMED_STARTS = ("complete", "uniform", "random")
_TYPING_SLACK = Fraction(1, 50)


class Start(Frozen, eq=False):
    """
    Attributes:
        kind: `padded` is the complete cases with ½ added to each cell.
        weights: what `theta` is proportional to, before the model has its say.
    """

    kind: Literal["complete", "padded", "uniform", "random", "typed", "partly typed"]
    weights: NDArray[Any]
    theta: Floats
    note: str = ""

    @property
    def is_typed(self) -> bool:
        return self.kind in ("typed", "partly typed")


def starts(model: Model, wanted: str | None, seed: int) -> Iterator[Start]:
    """The start that was asked for, or the model's usual one; then random ones, without end."""
    if wanted is None and has_typed_start(model):
        assert model.typed_start is not None
        yield from _completed(model, model.typed_start, seed)
    elif wanted is None and model.complete_cases() is not None:
        yield _complete(model, pad=True)
    elif wanted == "complete":
        yield _complete(model, pad=False)
    elif wanted == "uniform" or (wanted is None and not model.hidden):
        yield _uniform(model, seed)
    elif wanted not in (None, "random"):
        yield from _completed(model, _typed(model, wanted or ""), seed)
    for weights in _random_weights(model, seed):
        yield Start("random", weights, model.admit(weights))


def has_typed_start(model: Model, in_full: bool = False) -> bool:
    """Whether the model's own text starts some parameters; or, `in_full`, one in every group."""
    if model.typed_start is None:
        return False
    in_started_group = model.totals(_is_given(model.typed_start) * 1.0) > 0
    return bool(in_started_group.all() if in_full else in_started_group.any())


def _is_given(values: Fractions) -> Mask:
    return np.array([value is not None for value in values])


def _random_weights(model: Model, seed: int) -> Iterator[Floats]:
    for attempt in count():
        yield np.random.default_rng([seed, attempt]).gamma(2, size=model.size)


def typed_numbers(text: str) -> list[Fraction]:
    try:
        numbers = [parse_number(part, "") for part in text.replace(",", " ").split()]
    except InputError:
        numbers = []
    if not numbers:
        raise _no_start(text)
    return numbers


def _no_start(text: str) -> InputError:
    return InputError(
        "--start must be complete, uniform, random, or probabilities from 0 to 1 with commas "
        f"between them, not '{text}'."
    )


def _complete(model: Model, pad: bool) -> Start:
    sample = model.sample
    if (weights := model.complete_cases()) is None:
        raise InputError(
            f"A start from the complete cases is for a table, and the model is {model.name}. "
            "Try --start uniform or --start random."
        )
    if pad and (sample.has_gaps or model.has_prior) and not weights[model.possible].all():
        note = (
            "A cell with no complete case would stay at zero for ever, so the start adds "
            f"{'½' if sample.unit == 1 else 'half the smallest weight'} to each cell."
        )
        weights = (weights + sample.unit / 2) * model.possible
        return Start("padded", weights, model.admit(weights), note)
    if not weights.any():
        raise InputError("Nobody answered every question, so --start complete has nothing to use.")
    return _possible(model, Start("complete", weights, model.admit(weights)))


def _uniform(model: Model, seed: int) -> Start:
    if not model.hidden or model.one_peak:
        return Start("uniform", np.ones(model.size), model.even())
    weights = np.random.default_rng(seed).uniform(0.9, 1.1, model.size)
    note = "Classes that start alike stay alike, so the uniform start is nudged at random."
    return Start("random", weights, model.admit(weights), note)


def _typed(model: Model, text: str) -> Fractions:
    numbers = typed_numbers(text)
    if len(numbers) != len(model.listed):
        raise InputError(
            f"--start needs {len(model.listed):,} probabilities here, in the order that the answer "
            f"lists them, but has {len(numbers):,}."
        )
    values = np.full(model.size, None)
    values[list(model.listed)] = numbers
    for index, ranged in model.rescaled.items():
        values[index] = ranged.parameter(values[index])
    if not all(0 <= values[index] <= 1 for index in model.listed):
        raise _no_start(text)
    if values[~model.possible].any():
        raise InputError("--start must give probability 0 to the cells that are impossible.")
    return values


def _completed(model: Model, values: Fractions, seed: int) -> Iterator[Start]:
    """What a group's typed values leave of 1 is shared evenly by its others.

    Groups with no typed value start at random, and then there are starts without end.
    """
    given = _is_given(values)
    weights = np.where(given, values, 0)
    untouched = np.broadcast_to(model.totals(given * 1) == 0, model.size)
    left = np.maximum(1 - model.totals(weights), 0)
    sharing = np.maximum(model.totals(~given * 1), 1).astype(object)
    weights = np.where(given, weights, Fraction(1) * left / sharing)
    worst = max(model.totals(weights), key=lambda total: abs(total - 1))
    if abs(worst - 1) > _TYPING_SLACK:
        raise InputError(f"The probabilities of the start must add up to 1, not {Style()(worst)}.")
    note = "" if abs(worst - 1) < 1e-9 else "The start was scaled to add up to 1."
    if not untouched.any():
        yield _possible(model, Start("typed", weights, model.admit(weights.astype(float)), note))
        return
    for drawn in _random_weights(model, seed):
        mixed = np.where(untouched, drawn, weights.astype(float))
        yield _possible(model, Start("partly typed", mixed, model.admit(mixed), note))


def _possible(model: Model, start: Start) -> Start:
    if start.theta.all():
        return start
    if (ruled_out := ~model.allows(start.theta)).any():
        row = model.sample.used.rows[ruled_out.argmax()]
        raise InputError(
            f"This start gives probability 0 to {model.sample.describe(row)}, which someone "
            "answered, so the E-step is undefined. Try --start uniform."
        )
    return start
