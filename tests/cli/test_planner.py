"""The planner's rules show in EXPLAIN, and hold on inputs large enough for many batches."""

import random
import re
from itertools import pairwise

import pytest

LOAD = "a = LOAD 'in.tsv' AS (key:int, n:long, note:chararray);\n"
DEFINES = """DEFINE Sessionize datafu.pig.sessions.Sessionize('1s');
    DEFINE Median datafu.pig.stats.Median();
    DEFINE Tail datafu.pig.stats.StreamingQuantile('0.9');
    DEFINE UnixToISO org.apache.pig.piggybank.evaluation.datetime.convert.UnixToISO();
"""


def sql_of(trotter, script):
    return "\n".join(trotter.rows(DEFINES + LOAD + script, "--explain")).split("# SQL")[1]


def write_rows(trotter, count, keys):
    draw = random.Random(1)
    rows = [(draw.randrange(keys), draw.randrange(10**7)) for _ in range(count)]
    trotter.write("in.tsv", "".join(f"{key}\t{n}\tnote\n" for key, n in rows))
    return rows


def test_explain_needs_no_input_and_shows_the_plan_and_the_sql(trotter):
    text = "\n".join(trotter.rows(LOAD + "r = FILTER a BY n > key; EXPLAIN r;"))
    assert "r#2 = FILTER t1 in a#1: (t1.n > (long)t1.key)" in text
    assert "WHERE (c2 > CAST(c1 AS BIGINT))" in text


def test_explain_writes_to_a_file(trotter):
    assert trotter.rows(LOAD + "EXPLAIN -brief -out plan.txt a;") == []
    assert "# SQL" in (trotter.folder / "plan.txt").read_text()


def test_aggregates_need_no_bag_and_no_sort(trotter):
    script = """r = FOREACH (GROUP a BY key) {
            o = ORDER a BY n; big = FILTER o BY n > 5; notes = DISTINCT a.note;
            GENERATE SUM(big.n), Median(o.n), COUNT(notes), IsEmpty(big);
        }; DUMP r;"""
    assert not re.search(r"collect_|sort_", sql_of(trotter, script))


def test_sessions_stream_and_never_spell_their_times_or_ids(trotter):
    script = """b = FOREACH a GENERATE UnixToISO(n) AS iso, key;
        s = FOREACH (GROUP b BY key) { o = ORDER b BY iso; GENERATE FLATTEN(Sessionize(o)); };
        r = FOREACH (GROUP s BY session_id) GENERATE COUNT(s); DUMP r;"""
    sql = sql_of(trotter, script)
    assert "FROM sessionize_" in sql and not re.search(r"collect_|unixtoiso|label_", sql)


def test_sessions_see_rows_that_tie_in_their_order_though_no_time_is_read(trotter):
    trotter.write("in.tsv", "1\t9000\tx\n1\t0\tx\n")
    script = """b = FOREACH a GENERATE n, key;
        s = FOREACH (GROUP b BY key) { o = ORDER b BY key; GENERATE FLATTEN(Sessionize(o)); };
        r = FOREACH s GENERATE session_id; DUMP r;"""
    assert "out of order" in trotter.error(DEFINES + LOAD + script)


def test_stores_share_a_join(trotter):
    script = """j = JOIN a BY key, (LOAD 'b' AS (id:int)) BY id;
        SPLIT j INTO low IF n < 5, high OTHERWISE; STORE low INTO 'low'; STORE high INTO 'high';"""
    assert sql_of(trotter, script).count(" JOIN ") == 1


def test_stores_share_a_group_without_bags(trotter):
    script = """g = GROUP a BY key;
        sums = FOREACH g GENERATE group, SUM(a.n); STORE sums INTO 'sums';
        busy = FOREACH (FILTER g BY COUNT(a) > 1) GENERATE MAX(a.note); STORE busy INTO 'busy';"""
    sql = sql_of(trotter, script)
    assert sql.count("GROUP BY") == 1 and "collect_" not in sql


def test_the_stores_of_a_split_are_written_in_one_pass(trotter):
    trotter.write("in.tsv", "1\t5\tx\n2000000000\t6\ty\n\t7\tz\n")
    script = """SPLIT a INTO low IF key < 5, high OTHERWISE;
        squares = FOREACH low GENERATE key * key, note;
        STORE squares INTO 'low'; STORE high INTO 'high'; STORE a INTO 'all';"""
    assert sql_of(trotter, script).count("FROM load_") == 1
    trotter.rows(LOAD + script)
    assert trotter.stored("low") == ["1\tx"]
    assert trotter.stored("high") == ["2000000000\t6\ty"]
    assert len(trotter.stored("all")) == 3


def test_a_groups_sums_pass_through_a_sorted_stream(trotter):
    trotter.write("in.tsv", "1\t5\tx\n1\t6\ty\n")
    script = """g = FOREACH (GROUP a BY key) GENERATE COUNT(a) AS time, a;
        s = FOREACH (GROUP g ALL) { o = ORDER g BY time; GENERATE FLATTEN(Sessionize(o)); };
        r = FOREACH s GENERATE SUM(a.key), SUM(a.n); DUMP r;"""
    assert trotter.rows(DEFINES + LOAD + script) == ["(2,11)"]


@pytest.mark.parametrize("by", ["BY key", "ALL", "BY (key, note)"])
@pytest.mark.parametrize("fields", ["note", "(note, key)"])
def test_a_flattened_bag_group_is_a_finer_group(trotter, by, fields):
    trotter.write("in.tsv", "1\t5\tx\n1\t9\t\n2\t7\tx\n1\t6\tx\n\t8\t\n1\t0\tx\n")
    script = f"""g = FOREACH (GROUP a {by}) {{
            some = FILTER a BY n > 0; o = ORDER some BY n DESC;
            GENERATE group AS outer_key, FLATTEN(datafu.pig.bags.BagGroup(o, o.{fields}));
        }};"""
    sums = "r = FOREACH g GENERATE outer_key, group, SUM(o.n); DUMP r;"
    assert "collect_" not in sql_of(trotter, script + sums)
    for output in (sums, "DUMP g;"):
        as_written = trotter.rows("SET trotter.rewrites false;" + LOAD + script + output)
        assert sorted(trotter.rows(LOAD + script + output)) == sorted(as_written)


def test_an_unread_field_is_never_converted(trotter):
    trotter.write("in.tsv", "1\tnot a number\tx\n")
    done = trotter.run(LOAD + "r = FOREACH a GENERATE key; DUMP r;")
    assert (done.stdout, done.stderr) == ("(1)\n", "")


def test_a_long_chain_of_statements_runs(trotter):
    trotter.write("in.tsv", "1\t\tx\n2\t5\ty\n")
    step = "a = FOREACH a GENERATE key, (n IS NULL ? 0 : n + 1) AS n; a = FILTER a BY n >= 0;\n"
    assert trotter.rows(LOAD + step * 300 + "DUMP a;") == ["(1,299)", "(2,305)"]


@pytest.mark.parametrize("split_size", [777, 100_000])
def test_rows_keep_their_file_order_through_an_uneven_filter(trotter, split_size):
    trotter.write("in.txt", "".join(f"{n}\n" for n in range(60000)))
    script = f"""SET trotter.split_size {split_size}; SET trotter.threads 4;
        a = FILTER (LOAD 'in.txt' AS (n:int)) BY n % 100 == 0 OR n / 3000 % 2 == 1;
        b = FOREACH a GENERATE FLATTEN(TOBAG(n, -n));
        STORE b INTO 'out'; DUMP b;"""
    kept = [n for n in range(60000) if n % 100 == 0 or n // 3000 % 2]
    expected = [str(value) for n in kept for value in (n, -n)]
    assert trotter.rows(script) == [f"({n})" for n in expected]
    assert trotter.stored("out") == expected


def test_a_large_sorted_result_is_in_order(trotter):
    rows = write_rows(trotter, 700_000, 1000)
    script = (
        "SET trotter.threads 4; o = ORDER a BY n; r = FOREACH o GENERATE n; STORE r INTO 'out';"
    )
    trotter.rows(LOAD + script)
    assert trotter.stored("out") == [str(n) for n in sorted(n for _, n in rows)]


def test_sessions_hold_across_the_batches_of_a_large_stream(trotter):
    rows = sorted(write_rows(trotter, 500_000, 100))
    sessions = 1 + sum(a[0] != b[0] or b[1] - a[1] > 1000 for a, b in pairwise(rows))
    script = """SET trotter.threads 4;
        b = FOREACH a GENERATE n, key;
        s = FOREACH (GROUP b BY key) { o = ORDER b BY n; GENERATE FLATTEN(Sessionize(o)); };
        ids = DISTINCT (FOREACH s GENERATE session_id);
        r = FOREACH (GROUP ids ALL) GENERATE COUNT(ids); DUMP r;"""
    assert trotter.rows(DEFINES + LOAD + script) == [f"({sessions})"]


def test_a_sketch_is_within_its_bound_and_the_same_on_any_threads(trotter):
    values = sorted(n for _, n in write_rows(trotter, 300_000, 5))
    script = "r = FOREACH (GROUP a ALL) GENERATE FLATTEN(Tail(a.n)); DUMP r;"
    answers = {
        trotter.rows(
            f"SET trotter.split_size 300KB; SET trotter.threads {n};" + DEFINES + LOAD + script
        )[0]
        for n in (1, 2, 5)
    }
    assert len(answers) == 1
    assert values[269_400] <= float(answers.pop()[1:-1]) <= values[270_600]
