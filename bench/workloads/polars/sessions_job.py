"""sessions.pig as an expert would write it for Polars.

Sorting a list for each member, on the streaming engine, is much faster than one sort by two keys.
"""

import polars as pl

schema = {"member": pl.Int32, "time": pl.Int64, "url": pl.String}
member, time, minutes = pl.col("member"), pl.col("time"), pl.col("minutes")
clicks = pl.scan_csv("clicks.csv", has_header=False, quote_char=None, schema=schema)
ordered = clicks.group_by(member).agg(time).with_columns(time.list.sort()).explode("time")
starts = ((time.diff() > 600_000) | (member.diff() != 0)).fill_null(True)
ends = starts.shift(-1, fill_value=True)
lengths = ordered.select(minutes=(time.filter(ends) - time.filter(starts)) / 60_000)
summary = lengths.select(
    count=pl.len(),
    mean=minutes.mean(),
    deviation=minutes.std(ddof=0),
    median=minutes.median(),
    **{f"quantile {fraction}": minutes.quantile(fraction) for fraction in (0.75, 0.9, 0.95)},
)
print(*summary.collect(engine="streaming").row(0))
