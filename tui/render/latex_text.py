"""Any text as LaTeX that plain pdflatex compiles."""

import re
import textwrap

from solvers.names import printable
from solvers.working.tex import SCRIPTS, SIGNS, script

_UNBROKEN = 30
_SPECIAL = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    # Braces keep a label from being read as the optional argument of \\ or \item.
    **{char: f"{{{char}}}" for char in "[]*"},
    **{char: "\\" + char for char in "{}$%&#_"},
    **{char: f"${command}$" for char, command in SIGNS.items()},
}
# What LaTeX's T1 and TS1 encodings cover: Latin letters, less a few, and common punctuation.
_AS_THEY_ARE = {
    *map(chr, range(32, 127)),
    *map(chr, range(0xA0, 0x180)),
    *"ȘșȚț–—‘’‚“”„†‡•‰‹›€™",
} - set("ĦħĸĿŀŉŦŧſ")


class Escaper:
    """Call it on text. `lacking` collects the characters that had to print as placeholders."""

    def __init__(self) -> None:
        self.lacking: dict[str, None] = {}

    def __call__(self, text: str) -> str:
        text, pieces, done = printable(text), [], 0
        for run in SCRIPTS.finditer(text):
            pieces += [*map(self._character, text[done : run.start()]), f"${script(run)}$"]
            done = run.end()
        escaped = "".join([*pieces, *map(self._character, text[done:])])
        # Neighbouring signs share one formula, so that scripts attach; no pair forms a ligature.
        escaped = re.sub(r"(?<!\\)\$\$", "{}", escaped).replace("}{}^", "}^")
        # A lone small letter with a script is a variable, and belongs inside the formula.
        escaped = re.sub(r"(?<![\w\\])([a-z])\$(?=[_^])", r"$\1", escaped).replace("$$", "${}$")
        return re.sub(r"([-,'])(?=\1)", r"\1{}", escaped)

    def words(self, text: str) -> str:
        """The same, inside mathematics, where a line breaks only if it is told that it may."""
        parts = textwrap.wrap(text, _UNBROKEN, drop_whitespace=False, replace_whitespace=False)
        return r"\allowbreak".join(rf"\text{{{self(part)}}}" for part in parts or [""])

    def _character(self, char: str) -> str:
        if char in _SPECIAL:
            return _SPECIAL[char]
        if char in _AS_THEY_ARE:
            return char
        self.lacking[char] = None
        return rf"\lacking{{{ord(char):04X}}}"
