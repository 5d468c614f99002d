"""How much each row counts for: one person, or what a column of counts or weights says."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from solvers.counts import Floats, Mask
from solvers.errors import Choice, InputError
from solvers.names import listed
from tui.files.columns.column import TableColumn
from tui.files.columns.plan import Plan
from tui.files.formats.numerals import any_number, is_arithmetic, is_number
from tui.files.formats.raw import RawRows
from tui.files.formats.vocabulary import COUNT_NAMES, PROBABILITY_NAMES

COPY_HEADING = "imputation"
"""What `em --impute` calls the column that it adds."""

OTHERS_COPY_HEADINGS = (".imp", "_mi_m", "_mj", "Imputation_", "_Imputation_")
"""What mice, Stata's mi and ice, SPSS and SAS call theirs. No question has such a name."""

MAX_AMOUNT = 1e15
"""Floats hold every whole number up to here."""

ROUNDING = 0.0151
"""How far from 1 rounded probabilities may add up: three of them, at two decimals."""

_MOST_PROBABILITY = 4 + ROUNDING
"""What a column of probabilities may add up to: 1, and as much again for each set of totals."""

ONE_EACH = Choice("Each row is one person", {"no_count": True})


def counts_in(column: TableColumn) -> Choice:
    return Choice(f"{column.name} holds the counts", {"count": column.name})


def weights_in(column: TableColumn) -> Choice:
    return Choice(f"{column.name} holds sampling weights", {"weight": column.name})


class Amounts:
    """The columns that say how much a row counts for, and how it was sampled.

    Attributes:
        weights: the column of weights, or one for each stage of sampling, to be multiplied.
        columns: those of `count` and `weights` that there are.
        design: the same, for `strata`, `cluster` and `copy`.
        guessed: nobody has said which column holds counts, so any has only its name to go by.
        copy: it numbers imputed copies. Unless the user named it, it too is only a guess.
    """

    def __init__(self, plan: Plan, guess: bool = True) -> None:
        self._plan, reading, table = plan, plan.reading, plan.table
        self.count = self._named(reading.count)
        self.weights = [plan.index.one(reading.weight)] if reading.weight else self._declared()
        self.strata, self.cluster = self._strata_and_cluster()
        self.copy = self._named(reading.imputation) or self._likely_copy()
        self.design = plan.among([self.strata, self.cluster, self.copy])
        self.guessed = not (self.count or reading.no_count or table.two_way or table.saved_as)
        if self.guessed:
            self.count = self._count_by_name() if guess else None
        elif not (self.count or reading.no_count or plan.columns[-1] in self.weights):
            self.count = plan.columns[-1]
        self.columns = [column for column in (self.count, *self.weights) if column]
        self._numbers = {each: each.number_reader(each is self.count) for each in self.columns}
        if self.count in self.weights:
            raise InputError("--count and --weight name the same column. Give only one of them.")
        if both := [column for column in self.columns if column in self.design]:
            raise InputError(
                f"{both[0].name} says how much each row counts for, so it cannot also be "
                "--strata, --cluster or --imputation. Name another column."
            )

    def count_is_called(self, names: Collection[str]) -> bool:
        return bool(self.count and self.count.name.casefold() in names)

    def _named(self, name: str) -> TableColumn | None:
        return self._plan.index.one(name) if name else None

    def _declared(self) -> list[TableColumn]:
        """The file's own weight. SPSS uses the one setting for counts and for sampling weights."""
        table, reading = self._plan.table, self._plan.reading
        declared = [] if reading.no_weight else [self._plan.columns[j] for j in table.weights]
        if len(declared) != 1:
            return declared
        column = declared[0]
        values = set(column.values(list(column.first_answers())).tolist())
        may_be_counts = values != {1} and all(value.is_integer() for value in values)
        if may_be_counts and not (self.count or reading.no_count):
            raise reading.ask(
                f"{table.name} is weighted by {column.name}, which holds whole numbers. "
                "Are they counts of people, or sampling weights?",
                [counts_in(column), weights_in(column)],
            )
        return [] if column is self.count else [column]

    def _strata_and_cluster(self) -> tuple[TableColumn | None, TableColumn | None]:
        plan, reading = self._plan, self._plan.reading
        strata, cluster = self._named(reading.strata), self._named(reading.cluster)
        if not (strata or cluster or reading.no_weight):
            declared = {role: plan.columns[place] for role, place in plan.table.design.items()}
            strata, cluster = declared.get("strata"), declared.get("cluster")
        if strata and strata is cluster:
            raise InputError(
                "--strata and --cluster name the same column. Give --strata if all its groups were "
                "sampled from, or --cluster if its groups are a sample of more."
            )
        return strata, cluster

    def _likely_copy(self) -> TableColumn | None:
        plan = self._plan
        headings = COPY_HEADING, *OTHERS_COPY_HEADINGS
        found = [column for column in plan.columns if column.heading in headings]
        ruled_out = plan.reading.no_imputation or plan.table.saved_as or plan.table.two_way
        if ruled_out or not found or len(plan.columns) == 1:
            return None
        numbers = found[-1].first_answers()
        return found[-1] if numbers and all(map(str.isdecimal, numbers)) else None

    def _count_by_name(self) -> TableColumn | None:
        plan, taken = self._plan, (*self.weights, *self.design)
        if len(plan.columns) == 1:
            return None
        free = [column for column in plan.columns if column not in taken and not column.bins]
        for names, fits in ((COUNT_NAMES, _mostly_numbers), (PROBABILITY_NAMES, _may_be_shares)):
            named = (column for column in free if column.name.casefold() in names)
            found = [column for column in named if fits([*column.first_answers().elements()])]
            if len(found) > 1:
                which = listed((column.name for column in found), "or")
                question = f"Which column of {plan.table.name} holds the counts: {which}?"
                raise plan.reading.ask(question, [*map(counts_in, found), ONE_EACH])
            if found:
                return found[0]
        return None

    def measures(self, block: RawRows, left_out: Counter[str]) -> dict[str, Floats]:
        """What is added up over equal rows.

        `amounts` is what each counts for: NaN if it has no amount, and is added to `left_out`.
        Where a column gives that, `repeats` is how many of the file's rows each stands for. The
        errors of weights also need the number of `people`, the sum of their weights' `squares`,
        and how many of them are `weightless`.
        """
        repeats = block.repeats.astype(np.float64)
        if not self.columns:
            return {"amounts": repeats}
        people = amounts = repeats
        for column in self.columns:
            values = self._values(block, column)
            absent = np.isnan(values) & ~np.isnan(amounts)
            amounts = amounts * values
            if column is self.count and self.weights:
                people = amounts
            reason = "empty" if column is self.count else "with no weight"
            left_out[reason] += int(block.repeats[absent].sum())
        return {
            "repeats": repeats,
            "amounts": amounts,
            "people": people,
            "squares": amounts**2 / np.where(people > 0, people, 1),
            "weightless": people * (amounts == 0),
        }

    def _values(self, block: RawRows, column: TableColumn) -> Floats:
        """Each row's count or weight. A weight may be NaN, but a count only in an empty row."""
        declared, (spellings, codes) = column.declared, block.columns[column.position]
        texts = spellings
        if declared.codes or declared.missing or declared.missing_ranges:
            texts = ["" if declared.is_missing(text) else declared.code(text) for text in texts]
        values = self._numbers[column](texts)
        bad = ~((values >= 0) & (values <= MAX_AMOUNT))
        for code in np.flatnonzero(bad).tolist():
            may_be_absent = column in self.weights or _are_empty(block, codes == code)
            if column.answer(spellings[code]) or not may_be_absent:
                raise self._no_amount(block, column, spellings[code])
        return np.where(bad, np.nan, values)[codes]

    def _no_amount(self, block: RawRows, column: TableColumn, spelling: str) -> InputError:
        table = self._plan.table
        found = f"'{spelling.strip()}'" if spelling.strip() else "nothing"
        problem = (
            f"{'A cell' if table.two_way else column.name} has {found} at "
            f"{block.place(column.position, spelling)} of {table.name}, but a "
            f"{'weight' if column in self.weights else 'count'} must be a number from 0 to 10¹⁵."
        )
        if self.guessed and column is self.count:
            way_out = "Correct it, or give --no-count if each row is one person."
            return self._plan.reading.ask(problem, [ONE_EACH], way_out)
        return InputError(f"{problem} Correct it.")


def _are_empty(block: RawRows, rows: Mask) -> bool:
    return not any(
        labels[code].strip()
        for labels, codes in block.columns.values()
        for code in np.unique(codes[rows])
    )


def _mostly_numbers(cells: Sequence[str]) -> bool:
    """One slip, such as `<5` or `12a`, must not turn a table of counts into a list of people."""
    return sum(map(is_number, cells)) >= len(cells) / 2


def _may_be_shares(cells: Sequence[str]) -> bool:
    """Whether they could be the probabilities of a joint distribution."""
    # `(1-0.1)*0.2` is a probability, but `0.1-0.2` is a range.
    products = {cell for cell in cells if set(cell) & set("*×·") and is_arithmetic(cell)}
    values = [any_number(cell) for cell in cells if cell not in products]
    in_range = all(0 <= value <= 1 + ROUNDING for value in values)
    return bool(cells) and in_range and sum(values) <= _MOST_PROBABILITY
