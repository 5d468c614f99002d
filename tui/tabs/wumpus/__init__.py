from tui.tabs.wumpus.tab import WumpusTab

__all__ = ["WumpusTab"]
