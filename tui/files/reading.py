"""The options that say how to read a file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    """A field for each reading option, named as in `solvers.request.Request`."""

    columns: str = ""
    where: tuple[str, ...] = ()
    names: str = ""
    header: bool | None = None
    count: str = ""
    no_count: bool = False
    weight: str = ""
    missing: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    keep_case: bool = False
    bin: tuple[str, ...] = ()
    crosstab: bool | None = None
    sep: str = ""
    encoding: str = ""
    sheet: str = ""
    skip: int | None = None
    rename: tuple[str, ...] = ()
    merge: tuple[str, ...] = ()
    order: tuple[str, ...] = ()
    missing_in: tuple[str, ...] = ()
    keep_in: tuple[str, ...] = ()
