"""Refusals. Their messages are for users: the cause, the place and the way out."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class InputError(ValueError):
    """The input cannot be answered as it stands."""


class Choice(NamedTuple):
    """One way to settle a doubt: its wording, and the request fields that it sets."""

    label: str
    changes: Mapping[str, Any]


class Ambiguous(InputError):
    """Two readings are plausible. The message names the options; the app offers `choices`."""

    def __init__(self, question: str, way_out: str, choices: Sequence[Choice]) -> None:
        super().__init__(f"{question} {way_out}")
        self.question = question
        self.choices = tuple(choices)
