"""Finding many values among many keys."""

import polars as pl


def places(values: pl.Series, keys: pl.Series) -> pl.Series:
    """Where each value stands among distinct keys, or null.

    A join, since `replace_strict` indexes its keys again for each chunk of the values, which is quadratic.
    """
    known = keys.to_frame("key").with_row_index("place")
    return values.to_frame("key").join(known, on="key", how="left", maintain_order="left")["place"]
