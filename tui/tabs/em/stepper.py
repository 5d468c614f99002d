"""The state of the EM tab: the fit, and how far along the plain steps the user has gone."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from textual.message_pump import MessagePump
from textual.timer import Timer

from solvers.em import EmRequest
from solvers.em.fitting.steps import MAX_STEPS, Settling, Trajectory, settling
from solvers.em.options import Fittable
from solvers.errors import InputError
from solvers.frozen import replace
from solvers.job import Job, Progress, relayed
from tui.tabs.em.outset import FitResults, Outset, fitting, setting_out
from tui.widgets.hints import Hint
from tui.widgets.runner import Runner

T = TypeVar("T")

_PAUSE_SECONDS = 0.01
_SPEEDS = (0.5, 1, 2, 4, 8, 15, 30)
_QUICK_WORK = 2e7


class Stepper:
    """Calls `changed` whenever there is something new to draw, and `progressed` while it works.

    Attributes:
        outset, path: what is stepped, and its steps so far. They do not wait for `fitted`.
        t: the step that is wanted. `path` catches up with it, at once unless steps are slow.
        half_way: the E-step after `t` is done, and its M-step is not.
        at_limit: the user has asked to jump to where the steps are heading.
        fault: why there is no fit, if none is on its way.
        stale: all that it holds is from before the last edit.
        restarted: the fit came from another start or model than the one that was being stepped.
        speed: steps a second, when playing.
    """

    def __init__(
        self, owner: MessagePump, changed: Callable[[], object], progressed: Callable[[], object]
    ) -> None:
        self.outset: Outset | None = None
        self.path: Trajectory | None = None
        self.fitted: FitResults | None = None
        self.settling: Settling | None = None
        self.fault: InputError | None = None
        self.progress = Progress("Fitting")
        self.t, self.digits, self.speed = 0, 0, 2.0
        self.half_way = self.at_limit = self.stale = self.restarted = False
        self._heading_for, self._catching_up = 0, False
        self._owner, self._changed, self._progressed = owner, changed, progressed
        self._player: Timer | None = None
        self._fitting, self._walking = Runner(owner, self._report), Runner(owner, self._report)
        self._settler = Runner(owner, lambda _: None)

    @property
    def busy(self) -> bool:
        return self._fitting.busy or self._walking.busy

    @property
    def playing(self) -> bool:
        return self._player is not None

    @property
    def reached_limit(self) -> bool:
        """Until the limit is known, the steps go on as if it had not been asked for."""
        return self.at_limit and self.fitted is not None

    @property
    def settled_at(self) -> int | None:
        return self.settling.at.get(self.digits) if self.settling else None

    def solve(self, content: Fittable, request: EmRequest, digits: int, keep: bool = False) -> None:
        """The place is kept, so an edit shows at the same step. The old answer is forgotten at
        once; or, with `keep`, only when there is a new one."""
        self._walking.cancel()
        self._settler.cancel()
        was_quick = not self.outset or self.outset.is_quick
        if not keep:
            self.outset = self.path = self.fitted = self.settling = None
        self.fault, self.digits, self.stale = None, digits, self.outset is not None
        set_out = partial(self._set_out, fitting(request, content, digits))
        self._fitting.start(setting_out(request, content), set_out, self._failed, was_quick)

    def rewind(self, t: int = 0) -> None:
        """Choose the place for the next solution."""
        self.pause()
        self.t, self.half_way, self.at_limit = t, False, False

    def cancel(self) -> None:
        """Stop at the step that has been reached; or, if no step is under way, stop the fit."""
        self.pause()
        if self.path and self._walking.busy:
            self.go(self.path.now.t)
        elif self._fitting.busy:
            self._fitting.cancel()
            self.at_limit = False
            self._failed(InputError(Hint("The fit was cancelled. Press r to start it again.")))

    def go(self, t: int, half_way: bool = False, at_limit: bool = False) -> None:
        """To step `t`, to the E-step after it, or to the limit."""
        self.t, self.half_way, self.at_limit = min(max(t, 0), MAX_STEPS), half_way, at_limit
        # A walk that is on the way is left to arrive, or a held key would never see a step.
        if not self.path or not self.outset or (self._walking.busy and self._heading_for < self.t):
            return
        self._heading_for = self.t
        wait = self.outset.is_quick or (self.t == self.path.now.t and not half_way)
        walk = _walking(self.outset, self.path, self.t, half_way)
        self._walking.start(walk, self._arrived, self._failed, wait)

    def forward(self) -> None:
        if not self.reached_limit:
            self.go(self.t + 1)

    def back(self) -> None:
        """To the last whole step."""
        self.pause()
        past_t = self.half_way or self.reached_limit
        self.go(self.t if past_t else self.t - 1)

    def stand_still(self) -> None:
        """At a whole step, where the data is shown as it is, and not filled in."""
        self.pause()
        if self.half_way:
            self.go(self.t)

    def half_step(self) -> None:
        """The E-step or, if that is done, the M-step."""
        self.pause()
        if self.half_way:
            self.forward()
        elif not self.reached_limit:
            self.go(self.t, half_way=True)

    def converge(self, with_steps: bool = True) -> None:
        """Jump to the limit, with the steps up to where they settle if those are quick to take."""
        self.pause()
        self._catching_up = with_steps
        t, settled_at = self.t, self.settled_at or 0
        if with_steps and self.outset and settled_at * self.outset.model.cost < _QUICK_WORK:
            t = max(t, settled_at)
        self.go(t, at_limit=True)

    def play(self, faster: int = 0) -> None:
        """Until the digits settle, or one step if they have. From the limit, it starts again."""
        self.pause()
        self.speed = _SPEEDS[min(max(_SPEEDS.index(self.speed) + faster, 0), len(_SPEEDS) - 1)]
        if self.path:
            self._player = self._owner.set_interval(1 / self.speed, self._tick)
            self.go(0 if self.at_limit else self.t)

    def pause(self) -> None:
        if self._player:
            self._player.stop()
            self._player = None

    def _tick(self) -> None:
        if self._walking.busy:
            return
        last = MAX_STEPS if self.settled_at is None else self.settled_at
        if self.t + 1 >= last or not self.path:
            self.pause()
        self.forward()

    def _set_out(self, fit: Job[FitResults], outset: Outset | None) -> None:
        self.outset, self.path = outset, outset.first if outset else None
        self.fitted = self.settling = None
        self.stale = False
        self._walking.cancel()
        self.go(self.t, self.half_way, self.at_limit)
        self._fitting.start(self._giving_way(fit), self._solved, self._failed, wait=False)

    def _solved(self, fitted: FitResults) -> None:
        stepped, outset, self.fitted = self.outset, fitted.outset, fitted
        same = stepped is not None and stepped.starts_like(outset)
        self.restarted = not same and self.path is not None and self.t > 0
        self.outset = outset
        self.path = replace(self.path, model=outset.model) if same and self.path else outset.first
        self._walking.cancel()
        self.go(self.t, self.half_way, self.at_limit)
        digits = sorted({2, 3, 4, self.digits})
        job = settling(fitted.solution.fit, digits, outset.tracked.values)
        self._settler.start(self._giving_way(job), self._settled, self._failed, outset.is_quick)

    def _giving_way(self, job: Job[T]) -> Job[T]:
        """Threads share one interpreter, so long work stands still while a step is taken."""

        def after_the_step(progress: Progress) -> Iterator[Progress]:
            yield progress
            while self._walking.busy:
                time.sleep(_PAUSE_SECONDS)

        return relayed(job, after_the_step)

    def _settled(self, found: Settling) -> None:
        self.settling = found
        if self.at_limit and self._catching_up:
            self.converge()
        else:
            self._changed()

    def _arrived(self, path: Trajectory) -> None:
        self.path = path
        self._changed()
        if path.now.t != self.t:
            self.go(self.t, self.half_way, self.at_limit)

    def _failed(self, fault: InputError) -> None:
        self.fault = fault
        self._changed()

    def _report(self, progress: Progress) -> None:
        self.progress = progress
        self._progressed()


def _walking(outset: Outset, path: Trajectory, t: int, half_way: bool) -> Job[Trajectory]:
    path = yield from path.to(t)
    if half_way:
        outset.tracked.q_table(path.now)  # The first one lists the hidden cells, which is slow.
    return path
