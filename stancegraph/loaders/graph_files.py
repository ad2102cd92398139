"""Any stored graph as files for Neo4j's importer. The few values that those cannot hold exactly are kept for Bolt."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import polars as pl

from stancegraph.database.gateway import Row
from stancegraph.loaders.bulk import ARRAY_SEPARATOR

MAX_CELL_LENGTH = 50_000
"""The importer needs each row to fit in a buffer of 4 MB."""

_SCALAR_TYPES = {"STRING": "string", "INTEGER": "long", "FLOAT": "double", "BOOLEAN": "boolean"}
_IMPORTER_TYPES = {
    **{f"{name} NOT NULL": kind for name, kind in _SCALAR_TYPES.items()},
    **{f"LIST<{name} NOT NULL> NOT NULL": f"{kind}[]" for name, kind in _SCALAR_TYPES.items()},
    "ZONED DATETIME NOT NULL": "datetime",
    "DATE NOT NULL": "date",
}
"""What the importer calls each result of Cypher's `valueType`."""

Property = tuple[str, str | None, Any]
"""A key, the importer's name for its type if it has one, and the value."""


class _Files:
    """A file of rows, written a page at a time, and their header. A column is added when its key first occurs."""

    name: str
    leading_columns: tuple[str, ...]

    def __init__(self, folder: Path) -> None:
        self.left_over: list[Row] = []
        """The `$rows` of the query that writes what the files lack."""
        self._rows, self._header = folder / f"{self.name}.csv", folder / f"{self.name}-header.csv"
        self._rows.touch()
        self._types: dict[str, str] = {}

    def finish(self) -> str:
        """Write the header, and return the two files as the importer's option takes them."""
        self._header.write_text(",".join([*self.leading_columns, *map(":".join, self._types.items())]) + "\n")
        return f"{self._header.name},{self._rows.name}"

    def _with_cells(self, table: pl.DataFrame, page: Row) -> tuple[pl.DataFrame, dict[int, list[Property]]]:
        """The table with a column of text for each key, and by `:ID` the properties that are not in those."""
        left_over = defaultdict(list)
        for key, cypher_type, ids, values in page["properties"]:
            kind, cells = _IMPORTER_TYPES.get(cypher_type), pl.Series(key, [None] * len(ids), pl.String)
            if kind and re.fullmatch(r"\w+", key, re.ASCII) and self._types.setdefault(key, kind) == kind:
                cells = _cells(values, kind).alias(key)
                table = table.join(pl.DataFrame({":ID": ids, key: cells}), ":ID", "left", maintain_order="left")
            for index in cells.is_null().arg_true():
                left_over[ids[index]].append((key, kind, values[index]))
        absent = (pl.lit(None, pl.String).alias(key) for key in self._types if key not in table)
        return table.with_columns(absent), left_over

    def _append(self, table: pl.DataFrame) -> None:
        with self._rows.open("ab") as file:
            table.select(*self.leading_columns, *self._types).write_csv(file, include_header=False)


class NodeFiles(_Files):
    """Nodes keep their internal ids, and so their order in the store."""

    name, leading_columns = "nodes", (":ID", ":LABEL")

    def add(self, page: Row) -> None:
        """Add a result of rebuild/read_nodes.cypher."""
        labels = [ARRAY_SEPARATOR.join(each) or None for each in page["labels"]]
        table, left_over = self._with_cells(pl.DataFrame({":ID": page["ids"], ":LABEL": labels}), page)
        self._append(table)
        self.left_over += ({"id": node, "properties": properties} for node, properties in left_over.items())


class RelationshipFiles(_Files):
    """The importer gives relationships new ids, so one with a property that it cannot hold is left over whole."""

    name, leading_columns = "relationships", (":START_ID", ":END_ID", ":TYPE")

    def add(self, page: Row) -> None:
        """Add a result of rebuild/read_relationships.cypher."""
        ends = {":ID": page["ids"], ":START_ID": page["starts"], ":END_ID": page["ends"], ":TYPE": page["types"]}
        table, left_over = self._with_cells(pl.DataFrame(ends, schema_overrides={":ID": pl.Int64}), page)
        is_left_over = pl.col(":ID").is_in(list(left_over))
        self._append(table.filter(~is_left_over))
        rows = {
            number: {"start": start, "end": end, "type": kind, "properties": []}
            for number, start, end, kind in table.filter(is_left_over).select(*ends).rows()
        }
        for key, cypher_type, ids, values in page["properties"] if rows else ():
            for number, value in zip(ids, values, strict=True):
                if number in rows:
                    rows[number]["properties"].append((key, _IMPORTER_TYPES.get(cypher_type), value))
        self.left_over += rows.values()


def _cells(values: list[Any], kind: str) -> pl.Series:
    """The values as the importer's text. Null where it would not read back the same value."""
    if kind.endswith("[]"):
        cells = pl.Series([_array_cell(each) for each in values], dtype=pl.String)
    else:
        cells = pl.Series(values).cast(pl.String)
    if kind.startswith("double"):
        cells = cells.str.replace_many(["inf", "nan"], ["Infinity", "NaN"])
    return cells.set(cells.str.len_chars() > MAX_CELL_LENGTH, None)


def _array_cell(array: list[Any] | bytes) -> str | None:
    parts = [str(item).lower() if isinstance(item, bool) else str(item) for item in array]
    is_exact = isinstance(array, list) and all(parts) and ARRAY_SEPARATOR not in "".join(parts)
    return ARRAY_SEPARATOR.join(parts) if is_exact else None
