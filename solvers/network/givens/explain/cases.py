"""The table of cases, and the steps that fill it in."""

from collections.abc import Sequence

import numpy as np

from solvers.counts import Mask
from solvers.language import Event, Term, written
from solvers.network.givens.explain.derivation import CaseDerivation
from solvers.network.givens.explain.facts import Fact, chance
from solvers.network.givens.joints import Joints, mass
from solvers.network.givens.simplex import Point
from solvers.working import Cell, Table

OPEN = "open"
MOST_SHOWN = 16
"""The most cases for a table of them."""

_MOST_DERIVED, _MOST_WORK = 256, 2**14
"""The most cases for steps, and the most cases × equations."""


class CaseSteps:
    """Derivations for one problem. They are kept, so that one working never repeats a step."""

    def __init__(self, joints: Joints) -> None:
        self.joints = joints
        self._derivations: dict[tuple[tuple[Event, ...], bool], CaseDerivation] = {}

    def to(self, events: tuple[Event, ...], within: tuple[Event, ...] = ()) -> Fact | None:
        """How P(events | within) follows, by the plainest means that reach it."""
        size, equations = self.joints.size, len(self.joints.equations)
        is_long = size > _MOST_DERIVED or size * equations > _MOST_WORK
        if is_long or self.joints.settled(events, within) is None:
            return None
        for rule_out in (False, True):
            if (within, rule_out) not in self._derivations:
                ruled_out = self.impossible() if rule_out else None
                self._derivations[within, rule_out] = CaseDerivation(self.joints, within, ruled_out)
            derivation = self._derivations[within, rule_out]
            if fact := derivation.fact(events) or derivation.solved_together(events):
                return fact
        return None

    @property
    def has_ruled_out(self) -> bool:
        """Whether some step needed to know which cases are impossible."""
        return any(rule_out for _, rule_out in self._derivations)

    def impossible(self) -> Mask:
        each_case = np.eye(self.joints.size, dtype=bool)
        return np.array([self.joints.example(case) is None for case in each_case])


def listed_cases(joints: Joints) -> list[tuple[Term, ...]]:
    """Those that a table shows. A list leaves out the impossible, as most of a partition's are."""
    cases = map(joints.case, range(joints.size))
    return [case for case in cases if len(joints.variables) == 2 or joints.settled(case) != 0]


def table_of_cases(title: str, joints: Joints, point: Point | None = None) -> Table:
    """The probability of each case in one joint or, with no `point`, where the givens settle it.

    Two variables make a two-way table with its totals, and any other number a list.
    """

    def cell(events: Sequence[Event]) -> Cell:
        p = joints.settled(events) if point is None else mass(point, joints.cases(events))
        return Cell(OPEN) if p is None else Cell.spelt(chance(joints, "", p))

    if len(joints.variables) != 2:
        rows = [(written(case), cell(case)) for case in listed_cases(joints)]
        note = "The other cases are impossible." if len(rows) < joints.size else ""
        return Table.of(title, ("case", "p"), rows, note=note)
    down, across = ([(term,) for term in joints.outcomes(Term(v.name))] for v in joints.variables)
    lines: list[list[Cell | str]] = [
        [written(row) or "total", *(cell(row + column) for column in [*across, ()])]
        for row in [*down, ()]
    ]
    return Table.of(title, ("", *(str(term) for (term,) in across), "total"), lines)
