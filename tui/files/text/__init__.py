"""Delimited and aligned text: from bytes to rows of cells."""
