"""Built-in functions where the conformance cases cannot speak: mistakes, corrections and models."""

import random

import pytest

PIGGYBANK = "org.apache.pig.piggybank.evaluation"
ONE_ROW = "r = LOAD 'in.tsv' AS (n:int, s:chararray, b:{(x:int, y:int)}, raw);\n"


def generate(trotter, expression, define=None):
    trotter.write("in.tsv", "7\t(\t{(1,2),(3,4)}\tjunk\n")
    definition = f"DEFINE F {define};\n" if define else ""
    return f"{definition}{ONE_ROW}o = FOREACH r GENERATE {expression};\nDUMP o;"


@pytest.mark.parametrize(
    "define, expression, words",
    [
        (None, "SUBSTRING(s, 'a', 2)", "it takes (text:chararray, start:int, stop:int)"),
        (None, "UPPER(s, s)", "UPPER cannot take (chararray, chararray)"),
        (None, "Tokenize(s)", "TOKENIZE"),
        (None, "Stitch(b)", f"{PIGGYBANK}.Stitch"),
        ("UPPER('tr')", "F(s)", "takes no constructor arguments"),
        ("TOP('up')", "F(1, 0, b)", "must be 'DESC' or 'ASC', not 'up'"),
        (None, "TOP(1, 2, b)", "no field 2"),
        (None, "TOMAP('a', 1, 'b')", "key with no value"),
        (None, "TOMAP(n, s)", "chararray keys"),
        (None, "REGEX_EXTRACT(s, '(a', 1)", "'(a' is not valid"),
        (None, "(s MATCHES '[a' ? 1 : 0)", "'[a' is not valid"),
        (None, "SPRINTF('%s %s', s)", "no argument for %s"),
        (None, "SPRINTF('100%', s)", "a percent sign is %%"),
        (None, "SPRINTF('%9999999s', s)", "width or precision"),
        (f"{PIGGYBANK}.Over('int')", "F(b, 'median')", "sum(TYPE)"),
        (f"{PIGGYBANK}.Over('int')", "F(b, 'rank')", "ordering fields"),
        (f"{PIGGYBANK}.Over('int')", "F({(1.5)}, 'sum(int)')", "first field is double"),
        ("BuildBloom('md5', '10', '0.1')", "F(b)", "'jenkins' or 'murmur'"),
        ("BuildBloom('murmur', '10', '0')", "F(b)", "between 0 and 1"),
        ("HiveUDF('sin')", "F(s)", "Hive function"),
        (None, f"CubeDimensions({', '.join(['1'] * 17)})", "at most 16"),
    ],
)
def test_mistake_is_found_before_any_data_is_read(trotter, define, expression, words):
    message = trotter.error(generate(trotter, expression, define), "-check")
    assert words in message
    assert "script.pig:" in message


@pytest.mark.parametrize(
    "expression, words",
    [
        ("REGEX_EXTRACT('a', s, 0)", "'(' is not valid"),
        ("SPRINTF('%d', s)", "%d cannot format the chararray ("),
        ("TOP(-n, 0, b)", "cannot keep -7"),
        ("COV(b.x, {(1.0)})", "2 and 1 values"),
        ("Bloom(raw, n)", "no Bloom filter"),
        (f"{PIGGYBANK}.string.LookupInFiles(s, 'gone.txt')", "gone.txt"),
    ],
)
def test_bad_value_ends_the_run_at_its_call(trotter, expression, words):
    message = trotter.error(generate(trotter, expression))
    assert words in message
    assert "script.pig:2" in message


def test_malformed_pattern_in_replace_gives_null_and_a_warning(trotter):
    done = trotter.run(generate(trotter, "REPLACE('a(', s, '')"))
    assert (done.returncode, done.stdout) == (0, "()\n")
    assert "'(' is not valid" in done.stderr


@pytest.mark.parametrize(
    "expression, result",
    [
        (f"{PIGGYBANK}.string.Reverse('a🌲b')", "b🌲a"),
        (f"{PIGGYBANK}.string.Stuff('ac', 1, 0, 'b')", "abc"),
        (f"{PIGGYBANK}.Stitch(b, {{(9)}}, b.y)", "{(1,2,9,2),(3,4,,4)}"),
        (f"{PIGGYBANK}.Over(b, 'last_value', 0, 5)", "{(3),(3)}"),
        ("SUBSTRING('🌲🌲', 1, 3)", "??"),
        ("COV({(1), (null), (3)}, {(2), (5), (6)})", "{(var0,var1,2.0)}"),
        ("COV({(1e9), (1000000002.0)}, {(1e9), (1000000002.0)})", "{(var0,var1,1.0)}"),
        ("SPRINTF('%.1f %tF', n, ToDate('2031-05-06'))", "7.0 2031-05-06"),
        ("DIFF(null, b)", "{(1,2),(3,4)}"),
        ("TOMAP('a', 1, null, 2)", "[a#1]"),
        ("UPPER(TOTUPLE('a'))", "A"),
        ("REGEX_SEARCH('a1b22', '[0-9]+')", "{(1),(22)}"),
    ],
)
def test_answers_where_pig_fails_or_is_wrong(trotter, expression, result):
    assert trotter.rows(generate(trotter, expression)) == [f"({result})"]


def test_bloom_filter_is_stored_and_read_back(trotter):
    trotter.write("keys.txt", "".join(f"{n}\n" for n in range(0, 3000, 3)))
    trotter.write("all.txt", "".join(f"{n}\n" for n in range(3000)))
    rows = trotter.rows("""
        DEFINE Build BuildBloom('jenkins', '1000', '0.01');
        keys = LOAD 'keys.txt' AS (n:int);
        filter_bits = FOREACH (GROUP keys ALL) GENERATE Build(keys.n);
        STORE filter_bits INTO 'bloom';
        exec;
        DEFINE Known Bloom('bloom');
        numbers = LOAD 'all.txt' AS (n:int);
        kept = FILTER numbers BY Known(n);
        DUMP kept;
    """)
    assert {f"({n})" for n in range(0, 3000, 3)} <= set(rows)
    assert len(rows) < 1060


def bag_of(values):
    return "{" + ",".join(f"({'' if value is None else value})" for value in values) + "}"


def test_over_agrees_with_a_naive_window(trotter):
    rng = random.Random(1)
    models = {"sum(long)": sum, "min(int)": min, "max(int)": max}
    lines, expected = [], []
    for _ in range(200):
        values = [rng.choice([None, *range(-9, 10)]) for _ in range(rng.randrange(1, 14))]
        before, after = rng.randrange(-1, 5), rng.randrange(-1, 5)
        frames = [
            values[0 if before < 0 else max(0, i - before) : None if after < 0 else i + after + 1]
            for i in range(len(values))
        ]
        known = [[value for value in frame if value is not None] for frame in frames]
        bags = [bag_of(model(k) if k else None for k in known) for model in models.values()]
        lines.append(f"{bag_of(values)}\t{before}\t{after}\n")
        expected.append(f"({','.join(bags)})")
    trotter.write("in.tsv", "".join(lines))
    calls = ", ".join(f"{PIGGYBANK}.Over(b, '{name}', before, after)" for name in models)
    script = "r = LOAD 'in.tsv' AS (b:{(n:int)}, before:int, after:int);"
    assert trotter.rows(f"{script} o = FOREACH r GENERATE {calls}; DUMP o;") == expected


def test_top_agrees_with_a_stable_sort(trotter):
    rng = random.Random(2)
    lines, expected = [], []
    for _ in range(200):
        items = [(rng.randrange(8), place) for place in range(rng.randrange(40))]
        count = rng.randrange(12)
        best = sorted(items, key=lambda item: -item[0])[:count]
        lines.append(f"{count}\t{bag_of(f'{a},{b}' for a, b in items)}\n")
        expected.append(f"({bag_of(f'{a},{b}' for a, b in best)})")
    trotter.write("in.tsv", "".join(lines))
    script = "r = LOAD 'in.tsv' AS (n:int, b:{(score:int, place:int)});"
    assert trotter.rows(f"{script} o = FOREACH r GENERATE TOP(n, 0, b); DUMP o;") == expected


def test_many_patterns_in_one_column(trotter):
    trotter.write("in.tsv", "".join(f"a{n % 700}b\t{n % 700}(.)\n" for n in range(2100)))
    script = (
        "r = LOAD 'in.tsv' AS (s, pattern); o = FOREACH r GENERATE REGEX_EXTRACT(s, pattern, 1);"
    )
    assert trotter.rows(script + "DUMP o;") == ["(b)"] * 2100


def test_over_takes_linear_time_on_wide_frames(trotter):
    """Done row by row, these frames would outlast the fixture's time limit."""
    count = 300_000
    trotter.write("in.tsv", "".join(f"{n}\n" for n in range(count)))
    rows = trotter.rows(f"""
        r = LOAD 'in.tsv' AS (n:long);
        w = FOREACH (GROUP r ALL) {{
            s = ORDER r BY n;
            GENERATE FLATTEN({PIGGYBANK}.Over(s.n, 'max(long)', {count // 2}, -1)) AS most;
        }};
        total = FOREACH (GROUP w ALL) GENERATE SUM(w.most);
        DUMP total;
    """)
    assert rows == [f"({count * (count - 1)})"]


def test_xpath_counts_its_tree_against_the_memory_limit(trotter):
    trotter.write("in", "<a>" + "<b/>" * 1_000_000 + "</a>\n")
    script = """a = LOAD 'in' AS (x:chararray);
        b = FOREACH a GENERATE org.apache.pig.piggybank.evaluation.xml.XPath(x, 'a/b'); DUMP b;"""
    assert "memory" in trotter.error(script, "--memory-limit", "100MB")
