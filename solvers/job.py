"""Long work is a generator: the caller shows its progress, and cancels it by not going on."""

from collections.abc import Callable, Generator
from typing import NamedTuple, TypeAlias, TypeVar

T = TypeVar("T")


class Progress(NamedTuple):
    """What is happening, and the share of it that is done, where that is known."""

    doing: str
    done: float | None = None

    def __str__(self) -> str:
        return f"{self.doing}…" if self.done is None else f"{self.doing}… {self.done:.0%}"


Job: TypeAlias = Generator[Progress, None, T]
"""Yields about every 50 ms, and returns its result."""


def finish(job: Job[T], watch: Callable[[Progress], object] = lambda _: None) -> T:
    """Run a job to its end."""
    while True:
        try:
            progress = next(job)
        except StopIteration as end:
            result: T = end.value
            return result
        watch(progress)


def at_once(work: Callable[[], T]) -> Job[T]:
    """Quick work, in the shape of a job."""
    yield from ()
    return work()
