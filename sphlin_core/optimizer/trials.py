"""A CSV file of trials, which belongs to the user: it is read and added to, and never rewritten."""

import csv
import io
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Array, as_values
from .loop import Optimizer
from .tables import no_column, read_values

FAILED = "failed"
#: 1,200 or 1.200: a thousand and more to some, and little over one to others.
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Sheet:
    """The text of a file, cut into cells. `columns` says where in a row each wanted name is."""

    delimiter: str
    header: list[str]
    columns: list[int]
    #: The text below the header, and how many lines came before it.
    body: str
    lines_above: int

    @classmethod
    def of(cls, text: str, names: list[str]) -> "Sheet":
        """Take for the header the first line that has all the names, whatever divides them."""
        lines = io.StringIO(text, newline="").readlines()
        nearest: tuple[int, list[str]] = (-1, [])
        for delimiter in ",;\t":
            reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            for row in reader:
                header = [cell.strip() for cell in row]
                found = len({*names} & {*header})
                if found == len(names):
                    if twice := [name for name in names if header.count(name) > 1]:
                        raise ValueError(f"column {twice[0]!r} is repeated: rename one of them")
                    while not header[-1]:
                        header.pop()
                    columns, above = [header.index(name) for name in names], reader.line_num
                    return cls(delimiter, header, columns, "".join(lines[above:]), above)
                if (found, len(header)) > (nearest[0], len(nearest[1])):
                    nearest = found, header
        missing = [name for name in names if name not in nearest[1]]
        raise ValueError(no_column("it", missing, [c for c in nearest[1] if c not in names]))

    def rows(self) -> dict[int, list[str]]:
        """The wanted cells of each row that has any, by the number of its line."""
        text = io.StringIO(self.body, newline="")
        reader = csv.reader(text, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        rows, line = {}, self.lines_above + 1
        try:
            for row in reader:
                self._check(row, line)
                cells = [row[i].strip() if i < len(row) else "" for i in self.columns]
                if any(cells):
                    rows[line] = cells
                line = self.lines_above + reader.line_num + 1
        except csv.Error as error:
            raise ValueError(f'line {line} has a quotation mark (") too many: {error}') from None
        return rows

    def _check(self, row: list[str], line: int) -> None:
        """Refuse a row that has swallowed the next one, or whose cells have slipped."""
        for cell in row:
            if "\n" in cell or "\r" in cell:
                pieces = re.split(f"[{self.delimiter}\r\n]", cell)
                numbers = sum(bool(re.fullmatch(r" *[+-]?[\d.,][\d.,eE+-]* *", p)) for p in pieces)
                if min(numbers, cell.count(self.delimiter)) >= len(self.columns) - 1:
                    raise ValueError(f'line {line} has a stray quotation mark (") that hides rows')
        spare = row[len(self.header) :]
        after_ours = "".join(row[max(self.columns) + 1 :][:1])
        if any(map(str.strip, spare)) or (spare and after_ours.strip().isdecimal()):
            raise ValueError(
                f"line {line} has {len(row)} cells under {len(self.header)} names. "
                "Does a number have a decimal comma, or a column no name?"
            )

    def decimal_mark(self, rows: dict[int, list[str]]) -> str:
        """The mark of the first number that leaves no doubt. Semicolons suggest a comma."""
        marked = [(n, c) for n, cells in rows.items() for c in cells if re.search(r"\d[.,]\d", c)]
        for _, cell in marked:
            if not GROUPED.fullmatch(cell) or (self.delimiter == "," and "." in cell):
                return "." if "." in cell else ","
        if marked:
            line, cell = marked[0]
            raise ValueError(
                f"line {line}: {cell!r} may be a decimal or a number of thousands. "
                f"Write {cell}0 or {re.sub('[.,]', '', cell)}"
            )
        return "," if self.delimiter == ";" else "."

    def numbers(self) -> tuple[list[int], Array, str]:
        """The line of each trial, the table (N, D + 1) of its numbers, and their decimal mark."""
        rows = self.rows()
        mark = self.decimal_mark(rows)
        table = np.empty((len(rows), len(self.columns)))
        for i, (line, cells) in enumerate(rows.items()):
            for j, cell in enumerate(cells):
                try:
                    table[i, j] = read_number(cell, mark)
                except ValueError as error:
                    name = self.header[self.columns[j]]
                    raise ValueError(f"line {line}, column {name!r}: {error}") from None
        return list(rows), table, mark


def read_number(cell: str, mark: str) -> float:
    """A cell as a number, or NaN for the word `failed`."""
    if cell.lower() == FAILED:
        return np.nan
    if not cell:
        raise ValueError("the cell is empty")
    try:
        return float(cell if mark == "." else cell.replace(".", "?").replace(",", "."))
    except ValueError:
        hint = f" with the decimal mark {mark!r}" if re.search(r"\d[.,]\d", cell) else ""
        raise ValueError(f"{cell!r} is not a number{hint}") from None


def write_number(value: float, mark: str) -> str:
    """The shortest text that reads back as `value`, and that nobody could take for thousands."""
    text = FAILED if np.isnan(value) else repr(float(value)).replace(".", mark)
    return text + "0" if GROUPED.fullmatch(text) else text


class Trials:
    """Keeps an optimizer and a CSV file in step. Making one tells the optimizer the file's rows.

    The file has a column for each parameter and one for the result, in any order, and any others
    that you like. A failure is the word `failed`. Commas, semicolons or tabs may divide the cells,
    and numbers may have a decimal point or a decimal comma. Anything doubtful is refused, by line.

    Args:
        file: A UTF-8 file. If there is none, the first `tell` makes it.
        optimizer: One that has been told nothing yet.
        result: The name of the column of results.
    """

    def __init__(self, file: str | os.PathLike[str], optimizer: Optimizer, result: str) -> None:
        if len(optimizer.history):
            raise ValueError("the optimizer has a history already, which the file would lack")
        self.file, self.optimizer = Path(file), optimizer
        self.names = [str(name).strip() for name in optimizer.history.columns(result)]
        self._table, self._mark = np.empty((0, len(self.names))), "."
        self._seen = ""  # the text that `_table` was read from
        with optimizer.lock:
            self._catch_up(self._text())

    def tell(self, X: Any, y: Any) -> None:
        """Add evaluations to the end of the file, and tell the optimizer.

        Rows that you have typed in meanwhile are told too, in the file's order.
        """
        X, y = self.optimizer.space.read(X), read_values(X, y)
        new = np.column_stack([X, as_values(y, X)])
        with self.optimizer.lock:
            try:
                before = self._text()
                added = self._append(before, new)
            except (OSError, ValueError, csv.Error) as error:
                rows = [dict(zip(self.names, row, strict=True)) for row in new.tolist()]
                error.add_note(f"Not saved. Type these into the file yourself: {rows}")
                raise
            if before == self._seen or not before.strip():  # nothing needs reading again
                self._tell(new, before + added)
            else:
                self._catch_up(before + added)

    def _text(self) -> str:
        try:
            text = self.file.read_bytes().decode("utf-8-sig") if self.file.exists() else ""
            if "\0" not in text:  # as UTF-16 is full of them
                return text
            line = 1
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{self.file.name}: line {line} is not UTF-8: save it as 'CSV UTF-8'")

    def _append(self, text: str, table: Array) -> str:
        """Write the rows below `text`, in its own style, and return what was added."""
        sheet = Sheet.of(text, self.names) if text.strip() else None
        ending = "\r\n" if "\r\n" in text else "\n"
        added = io.StringIO()
        added.write(ending if text and not text.endswith(("\n", "\r")) else "")
        writer = csv.writer(
            added, delimiter=sheet.delimiter if sheet else ",", lineterminator=ending
        )
        if sheet is None:
            writer.writerow(self.names)
            table = np.vstack([self._table, table])  # all of them, should the file have vanished
            self._mark = "."
            sheet = Sheet.of(added.getvalue(), self.names)
        elif text != self._seen:  # it may have been saved in another style
            with suppress(ValueError):  # a faulty row is reported once the new ones are safe
                self._mark = sheet.decimal_mark(sheet.rows())
        for row in table:
            cells = dict(zip(sheet.columns, row, strict=True))
            writer.writerow(
                write_number(cells[i], self._mark) if i in cells else ""
                for i in range(len(sheet.header))
            )
        with self.file.open("ab") as file:
            file.write(added.getvalue().encode())
        return added.getvalue()

    def _catch_up(self, text: str) -> None:
        """Tell the optimizer those rows of `text` that it has not been told."""
        if not text.strip():
            return
        try:
            lines, table, self._mark = Sheet.of(text, self.names).numbers()
            X = self.optimizer.space.admit(table[:, :-1], lambda row: f"line {lines[row]}")
            table, known = np.column_stack([X, table[:, -1]]), self._table
            # A spreadsheet that saves the file drops the last digits of each number.
            if len(table) < len(known) or not np.allclose(
                table[: len(known)], known, rtol=1e-5, atol=0, equal_nan=True
            ):
                raise ValueError("earlier rows have changed. All is saved: start again to use them")
        except (ValueError, csv.Error) as error:
            raise ValueError(f"{self.file.name}: {error}") from None
        self._tell(table[len(known) :], text)

    def _tell(self, new: Array, text: str) -> None:
        self.optimizer.tell(new[:, :-1], new[:, -1])
        self._table, self._seen = np.vstack([self._table, new]), text
