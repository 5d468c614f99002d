"""Workings: the answer alone, the whole board's worked solution, and one room's."""

from solvers.wumpus.explain.room import explain_room
from solvers.wumpus.explain.whole import answer, explain_board

__all__ = ["answer", "explain_board", "explain_room"]
