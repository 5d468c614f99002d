"""The answer for the whole board, and its worked solution."""

from dataclasses import replace

from solvers.job import Job
from solvers.names import counted
from solvers.numbers import Style
from solvers.working import (
    Block,
    Bullets,
    Cell,
    Equation,
    Heading,
    Line,
    Num,
    Proof,
    Table,
    Words,
    Working,
)
from solvers.working.notation import Notation
from solvers.wumpus.board import Room
from solvers.wumpus.conflict import named
from solvers.wumpus.explain import pictures, proofs, sums
from solvers.wumpus.explain.wording import advice, placing, probability, sensing, verb
from solvers.wumpus.masks import Mask, beside, rooms_in
from solvers.wumpus.solution import LAYERS, Layer, Solution
from solvers.wumpus.solver import too_large
from solvers.wumpus.states import TooLarge
from solvers.wumpus.worlds import Listing, Worlds

_MOST_FRONTIERS, _MOST_REASONS, _MOST_WORLDS, _MOST_COLUMNS = 6, 12, 32, 10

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
        blocks += [Heading(title), *(yield from _frontier(solution, group, style))]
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


def _frontier(solution: Solution, group: int, style: Style) -> Job[list[Block]]:
    rooms = solution.members(group)
    blocks: list[Block] = [sums.clauses(solution, solution.clues(rooms))]
    if solution.chance(rooms[0]) is None:
        return [*blocks, too_large(solution, rooms[0])]
    try:
        worlds = yield from Worlds.of(solution, group)
    except TooLarge:
        return [*blocks, f"There are far too many worlds to show. {sums.SWEEP}"]
    listing = yield from worlds.listing(_MOST_WORLDS if len(rooms) <= _MOST_COLUMNS else 8)
    whole = sums.total("Z", listing)
    blocks += [sums.weighing(worlds), _table(rooms, listing, style)]
    if not listing.complete:
        blocks.append(sums.SWEEP)
    blocks += ["The total weight is", whole]
    blocks.append("Normalise: add up the worlds in which a room has a pit, and divide by Z.")
    for room in rooms[:_MOST_COLUMNS]:
        own = [world for world in listing.worlds if room in world.pits]
        weight = listing.weight * (solution.chance(room) or 0)
        part = sums.total("", Listing(own, len(own), weight)).formula
        top = part if listing.complete else Num(weight)
        blocks.append(Equation(probability(solution, room), top / Num(listing.weight)))
    if len(rooms) > _MOST_COLUMNS:
        blocks.append(f"Likewise for {counted(len(rooms) - _MOST_COLUMNS, 'more room')}.")
    return blocks


def _table(rooms: list[Room], listing: Listing, style: Style) -> Table:
    narrow = len(rooms) <= _MOST_COLUMNS
    rows: list[list[Cell | str]] = []
    weights = _weights(listing, style)
    for number, world in enumerate(listing.worlds, 1):
        signs = [pictures.PIT if room in world.pits else pictures.CLEAR for room in rooms]
        pits = signs if narrow else [named(world.pits, most=5)]
        product = Notation(style).write(world.weight, named=False)
        rows.append([str(number), *pits, product, weights[number - 1]])
    headers = ["world", *(map(str, rooms) if narrow else ["pits"]), "product", "weight"]
    title = f"The {sums.how_many(listing)} consistent with the percepts"
    if not listing.complete:
        title = f"The heaviest of {title[0].lower()}{title[1:]}"
    note = f"{pictures.PIT} is a pit and {pictures.CLEAR} a clear room." * narrow
    return Table.of(title, headers, rows, note=note)


def _weights(listing: Listing, style: Style) -> list[Cell]:
    """In full if they are all short decimals, so that they can be added up by hand."""
    weights = [world.weight.evaluate() or 0 for world in listing.worlds]
    for digits in range(style.digits, 9):
        if all(weight * 10**digits % 1 == 0 for weight in weights):
            return [Cell(weight, digits=digits) for weight in weights]
    return [Cell(weight, significant=True) for weight in weights]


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
