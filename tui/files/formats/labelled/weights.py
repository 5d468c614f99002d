"""The weight and the design that a file declares, which pyreadstat does not report.

The layouts are in the GNU PSPP Developers Guide and in Stata's `help dta`.
"""

import re
import struct
from collections.abc import Iterator, Sequence

from tui.files.source.finding import Source

_DICTIONARY_BYTES = 16 << 20
"""Enough for the names and labels of as many columns as can be read."""

_SAV_HEADER = 176
_SAV_LAYOUT_CODE, _SAV_WEIGHT_INDEX = 64, 76
_POR_WEIGHT = re.compile(rb"4[0-9A-T]+/5[0-9A-T]+/6([0-9A-T])/(.{1,29})")
_SVYSET = rb"(?s)_dta\0(?:(?!_dta\0).){4,124}?(_svy_(?:wvar|weight\d+|strata1|su1))\0"
_FIRST_STAGE = {"strata": "_svy_strata1", "cluster": "_svy_su1"}


def declared_design(
    source: Source, form: str, names: Sequence[str], numeric: Sequence[int]
) -> tuple[list[int], dict[str, int]]:
    """The positions of the columns whose product is the weight, and of the strata and clusters."""
    weights, design = [], {}
    if form == "SPSS" and (position := _sav_weight(source, numeric)) is not None:
        weights = [names[position]]
    elif form == "SPSS portable":
        weights = [_por_weight(source.start(1 << 12))]
    elif form == "Stata":
        said = dict(_svyset(source.start(_DICTIONARY_BYTES)))
        design = {role: said.pop(key, "") for role, key in _FIRST_STAGE.items()}
        # The rest are the whole weight, or else a weight for each stage.
        weights = [said["_svy_wvar"]] if said.get("_svy_wvar") else list(said.values())
    return (
        [names.index(name) for name in weights if name in names],
        {role: names.index(name) for role, name in design.items() if name in names},
    )


def _sav_weight(source: Source, numeric: Sequence[int]) -> int | None:
    """The header gives the number of the weight's record. A long text has several records."""
    header = source.start(_SAV_HEADER)
    order = "<" if header[_SAV_LAYOUT_CODE] else ">"
    (index,) = struct.unpack_from(f"{order}i", header, _SAV_WEIGHT_INDEX)
    if index < 1:
        return None
    data, place, numbers_before = source.start(_DICTIONARY_BYTES), _SAV_HEADER, 0
    for record in range(1, index + 1):
        kind, width, has_label, missing = struct.unpack_from(f"{order}4i", data, place)
        if kind != 2:
            return None
        if record == index:
            return numeric[numbers_before] if width == 0 else None
        numbers_before += width == 0
        place += 32
        if has_label:
            (length,) = struct.unpack_from(f"{order}i", data, place)
            place += 4 + length + -length % 4
        place += 8 * abs(missing)
    return None


def _por_weight(start: bytes) -> str:
    """After the number of variables and the precision comes a name, after its length in base 30."""
    found = _POR_WEIGHT.search(re.sub(rb"[\r\n]", b"", start))
    return found[2][: int(found[1], 30)].decode("latin-1") if found else ""


def _svyset(start: bytes) -> Iterator[tuple[str, str]]:
    """A characteristic is two names, in fields of equal width, and then its contents."""
    for found in re.finditer(_SVYSET, start):
        field = found.start(1) - found.start()
        contents = start[found.start(1) + field : found.start(1) + 2 * field]
        yield found[1].decode(), contents.partition(b"\0")[0].decode(errors="replace")
