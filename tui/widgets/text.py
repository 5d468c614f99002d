"""The one safe route for text onto the screen. Textual would read a bare `str` as markup."""

from textual.content import Content

from solvers.names import printable


def plain(text: str) -> Content:
    return Content("\n".join(map(printable, text.split("\n"))))
