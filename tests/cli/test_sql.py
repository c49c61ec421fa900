"""The extension's functions, through `trotter sql`."""

import collections
import csv
import gzip
import io
import json
import math
import random
import re
import shutil
import statistics

import pytest
from conftest import ROOT
from manual import blocks

EXAMPLE = re.compile(r"^    (SELECT .*);\n    --> (.*)$", re.MULTILINE)


class Sql:
    def __init__(self, trotter):
        self.trotter = trotter
        shutil.copytree(ROOT / "examples" / "sql", trotter.folder, dirs_exist_ok=True)

    def text(self, query, *flags):
        done = self.trotter.command("sql", *flags, stdin=query)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def rows(self, query):
        """As text, without the heading."""
        return list(csv.reader(io.StringIO(self.text(query))))[1:]

    def row(self, query):
        (row,) = self.rows(query)
        return row

    def error(self, query):
        done = self.trotter.command("sql", stdin=query)
        assert done.returncode == 1 and "Sanitizer" not in done.stderr, done.stderr
        return done.stderr


@pytest.fixture
def sql(trotter):
    return Sql(trotter)


def test_every_example_of_the_reference(sql):
    examples = EXAMPLE.findall(sql.trotter.command("functions", "--markdown").stdout)
    assert len(examples) > 30
    columns = ", ".join(f"({query})" for query, _ in examples)
    assert sql.row(f"SELECT {columns}") == [result for _, result in examples]


def test_every_example_of_the_manual(sql):
    examples = blocks(ROOT / "docs" / "sql.md", "sql")
    assert sql.text("".join(code for code, _ in examples)) == "".join(out for _, out in examples)


# The command


def test_results_are_csv_in_which_null_and_empty_text_differ(sql):
    assert sql.text("SELECT 'a,b' x, '' x, NULL n, [1] l; SELECT 1 WHERE false") == (
        'x,x,n,l\n"a,b","",,[1]\n1\n'
    )


def test_query_comes_from_an_argument_or_a_file(trotter):
    trotter.write("query.sql", "\ufeff-- a; comment\r\nSELECT 1 AS n;\r\n")
    for arguments in ["SELECT 1 AS n"], ["-f", "query.sql"]:
        assert trotter.command("sql", *arguments).stdout == "n\n1\n"
    assert trotter.command("sql", "SELECT", "1").returncode == 2


def test_a_plan_is_drawn_and_not_quoted(sql):
    plan = sql.text("EXPLAIN SELECT 1")
    assert "Projection" in plan and '"' not in plan


def test_a_failure_stops_later_statements(sql):
    assert "nowhere" in sql.error("FROM nowhere; COPY (SELECT 1) TO 'later.csv'")
    assert not (sql.trotter.folder / "later.csv").exists()


def test_sketches_last_in_a_database(sql):
    sql.text("CREATE TABLE t AS SELECT quantile_sketch(x) s FROM range(9) r(x)", "--database=d.db")
    assert sql.text("SELECT sketch_quantile(s, 1) top FROM t", "--database=d.db") == "top\n8.0\n"


# Aggregates


def test_statistics_agree_with_naive_ones_across_threads(sql):
    draw = random.Random(1)
    values = [round(draw.lognormvariate(0, 1), 2) for _ in range(3001)]
    sql.trotter.write("x.csv", "x\n" + "\n".join(map(str, values)))
    found = sql.row("""
        SET threads = 4; CREATE TABLE t AS SELECT x FROM 'x.csv', range(101);
        SELECT exact_quantile(x, 0.5), population_variance(x), empirical_entropy(x),
               distinct_count(x), sketch_rank(quantile_sketch(x), 1) FROM t""")
    shares = [count / len(values) for count in collections.Counter(values).values()]
    assert [float(each) for each in found] == [
        statistics.median(values),
        pytest.approx(statistics.pvariance(values)),
        pytest.approx(-sum(share * math.log(share) for share in shares)),
        len(shares),
        pytest.approx(sum(value <= 1 for value in values) / len(values), abs=0.002),
    ]


@pytest.mark.parametrize(
    "call",
    [
        "exact_quantile(x, [0.1, 0.5])",
        "streaming_quantile(x, 0.5)",
        "distinct_count(x)",
        "round(population_variance(x) {over}, 6)",
        "round(conditional_entropy(x, i % 2) {over}, 9)",
        "sessions(x, 2)",
        "len(pagerank(x, i) {over})",
        "list_sort(weighted_sample(x, 1, 100) {over})",
        "detect_anomalies(i, x)",
    ],
)
def test_a_window_gives_what_a_group_of_its_rows_gives(sql, call):
    call = call if "{over}" in call else call + " {over}"
    window = call.format(over="OVER (ORDER BY i ROWS 70 PRECEDING)")
    assert sql.row(f"""
        CREATE TABLE t AS SELECT i, if(i % 11 = 5, NULL, i * i % 37) AS x FROM range(200) r(i);
        SELECT count(*), count(*) FILTER (windowed IS DISTINCT FROM grouped)
        FROM (SELECT i AS last, {window} AS windowed FROM t)
        JOIN (SELECT last, {call.format(over="")} AS grouped FROM t
              JOIN range(200) r(last) ON i BETWEEN last - 70 AND last GROUP BY last) USING (last)
        """) == ["200", "0"]


def test_aggregates_take_order_distinct_and_filter(sql):
    assert sql.row("""
        SELECT exact_quantile(x, 0.5 ORDER BY x DESC), exact_quantile(DISTINCT x, 0.5),
               exact_quantile(x, 0.5) FILTER (x > 1), max(n)
        FROM (SELECT x, session_count(x, 1) OVER () n FROM unnest([1, 1, 1, 4, 9]) t(x))
        """) == ["1.0", "4.0", "6.5", "3"]


def test_settings_may_differ_between_groups_but_not_within_one(sql):
    query = "SELECT exact_quantile(x, x % 2) FROM range(10) t(x)"
    assert sql.rows(query + " GROUP BY x % 2 ORDER BY 1") == [["0.0"], ["9.0"]]
    assert "must be the same in all rows" in sql.error(query)


def test_no_rows_give_null_or_zero(sql):
    calls = """exact_quantile(x, 0.5), streaming_quantile(x, [0.5]), population_variance(x),
        empirical_entropy(x), count_entropy(x), sessions(x, 1), pagerank(x, x),
        detect_anomalies(x, x), sketch_merge(x::VARCHAR::BLOB), distinct_count(x),
        session_count(x, 1)"""
    for rows in "range(0)", "(SELECT NULL::BIGINT)":
        assert sql.row(f"SELECT {calls} FROM {rows} t(x)") == [""] * 9 + ["0", "0"]


def test_null_and_empty_arguments(sql):
    nulls = """sessionize(x::BIGINT[], 1), rad(x::DOUBLE[], 2, 1), rad([]::DOUBLE[], 2, 1),
        lsh_cosine([]::DOUBLE[], 1, 1), lsh_l2([1, x::INT], 1, 1, 1), sketch_count(x::BLOB),
        sketch_rank(x::BLOB, 1), wilson_interval(1, x::INT), sample_by_key(x, 0.5),
        pmml_score(x, {a: 1}), pmml_predict('fare.pmml', x::STRUCT(miles INT)),
        pmml_predict('fare.pmml', {miles: NULL}), pmml_predict('fare.pmml', NULL)"""
    empties = """sessionize([]::BIGINT[], 1), list_anomalies([]::DOUBLE[]),
        weighted_positions([0, NULL], 2, 1), sessionize([NULL, 3], 1)"""
    assert sql.row(f"SELECT {nulls}, {empties} FROM unnest([NULL::VARCHAR]) t(x)") == (
        [""] * 13 + ["[]", "[]", "[]", "[NULL, 1]"]
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("exact_quantile(1, 95)", "write the 95th percentile as 0.95"),
        ("exact_quantile(1, [0.5, NULL])", "'fractions' cannot be NULL"),
        ("quantile_sketch(1, 3)", "'width' must be from 16"),
        ("sketch_count('junk'::BLOB)", "not a sketch of Trotter's"),
        ("sketch_rank(distinct_sketch(1), 1)", "a sketch of distinct values"),
        ("sketch_union(distinct_sketch(1), quantile_sketch(1))", "cannot be merged"),
        ("sketch_union(quantile_sketch(1, 99), quantile_sketch(1))", "widths 99 and 16384"),
        ("distinct_count([1])", "cast it to VARCHAR"),
        ("wilson_interval(1, 2, 0.05)", "0.95 gives a 95% interval"),
        ("wilson_interval(3, 2)", "wilson_interval: "),
        ("sessions(1, 'soon')", "'soon' is not a timeout"),
        ("sessions(now(), INTERVAL (-1) DAY)", "'timeout' cannot be negative"),
        ("pagerank(1, 2, -1)", "not negative"),
        ("detect_anomalies('infinity'::TIMESTAMP, 1)", "a time is infinite"),
        ("lsh_l1([1], 0, 1, 1)", "width must be above 0"),
        ("rad(['a'::VARCHAR], 1, 1)", "No function matches"),
        ("pmml_score('churn.pmml', 5)", "'row' must be a struct"),
        ("pmml_score('churn.pmml', {cals: 1, plan: 'x'})", "if 'cals' is meant"),
        ("pmml_score('churn.pmml', {calls: [1], plan: 'x'})", "the field 'calls' must be a number"),
        ("pmml_predict('churn.pmml', {calls: 1, plan: 'x'})", "use pmml_classify"),
        ("pmml_probability('churn.pmml', {calls: 1, plan: 'x'}, 'si')", "for the class 'si'"),
        ("pmml_describe('absent.pmml')", "absent.pmml"),
        ("pmml_describe('customers.csv')", "customers.csv: "),
    ],
)
def test_mistakes_get_plain_errors(sql, call, message):
    assert message in sql.error(f"SELECT {call}")


def test_equal_values_count_once_whatever_their_types(sql):
    numbers = ["7::" + kind for kind in ("TINYINT", "UBIGINT", "HUGEINT", "DOUBLE", "DECIMAL(9,2)")]
    uuid = "'fa3e4567-e89b-12d3-a456-426614174000'"
    groups = [
        numbers,
        [uuid, uuid + "::UUID"],
        ["'b'", "'b'::ENUM('a', 'b')", "'b'::BLOB"],
        ["'-100000000000000000000'", "-(10::HUGEINT * 10000000000000000000)"],
        ["'0999-05-06'", "DATE '0999-05-06'"],
        ["'1969-05-06T07:08:09.5'"]
        + [f"'1969-05-06 07:08:09.5'::TIMESTAMP{unit}" for unit in ("", "_MS", "_NS")],
        ["{a: 1, b: 'x'}", "{c: 1.0, d: 'x'}"],
    ]
    parts = [f"SELECT distinct_sketch({value}) s" for group in groups for value in group]
    query = f"SELECT sketch_count(sketch_merge(s)) FROM ({' UNION ALL '.join(parts)})"
    assert sql.row(query) == [str(len(groups))]


def test_times_of_every_type_have_sessions(sql):
    calls = [
        f"session_count((DATE '2031-01-01' + 2 * x::INT)::{kind}, {timeout})"
        for kind in ("DATE", "TIMESTAMP_S", "TIMESTAMP_NS", "TIMESTAMPTZ")
        for timeout in ("INTERVAL 1 DAY", "'2d'")
    ]
    assert sql.row(f"SELECT {', '.join(calls)} FROM range(3) t(x)") == ["3", "1"] * 4


def test_samples_follow_the_weights(sql):
    fresh, seeded = sql.row("""
        SELECT avg(drawn[1]), avg(weighted_positions([1, 3], 1, g)[1] - 1) FROM (
            SELECT g, weighted_sample(x, 1 + 2 * x, 1) drawn FROM range(2) t(x), range(20000) r(g)
            GROUP BY g)""")
    assert (float(fresh), float(seeded)) == pytest.approx((0.75, 0.75), abs=0.025)


# The same results as the other hosts


def test_pig_gives_the_same(sql):
    draw = random.Random(2)
    values = [round(draw.gauss(i % 7, 0.3), 3) + 9 * (i == 30) for i in range(63)]
    sql.trotter.write("v.txt", "".join(f"{i}\t{value}\n" for i, value in enumerate(values)))
    pig = sql.trotter.rows("""
        DEFINE RAD org.surus.pig.RAD('v', '9', '7');
        DEFINE Kept datafu.pig.sampling.SampleByKey('0.4', 'salt');
        DEFINE Hash datafu.pig.hash.lsh.L2PStableHash('2', '3', '2', '1', '5');
        t = LOAD 'v.txt' AS (i:long, v:double);
        parts = FOREACH (GROUP t ALL) { sorted = ORDER t BY i; GENERATE FLATTEN(RAD(sorted)); };
        out = FOREACH parts GENERATE rsvd_s, Kept(i), FLATTEN(Hash(TOTUPLE(i, v)).hash);
        DUMP out;""")
    ours = sql.rows("""
        SELECT unnest(rad(list(v ORDER BY i), 9, 7)).rsvd_s,
               unnest(list(sample_by_key(i, 0.4, 'salt') ORDER BY i)),
               unnest(list(lsh_l2([i, v], 3, 2, 1, 5)[1] ORDER BY i))
        FROM read_pig_storage('v.txt', schema = 'i:long, v:double')""")
    assert [json.loads(f"[{','.join(row)}]") for row in ours] == [
        json.loads(f"[{row[1:-1]}]") for row in pig
    ]


def test_the_anomalies_command_gives_the_same(sql):
    sql.text("""COPY (SELECT TIMESTAMP '2031-01-01' + to_hours(i) AS time,
        i % 24 + hash(i) % 5 + 50 * (i = 300)::INT AS n FROM range(500) t(i)) TO 'n.csv'""")
    assert sql.trotter.command("anomalies", "n.csv", "-o", "judged.csv").returncode == 0
    assert sql.row("""
        SELECT count(*), count(*) FILTER (is_anomaly), bool_and(is_anomaly = anomaly),
               max(abs(ours.score - theirs.score)) < 0.01
        FROM (SELECT unnest(detect_anomalies(time, n), recursive := true) FROM 'n.csv') ours
        JOIN 'judged.csv' theirs USING (time)""") == ["500", "1", "true", "true"]


# PMML


def test_whole_score_and_invalid_rows(sql):
    assert sql.rows("""
        SELECT unnest(pmml_score('churn.pmml', t))
        FROM (VALUES (5, 'basic', [1]), (5, 'gold', [2])) t("CALLS", plan, other)""") == [
        ["yes", "", "{no=0.25, yes=0.75}", "{risk=0.75}", "{}", ""],
        ["", "", "", "", "", "the value of 'plan' is not one that the model allows"],
    ]


def test_a_batch_of_scores_is_what_each_row_gets_alone(sql):
    """The first rows have one model, with runs of NULLs; in the rest it changes with every row."""
    model = (sql.trotter.folder / "churn.pmml").read_text()
    texts = """<OutputField name="a long name for the plan" dataType="string"
        feature="transformedValue"><Apply function="concat"><Constant dataType="string">
        a text that is long</Constant><FieldRef field="calls"/></Apply></OutputField>
        <OutputField name="again" dataType="string" feature="predictedValue"/></Output>"""
    sql.trotter.write("texts.pmml", model.replace("</Output>", texts))
    assert sql.row("""
        CREATE TABLE t AS SELECT i, i % 700 AS calls, ['basic', 'plus', 'gold'][i % 3 + 1] AS plan,
            ['texts.pmml', 'churn.pmml', NULL][
                CASE WHEN i > 4500 THEN i % 3 + 1 WHEN i BETWEEN 30 AND 200 THEN 3 ELSE 1 END] AS m
            FROM range(5000) r(i);
        CREATE MACRO scored(m, i, calls, plan) AS
            pmml_score(m, if(i % 17 = 0, NULL, {calls: calls, plan: plan}));
        CREATE TABLE together AS SELECT i, scored(m, i, calls, plan) s FROM t;
        CREATE TABLE alone AS SELECT i, scored(repeat('./', i % 2) || m, i, calls, plan) s FROM t;
        SELECT count(*) FILTER (a.s IS DISTINCT FROM b.s),
               count(*) FILTER ((a.s IS NULL) != (m IS NULL OR i % 17 = 0)),
               count(*) FILTER (a.s IS NOT NULL AND (a.s.error IS NULL) = (plan = 'gold')),
               count(*) FILTER (a.s.text_outputs['again'] != a.s.label),
               bool_and(a.s.text_outputs['a long name for the plan'] LIKE '%long' || calls)
        FROM together a JOIN alone b USING (i) JOIN t USING (i)""") == ["0"] * 4 + ["true"]


def test_each_row_may_have_its_own_model(sql):
    assert sql.row("""
        CREATE TABLE models AS SELECT i, replace(content, '"3"', '"' || i || '"') AS model
            FROM read_text('fare.pmml'), range(300) t(i);
        SELECT count(*) FILTER (pmml_predict(model, {miles: 2}) = i + 5)
        FROM range(900) r(n) JOIN models ON i = n % 300""") == ["900"]


def test_model_may_be_gzipped_and_is_read_again_by_each_query(sql):
    model = (sql.trotter.folder / "fare.pmml").read_bytes()
    sql.trotter.write("fare.gz", gzip.compress(model))
    predict = "SELECT pmml_predict('fare.pmml', {miles: 2}) AS n;"
    assert sql.text(f"""
        SELECT pmml_predict(content, {{miles: 2}}) AS n FROM read_blob('fare.gz'); {predict}
        COPY (SELECT replace(content, '"3"', '"4"') FROM read_text('fare.pmml'))
        TO 'fare.pmml' (HEADER false, QUOTE ''); {predict}""").split()[1::2] == [
        "8.0",
        "8.0",
        "9.0",
    ]


def test_model_that_fails_its_own_verification_is_refused(sql):
    records = """<ModelVerification><VerificationFields><VerificationField field="miles"/>
        <VerificationField field="fare"/></VerificationFields><InlineTable>
        <row><miles>2</miles><fare>1</fare></row></InlineTable></ModelVerification>"""
    model = (sql.trotter.folder / "fare.pmml").read_text()
    sql.trotter.write("wrong.pmml", model.replace("</RegressionM", records + "</RegressionM"))
    assert "pass false" in sql.error("SELECT pmml_predict('wrong.pmml', {miles: 2})")
    assert sql.row("SELECT pmml_predict('wrong.pmml', {miles: 2}, false)") == ["8.0"]


# Pig's files


def test_every_pig_type_is_read(sql):
    sql.trotter.write("all.txt", "1|x|2031-05-06T07:00+02:00|(2,2031-05-06T00:00Z)|[k#v]|1.50\n\n?")
    schema = "n:int, u, at:datetime, t:(a:long, d:datetime), m:[], big:bigdecimal"
    assert sql.rows(f"""
        SELECT n, u, epoch("at"), t.a, t.d[:10], m['k'], big
        FROM read_pig_storage('all.txt', delimiter = '|', schema = '{schema}', strict = false)
        """) == [
        ["1", "x", "1935810000.0", "2", "2031-05-06", "v", "1.50"],
        [""] * 7,
        [""] * 7,
    ]


def test_stored_folder_brings_its_schema(sql):
    sql.trotter.rows("""a = LOAD 'baskets.txt' AS (name:chararray, items:{(p:chararray, n:int)});
        STORE a INTO 'out.gz' USING PigStorage('\\t', '-schema');""")
    assert sql.row("SELECT sum(items[1].n), count(*) FROM read_pig_storage('out.gz')") == ["2", "2"]
    assert sql.row("SELECT count(*) FROM read_pig_storage('out.gz/part-*')") == ["2"]


def test_text_that_does_not_convert_is_counted_across_threads(sql):
    for part in range(4):  # more than one split's worth
        sql.trotter.write(f"in/part-{part}", ("x" * 1000 + "\t1\n") * 10000 + "y\tmany\n")
    query = "SET threads = 4; SELECT sum(n) FROM read_pig_storage('in', schema = 's, n:int'{})"
    assert "4 values of field 'n'" in sql.error(query.format(""))
    assert sql.row(query.format(", strict = false")) == ["40000"]


def test_without_a_schema_a_row_is_a_list(sql):
    sql.trotter.write("ragged.txt", "a\t\tc\nd\n")
    assert sql.rows("FROM read_pig_storage('ragged.txt')") == [["[a, NULL, c]"], ["[d]"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("'basket.txt'", "did you mean 'baskets.txt'?"),
        ("NULL", "the path is empty"),
        ("'baskets.txt', schema = 'a:int b'", "at character 7 of the schema"),
        ("'baskets.txt', schema = 'a, b:bag{}'", "does not name its fields"),
        ("'baskets.txt', schema = 'a:int'", "Ada"),
        ("'customers.csv', schema = 'name, calls:int'", "another delimiter"),
    ],
)
def test_mistakes_in_reading(sql, arguments, message):
    assert message in sql.error(f"FROM read_pig_storage({arguments})")


# Access


@pytest.mark.parametrize(
    "query",
    [
        "SELECT pmml_describe('fare.pmml')",
        "FROM read_pig_storage('baskets.txt')",
        "FROM read_pig_storage('basket.txt')",
        "FROM read_pig_storage('open/../baskets.txt')",
        "FROM read_pig_storage('open/a.txt,baskets.txt')",
        "FROM read_pig_storage('open/{../baskets.txt}')",
        "FROM read_pig_storage('open/linked')",
        "EXECUTE early",
    ],
)
def test_files_outside_the_allowed_folders_are_refused(sql, query):
    sql.trotter.write("open/a.txt", "fine\n")
    (sql.trotter.folder / "open" / "linked").mkdir()
    (sql.trotter.folder / "open" / "linked" / "part-0").symlink_to("../../baskets.txt")
    confine = f"""PREPARE early AS FROM read_pig_storage('baskets.txt');
        SET allowed_directories = ['{sql.trotter.folder}/open'];
        SET enable_external_access = false; FROM read_pig_storage('open/a.txt');"""
    done = sql.trotter.command("sql", stdin=confine + query)
    assert (done.returncode, done.stdout) == (1, "fields\n[fine]\n")
    assert re.search("disabled by configuration|need enable_external_access", done.stderr)
