"""Every variable's posterior, for the bars of the network view."""

import math
from collections.abc import Mapping, Sequence
from typing import Self

from solvers.errors import InputError
from solvers.frozen import Frozen, field, replace
from solvers.language import Query, Term, written
from solvers.network.explain.probability import cell_working
from solvers.network.graph import Network
from solvers.network.graph.separation import Paths
from solvers.network.inference.posteriors import posteriors
from solvers.network.inference.probabilities import NetworkProbabilities
from solvers.numbers import Probability, Style
from solvers.working import Cell, Table, Working
from tui.widgets.hints import Hint

INDEPENDENT = "independent"
_FEW_VARIABLES, _FEW_CASES = 10, 4096


class ObservedNetwork(Frozen):
    """
    Attributes:
        evidence: the level that is given, for some variables.
        posteriors: for each of the others, if it can be worked out.
        obstacle: why some cannot.
    """

    network: Network
    evidence: Mapping[int, int]
    posteriors: Mapping[int, Sequence[Probability]] = field(default_factory=dict)
    obstacle: InputError | None = None

    @classmethod
    def solved(cls, network: Network, named: Mapping[str, str]) -> Self:
        """Evidence about what an edit has since removed from the network is passed over."""
        evidence = {}
        for name, level in named.items():
            if name in network.names:
                variable = network.position(name)
                if level in (levels := network.variables[variable].levels):
                    evidence[variable] = levels.index(level)
        try:
            if len(network.variables) <= _FEW_VARIABLES and math.prod(network.sizes) <= _FEW_CASES:
                return cls(network, evidence, *cls(network, evidence)._one_by_one())
            names = (network.names[variable] for variable in evidence)
            found = posteriors(network, {name: named[name] for name in names})
        except InputError as error:
            return cls(network, evidence, obstacle=error)
        return cls(network, evidence, {network.position(n): p.tolist() for n, p in found.items()})

    @property
    def given(self) -> tuple[Term, ...]:
        return tuple(Term.at(self.network.variables[v], code) for v, code in self.evidence.items())

    @property
    def title(self) -> str:
        return f"Given {written(self.given)}" if self.evidence else "With no evidence"

    @property
    def footer(self) -> str:
        """Why some bars are missing, if they are."""
        undefined = any(None in posterior for posterior in self.posteriors.values())
        if undefined:
            return Hint("That evidence is impossible. Press u to take it back.")
        return str(self.obstacle or "")

    def query(self, variable: int, level: int | None) -> Query:
        """The probability of a level, or of each, given all the evidence about other variables."""
        term = Term.at(self.network.variables[variable], level)
        return Query((term,), tuple(other for other in self.given if other.name != term.name))

    def relations(self, variable: int) -> dict[int, str]:
        """How the other variables stand to this one: parent, child or independent."""
        network, others = self.network, set(self.evidence) - {variable}
        connected = Paths(network.parents, others).connected(variable)
        apart = set(range(len(network.variables))) - connected - others - {variable}
        return (
            dict.fromkeys(apart, INDEPENDENT)
            | dict.fromkeys(network.parents[variable], "parent")
            | dict.fromkeys(network.children[variable], "child")
        )

    def working(self, variable: int, level: int, style: Style) -> Working:
        """For a variable that is itself observed, it is what the other evidence would say."""
        query = self.query(variable, level)
        working = cell_working(NetworkProbabilities.of(self.network, query), 0, style)
        if variable not in self.evidence:
            return working
        name = self.network.names[variable]
        preface = f"{name} is given; space or backspace takes that back. Without it:"
        return replace(working, blocks=[preface, *working.blocks])

    def table(self) -> Table:
        """Every posterior."""
        rows = [
            (str(Term.at(self.network.variables[variable], level)), Cell(p, answer=True))
            for variable, posterior in self.posteriors.items()
            for level, p in enumerate(posterior)
        ]
        return Table.of(self.title, ("event", "p"), rows)

    def _one_by_one(self) -> tuple[dict[int, Sequence[Probability]], InputError | None]:
        """This keeps fractions exact, and finds what it can if some tables are not yet typed."""
        found: dict[int, Sequence[Probability]] = {}
        obstacle = None
        for variable in range(len(self.network.variables)):
            if variable not in self.evidence:
                try:
                    query = self.query(variable, None)
                    found[variable] = NetworkProbabilities.of(self.network, query).values
                except InputError as error:
                    obstacle = obstacle or error
        return found, obstacle
