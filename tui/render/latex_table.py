"""Tables and boards in LaTeX. One too large for a page is cut into parts that each fit."""

from collections.abc import Iterator

from solvers.numbers import Style
from solvers.working import Bar, Cell, Grid, Table
from tui.render.latex_text import Escaper

# In characters and lines of the tables' type. \fit shrinks whatever these underestimate.
_PAGE_WIDTH, _PAGE_HEIGHT = 96, 40
_LONGEST_LABEL = 38
_LARGEST_GRID = 12


class Tables:
    def __init__(self, style: Style, escape: Escaper) -> None:
        self.style, self.escape = style, escape

    def table(self, table: Table) -> str:
        parts = [
            self._tabular(table, rows, columns)
            for columns in self._across(table)
            for rows in self._down(table)
        ]
        title = self.escape(table.title)
        titles = [title, *[f"{title} (continued)"] * (len(parts) - 1)]
        notes = [*[""] * (len(parts) - 1), self.escape(table.note)]
        return "\n".join(
            f"\\exhibit{{{title}}}{{%\n{part}}}{{{note}}}"
            for title, part, note in zip(titles, parts, notes, strict=True)
        )

    def grid(self, grid: Grid) -> str:
        across, down = len(grid.rows[0]), len(grid.rows)
        if max(across, down) > _LARGEST_GRID:
            return self.table(grid.table())
        left, bottom = grid.origin or (0, 0)
        longest = max(len(cell.text(self.style) + cell.mark) for row in grid.rows for cell in row)
        room = max(0.5 * longest + 0.4, 1.0)
        box = rf"\room{{{room:.1f}em}}{{{min(room, 2.6):.1f}em}}"
        rule = rf"\hhline{{~{'-' * across}}}"
        lines = [rf"\begin{{tabular}}[b]{{r@{{\ }}|*{{{across}}}{{c|}}}}", rule]
        for y, row in enumerate(grid.rows):
            number = rf"\scriptsize {bottom + down - 1 - y}\," if grid.origin else ""
            rooms = [f"{_shade(cell)}{box}{{{self._text(cell)}}}" for cell in row]
            lines.append(" & ".join([number, *rooms]) + rf" \\ {rule}")
        if grid.origin:
            numbers = [rf"\multicolumn{{1}}{{c}}{{\scriptsize {left + x}}}" for x in range(across)]
            lines.append(" & ".join([r"\multicolumn{1}{c}{}", *numbers]))
        body = "\n".join([*lines, r"\end{tabular}"])
        width = min(max(across * (room + 0.4) + 2, 9), 40)
        return f"\\board{{{width:.1f}em}}{{%\n{body}}}{{{self.escape(grid.caption)}}}"

    def _across(self, table: Table) -> Iterator[range]:
        layers = zip(table.row_names, *table.rows, strict=True)
        room = _PAGE_WIDTH - sum(_width(*labels) for labels in layers)
        first, used = 0, 0
        for column, labels in enumerate(table.columns):
            texts = (table.cell(row, column).text(self.style) for row in range(len(table.rows)))
            width = _width(*labels[-1:], *texts)
            if used and used + width > room:
                yield range(first, column)
                first, used = column, 0
            used += width
        yield range(first, len(table.columns))

    def _down(self, table: Table) -> Iterator[range]:
        first, used = 0, 0
        for row, labels in enumerate(table.rows):
            height = 1 + max(map(len, labels), default=0) // _LONGEST_LABEL
            if used and used + height > _PAGE_HEIGHT:
                yield range(first, row)
                first, used = row, 0
            used += height
        yield range(first, len(table.rows))

    def _tabular(self, table: Table, rows: range, columns: range) -> str:
        side = max(len(table.row_names), 1)
        cells = [[table.cell(row, column) for column in columns] for row in rows]
        aligned = "".join(
            "l" if all(isinstance(row[i].value, str | Bar) for row in cells) else "r"
            for i in range(len(columns))
        )
        lines = [rf"\begin{{tabular}}{{{'l' * side}{aligned}}}", r"\toprule"]
        lines += [*self._header(table, columns, side), r"\midrule"]
        for row, values in zip(rows, cells, strict=True):
            stub = map(self._label, table.stub(row, rows.start) or ("",))
            lines.append(" & ".join([*stub, *(_shade(c) + self._text(c) for c in values)]) + r" \\")
        return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])

    def _header(self, table: Table, columns: range, side: int) -> Iterator[str]:
        names = [rf"\emph{{{self._label(name)}}}" for name in table.row_names or ("",)]
        for layer, name in enumerate(table.column_names):
            spans, rules, start = table.spans(layer, columns), "", side + 1
            innermost = layer == len(table.column_names) - 1
            for label, count in spans:
                rules += rf"\cmidrule(lr){{{start}-{start + count - 1}}}" if label else ""
                start += count
            if innermost and not name:
                yield " & ".join([*names, *(self._label(label) for label, _ in spans)]) + r" \\"
                return
            labels = [rf"\multicolumn{{{n}}}{{c}}{{{self._label(label)}}}" for label, n in spans]
            corner = rf"\multicolumn{{{side}}}{{r}}{{\emph{{{self._label(name)}}}}}"
            yield " & ".join([corner, *labels]) + rf" \\ {'' if innermost else rules}"
        if any(table.row_names):
            yield " & ".join(names) + r" \\"

    def _label(self, text: str) -> str:
        escaped = self.escape(text)
        return rf"\longlabel{{{escaped}}}" if len(text) > _LONGEST_LABEL else escaped

    def _text(self, cell: Cell) -> str:
        if isinstance(bar := cell.value, Bar):
            start, end = (min(max(x, 0), 1) for x in (bar.start, bar.end))
            point = "" if bar.point is None else rf"\dotat{{{bar.point:.3f}}}"
            return rf"{point}\barover{{{start:.3f}}}{{{max(end - start, 0):.3f}}}"
        text = cell.text(self.style)
        text = self._label(text) if isinstance(cell.value, str) else self.escape(text)
        return (rf"\emph{{{text}}}" if cell.value is None else text) + self.escape(cell.mark)


def _width(*texts: str) -> int:
    return min(max(map(len, texts), default=0), _LONGEST_LABEL) + 3


def _shade(cell: Cell) -> str:
    return rf"\cellcolor{{orange!{round(55 * min(cell.heat, 1))}}}" if cell.heat else ""
