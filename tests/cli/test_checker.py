"""Mistakes in a script are reported before any data is read, in the script's own terms."""

import pytest

LOAD = "visits = LOAD 'absent.tsv' AS (user:chararray, url:chararray, latency:int);\n"


def test_a_message_says_where_what_and_what_to_try(trotter):
    assert trotter.error(LOAD + "slow = FILTER visits BY latncy > 250;\nDUMP slow;") == (
        "script.pig:2:25: error: relation 'visits' has no field 'latncy'\n"
        " 2 | slow = FILTER visits BY latncy > 250;\n"
        "   |                         ^~~~~~\n"
        "   = hint: did you mean 'latency'? The fields are user, url and latency.\n"
    )


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("r = FILTER visit BY latency > 1;", "did you mean 'visits'?"),
        ("r = FOREACH visits GENERATE $3;", "has no field $3"),
        ("r = FOREACH (GROUP visits BY url) GENERATE latency;", "did you mean 'visits.latency'?"),
        ("r = FOREACH visits GENERATE COUNT(visits);", "is a relation, and not a field"),
        ("r = FOREACH visits GENERATE user + url;", "CONCAT joins text"),
        ("r = FOREACH visits GENERATE latency % 2.0;", "takes whole numbers"),
        ("r = FOREACH visits GENERATE (latency > 1 ? 1 : 'a');", "an earlier one is an int"),
        ("r = FOREACH visits GENERATE url.host;", "is a chararray, which has no fields"),
        ("r = FOREACH visits GENERATE url#'host';", "a map is needed here"),
        ("r = FOREACH visits GENERATE (bag{})url;", "cannot be cast"),
        ("r = FOREACH visits GENERATE user AS (a, b);", "AS names 2 fields, but this gives 1"),
        ("r = FOREACH visits GENERATE latency .. user;", "the range ends before it starts"),
        ("r = FOREACH visits { d = DISTINCT url; GENERATE d; };", "takes a bag"),
        ("r = FILTER visits BY latency;", "a boolean is needed here"),
        ("r = LIMIT visits latency;", "there is no row here"),
        ("r = JOIN visits BY url, visits BY url;", "is an input twice"),
        (
            "r = JOIN visits BY url, (LOAD 'b' AS (n:int)) BY n;",
            "an earlier input's is a chararray",
        ),
        ("r = JOIN visits BY url LEFT, (LOAD 'b') BY $0;", "needs a schema"),
        ("r = COGROUP visits BY (url, user), (LOAD 'b') BY $0;", "the same number of keys"),
        ("r = UNION ONSCHEMA visits, (LOAD 'b' AS (url:int));", "'url' is an int here"),
        ("r = FOREACH (LOAD 'b') GENERATE url;", "it has no schema"),
        ("r = STREAM visits THROUGH tidy;", "there is no command 'tidy'"),
        ("r = LOAD 'b' USING PigStorge();", "did you mean 'PigStorage'?"),
        ("r = LOAD 'hdfs://cluster/b';", "--root"),
        ("SET trotter.treads 2;", "there is no setting"),
        ("SET trotter.memory_limit 'lots';", "a size, such as 512MB"),
    ],
)
def test_each_kind_of_mistake_is_explained(trotter, statement, words):
    message = trotter.error(LOAD + statement)
    assert message.startswith("script.pig:2:") and words in message
    assert message.count("error:") == 1


def test_a_missing_jar_matters_only_when_a_class_is_missing(trotter):
    assert trotter.rows("REGISTER mine.jar; DEFINE Unused com.example.Unused();") == []
    message = trotter.error(
        "REGISTER mine.jar;\n" + LOAD + "r = FOREACH visits GENERATE com.example.Tidy(url);"
    )
    assert "com.example.Tidy" in message and "mine.jar" in message


def test_every_mistake_is_listed_and_none_echoes(trotter):
    script = """a = FOREACH visits GENERATE nope(url) AS host, user, latency;
        b = FILTER a BY host == 'x' AND host.$0 > 1;
        c = FOREACH (GROUP b BY host) GENERATE group, SUM(b.latncy);
        d = FOREACH missing GENERATE anything, Lower(whatever);
        STORE d INTO 'out';"""
    lines = [
        line for line in trotter.error(LOAD + script, "-check").split("\n") if "error:" in line
    ]
    assert [line.split("'")[-2] for line in lines] == ["nope", "latncy", "missing", "Lower"]


def test_nothing_runs_before_a_later_mistake(trotter):
    trotter.write("keep/file", "x")
    trotter.error("rmf keep;\na = LOAD 'keep';\nb = FOREACH a GENERATE name;")
    assert (trotter.folder / "keep/file").exists()


def test_nested_aliases_that_double_are_refused_quickly(trotter):
    block = "x = latency;" + "x = x + x;" * 40
    message = trotter.error(LOAD + f"r = FOREACH visits {{ {block} GENERATE x; }};")
    assert "passes the limit" in message


def test_bags_that_nest_too_deep_are_refused(trotter):
    script = "g = GROUP visits ALL;" + "g = GROUP g ALL;" * 200
    assert "nest deeper than the limit" in trotter.error(LOAD + script)


def test_names_resolve_in_a_wide_schema(trotter):
    fields = ", ".join(f"f{i}:int" for i in range(5000))
    joined = f"""a = LOAD 'x' AS ({fields}); b = LOAD 'y' AS (f7:long, own:long);
        j = JOIN a BY f0, b BY own; u = UNION ONSCHEMA j, (LOAD 'z' AS (f4999:double));"""
    script = joined + "r = FOREACH u GENERATE f4999, f12, b::f7, own; DESCRIBE r;"
    assert trotter.rows(script) == ["r: {f4999: double,a::f12: int,b::f7: long,b::own: long}"]
    ambiguous = trotter.error(joined + "r = FOREACH j GENERATE f7;")
    assert "write a::f7 ($7) or b::f7 ($5000)" in ambiguous


def test_a_flood_of_mistakes_is_cut_short(trotter):
    message = trotter.error(LOAD + f"r = FOREACH visits GENERATE {'1 + nope, ' * 2000} 1;")
    assert message.count("has no field") == 1000
    assert "the rest are not listed" in message
