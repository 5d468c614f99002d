"""Long work is a generator: the caller shows its progress, and cancels it by not going on."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import NamedTuple, TypeAlias, TypeVar

T = TypeVar("T")


class Progress(NamedTuple):
    """What is happening, and the share of it that is done, where that is known."""

    doing: str
    done: float | None = None

    def __str__(self) -> str:
        return f"{self.doing}…" if self.done is None else f"{self.doing}… {self.done:.0%}"


Job: TypeAlias = Generator[Progress, None, T]
"""Yields every 50 ms or sooner where it can, and returns its result."""

_BETWEEN_YIELDS = 0.002
"""The app can hold a job still only where it yields, and does so to draw a frame."""


class Pace:
    """Lets a tight loop `yield from pace.report(…)` on every turn, and yields only now and then."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def report(self, doing: str, done: float | None = None) -> Iterator[Progress]:
        if time.monotonic() - self._last > _BETWEEN_YIELDS:
            yield Progress(doing, done)
            self._last = time.monotonic()


def relayed(job: Job[T], relay: Callable[[Progress], Iterable[Progress]]) -> Job[T]:
    """The same job, reporting whatever `relay` makes of each of its reports."""
    while True:
        try:
            progress = next(job)
        except StopIteration as end:
            result: T = end.value
            return result
        yield from relay(progress)


def reporting(job: Job[T], progress: Progress) -> Job[T]:
    """The same job, as one part of a larger: it reports only `progress`, and at once."""
    yield progress
    return (yield from relayed(job, lambda _: [progress]))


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
