"""Discrete probability with the working. Pure: no files, no printing, no screen."""

from solvers.counts import MISSING, Counts, Variable
from solvers.errors import Ambiguous, InputError
from solvers.numbers import Style

__all__ = ["MISSING", "Ambiguous", "Counts", "InputError", "Style", "Variable"]
