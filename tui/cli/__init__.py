"""The command line, with a file for each command."""

import os


def main() -> None:
    # Before numpy loads: starting its threads costs more than they save on arrays of our size.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        from tui.cli.group import probtui

        probtui(prog_name="probtui")
    except KeyboardInterrupt:
        raise SystemExit(130) from None
