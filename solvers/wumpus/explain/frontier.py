"""One frontier, worked in full: its clauses, a table of its worlds, and each room's sum."""

from collections.abc import Sequence

from solvers.job import Job
from solvers.names import counted
from solvers.numbers import Style
from solvers.working import Block, Cell, Equation, Expr, Num, Sum, Table
from solvers.working.notation import Notation
from solvers.working.prose import prose
from solvers.wumpus.cave.board import Room
from solvers.wumpus.counting.states import TooLarge
from solvers.wumpus.explain import pictures, sums
from solvers.wumpus.explain.wording import probability
from solvers.wumpus.explain.worlds import Listing, World, Worlds
from solvers.wumpus.solution import SolvedBoard
from solvers.wumpus.solver import too_large

_MOST_WORLDS, _MOST_WORLDS_IF_WIDE, _MOST_COLUMNS = 32, 8, 10
_MOST_DECIMALS = 8


def explain_frontier(
    solution: SolvedBoard, group: int, style: Style
) -> Job[tuple[Block, list[Block], list[Block]]]:
    """Its clauses; its worlds with their weights; and each room's probability, from those."""
    rooms = solution.members(group)
    clauses = sums.clauses(solution, solution.clues(rooms))
    if solution.chance(rooms[0]) is None:
        return clauses, [too_large(solution, rooms[0])], []
    try:
        worlds = yield from Worlds.of(solution, group)
    except TooLarge:
        return clauses, [f"There are far too many worlds to show. {sums.SWEEP}"], []
    most = _MOST_WORLDS if len(rooms) <= _MOST_COLUMNS else _MOST_WORLDS_IF_WIDE
    listing = yield from worlds.listing(most)
    whole = sums.total("Z", listing)
    weighed: list[Block] = [prose(sums.weighing(worlds)), _table(rooms, listing, style)]
    if not listing.complete:
        weighed.append(sums.SWEEP)
    weighed += ["The total weight is", whole]
    blocks: list[Block] = [
        prose("Normalise: add up the worlds in which a room has a pit, and divide by $Z$.")
    ]
    worked = rooms[: _MOST_COLUMNS if worlds.exact or listing.complete else 1]
    tops: list[Expr] = []
    if listing.complete:
        for room in worked:
            tops.append(Sum(sums.gathered(w for w in listing.worlds if room in w.pits)))
    else:
        tops += map(Num, (yield from worlds.weights_with_pit(worked, listing)))
    for room, top in zip(worked, tops, strict=True):
        blocks.append(Equation(probability(solution, room), top / Num(listing.weight)))
    if len(rooms) > len(worked):
        blocks.append(f"Likewise for {counted(len(rooms) - len(worked), 'more room')}.")
    return clauses, weighed, blocks


def _table(rooms: list[Room], listing: Listing, style: Style) -> Table:
    worlds, narrow = listing.worlds, len(rooms) <= _MOST_COLUMNS
    columns: dict[str, Sequence[Cell | str]] = {"world": [str(n + 1) for n in range(len(worlds))]}
    if narrow:
        for room in rooms:
            marks = [pictures.PIT if room in world.pits else pictures.CLEAR for world in worlds]
            columns[str(room)] = marks
    else:
        columns["pits"] = [_pits_in(world) for world in worlds]
    products = [Notation(style).write(world.weight, named=False) for world in worlds]
    if any("×" in product for product in products):
        columns["product"] = products
    columns["weight"] = _weights(listing, style)
    which = "The" if listing.complete else "The heaviest of the"
    title = f"{which} {sums.how_many(listing)} consistent with the percepts"
    note = f"{pictures.PIT} is a pit and {pictures.CLEAR} a clear room." if narrow else ""
    return Table.of(title, list(columns), list(zip(*columns.values(), strict=True)), note=note)


def _pits_in(world: World) -> str:
    few = 0 < len(world.pits) <= _MOST_COLUMNS
    return " ".join(map(str, sorted(world.pits))) if few else counted(len(world.pits), "pit")


def _weights(listing: Listing, style: Style) -> list[Cell]:
    """In full if they are all short decimals, so that they can be added up by hand."""
    weights = [world.weight.evaluate() or 0 for world in listing.worlds]
    for digits in range(style.digits, _MOST_DECIMALS + 1):
        if all(weight * 10**digits % 1 == 0 for weight in weights):
            return [Cell(weight, digits=digits) for weight in weights]
    return [Cell(weight, significant=True) for weight in weights]
