"""The grammar's loose ends, and its limits."""

import pytest

LOAD = "a = LOAD 'in.tsv' AS (n:int, s:chararray);\n"
ROWS = ["(1,x)", "(2,y)"]


@pytest.fixture(autouse=True)
def data(trotter):
    trotter.write("in.tsv", "1\tx\n2\ty\n")


@pytest.mark.parametrize(
    "script",
    [
        "DUMP a\n",
        "b = a;; dump @;;",
        "\\d",
        "REGISTER lib/*.jar\nREGISTER '/no/such.jar';\nDUMP a -- */",
        "SET job.name 'a; b'\nset mapred.tasks 4;\nDUMP a",
        "DEFINE Unused com.example.Nothing;\nDUMP a",
        "COUNT = a; In = COUNT; rank = In; ls = rank; set = ls; DUMP set",
        "=> FILTER a BY n gte 1 and s neq 'z'; DUMP @",
        "b = (FILTER (FOREACH a GENERATE $0..) BY NOT NOT n IN (1, 2) PARALLEL 3); DUMP b",
        "b = FOREACH a { GENERATE ..s; } DUMP b",
        "b = FOREACH a { m = n; m = m + 0;; GENERATE m, s PARALLEL 2; } PARALLEL 2; DUMP b",
        "b = FOREACH a GENERATE n AS (rank:int), s AS cube; c = ORDER b BY (rank ASC); DUMP c",
        "b = FOREACH a GENERATE n /* ; */, -- '\n s; DUMP b",
        "b = DISTINCT a PARTITION BY com.example.Parts PARALLEL 2; c = ORDER b BY *; DUMP c",
        "DUMP a\nquit\nthis is never read",
    ],
)
def test_loose_forms(trotter, script):
    assert trotter.rows(LOAD + script) == ROWS


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1 + 2 * 3 - 4 % 3, 8 / 2 / 2, - -1, 2 - -1", "6,2,1,3"),
        ("-2147483648, 5L, .5, 1e3, 2.5F, 12BI, 1.50BD", "-2147483648,5,0.5,1000.0,2.5,12,1.50"),
        ("(1), (-1), (n), ((n + 0)), (1, 'a'), {(1), (2)}", "(1),-1,1,1,(1,a),{(1),(2)}"),
        ("['k'#1, 'k'#-2]#'k', ['k', n]#'k', {n}, (n, s).$1", "-2,1,{(1)},x"),
        (r"'a\tb\\\'\u00e9\uD83D\uDE00', SIZE('\u0000')", "a\tb\\'é😀,1"),
        ("(long)-n, (double)n / 2, (chararray)(n + 1)", "-1,0.5,2"),
        ("(n == 1 ? 'a' : 'b'), n > 1 ? 1 : n < 1 ? 2 : 3", "a,3"),
        ("CASE n WHEN 2 THEN 'a' END, CASE WHEN s IS NOT NULL THEN 1 ELSE 2 END", ",1"),
        ("STRSPLIT('p q', ' ').$0, org.apache.pig.builtin.UPPER(s), TOBAG($1..)", "p,X,{(x)}"),
    ],
)
def test_expressions(trotter, expression, value):
    script = f"{LOAD} b = FOREACH (FILTER a BY n == 1) GENERATE {expression}; DUMP b;"
    assert trotter.rows(script) == [f"({value})"]


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_scripts_as_editors_save_them(trotter, line_end):
    script = f"\ufeff%default f in.tsv\n-- note\n{LOAD.replace('in.tsv', '$f')}DUMP a\n"
    assert trotter.rows(script.replace("\n", line_end)) == ROWS
    assert "script.pig:5:6:" in trotter.error((script + "DUMP b\n").replace("\n", line_end))


def test_utf16_is_named(trotter):
    assert "UTF-16" in trotter.error(LOAD.encode("utf-16"))


def test_a_constructor_argument_may_span_lines(trotter):
    assert trotter.rows(f"DEFINE F com.example.F('a\nb', 'c');\n{LOAD}DUMP a") == ROWS


def test_long_chains_of_conditions_are_not_deep(trotter):
    chain = " OR ".join(f"n == {i}" for i in range(2, 1200))
    assert trotter.rows(f"{LOAD} b = FILTER a BY {chain}; DUMP b") == ROWS[1:]


def test_the_deepest_expression_is_taken(trotter):
    done = trotter.run(f"{LOAD} b = FOREACH a GENERATE {' + '.join(['n'] * 1000)};", "-check")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "relation",
    [
        "FOREACH a GENERATE " + " + ".join(["n"] * 1001),
        "FOREACH a GENERATE " + "(" * 100_000 + "n",
        "FOREACH a GENERATE " + "- " * 100_000 + "n",
        "FILTER a BY " + "NOT " * 100_000 + "true",
        "FOREACH a GENERATE " + "true ? 1 : " * 100_000 + "1",
        "FOREACH a GENERATE n" + ".$0" * 100_000,
        "DISTINCT (" * 100_000,
    ],
    ids=lambda relation: relation[:30],
)
def test_nesting_has_a_limit(trotter, relation):
    message = trotter.error(f"{LOAD}b = {relation};")
    assert "more than 1000 levels" in message
    assert len(message) < 1000


def test_a_repeated_case_subject_has_a_limit(trotter):
    nested = "CASE " * 40 + "n" + " WHEN 1 THEN 1 WHEN 2 THEN 2 END" * 40
    assert "more than 1000000 parts" in trotter.error(f"{LOAD}b = FOREACH a GENERATE {nested};")


def test_the_list_of_mistakes_has_a_limit(trotter):
    assert trotter.error("a = ;" * 5000).count("error:") == 1001


def test_size_has_a_limit(trotter):
    assert "limit of 16 MiB" in trotter.error(" " * (17 << 20))
    assert "limit of 16 MiB" in trotter.error("%declare p 'xx'\n" + "%declare p '$p$p'\n" * 60)


def test_a_comment_in_a_schema_ends_at_any_line_end(trotter):
    script = "a = LOAD 'in' AS (n:int, -- the count\r s:chararray);\rDESCRIBE a;"
    assert trotter.rows(script) == ["a: {n: int,s: chararray}"]


def test_a_string_saved_as_windows_1252_is_refused_but_a_comment_is_not(trotter):
    assert trotter.rows(("-- café\n" + LOAD + "DUMP a;").encode("cp1252")) == ROWS
    message = trotter.error((LOAD + "b = FILTER a BY s == 'café'; DUMP b;").encode("cp1252"))
    assert message.startswith("script.pig:2:22:") and "not UTF-8" in message


@pytest.mark.parametrize("statement", ["b\u00a0= a;", "b =\u00a0a;", "DUMP\u00a0a;"])
def test_a_no_break_space_is_named(trotter, statement):
    assert "no-break space" in trotter.error(LOAD + statement)


def test_a_constant_that_a_cast_loses_is_warned_of(trotter):
    done = trotter.run(LOAD + "b = FOREACH a GENERATE (int)3e10; DUMP b;")
    assert done.stdout == "()\n()\n" and "does not convert to int" in done.stderr
