"""The exact form of a saved table, for counts that plain CSV would not give back unchanged.

Files in this form must open in every later release.
"""

import re
from urllib.parse import quote, unquote

from solvers.counts import Kind

# A spreadsheet that saves the file again pads the line with its own separator.
MARKER = re.compile(
    r"# probtui table of (?P<kind>counts|weights|probabilities)(?P<mark>[,;\t]?).*\n"
)


def marker(kind: Kind) -> str:
    return f"# probtui table of {kind}\n"


def escaped(label: str) -> str:
    """A label that could be taken for a formula, a comment or a line end gets an apostrophe."""
    unsafe = "[\0-\x1f\x7f\ufeff]"
    if re.match(r"['=+@#]|-(?![0-9.]+$)", label) or re.search(unsafe, label):
        return "'" + re.sub(f"%|{unsafe}", lambda found: quote(found[0]), label)
    return label


def unescaped(cell: str) -> str:
    return unquote(cell[1:]) if cell.startswith("'") else cell
