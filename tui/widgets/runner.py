"""Runs jobs off the keyboard's thread, and drops the answers that are no longer wanted."""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from threading import Event, Thread
from typing import Any, ClassVar, TypeVar
from weakref import WeakSet

from textual.message_pump import MessagePump

from solvers.errors import InputError
from solvers.job import Job, Progress, finish

T = TypeVar("T")

# Jobs this quick, together, are answered within the key press, and never shown working.
_PATIENCE = 0.012
_PAUSE_SECONDS, _LONGEST_FRAME = 0.15, 0.1
# Drawing every report would take longer than most of the work reported.
_BETWEEN_REPORTS = 0.1


class _Superseded(Exception):
    pass


class Runner:
    """One job at a time: starting another cancels the last. Callbacks run on the app's thread.

    `watch` hears of a job's progress, but only of one that outlasts the key press.
    """

    everyone: ClassVar["WeakSet[Runner]"] = WeakSet()
    _patience_left: ClassVar[float] = _PATIENCE

    def __init__(self, owner: MessagePump, watch: Callable[[Progress], object]) -> None:
        self._owner, self._watch = owner, watch
        self._current: Job[Any] | None = None
        self._is_slow = False
        self.everyone.add(self)

    @property
    def busy(self) -> bool:
        return self._current is not None and self._owner.is_running

    def cancel(self) -> None:
        """The job stops at its next report of progress, and its answer is dropped."""
        self._current = None

    def start(
        self,
        job: Job[T],
        done: Callable[[T], object],
        failed: Callable[[InputError], object],
        wait: bool = True,
    ) -> None:
        """With `wait`, the job has a moment to end within the key press. If it does not, it stands
        still until the next frame is drawn, since threads share one interpreter."""
        may_run = Event()
        outcome: list[Callable[[], object]] = []
        latest, reported = Progress("Working"), time.monotonic()

        def deliver() -> None:
            if self._current is job:
                self._current = None
                outcome[0]()

        def show() -> None:
            if self._current is job and not outcome:
                self._watch(latest)

        def check(progress: Progress) -> None:
            nonlocal latest, reported
            may_run.wait(_LONGEST_FRAME)
            may_run.set()
            if self._current is not job:
                raise _Superseded
            latest = progress
            if time.monotonic() - reported > _BETWEEN_REPORTS:
                reported = time.monotonic()
                if not self._owner.call_later(show):
                    raise _Superseded

        def work() -> None:
            try:
                with closing(job):
                    check(latest)
                    result = finish(job, check)
                outcome.append(lambda: done(result))
            except _Superseded:
                return
            except Exception as error:
                outcome.append(partial(_report, error, failed))
            self._is_slow = time.thread_time() > _PATIENCE
            self._owner.call_later(deliver)

        # Waiting on one slow job after another would let a held key build a backlog.
        wait = wait and not self.busy and Runner._patience_left > 0
        self._current, self._is_slow = job, True
        thread = Thread(target=work, daemon=True)
        thread.start()
        self._owner.call_after_refresh(setattr, Runner, "_patience_left", _PATIENCE)
        if wait:
            may_run.set()
            self._wait_for(thread)
        if outcome:
            deliver()
        else:
            may_run.clear()
            self._owner.call_after_refresh(may_run.set)
            self._watch(latest)

    def _wait_for(self, thread: Thread) -> None:
        started = time.monotonic()
        thread.join(Runner._patience_left)
        Runner._patience_left -= time.monotonic() - started

    def renew(
        self, job: Job[T], done: Callable[[T], object], failed: Callable[[InputError], object]
    ) -> None:
        """For work that each key makes anew. If the last was slow, it waits for a pause."""
        self.start(_after_a_pause(job) if self._is_slow else job, done, failed, not self._is_slow)


def _after_a_pause(job: Job[T]) -> Job[T]:
    time.sleep(_PAUSE_SECONDS)
    yield Progress("Working")  # Another key will have cancelled it by now.
    return (yield from job)


def _report(error: Exception, failed: Callable[[InputError], object]) -> None:
    if isinstance(error, MemoryError):
        failed(InputError("There is not enough memory for this."))
    elif isinstance(error, InputError):
        failed(error)
    else:
        raise error
