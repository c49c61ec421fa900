"""Wide rows, long rows and many groups take other ways through the engine, to the same rows."""

import random
import re
import shutil

import pytest

AS_WRITTEN = "SET trotter.rewrites false;"
TYPES = ["int", "chararray", "double", "bytearray", "long"]
WIDTH = 300

STEPS = {
    "filter": "b = FILTER a BY $1 > 't3';",
    "order": "b = ORDER a BY $2 DESC;",
    "limit": "o = ORDER a BY $1; b = LIMIT o 7;",
    "distinct": "u = UNION a, a; d = DISTINCT u; b = FOREACH d GENERATE $4 AS n, $0 ..;",
    "group": "b = GROUP a BY $0;",
    "nested": "b = FOREACH (GROUP a BY $0) { f = FILTER a BY $2 > 4; GENERATE COUNT(a), f; };",
    "cogroup": "f = FILTER a BY $0 < 3; b = COGROUP f BY $0, a BY $0;",
    "keys": "k = FOREACH (GROUP a BY ($0 .. $280)) GENERATE FLATTEN(group); b = ORDER k BY $2;",
    "outer join": """k = FOREACH (GROUP a BY $0) GENERATE group + 2;
        j = JOIN k BY $0 FULL, a BY $0; b = ORDER j BY $0, $3;""",
    "kept": """r = RANK a BY $2; top = FOREACH (GROUP r ALL) GENERATE MAX(r.$0) AS place;
        b = FILTER r BY $0 > top.place / 2;""",
    "rank": "b = RANK a BY $2 DESC, $0;",
    "dense rank": "b = RANK a BY $1 DENSE;",
    "row number": "b = RANK a;",
    "long limit": "o = ORDER a BY $1; b = LIMIT o 1900;",
    "top": """b = FOREACH (GROUP a BY $0) {
        o = ORDER a BY $2 DESC; top = LIMIT o 3; GENERATE FLATTEN(top); };""",
    "tuple": "b = FOREACH a GENERATE $0, TOTUPLE(*);",
    "call": "b = FOREACH (GROUP a BY $0) GENERATE BagToString(a), SIZE(BagToTuple(a));",
    "mixed": "b = FOREACH a GENERATE $2 * 2, $3 .., 'end';",
}


def cell(draw, column):
    if draw.random() < 0.05:
        return ""
    kind = TYPES[column % len(TYPES)]
    number = draw.randrange(5 if column == 0 else 10)
    return {"double": f"{number}.5", "chararray": f"t{number}"}.get(kind, str(number))


def load(width):
    schema = ", ".join(f"c{i}:{TYPES[i % len(TYPES)]}" for i in range(width))
    return f"a = LOAD 'in.tsv' AS ({schema});\n"


def write_table(trotter, rows, width, padding=0):
    draw = random.Random(width)
    lines = [[cell(draw, column) for column in range(width)] for _ in range(rows)]
    for line in lines:
        line[3] += "x" * draw.choice([0, 2 * padding])
    trotter.write("in.tsv", "".join("\t".join(line) + "\n" for line in lines))


def stored(trotter, script, *flags):
    shutil.rmtree(trotter.folder / "out", ignore_errors=True)
    trotter.rows(script + "STORE b INTO 'out';", *flags)
    return trotter.stored("out")


def count_columns(trotter, script):
    sql = "\n".join(trotter.rows(script, "--explain")).split("# SQL")[1]
    return len(set(re.findall(r"\bc\d+\b", sql)))


@pytest.mark.parametrize("step", STEPS)
def test_wide_rows_travel_in_one_column(trotter, step):
    write_table(trotter, 40, WIDTH)
    script = load(WIDTH) + STEPS[step]
    expected = trotter.rows(AS_WRITTEN + script + "DUMP b;")
    assert expected and trotter.rows(script + "DUMP b;") == expected


def test_a_wide_row_reports_its_unconvertible_fields(trotter):
    trotter.write("in.tsv", "\t".join(["1"] * (WIDTH - 1) + ["one"]) + "\n" + "1\t" * WIDTH + "\n")
    assert f"c{WIDTH - 1}" in trotter.run(load(WIDTH) + "DUMP a;").stderr


def test_the_readers_of_a_wide_row_share_its_column(trotter):
    script = load(WIDTH) + "u = ORDER a BY $1;"
    script += "SPLIT u INTO low IF $0 < 3, high OTHERWISE; u = UNION low, high;" * 8
    assert count_columns(trotter, script + "DUMP u;") < WIDTH


@pytest.mark.parametrize("step", ["tuple", "call"])
def test_a_wide_row_is_one_column_within_a_field_too(trotter, step):
    assert count_columns(trotter, load(WIDTH) + STEPS[step] + "DUMP b;") < WIDTH


def test_distinct_wide_rows_keep_the_same_time_zone(trotter):
    times = ["2020-01-01T01:00:00+01:00", "2020-01-01T00:00:00Z", "2020-01-01T02:00:00+02:00"]
    trotter.write("in.tsv", "".join(f"{time}\n" for time in times))
    script = load(WIDTH).replace("c0:int", "c0:datetime") + "b = DISTINCT a; DUMP b;"
    assert trotter.rows(script) == trotter.rows(AS_WRITTEN + script)


def test_a_bag_that_does_not_fit_is_named_beneath_a_sort_too(trotter):
    trotter.write("in.tsv", "7\tsome text of no great length\n" * 1_000_000)
    script = "b = FOREACH (GROUP a BY $0) GENERATE datafu.pig.bags.Enumerate(a); DUMP b;"
    error = trotter.error(load(2) + script, "--memory-limit", "64MB")
    assert "the largest has 1000000 tuples, for the key '7'" in error


def test_a_bag_that_is_only_counted_is_not_blamed(trotter):
    trotter.write("in.tsv", "7\tsome text of no great length\n" * 1_000_000)
    script = """twice = UNION a, a;
        b = FOREACH (COGROUP twice BY $0, a BY $0)
            GENERATE COUNT(twice), datafu.pig.bags.Enumerate(a);
        DUMP b;"""
    error = trotter.error(load(2) + script, "--memory-limit", "64MB")
    assert "the bags of 'a' do not fit in memory; the largest has 1000000 tuples" in error


def test_five_thousand_columns_fit_where_a_batch_of_them_would_not(trotter):
    write_table(trotter, 30, 5000)
    script = load(5000) + "u = UNION a, a; b = DISTINCT u;"
    lines = (trotter.folder / "in.tsv").read_text().splitlines()
    assert sorted(stored(trotter, script, "--memory-limit", "128MB")) == sorted(lines)


@pytest.mark.parametrize(
    "step",
    ["order", "distinct", "outer join", "rank", "dense rank", "row number", "long limit", "top"],
)
def test_long_rows_wait_in_a_file_while_they_are_sorted(trotter, step):
    write_table(trotter, 2000, 5, padding=40_000)
    script = load(5) + STEPS[step]
    limited = stored(trotter, script, "--memory-limit", "400MB" if "join" in step else "100MB")
    arranged = sorted if step == "distinct" else list  # long rows that start alike have no order
    assert arranged(limited) == arranged(stored(trotter, script))


def test_ranked_long_rows_may_be_only_counted(trotter):
    write_table(trotter, 2000, 5, padding=8000)
    script = load(5) + "r = RANK a BY $0; b = FOREACH (GROUP r ALL) GENERATE COUNT_STAR(r); DUMP b;"
    assert trotter.rows(script, "--memory-limit", "100MB") == ["(2000)"]


def test_bags_of_long_rows_are_the_same_under_a_limit(trotter):
    write_table(trotter, 2000, 5, padding=8000)
    script = load(5) + STEPS["nested"] + "DUMP b;"
    assert trotter.rows(script, "--memory-limit", "160MB") == trotter.rows(script)


@pytest.mark.parametrize("step", ["filter", "order", "distinct", "group"])
def test_a_line_may_take_a_fifth_of_the_limit(trotter, step):
    line = "z" * 50_000_000
    trotter.write("in.tsv", f"1\tu\t1\n2\t{line}\t2\n3\tv\t3\n")
    script = load(5) + STEPS[step].replace("UNION a, a", "FILTER a BY $0 > 0")
    rows = stored(trotter, script, "--memory-limit", "256MB")
    assert [line in row for row in rows].count(True) == 1 and len(rows) == 3
