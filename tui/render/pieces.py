"""A long document is passed on in pieces, so that it is never held whole."""

from collections.abc import Iterable, Iterator
from itertools import islice

_AT_ONCE = 1000


def joined(separator: str, texts: Iterable[str]) -> Iterator[str]:
    """The pieces of `separator.join(texts)`."""
    texts, before = iter(texts), ""
    while some := list(islice(texts, _AT_ONCE)):
        yield before + separator.join(some)
        before = separator
