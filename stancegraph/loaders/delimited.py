"""Rows of CSV or TSV: in whole blocks while they are regular, and then so that a stray quote costs only its line."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, tee

import polars as pl

from stancegraph.loaders.rejects import CUT_SHORT, OnReject
from stancegraph.loaders.sources import ARCHIVE_DAMAGE

NumberedRow = tuple[int, Sequence[str]]


class RegularBlocks:
    """Lines that are strictly RFC 4180, which Polars reads three times as fast as `rows` does."""

    def __init__(self, lines: Iterable[str], first: int, separator: str, width: int) -> None:
        self.unread, self.number = iter(lines), first
        """The lines that are left for `rows`, and the number of the first."""
        self._separator, self._schema = separator, {str(column): pl.String for column in range(width)}
        mark = pl.escape_regex(separator)
        cell = rf'(?:"(?:[^"]|"")*"|[^"{mark}\r\n]*)'
        self._regular = rf"\A(?:{cell}(?:{mark}{cell}){{{width - 1}}}\r?\n)+\z"

    def read(self, size: int) -> Iterator[tuple[pl.Series, pl.DataFrame]]:
        """Each block's rows, after the numbers of their first lines."""
        block: list[str] = []
        while True:
            try:
                block.extend(islice(self.unread, size))
            except Exception as error:  # `rows` meets it again, after the lines before it
                self.unread = _then_failing(block, error)
                return
            lines = pl.Series(block, dtype=pl.String)
            ends = (lines.str.count_matches('"', literal=True).cum_sum() % 2 == 0).arg_true() + 1
            whole = lines[: ends[-1] if len(ends) else 0]
            if not (text := whole.str.join()).str.contains(self._regular, strict=False).item():
                self.unread = chain(block, self.unread)
                return
            # Under a header of ours, Polars cannot take the first cell for a byte order mark or a compressed file.
            table = f"{self._separator.join(self._schema)}\n".encode() + text.cast(pl.Binary).item()
            cells = pl.read_csv(table, separator=self._separator, schema=self._schema)
            spaced = [column.name for column in cells if column.str.starts_with(" ").any()]
            cells = cells.with_columns(pl.col(spaced).str.strip_chars_start(" ")).fill_null("").rechunk()
            yield ends.shift(fill_value=0) + self.number, cells
            block, self.number = block[len(whole) :], self.number + len(whole)


def _then_failing(lines: list[str], error: Exception) -> Iterator[str]:
    yield from lines
    raise error


def rows(lines: Iterable[str], separator: str, width: int, reject: OnReject, first: int = 1) -> Iterator[NumberedRow]:
    """Each row with its first line. A row may run over several lines only if it then has `width` cells."""
    number, unread = first, iter(lines)
    try:
        while True:
            ahead, unread = tee(unread)
            reader, done = csv.reader(ahead, delimiter=separator, skipinitialspace=True, strict=True), 0
            with suppress(csv.Error):
                for row in reader:
                    taken = reader.line_num - done
                    if taken > 1 and len(row) != width:
                        break
                    yield number, row
                    next(islice(unread, taken, taken), None)
                    number, done = number + taken, done + taken
                else:
                    return
            yield number, _alone(next(unread), separator, width)
            number += 1
    except ARCHIVE_DAMAGE:
        reject(number, CUT_SHORT)
    except UnicodeDecodeError as error:
        if error.reason != "unexpected end of data":
            raise
        reject(number, CUT_SHORT)


def _alone(line: str, separator: str, width: int) -> Sequence[str]:
    """A line whose quotes make no sense: they are plain text if that gives the right cells, as in many a TSV."""
    cells = line.rstrip("\r\n").split(separator)
    if len(cells) != width:
        with suppress(csv.Error):
            return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return cells
