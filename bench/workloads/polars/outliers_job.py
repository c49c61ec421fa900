"""outliers.pig as an expert would write it for Polars."""

from pathlib import Path

import polars as pl

schema = {"user": pl.Int64, "artist": pl.Int64, "plays": pl.Int64}
rows = pl.read_csv("plays.txt", separator=" ", has_header=False, quote_char=None, schema=schema)
cap = rows["plays"].quantile(0.9, "linear")
Path("capped").mkdir()
capped = rows.lazy().with_columns(pl.col("plays").cast(pl.Float64).clip(upper_bound=cap))
capped.sink_csv("capped/part-0", separator="\t", include_header=False)
