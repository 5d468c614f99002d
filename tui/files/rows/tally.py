"""Folding blocks into distinct rows. Memory depends on how many of those there are."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from solvers.counts import Floats
from solvers.errors import InputError
from solvers.frozen import Frozen
from solvers.job import Job, Progress
from solvers.rows import count_distinct, row_groups
from solvers.variance.design import totals
from tui.files.columns.blanks import cells_of
from tui.files.columns.column import Bins, TableColumn
from tui.files.columns.lists import list_form
from tui.files.columns.plan import Plan
from tui.files.formats.raw import Column, Pass, RawRows
from tui.files.formats.vocabulary import MISSING_CODE
from tui.files.limits import MAX_KEPT_CELLS, MAX_LEVELS
from tui.files.rows.amounts import Amounts

MANY_SPELLINGS = 1000
"""A column with more has no hope of being a variable, unless the user names it."""

_LARGEST_CODE = 999_999
"""The largest number that `MISSING_CODE` matches."""

_UNMERGED_CELLS = 100_000
"""Merging fewer than this saves less time than it takes."""


class Tallied(Frozen, eq=False):
    """Rows as spelling codes, by column, with their `Amounts.measures`."""

    codes: Mapping[TableColumn, NDArray[Any]]
    measures: Mapping[str, Floats]

    @property
    def repeats(self) -> Floats:
        return self.measures.get("repeats", self.amounts)

    @property
    def amounts(self) -> Floats:
        return self.measures["amounts"]

    def __len__(self) -> int:
        return len(self.repeats)

    def keep(self, rows: NDArray[Any]) -> Self:
        codes = {column: own[rows] for column, own in self.codes.items()}
        return type(self)(codes, {name: own[rows] for name, own in self.measures.items()})

    def merged(self, columns: Collection[TableColumn]) -> Self:
        """Only these columns, with equal rows added up."""
        examples, groups = row_groups(*self._rows(columns))
        if len(examples) == len(self):
            return type(self)({column: self.codes[column] for column in columns}, self.measures)
        codes = {column: self.codes[column].take(examples) for column in columns}
        sums = {name: totals(groups, own, len(examples)) for name, own in self.measures.items()}
        return type(self)(codes, sums)

    def distinct(self, columns: Collection[TableColumn]) -> int:
        """How many rows `merged` would leave."""
        return count_distinct(*self._rows(columns))

    def _rows(self, columns: Collection[TableColumn]) -> tuple[NDArray[Any], list[int]]:
        rows = np.array([self.codes[each] for each in columns]).reshape(len(columns), len(self)).T
        return rows, rows.max(axis=0).tolist()


class RowCounter:
    """One pass over a table.

    It gives up a column of very many spellings, unless that is `named` or holds lists.

    Attributes:
        spellings: of each column that was kept, in the order first met, with their codes.
    """

    def __init__(
        self, plan: Plan, amounts: Amounts, columns: Sequence[TableColumn], named: set[TableColumn]
    ) -> None:
        self.plan, self.amounts, self.columns, self._named = plan, amounts, columns, named
        self._holds_lists = cache(lambda column: list_form(column, column.first_answers()))
        self.spellings: dict[TableColumn, dict[str, int]] = {column: {} for column in columns}
        self._write_ins = [column.write_in for column in columns if column.write_in]
        read = dict.fromkeys([*columns, *self._write_ins, *amounts.columns])
        positions = [column.position for column in read]
        self.asked = Pass(positions, in_order=bool(amounts.count), has_totals=bool(amounts.count))
        self._parts: list[Tallied] = []

    def run(self) -> Job[Tallied]:
        name = self.plan.table.name
        for block in self.plan.table.blocks(self.asked):
            self._add(block)
            yield Progress(f"Reading {name}", block.done)
        if self._parts:
            return self._joined()
        if self.asked.left_out["with no weight"]:
            raise InputError(f"No row of {name} has a weight. Name another column with --weight.")
        raise InputError(
            f"{name} has a header but no rows. If its first line is data, give --no-header."
        )

    def _add(self, block: RawRows) -> None:
        measures = self.amounts.measures(block, self.asked.left_out)
        recoded = {each: self._recoded(each, block) for each in list(self.spellings)}
        part = Tallied({each: own for each, own in recoded.items() if own is not None}, measures)
        if np.isnan(part.amounts).any():
            part = part.keep(~np.isnan(part.amounts))
        if len(part):
            self._parts.append(part)
            self._compact()

    def _joined(self) -> Tallied:
        parts = self._parts
        codes = {key: np.concatenate([p.codes[key] for p in parts]) for key in self.spellings}
        sums = {key: np.concatenate([p.measures[key] for p in parts]) for key in parts[0].measures}
        return Tallied(codes, sums)

    def _compact(self) -> None:
        """Merge when the new rows far outnumber the merged ones, so each is merged few times."""
        width = max(4, len(self.spellings))  # A row's measures take as much room as four codes.
        first, later = len(self._parts[0]), sum(map(len, self._parts[1:]))
        outnumbered = later > 3 * first and later * width > _UNMERGED_CELLS
        crowded = (first + later) * width > MAX_KEPT_CELLS
        just_merged = 0 < later < first / 8
        if outnumbered or (crowded and not just_merged):
            joined = self._joined()
            if crowded and joined.distinct(self.spellings) * width > MAX_KEPT_CELLS:
                raise InputError(
                    f"{self.plan.table.name} has too many different rows: their cells number over "
                    f"{MAX_KEPT_CELLS:,}. Choose fewer variables with --columns."
                )
            self._parts = [joined.merged(self.spellings)]

    def _recoded(self, column: TableColumn, block: RawRows) -> NDArray[Any] | None:
        """The block's codes in terms of all the spellings so far, or None to give the column up."""
        known, cells = self.spellings[column], cells_of(column, block.columns)
        if column.bins and len(cells.labels) > MANY_SPELLINGS and column not in self.amounts.design:
            cells = _coarsened(cells, column, column.bins)
        if self._has_room(column, len(cells.labels)):
            codes = [known.setdefault(label, len(known)) for label in cells.labels]
            if self._has_room(column, len(known)):
                return np.array(codes, np.min_scalar_type(len(known))).take(cells.codes)
        if column in self._named:
            raise InputError(
                f"{column.variable} has over {MAX_LEVELS:,} different values, too many for a "
                "variable. Leave it out, or cut it into ranges with --bin."
            )
        del self.spellings[column]
        if column not in self._write_ins:
            self.asked.columns.remove(column.position)
        return None

    def _has_room(self, column: TableColumn, spellings: int) -> bool:
        if spellings <= min(MANY_SPELLINGS, MAX_LEVELS) or column in self.amounts.design:
            return True
        needed = column in self._named or self.amounts.count or column.declared.order
        # A write-in shows who answered the boxes beside it.
        is_wanted = needed or column.is_write_in or self._holds_lists(column)
        return spellings <= MAX_LEVELS and bool(is_wanted)


def _coarsened(cells: Column, column: TableColumn, bins: Bins) -> Column:
    """With one number standing for all those in its bin, so that measurements need no room."""
    values, declared = column.values(cells.labels), column.declared
    # Whatever is no number, or may be a code for a missing answer, has to stay itself.
    alone = np.isnan(values) | np.isin(values, column.numbers(list(column.ruled)))
    may_be_code = (values == values.round()) & (np.abs(values) <= _LARGEST_CODE)
    for i in np.flatnonzero(may_be_code).tolist():
        alone[i] |= bool(re.fullmatch(MISSING_CODE, cells.labels[i].strip()))
    if declared.codes or declared.missing or declared.missing_ranges:
        alone |= [label in declared.codes or declared.is_missing(label) for label in cells.labels]
    stands_for, bin_of = np.arange(len(values)), bins.codes(values)
    for code in range(len(bins.levels)):
        if (members := np.flatnonzero((bin_of == code) & ~alone)).size:
            stands_for[members] = members[np.argmax(np.abs(values[members]))]
    kept, codes = np.unique(stands_for, return_inverse=True)
    return Column([cells.labels[i] for i in kept], codes.astype(np.int32)[cells.codes])
