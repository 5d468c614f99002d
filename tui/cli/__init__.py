"""The command line, with a file for each command."""

import gc
import os


def main() -> None:
    # Before numpy loads: starting its threads costs more than they save on arrays of our size.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and little garbage, so collecting at the usual rate only slows them.
    gc.set_threshold(100_000)
    try:
        from tui.cli.group import probtui

        probtui(prog_name="probtui")
    except KeyboardInterrupt:
        raise SystemExit(130) from None
