"""Parquet files, read a slice at a time.

Polars runs in a process of its own, since a damaged file can make it print a panic or abort.
"""

import pickle
import sys
import weakref
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

from solvers.errors import InputError
from tui.files.raw import Block, Pass, RawTable
from tui.files.source import Source

_BLOCK_CELLS = 6_000_000


def open_parquet(source: Source) -> RawTable:
    ask = _Process(source.name)
    names, height, sample, levels = ask("open", source.stored)

    def blocks(wanted: Pass) -> Iterator[Block]:
        step = _BLOCK_CELLS // max(len(names), 1)
        with source.open():  # Which notices if the file changes.
            for start in range(0, height, step):
                columns, repeats = ask("block", start, step, wanted.columns, wanted.in_order)
                place = partial(ask, "place", start, step)
                yield Block(columns, repeats, place, min(1, (start + step) / height))

    return RawTable(source.name, names, sample, blocks, lambda: "Parquet", levels=levels)


class _Process:
    """Calls the methods of `parquet_slices.Slices` by name. It ends with the table."""

    def __init__(self, name: str) -> None:
        command = [sys.executable, "-P", "-m", f"{__name__}_slices"]
        self._name, self._child = name, Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        weakref.finalize(self, _stop, self._child)

    def __call__(self, *request: object) -> Any:
        assert self._child.stdin and self._child.stdout
        try:
            pickle.dump(request, self._child.stdin)
            self._child.stdin.flush()
            answer, fault = pickle.load(self._child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            answer, fault = None, "it is damaged"
        if fault:
            raise InputError(f"{self._name} cannot be read as Parquet ({fault}). Export it again.")
        return answer


def _stop(child: Popen[bytes]) -> None:
    with suppress(BrokenPipeError), child:
        child.kill()
