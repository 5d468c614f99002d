"""`P(…)` on loose givens, as a table and as a working."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from solvers.frozen import replace
from solvers.language import Event, Query, written
from solvers.names import listed
from solvers.network.explain import probability as by_network
from solvers.network.givens.answers import LooseProbabilities
from solvers.network.givens.explain import cases
from solvers.network.givens.explain.cases import OPEN, CaseSteps
from solvers.network.givens.explain.facts import Fact, chance, steps_to
from solvers.network.givens.joints import CaseBounds, Joints, mass
from solvers.network.givens.simplex import Point
from solvers.network.inference.probabilities import NetworkProbabilities
from solvers.numbers import Style
from solvers.working import Block, Cell, Chance, Equation, Heading, Sum, Table, Working

_MOST_WORKED = 8


class Argument(NamedTuple):
    """What a cell rests on, and the blocks that then give it."""

    facts: Sequence[Fact]
    blocks: Sequence[Block]


def result_table(answer: LooseProbabilities, across: Sequence[str] | None = None) -> Table:
    def p(index: int) -> Cell:
        return Cell(OPEN) if answer.is_open(index) else Cell(answer.at(index), answer=True)

    def end(which: int, index: int) -> Cell:
        bounds = answer.bounds[index]
        return Cell((bounds.low, bounds.high)[which] if bounds else None, answer=True)

    def working(index: int, _: str, style: Style) -> Working:
        return cell_working(answer, index, style)

    measures, notes = {"p": p}, []
    if not answer.is_settled:
        measures |= {"at least": partial(end, 0), "at most": partial(end, 1)}
        notes.append(f"{OPEN}: the givens do not settle it.")
        if answer.if_network:
            measures["if a network"] = lambda index: Cell(answer.in_network(index), answer=True)
    if None in answer.bounds:
        notes.insert(0, "undefined: the condition is impossible.")
    return answer.layout.table(str(answer.query), measures, working, across, " ".join(notes))


def cell_working(answer: LooseProbabilities, index: int, style: Style) -> Working:
    """The answer first, and then what it rests on."""
    if bayes := _by_bayes_rule(answer):
        return by_network.cell_working(bayes, index, style)
    steps = CaseSteps(answer.joints)
    argument = _argument(answer, index, steps)
    blocks = [*argument.blocks, *_ruled_out(steps), *steps_to(argument.facts)]
    return Working(str(answer.layout.cell_query(index)), blocks, style)


class GivensSolution:
    """The workings of several queries on one set of givens. No step is shown twice."""

    def __init__(self, joints: Joints) -> None:
        self.joints, self.steps = joints, CaseSteps(joints)
        self._shown: set[str] = set()
        self._wants_cases = False

    def of(self, answer: LooseProbabilities) -> list[Block]:
        if bayes := _by_bayes_rule(answer):
            return by_network.solution(bayes)
        self._wants_cases = True
        blocks: list[Block] = []
        for index in range(min(answer.layout.size, _MOST_WORKED)):
            blocks += self.shown(_argument(answer, index, self.steps))
        if answer.layout.size > _MOST_WORKED:
            blocks.append("The other cells go the same way.")
        return blocks

    def shown(self, argument: Argument) -> list[Block]:
        """Its steps that are new, and then its own blocks."""
        steps = [*_ruled_out(self.steps), *steps_to(argument.facts)]
        new = [step for step in steps if _key(step) not in self._shown]
        self._shown.update(map(_key, [*new, *argument.blocks]))
        return _without_repeated_reasons([*new, *argument.blocks])

    @property
    def steps_shown(self) -> int:
        return len(self._shown)

    def has_shown(self, query: Query) -> bool:
        return str(query) in self._shown

    def cases(self) -> list[Block]:
        """The rest of the table of cases, so far as the givens settle it."""
        if not self._wants_cases or self.joints.size > cases.MOST_SHOWN:
            return []
        facts = [*map(self.steps.to, cases.listed_cases(self.joints))]
        if not any(facts):
            return []
        steps = self.shown(Argument([fact for fact in facts if fact], []))
        table = cases.table_of_cases("The cases", self.joints)
        return [Heading("The table of cases"), *steps, table]


def _by_bayes_rule(answer: LooseProbabilities) -> NetworkProbabilities | None:
    """Two variables with an arrow are a network that assumes nothing, so its working is sound."""
    found = answer.if_network
    is_pair = found and len(found.network.variables) == 2 and any(found.network.parents)
    return found if is_pair else None


def _key(block: Block) -> str:
    """What a step establishes."""
    return block.result.name if isinstance(block, Equation) else str(block)


def _argument(answer: LooseProbabilities, index: int, steps: CaseSteps) -> Argument:
    query, bounds = answer.layout.cell_query(index), answer.bounds[index]
    if bounds is None:
        never = steps.to(query.given)
        said = f"{query} is undefined, since the givens make P({written(query.given)}) zero."
        return Argument([never] if never else [], [said])
    if bounds.settled is None:
        return Argument([], list(_open(answer, index, bounds)))
    return settled_argument(
        steps, chance(answer.joints, query, bounds.settled, is_answer=True), query
    )


def settled_argument(steps: CaseSteps, result: Chance, query: Query) -> Argument:
    joints = steps.joints
    if _is_given(joints, query):
        return Argument([], [Equation(result, replace(result, name=""), "This is given")])
    for within in _suppositions(joints, query.given):
        if (joints.cases(within) == joints.cases(query.given)).all():
            if fact := steps.to(query.of, within):
                return _ending_in(fact, result)
        elif (top := steps.to(query.terms, within)) and (bottom := steps.to(query.given, within)):
            reason = "The definition of conditional probability"
            return Argument([top, bottom], [Equation(result, top.symbol / bottom.symbol, reason)])
    reason = "The givens are linear equations in the cases, and all their solutions agree on this"
    return Argument([], [Equation(result, replace(result, name=""), reason)])


def _ending_in(fact: Fact, result: Chance) -> Argument:
    """The fact's own step is the last, unless the same cases go by another name there."""
    if fact.equation and fact.name == result.name:
        return Argument(fact.uses, [replace(fact.equation, result=result)])
    return Argument([fact], [Equation(result, fact.symbol, "These are the same cases")])


def _is_given(joints: Joints, query: Query) -> bool:
    givens = (each for each in joints.constraints if each.factor is None)
    return (set(query.of), set(query.given)) in ((set(x.of), set(x.condition)) for x in givens)


def _suppositions(joints: Joints, condition: tuple[Event, ...]) -> list[tuple[Event, ...]]:
    """What to work within: the condition if a given has it, or nothing, or a wider condition."""
    wanted = joints.cases(condition)
    bars = dict.fromkeys([*joints.conditions, *(each.condition for each in joints.constraints)])
    wider = [bar for bar in bars if (joints.cases(bar) >= wanted).all()]
    return [*sorted(wider, key=lambda bar: (joints.cases(bar) != wanted).any()), condition]


def _open(answer: LooseProbabilities, index: int, bounds: CaseBounds) -> Iterator[Block]:
    joints, query = answer.joints, answer.layout.cell_query(index)
    yield (
        f"The givens do not settle {query}. It can be anything {bounds}, since no independence "
        "may be assumed."
    )
    if joints.size <= cases.MOST_SHOWN:
        for word, p, point in (
            ("least", bounds.low, bounds.at_low),
            ("most", bounds.high, bounds.at_high),
        ):
            title = f"Cases that fit the givens, and make it {word}"
            yield cases.table_of_cases(title, joints, point)
            top, bottom = (_sum(joints, side, point) for side in (query.terms, query.given))
            yield Equation(
                chance(joints, query, p, is_answer=True), top / bottom if query.given else top
            )
            if vanished := _vanished(joints, point):
                yield f"That is a limit, reached as {listed(vanished)} shrinks to 0."
    if (p_network := answer.in_network(index)) is not None:
        result = chance(joints, query, p_network, is_answer=True)
        reason = "Only if the givens are the tables of a network, as the line network would say"
        yield Equation(result, replace(result, name=""), reason)


def _sum(joints: Joints, events: Sequence[Event], point: Point) -> Sum:
    within = joints.cases(events)
    return Sum([chance(joints, "", p) for case, p in sorted(point.items()) if within[case]])


def _vanished(joints: Joints, point: Point) -> list[str]:
    """The conditions of givens that this joint makes impossible, which is not quite allowed."""
    return [str(Query(bar)) for bar in joints.conditions if not mass(point, joints.cases(bar))]


def _without_repeated_reasons(blocks: Sequence[Block]) -> list[Block]:
    kept, last = list[Block](), ""
    for block in blocks:
        reason = block.reason if isinstance(block, Equation) else ""
        if isinstance(block, Equation) and reason == last:
            block = replace(block, reason="")
        kept.append(block)
        last = reason
    return kept


def _ruled_out(steps: CaseSteps) -> list[Block]:
    if not steps.has_ruled_out or not (impossible := steps.impossible()).any():
        return []
    never = (f"({written(steps.joints.case(int(index)))})" for index in impossible.nonzero()[0])
    return [f"No probability is negative, so the givens rule out {listed(never, most=3)}."]
