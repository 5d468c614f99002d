"""Exact pit and wumpus probabilities in the Wumpus World."""

from solvers.wumpus.board import Board, Room

__all__ = ["Board", "Room"]
