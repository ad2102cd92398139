"""Rows of CSV or TSV, in which a stray quote costs one line and not the rest of the file."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, tee

from stancegraph.loaders.rejects import CUT_SHORT, OnReject
from stancegraph.loaders.sources import ARCHIVE_DAMAGE

NumberedRow = tuple[int, Sequence[str]]


def rows(lines: Iterable[str], separator: str, width: int, reject: OnReject) -> Iterator[NumberedRow]:
    """Each row with its first line. A row may run over several lines only if it then has `width` cells."""
    number, unread = 1, iter(lines)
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
