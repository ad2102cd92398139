"""The objects in a JSON file, one at a time: JSON lines, one long array, or indented documents."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO

import ijson
import msgspec

from stancegraph.loaders.rejects import CUT_SHORT, OnReject
from stancegraph.loaders.sources import ARCHIVE_DAMAGE

MAX_RECORD_BYTES = 32 * 2**20
MAX_DEPTH = 200
TOO_LARGE = f"a record of over {MAX_RECORD_BYTES // 2**20} MB"
TOO_DEEP = f"nested more than {MAX_DEPTH} deep"
INVALID = "not valid JSON"

_LONE_SURROGATE = re.compile(rb"(\\ud[89ab]\w\w\\ud[c-f]\w\w|\\\\)|\\ud[89a-f]\w\w", re.IGNORECASE)
_decode = msgspec.json.Decoder().decode


def looks_like_json(head: bytes) -> bool:
    """True also for JSON lines whose first line is the tail of a cut one."""
    return bool(re.match(rb'\s*(\{\s*["}]|\[\s*[\[\]{])|[^\n]*\n\s*\{\s*"', head.removeprefix(codecs.BOM_UTF8)))


def read_records(content: BinaryIO, head: bytes, reject: OnReject) -> Iterator[tuple[int, Any]]:
    """Each record with its line, or in an array or indented file its number."""
    start = head.removeprefix(codecs.BOM_UTF8)
    content.read(len(head) - len(start))
    if start.lstrip().startswith(b"["):
        records = _streamed(content, "item", reject)
    elif re.match(rb'\s*\{(\s*\n|[^\n]*[\[{,]\s*\n[ \t]+["{])', start):
        records = _streamed(content, "", reject)
    else:
        records = _lines(content, reject)
    place = 0
    try:
        for place, record in records:
            yield place, record
    except ARCHIVE_DAMAGE:
        reject(place + 1, CUT_SHORT)


def _lines(content: BinaryIO, reject: OnReject) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(iter(lambda: content.readline(MAX_RECORD_BYTES), b""), 1):
        if len(line) == MAX_RECORD_BYTES and not line.endswith(b"\n"):
            reject(number, TOO_LARGE)
            while line and not line.endswith(b"\n"):
                line = content.readline(MAX_RECORD_BYTES)
        elif not line.isspace():
            try:
                record = _parse(line)
            except RecursionError:
                reject(number, TOO_DEEP)
            except ValueError:
                reject(number, INVALID)
            else:
                yield number, record


def _parse(line: bytes) -> Any:
    """Cutting a tweet can halve an emoji, which is not valid JSON but no reason to lose the tweet."""
    with suppress(msgspec.DecodeError):
        return _decode(line)
    return _decode(_LONE_SURROGATE.sub(lambda match: match[1] or b"", line.removeprefix(codecs.BOM_UTF8)))


class _Rationed:
    """Hands the parser at most one record's worth of bytes between two records."""

    def __init__(self, content: BinaryIO) -> None:
        self._content, self.taken = content, 0

    def read(self, size: int) -> bytes:
        if self.taken > MAX_RECORD_BYTES:
            raise OverflowError
        self.taken += size
        return self._content.read1(size)  # type: ignore[attr-defined,no-any-return]


def _streamed(content: BinaryIO, prefix: str, reject: OnReject) -> Iterator[tuple[int, Any]]:
    rationed, number = _Rationed(content), 0
    try:
        for number, record in enumerate(ijson.items(rationed, prefix, multiple_values=True), 1):
            rationed.taken = 0
            yield number, record
    except OverflowError:
        reject(number + 1, TOO_LARGE)
    except (ijson.JSONError, ValueError):
        reject(number + 1, f"{INVALID} from here on")
