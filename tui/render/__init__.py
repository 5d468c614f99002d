"""Workings and reports as text, Markdown, LaTeX, CSV, JSON and figures."""
