"""Bytes in any usual encoding, with any line ends, to UTF-8 with `\\n`."""

import codecs
import re
from collections.abc import Iterable, Iterator

from solvers.errors import InputError

# Each further candidate makes small Western files more likely to be misread.
_CANDIDATES = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp932", "cp949", "gb18030"),
)
_EVIDENCE_BYTES = 100_000


class Decoder:
    """The encoding is left open until a piece that is not plain ASCII shows what it is."""

    def __init__(self, name: str, encoding: str = "") -> None:
        self.name, self.encoding = name, encoding

    def utf8(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        held = b""
        for piece in self._recoded(pieces):
            if held or b"\r" in piece:
                # A piece may end between the two halves of a Windows line end.
                text = held + piece
                piece = text.removesuffix(b"\r").removesuffix(b"\r")
                held = text[len(piece) :]
                piece = piece.replace(b"\r\n", b"\n")
                if b"\r" in piece:
                    piece = piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            yield piece
        if held:
            yield b"\n"

    def _recoded(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        decoder = None
        try:
            for index, piece in enumerate(pieces):
                plain = piece.isascii() and (index > 0 or b"\0" not in piece[:4096])
                if not self.encoding and not plain:
                    self.encoding = self._detect(piece)
                if not self.encoding:
                    yield piece
                    continue
                decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                yield decoder.decode(piece).replace("\ufeff", "").encode()
            if decoder:
                decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise InputError(
                f"{self.name} is not all {self.encoding} text{_near(error)}. "
                "Name its encoding, as in --encoding cp1252, or save it as UTF-8."
            ) from None

    def _detect(self, piece: bytes) -> str:
        import chardet

        first = re.search(rb"[\0\x80-\xff]", piece)
        start = max(0, first.start() - 1000) if first else 0
        evidence = piece[start : start + _EVIDENCE_BYTES]
        found = chardet.detect(evidence, include_encodings=_CANDIDATES, compat_names=False)
        if not found["encoding"]:
            raise InputError(
                f"{self.name} is not text, a workbook, Parquet, SPSS or Stata. "
                "Save its table as CSV."
            )
        return found["encoding"]


def _near(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return ""
    around = bytes(error.object[max(0, error.start - 15) : error.end + 15])
    return f", near '{' '.join(around.decode('ascii', 'replace').split())}'"
