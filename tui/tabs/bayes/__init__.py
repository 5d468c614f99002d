from tui.tabs.bayes.tab import BayesTab

__all__ = ["BayesTab"]
