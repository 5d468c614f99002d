"""Probability queries: `P(Survival=yes | Class, Age)` and `indep(Gender, Admit | Dept)`."""
