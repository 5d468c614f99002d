"""EM results as workings, tables, plots and JSON."""
