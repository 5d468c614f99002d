"""Running one command, and what it cost. POSIX only."""

import os
import re
import select
import subprocess
import sys
import termios
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from threading import Timer
from typing import NamedTuple

OUTPUT, ERRORS = Path("output"), Path("errors")
QUIET = 0.25  # Seconds without output, after which a screen counts as drawn.
FIRST_FRAME, BETWEEN_FRAMES = "first frame", 0.002
MEGABYTE = 1 << (20 if sys.platform == "darwin" else 10)  # In the units of ru_maxrss.


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    waits: list[float]


class Failed(Exception):
    pass


def measure(command, script=(), timeout=300):
    """Run a command into OUTPUT or, given a script, in a terminal.

    A script is pairs: the keys to press, and a pattern to wait for, or FIRST_FRAME, or None for
    the whole redraw.
    """
    return _launcher().submit(_measure, command, script, timeout).result()


@cache
def _launcher():
    """A child inherits its parent's peak memory, so the parent must be a small process."""
    return ProcessPoolExecutor(1, get_context("spawn"))


def _measure(command, script, timeout):
    keyboard, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (36, 120))
    folders = dict.fromkeys(["XDG_CONFIG_HOME", "XDG_STATE_HOME"], str(Path.cwd()))
    env = os.environ | folders | {"TERM": "xterm-256color"}
    with OUTPUT.open("wb") as output, ERRORS.open("wb") as errors:
        streams = (terminal, terminal) if script else (output, errors)
        start = time.perf_counter()
        child = subprocess.Popen(
            command, stdin=terminal, stdout=streams[0], stderr=streams[1], env=env
        )
    watchdog = Timer(timeout, child.kill)
    watchdog.start()
    try:
        waits = [_wait(keyboard, keys, pattern, start + timeout) for keys, pattern in script]
    finally:
        if script:
            os.kill(child.pid, 9)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        watchdog.cancel()
        os.close(keyboard)
        os.close(terminal)
    seconds = sum(waits) or time.perf_counter() - start
    if seconds >= timeout:
        raise Failed(f"over {timeout} s")
    if child.returncode and not script:
        said = ERRORS.read_text().strip().rpartition("\n")[2]
        raise Failed(f"status {os.waitstatus_to_exitcode(child.returncode)}: {said[:120]}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / MEGABYTE, waits)


def _wait(keyboard, keys, pattern, deadline):
    start, drawn, found = time.perf_counter(), b"", None
    os.write(keyboard, keys.encode())
    while time.perf_counter() < deadline:
        if select.select([keyboard], [], [], QUIET)[0]:
            drawn += os.read(keyboard, 1 << 16)
            now = time.perf_counter()
            if pattern == FIRST_FRAME:
                found = now if not found or now - found < BETWEEN_FRAMES else found
            elif not pattern or (not found and re.search(pattern.encode(), drawn)):
                found = now
        elif found:
            return found - start
    raise Failed(f"timed out before {pattern or 'anything'} was drawn")
