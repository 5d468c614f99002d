"""Finding which of many givens are at odds, in floats. That is quick, but must be checked exactly.

By Farkas' lemma, they are at odds if Σ y × equation + Σ z × condition ≤ 0 in every case, for some
y, and some z ≥ 0 that sum to 1.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linprog

from solvers.network.givens.joints import Joints
from solvers.network.typed.claims import Given

_ROUNDING, _LEAST_USE = 1e-9, 0.01


class FloatGivens:
    def __init__(self, givens: Sequence[Given], joints: Joints) -> None:
        self._lines = np.array([each.line for each in givens])
        conditions = np.array([joints.cases(each.condition) for each in givens], float)
        events = np.array([joints.cases(each.of) for each in givens], float)
        equations = conditions * (events - np.array([[each.value] for each in givens], float))
        # (3, givens, cases): what y's positive parts multiply, and its negative parts, and z.
        self._terms = np.stack([equations, -equations, conditions])

    def suspects(self, lines: Sequence[int], rounds: int = 1) -> list[int]:
        """Some of these lines that seem to be at odds; or none.

        Each round finds the least Σ cost × (|y| + z), and makes the givens that it used cheaper,
        so that few are left (Candès, Wakin and Boyd 2008).
        """
        kept = np.isin(self._lines, lines)
        in_each_case = np.concatenate(self._terms[:, kept]).T
        is_z, uses = np.repeat([0, 0, 1], kept.sum()), np.ones(kept.sum())
        for _ in range(rounds):
            costs = np.tile(1 / (uses / uses.max() + _LEAST_USE), 3)
            found = linprog(costs, in_each_case, np.zeros(len(in_each_case)), A_eq=[is_z], b_eq=[1])
            if not found.success:
                return []
            uses = found.x.reshape(3, -1).sum(axis=0)
        return sorted(set(self._lines[kept][uses > _ROUNDING].tolist()))
