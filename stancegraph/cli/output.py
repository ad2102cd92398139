"""Results on standard output, for people or as JSON."""

import dataclasses
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def print_json(result: object) -> None:
    print(json.dumps(_plain(result), indent=2))


def print_table(rows: Sequence[Mapping[str, Any]], columns: Iterable[str] | None = None) -> None:
    """Aligned columns, with numbers to the right."""
    from rich.cells import cell_len

    names = list(columns or (rows[0] if rows else []))
    cells = [[printable(name) for name in names], *([_cell(row[name]) for name in names] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    numeric = [any(type(row[name]) in (int, float) for row in rows) for name in names]
    for line in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        aligned = (gap + cell if right else cell + gap for cell, gap, right in zip(line, gaps, numeric, strict=True))
        print("  ".join(aligned).rstrip())


def print_frame(frame: Any) -> None:
    print_table(_plain(frame), list(frame.columns))


def printable(text: object) -> str:
    """Users' text on one line, without the characters that a terminal would obey."""
    return _CONTROL.sub(" ", str(text))


def _cell(value: Any) -> str:
    if type(value) is float:
        return f"{value:.3f}" if value == 0 or abs(value) >= 0.01 else f"{value:.3g}"
    return "" if value is None else printable(value)


def _plain(value: Any) -> Any:
    """A result as the types that JSON has. What is not a number becomes null."""
    if dataclasses.is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if hasattr(value, "to_dict") and hasattr(value, "columns"):
        return _plain(value.astype(object).where(value.notna(), None).to_dict("records"))
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
