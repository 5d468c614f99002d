"""The manual's examples are run, and must give the output that they show."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from tests.support import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def fences(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def matches(shown, printed):
    """A line of three dots stands for any number of lines."""
    parts = (
        r"(?:.*\n)*?" if line == "..." else re.escape(line) + r"\n" for line in shown.splitlines()
    )
    return re.fullmatch("".join(parts), printed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_and_links(page):
    for command, shown in re.findall(
        r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(fences(page, "console")), re.M
    ):
        program, *words = shlex.split(command, comments=True)
        if program == "cat":
            Path(*words).write_text(shown, encoding="utf-8")
        else:
            assert matches(shown, printed := run(*words).output), f"{command}\n{printed}"

    test = doctest.DocTestParser().get_doctest(
        "\n".join(fences(page, "pycon")), {}, page.name, "", 0
    )
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed

    for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / link).exists(), link
