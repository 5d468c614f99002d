"""Bytes to counts and boards, and back.

`table.read_table` runs the steps of reading, each of which has a module:

1. `source` finds the bytes.
2. `opening` makes them a `raw.RawTable`, by way of `text` or `forms`.
3. `plan` ties the user's `reading` options to its columns.
4. `tally` counts its distinct rows, `census` sorts out columns and totals, and `shape` settles
   whether a row is a person or a count.
5. `selection` turns spellings into levels, by way of `labels`, and gives the counts.
6. `account` says what was done.

`rows` goes over the same rows again for `writer`, and `save` writes what `saved` describes.
"""
