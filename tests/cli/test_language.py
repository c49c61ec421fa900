"""Pig Latin's operators, where the conformance cases do not reach."""

import pytest

PETS = "rex\tdog\t7\ntom\tcat\t3\nbo\tdog\t\nkit\t\t1\n"
LOAD = "pets = LOAD 'pets.tsv' AS (name:chararray, kind:chararray, age:int);\n"


@pytest.fixture(autouse=True)
def pets(trotter):
    trotter.write("pets.tsv", PETS)


def test_groups_come_in_key_order_and_bags_in_file_order(trotter):
    script = "g = FOREACH (GROUP pets BY kind) GENERATE group, pets.name; DUMP g;"
    assert trotter.rows(LOAD + script) == ["(cat,{(tom)})", "(dog,{(rex),(bo)})", "(,{(kit)})"]


def test_a_bag_of_groups_keeps_their_order(trotter):
    script = """kinds = FOREACH (GROUP pets BY kind) GENERATE group AS kind;
        r = FOREACH (GROUP kinds ALL) { first = LIMIT kinds 1; GENERATE kinds, first; }; DUMP r;"""
    assert trotter.rows(LOAD + script) == ["({(cat),(dog),()},{(cat)})"]


def test_an_untyped_map_flattens_under_one_name(trotter):
    script = "r = FOREACH (LIMIT pets 1) GENERATE FLATTEN(['k'#1]) AS entry; DUMP r;"
    assert trotter.rows(LOAD + script) == ["(k,1)"]


def test_a_bag_keeps_the_order_of_a_sorted_input(trotter):
    script = "o = ORDER pets BY name; g = FOREACH (GROUP o ALL) GENERATE o.name; DUMP g;"
    assert trotter.rows(LOAD + script) == ["({(bo),(kit),(rex),(tom)})"]


def test_order_is_stable(trotter):
    script = "o = ORDER pets BY kind DESC; n = FOREACH o GENERATE name; DUMP n;"
    assert trotter.rows(LOAD + script) == ["(rex)", "(bo)", "(tom)", "(kit)"]


def test_limit_takes_the_first_rows_of_a_file(trotter):
    trotter.write("many.txt", "".join(f"{n}\n" for n in range(20000)))
    script = """SET trotter.split_size 1000;
        a = LIMIT (FILTER (LOAD 'many.txt' AS (n:int)) BY n % 5000 == 1) 3; DUMP a;"""
    assert trotter.rows(script) == ["(1)", "(5001)", "(10001)"]


def test_a_nested_limit_keeps_the_sign_of_zero(trotter):
    trotter.write("in.tsv", "1\t-0.0\t{(-0.0)}\t[k#-0.0]\n1\t2.0\t{}\t[]\n")
    script = """a = LOAD 'in.tsv' AS (k:int, x:double, b:{(y:float)}, m:[double]);
        b = FOREACH (GROUP a BY k) { o = ORDER a BY x; least = LIMIT o 1; GENERATE least; };
        DUMP b;"""
    assert trotter.rows(script) == ["({(1,-0.0,{(-0.0)},[k#-0.0])})"]


def test_nested_operators_take_a_null_bag_as_empty(trotter):
    trotter.write("bags.tsv", "\n")
    script = """b = LOAD 'bags.tsv' AS (items:{(n:int)});
        r = FOREACH b { f = FILTER items BY n > 0; ns = items.n; GENERATE f, ns, items.n; };
        DUMP r;"""
    assert trotter.rows(script) == ["({},{},)"]


def test_a_nested_filter_sees_the_outer_row_and_aggregates(trotter):
    script = """r = FOREACH (GROUP pets ALL) {
            mean = AVG(pets.age);
            old = FILTER pets BY age > mean AND group == 'all';
            GENERATE old.name;
        }; DUMP r;"""
    assert trotter.rows(LOAD + script) == ["({(rex)})"]


def test_nested_operators_take_a_projection_and_reuse_an_alias(trotter):
    script = """r = FOREACH (GROUP pets ALL) {
            x = FILTER pets.age BY age > 1;
            x = LIMIT x 1;
            GENERATE x;
        }; DESCRIBE r.x; DUMP r;"""
    assert trotter.rows(LOAD + script) == ["r::x: {age: int}", "({(7)})"]


def test_a_nested_foreach_flattens(trotter):
    script = """r = FOREACH (GROUP pets BY kind) {
            letters = FOREACH pets GENERATE FLATTEN(TOKENIZE(name, 'eo')), age;
            GENERATE letters;
        }; DUMP r;"""
    assert trotter.rows(LOAD + script)[:2] == ["({(t,3),(m,3)})", "({(r,7),(x,7),(b,)})"]


def test_names_that_pig_does_not_reserve(trotter):
    script = """COUNT = FOREACH pets GENERATE age AS rank; In = FILTER COUNT BY rank > 3;
        r = FOREACH (GROUP In ALL) GENERATE COUNT(In) AS (n:int); DESCRIBE r; DUMP r;"""
    assert trotter.rows(LOAD + script) == ["r: {n: int}", "(1)"]


def test_rows_with_no_schema_keep_their_widths(trotter):
    trotter.write("ragged.csv", "1,a,b\n2\n1,c\n")
    script = """a = LOAD 'ragged.csv' USING PigStorage(',');
        b = FOREACH a GENERATE $0, TOBAG($1..); DUMP b;
        c = LOAD 'ragged.csv' USING PigStorage(',');
        j = FOREACH (JOIN a BY $0, c BY $0) GENERATE $3; DUMP j;"""
    assert trotter.rows(script) == [
        *("(1,{(a),(b)})", "(2,{})", "(1,{(c)})"),
        *("(1)", "(1)", "(a)", "(c)", "()"),
    ]


def test_positions_after_a_join_of_even_rows_with_no_schema(trotter):
    script = """a = LOAD 'pets.tsv'; b = LOAD 'pets.tsv'; c = LOAD 'pets.tsv';
        j = JOIN (JOIN a BY $1, b BY $1) BY $3, c BY $0;
        r = FOREACH (FILTER j BY $0 != $6) GENERATE $0, $3, $8, $9; DUMP r;"""
    assert trotter.rows(script) == ["(rex,bo,,)", "(bo,rex,7,)"]


def test_a_null_in_a_tuple_key_matches_nothing(trotter):
    script = """a = FOREACH pets GENERATE name, (kind, age) AS key; b = FOREACH a GENERATE *;
        r = FOREACH (JOIN a BY key, b BY key) GENERATE a::name; DUMP r;"""
    assert trotter.rows(LOAD + script) == ["(tom)", "(rex)"]


def test_names_with_no_types_do_not_cut_a_row(trotter):
    script = """a = FOREACH pets GENERATE age, FLATTEN(STRSPLIT(kind, 'o|a')) AS first;
        b = DISTINCT (ORDER (FILTER a BY age > 1) BY first);
        DESCRIBE b; DUMP b; STORE b INTO 'out';
        c = FOREACH b GENERATE *; DUMP c;"""
    described = "b: {age: int,first: bytearray}"
    assert trotter.rows(LOAD + script) == [described, "(3,c,t)", "(7,d,g)", "(3,c)", "(7,d)"]
    assert trotter.stored("out") == ["3\tc\tt", "7\td\tg"]


def test_a_value_with_no_static_type_flattens_as_what_it_is(trotter):
    script = """m = FOREACH (LIMIT pets 1) GENERATE TOMAP('bag', {(1), (2)}, 'n', age) AS m;
        r = FOREACH m GENERATE FLATTEN(m#'bag'), FLATTEN(m#'n'), STRSPLIT('a b').$1; DUMP r;"""
    assert trotter.rows(LOAD + script) == ["(1,7,b)", "(2,7,b)"]


def test_an_untyped_field_compares_exactly_with_a_long(trotter):
    trotter.write("ids.txt", "9007199254740993\n9007199254740992\n")
    script = "a = FILTER (LOAD 'ids.txt') BY $0 == 9007199254740993L; DUMP a;"
    assert trotter.rows(script) == ["(9007199254740993)"]


def test_a_null_dimension_stays_apart_from_the_total(trotter):
    script = """c = CUBE (FILTER pets BY kind == 'dog') BY ROLLUP(age);
        r = FOREACH c GENERATE group, COUNT_STAR(cube); DUMP r;"""
    assert sorted(trotter.rows(LOAD + script)) == ["(,1)", "(,2)", "(7,1)"]


def test_a_cube_of_rows_with_no_schema(trotter):
    trotter.write("in", "a\tx\t1\nb\tx\t2\t9\n")
    script = "c = CUBE (LOAD 'in') BY CUBE({}); DUMP c;"
    assert trotter.rows(script.format("$1")) == ["(x,{(x),(x)})", "(,{(),()})"]
    assert "((b,x),{(b,x)})" in trotter.rows(script.format("$0, $1"))
    assert "count of dimensions is not known" in trotter.error(script.format("*"))


def test_datetimes_group_by_their_instant(trotter):
    trotter.write("times.txt", "2020-01-01T01:00:00+01:00\n2020-01-01T00:00:00Z\n")
    script = """t = FOREACH (LOAD 'times.txt' AS (s:chararray)) GENERATE ToDate(s) AS at;
        r = FOREACH (GROUP t BY at) GENERATE ToUnixTime(group), COUNT(t); DUMP r;"""
    assert trotter.rows(script) == ["(1577836800,2)"]


def test_text_that_looks_like_sql_stays_text(trotter):
    script = r"""r = FOREACH (LIMIT pets 1) GENERATE
        CONCAT(name, '\'); DROP TABLE t1; --{0}\u0000') AS select_; DUMP r;"""
    assert trotter.rows(LOAD + script) == ["(rex'); DROP TABLE t1; --{0}\0)"]


def test_hadoop_tuning_has_no_effect(trotter):
    script = """SET mapred.reduce.tasks 9; SET default_parallel 4;
        g = GROUP pets BY kind PARTITION BY com.example.Partitioner PARALLEL 7;
        STORE g INTO 'out';"""
    trotter.rows(LOAD + script)
    assert sorted(f.name for f in (trotter.folder / "out").iterdir()) == [
        "_SUCCESS",
        "part-r-00000",
    ]


def test_a_setting_can_be_shown(trotter):
    assert trotter.rows("SET job.name 'pets'; SET job.name;") == ["job.name=pets"]


def test_the_import_list_finds_classes(trotter):
    script = """SET udf.import.list 'com.example:org.apache.pig.piggybank.evaluation.string';
        r = FOREACH (LIMIT pets 1) GENERATE Reverse(name); DUMP r;"""
    assert trotter.rows(LOAD + script) == ["(xer)"]


class TestRandomValues:
    SCRIPT = "r = FOREACH pets GENERATE name, RANDOM() AS p;"

    def test_each_run_draws_afresh(self, trotter):
        first, second = (trotter.rows(LOAD + self.SCRIPT + "DUMP r;") for _ in range(2))
        assert first != second

    def test_a_seed_repeats_a_run(self, trotter):
        script = "SET trotter.seed 7;" + LOAD + self.SCRIPT + "DUMP r;"
        assert trotter.rows(script) == trotter.rows(script)

    def test_every_reader_of_an_alias_sees_the_same_values(self, trotter):
        rows = trotter.rows(LOAD + self.SCRIPT + "DUMP r; s = FILTER r BY p < 2; DUMP s;")
        assert rows[:4] == rows[4:]

    def test_equal_rows_draw_different_values(self, trotter):
        script = """same = FOREACH (CROSS pets, (LOAD 'pets.tsv')) GENERATE 1 AS n;
            r = FOREACH (GROUP same ALL) {
                ps = FOREACH same GENERATE RANDOM(); GENERATE FLATTEN(ps); };
            DUMP r; s = FOREACH same GENERATE RANDOM(); DUMP s;"""
        assert len(set(trotter.rows(LOAD + script))) == 32

    def test_a_value_beside_flatten_is_drawn_once_for_the_input_row(self, trotter):
        script = "r = FOREACH pets GENERATE RANDOM(), FLATTEN({(1), (2)}); DUMP r;"
        assert len({row.split(",")[0] for row in trotter.rows(LOAD + script)}) == 4


class TestStream:
    def test_a_failing_command_fails_the_run(self, trotter):
        message = trotter.error(LOAD + "s = STREAM pets THROUGH `exit 3`; STORE s INTO 'out';")
        assert "script.pig:2" in message and "status 3" in message
        assert not (trotter.folder / "out").exists()

    def test_the_command_sees_sorted_rows_in_order(self, trotter):
        script = "s = STREAM (ORDER pets BY name) THROUGH `head -2 | cut -f1`; DUMP s;"
        assert trotter.rows(LOAD + script) == ["(bo)", "(kit)"]

    def test_it_runs_once_for_several_stores(self, trotter):
        script = "s = STREAM pets THROUGH `tee -a seen`; STORE s INTO 'a'; STORE s INTO 'b';"
        trotter.rows(LOAD + script)
        assert (trotter.folder / "seen").read_text() == PETS
        assert trotter.stored("a") == trotter.stored("b") == PETS.splitlines()

    def test_shipped_programs_and_named_files(self, trotter):
        trotter.write("tools/first.sh", "head -1 in.txt > out.txt\n").chmod(0o755)
        script = """DEFINE first `first.sh` INPUT('in.txt') OUTPUT('out.txt')
                SHIP('tools/first.sh');
            s = STREAM pets THROUGH first; DUMP s;"""
        assert trotter.rows(LOAD + script) == ["(rex,dog,7)"]
        assert not (trotter.folder / "in.txt").exists()

    def test_names_with_no_types_keep_every_field(self, trotter):
        script = """s = STREAM pets THROUGH `head -1` AS (name);
            n = FOREACH s GENERATE UPPER(name); DUMP s; DUMP n;"""
        assert trotter.rows(LOAD + script) == ["(rex,dog,7)", "(REX)"]

    def test_an_empty_input_still_runs_the_command(self, trotter):
        script = "s = STREAM (FILTER pets BY age > 99) THROUGH `wc -l`; DUMP s;"
        assert trotter.rows(LOAD + script) == ["(0)"]
