"""The answer for the whole board, and its worked solution."""

from dataclasses import replace

from solvers.job import Job
from solvers.names import counted
from solvers.numbers import Style
from solvers.working import (
    Block,
    Bullets,
    Heading,
    Line,
    Proof,
    Words,
    Working,
)
from solvers.wumpus.conflict import named
from solvers.wumpus.explain import pictures, proofs
from solvers.wumpus.explain.frontier import explain_frontier
from solvers.wumpus.explain.wording import advice, placing, sensing, verb
from solvers.wumpus.masks import Mask, beside, rooms_in
from solvers.wumpus.solution import LAYERS, Layer, Solution

_MOST_FRONTIERS, _MOST_REASONS = 6, 6

_SUMMING_OUT = Proof(
    [
        Line(
            "By Bayes' rule, sum over every way to place the pits. Write Pᵢ,ⱼ for a pit in [i,j], "
            "f for a way to fill the frontier, r for a way to fill the other rooms, b for the "
            "percepts and Z for the total weight:",
            "P(Pᵢ,ⱼ | known, b) = (1/Z) Σ[f with Pᵢ,ⱼ] Σ[r] P(b | known, f, r) P(f) P(r)",
            r"P(P_{i,j} \mid \mathit{known}, b) &= \frac{1}{Z} \sum_{f \text{ with } P_{i,j}} "
            r"\sum_r P(b \mid \mathit{known}, f, r)\, P(f)\, P(r)",
        ),
        Line(
            "No percept depends on r, and P(r) sums to 1. So the other rooms drop out, and what "
            "is left of each term is the weight of a frontier world:",
            "P(Pᵢ,ⱼ | known, b) = (1/Z) Σ[f with Pᵢ,ⱼ] P(b | known, f) P(f)",
            r"P(P_{i,j} \mid \mathit{known}, b) &= \frac{1}{Z} \sum_{f \text{ with } P_{i,j}} "
            r"P(b \mid \mathit{known}, f)\, P(f)",
        ),
    ]
)


def answer(solution: Solution, style: Style, layer: Layer = "pit") -> Working:
    """The pits; and the wumpus and the danger too, once it is smelt or if they are asked for."""
    layers = LAYERS if _hunting(solution, layer) else LAYERS[:1]
    blocks = pictures.together([pictures.chances(solution, shown, style) for shown in layers])
    return Working("", [*blocks, *filter(None, [advice(solution, style)])], style)


def explain_board(solution: Solution, style: Style, layer: Layer = "pit") -> Job[Working]:
    solution = yield from solution.with_fractions(always=style.fractions)
    board, rules, frontiers = solution.board, solution.rules, len(solution.frontiers)
    blocks: list[Block] = [
        *pictures.together([pictures.percepts(board)]),
        pictures.key(board),
        f"{placing(rules)} {sensing(rules)}",
        Heading("Sort the rooms"),
        Bullets(_kinds(solution)),
        *_other_rooms(solution),
    ]
    for group in range(min(frontiers, _MOST_FRONTIERS)):
        title = f"Frontier {group + 1} of {frontiers:,}" if frontiers > 1 else "The frontier"
        blocks += [Heading(title), *(yield from explain_frontier(solution, group, style))]
    if frontiers > _MOST_FRONTIERS:
        more = counted(frontiers - _MOST_FRONTIERS, "more frontier")
        blocks.append(f"The same goes for {more}. Any one room's working can be had on its own.")
    blocks += _left_over(solution)
    if _hunting(solution, layer):
        blocks += [Heading("The wumpus"), proofs.lairs(solution), *_dangers(solution)]
    blocks += [Heading("Answer"), *answer(solution, style, layer).blocks]
    return Working("Pits in the Wumpus World", blocks, style)


def _hunting(solution: Solution, layer: Layer) -> bool:
    return bool(solution.hunt.stenches) or layer != "pit"


def _kinds(solution: Solution) -> list[str]:
    deduction = solution.deduction

    def reasons(mask: Mask) -> str:
        rooms = rooms_in(mask)
        shown = dict.fromkeys(proofs.settled(solution, room) for room in rooms[:_MOST_REASONS])
        more = len(rooms[_MOST_REASONS:])
        return " ".join([*shown, *[f"Likewise for {counted(more, 'more room')}."] * bool(more)])

    visited, pits = rooms_in(deduction.visited), rooms_in(deduction.known)
    known = [verb(visited, "was visited, so has", "were visited, so have") + " no pit."] * bool(
        visited
    )
    known += [verb(pits, "is a known pit.", "are known pits.")] * bool(pits)
    frontier = rooms_in(solution.frontier)
    others = rooms_in(solution.others)
    kinds = {
        "Known": " ".join(known) or "None.",
        "Safe": reasons(deduction.safe) or "None.",
        "Certain pits": reasons(deduction.forced),
        "Frontier": verb(frontier, "is", "are")
        + " in doubt, and next to a percept that depends on "
        f"{'it' if len(frontier) == 1 else 'them'}."
        if frontier
        else "None.",
        "Other": f"{named(others)}." if others else "None.",
    }
    return [f"{kind}: {words}" for kind, words in kinds.items() if words]


def _other_rooms(solution: Solution) -> list[Block]:
    """Why only the frontier is summed over, and in parts."""
    rules, blocks = solution.rules, []
    if rules.pits is None and solution.others.any():
        explained = (solution.others & beside(solution.deduction.visited)).any()
        blocks.append(
            "No percept depends on the other rooms"
            + ", since any next door to them is already accounted for" * bool(explained)
            + ". Pits are independent, so each of those rooms keeps its prior."
        )
    if rules.pits is None and len(solution.frontiers) > 1:
        parts = f"{len(solution.frontiers):,} parts that share no percept"
        blocks.append(f"The frontier falls into {parts}, so each can be worked on its own.")
    summed = rules.pits is None and len(solution.frontiers)
    return [*blocks, _SUMMING_OUT] if summed else [*blocks]


def _left_over(solution: Solution) -> list[Block]:
    others = rooms_in(solution.others)
    if solution.rules.pits is None or not others or not solution.complete:
        return []
    chance = Words("P(pit)", solution.chance(others[0]))
    return [Heading("The other rooms"), proofs.spread(solution, chance)]


def _dangers(solution: Solution) -> list[Block]:
    """Worked for the lairs next to a stench. Elsewhere the sum is the same, or needless."""
    rooms = rooms_in(solution.hunt.lairs)[: 4 if solution.hunt.stenches else 1]
    lines = [proofs.danger(solution, room) for room in rooms]
    return [*lines[:1], *(replace(line, reason="") for line in lines[1:])]
