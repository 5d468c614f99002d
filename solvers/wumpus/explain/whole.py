"""The answer for the whole board, and its worked solution."""

from solvers.counts import Mask
from solvers.frozen import replace
from solvers.job import Job
from solvers.names import counted
from solvers.numbers import Style
from solvers.working import Block, Bullets, Heading, Proof, ProofLine, Words, Working
from solvers.working.prose import prose
from solvers.wumpus.cave.board import Room
from solvers.wumpus.cave.masks import beside, rooms_in
from solvers.wumpus.explain import pictures, proofs
from solvers.wumpus.explain.frontier import explain_frontier
from solvers.wumpus.explain.wording import advice, placing, sensing
from solvers.wumpus.logic.reasons import named, verb
from solvers.wumpus.solution import LAYERS, Layer, SolvedBoard

_MOST_FRONTIERS, _MOST_REASONS, _MOST_LAIRS = 6, 6, 4

_SUMMING_OUT = Proof(
    [
        ProofLine(
            prose(
                "By Bayes' rule, sum over every way to place the pits. Write $Pᵢ,ⱼ$ for a pit in "
                "$[i,j]$, $f$ for a way to fill the frontier, $r$ for a way to fill the other "
                "rooms, $b$ for the percepts and $Z$ for the total weight:"
            ),
            "P(Pᵢ,ⱼ | known, b) = (1/Z) Σ[f with Pᵢ,ⱼ] Σ[r] P(b | known, f, r) P(f) P(r)",
            r"P(P_{i,j} \mid \mathit{known}, b) &= \frac{1}{Z} \sum_{f \text{ with } P_{i,j}} "
            r"\sum_r P(b \mid \mathit{known}, f, r)\, P(f)\, P(r)",
        ),
        ProofLine(
            prose(
                "No percept depends on $r$, and $P(r)$ sums to 1. So the other rooms drop out, and "
                "what is left of each term is the weight of a frontier world:"
            ),
            "P(Pᵢ,ⱼ | known, b) = (1/Z) Σ[f with Pᵢ,ⱼ] P(b | known, f) P(f)",
            r"P(P_{i,j} \mid \mathit{known}, b) &= \frac{1}{Z} \sum_{f \text{ with } P_{i,j}} "
            r"P(b \mid \mathit{known}, f)\, P(f)",
        ),
    ]
)


def answer(
    solution: SolvedBoard, style: Style, layer: Layer = "pit", near: Room | None = None
) -> Working:
    """The pits; and the wumpus and the danger too, once it is smelt or if they are asked for.

    With `near`, a large board is cut down to the part around that room.
    """
    layers = LAYERS if _hunting(solution, layer) else LAYERS[:1]
    blocks = pictures.together([pictures.chances(solution, each, style, near) for each in layers])
    if safest := advice(solution, style):
        blocks.append(safest)
    return Working("", blocks, style)


def explain_board(solution: SolvedBoard, style: Style, layer: Layer = "pit") -> Job[Working]:
    solution = yield from solution.with_fractions(always=style.fractions)
    board, rules, frontiers = solution.board, solution.rules, len(solution.frontiers)
    blocks: list[Block] = [
        *pictures.together([pictures.percepts(board)]),
        pictures.key(board),
        f"{placing(rules)} {sensing(rules)}",
        Heading("Sort the rooms"),
        Bullets(_kinds(solution)),
        *(_other_rooms(solution) if rules.pits is None else []),
    ]
    for group in range(min(frontiers, _MOST_FRONTIERS)):
        title = f"Frontier {group + 1} of {frontiers:,}" if frontiers > 1 else "The frontier"
        clauses, worlds, chances = yield from explain_frontier(solution, group, style)
        blocks += [Heading(title), clauses, *worlds, *chances]
    if frontiers > _MOST_FRONTIERS:
        more = counted(frontiers - _MOST_FRONTIERS, "more frontier")
        blocks.append(f"The same goes for {more}. Any one room's working can be had on its own.")
    blocks += _left_over(solution)
    if _hunting(solution, layer):
        blocks += [Heading("The wumpus"), proofs.lairs(solution), *_dangers(solution)]
    blocks += [Heading("Answer"), *answer(solution, style, layer).blocks]
    return Working("Pits in the Wumpus World", blocks, style)


def lettered_solution(solution: SolvedBoard, style: Style) -> Job[list[Block]]:
    """The same working under an exercise's letters, for a board with one frontier and a prior."""
    clauses, worlds, chances = yield from explain_frontier(solution, 0, style)
    *board, safest = answer(solution, style).blocks
    return [
        Heading("(a) The rooms"),
        Bullets(_kinds(solution)),
        Heading("(b) The clauses"),
        clauses,
        Heading("(c) The worlds", recalls={"b": [clauses]}),
        *worlds,
        Heading("(d) The probabilities", recalls={"c": worlds}),
        *_other_rooms(solution),
        *chances,
        *board,
        Heading("(e) The safest room", recalls={"d": board}),
        safest,
    ]


def _hunting(solution: SolvedBoard, layer: Layer) -> bool:
    return bool(solution.hunt.stenches) or layer != "pit"


def _kinds(solution: SolvedBoard) -> list[str]:
    deduction = solution.deduction

    def said(mask: Mask, one: str, many: str) -> str:
        return f"{verb(mask, one, many)}." if mask.any() else ""

    visited = said(deduction.visited, "was visited, so has no pit", "were visited, so have no pit")
    pits = said(deduction.known, "is a known pit", "are known pits")
    doubt = "in doubt, and next to a percept that depends on"
    kinds = {
        "Known": f"{visited} {pits}".strip() or "None.",
        "Safe": _proved(solution, deduction.safe) or "None.",
        "Certain pits": _proved(solution, deduction.forced),
        "Frontier": said(solution.frontier, f"is {doubt} it", f"are {doubt} them") or "None.",
        "Other": f"{named(solution.others)}." if solution.others.any() else "None.",
    }
    return [f"{kind}: {words}" for kind, words in kinds.items() if words]


def _proved(solution: SolvedBoard, mask: Mask) -> str:
    rooms = rooms_in(mask, _MOST_REASONS)
    shown = list(dict.fromkeys(proofs.settled(solution, room) for room in rooms))
    if more := int(mask.sum()) - len(rooms):
        shown.append(f"Likewise for {counted(more, 'more room')}.")
    return " ".join(shown)


def _other_rooms(solution: SolvedBoard) -> list[Block]:
    """Under a prior: why only the frontier is summed over, and in parts."""
    blocks: list[Block] = []
    if solution.others.any():
        explained = (solution.others & beside(solution.deduction.visited)).any()
        since = ", since any next door to them is already accounted for" if explained else ""
        blocks.append(
            f"No percept depends on the other rooms{since}. "
            "Pits are independent, so each of those rooms keeps its prior."
        )
    if len(solution.frontiers) > 1:
        parts = f"{len(solution.frontiers):,} parts that share no percept"
        blocks.append(f"The frontier falls into {parts}, so each can be worked on its own.")
    return [*blocks, _SUMMING_OUT] if len(solution.frontiers) else blocks


def _left_over(solution: SolvedBoard) -> list[Block]:
    others = rooms_in(solution.others, 1)
    if solution.rules.pits is None or not others or not solution.complete:
        return []
    chance = Words("P(pit)", solution.chance(others[0]))
    return [Heading("The other rooms"), proofs.spread(solution, chance)]


def _dangers(solution: SolvedBoard) -> list[Block]:
    """Worked for the lairs next to a stench. Elsewhere the sum is the same, or needless."""
    rooms = rooms_in(solution.hunt.lairs, _MOST_LAIRS if solution.hunt.stenches else 1)
    lines = [proofs.danger(solution, room) for room in rooms]
    return [*lines[:1], *(replace(line, reason="") for line in lines[1:])]
