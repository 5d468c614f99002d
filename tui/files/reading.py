"""The options that say how to read a file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    """A field for each reading option, named as in `solvers.request.Request`."""
