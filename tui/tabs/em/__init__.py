from tui.tabs.em.tab import EmTab

__all__ = ["EmTab"]
