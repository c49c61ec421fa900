"""The Python module, and the extension in DuckDB's own Python package."""

import importlib
import re
import shutil
import sys
from datetime import timedelta
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import COMMAND, ROOT
from manual import blocks

EXTENSION = Path(COMMAND).with_name("trotter.duckdb_extension")
MAKERS = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "pyarrow": pa.table}
PEOPLE = {"name": ["Ada", "Bo"], "calls": [5, 1], "plan": ["basic", "plus"]}

in_process = pytest.mark.skipif(
    b"__asan_init" in EXTENSION.read_bytes(), reason="Python cannot load a sanitized extension"
)


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """The module around this build, laid out as in a wheel."""
    site = tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "python" / "trotter", site / "trotter")
    for folder, file in ("bin", Path(COMMAND)), ("lib/trotter", EXTENSION):
        (site / "trotter" / "native" / folder).mkdir(parents=True)
        (site / "trotter" / "native" / folder / file.name).symlink_to(file)
    sys.path.insert(0, str(site))
    return importlib.import_module("trotter")


@pytest.fixture(autouse=True)
def in_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples" / "sql", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def columns(table):
    return pa.table(table).to_pydict()


@in_process
def test_every_example_of_the_manual(package, capsys):
    names = {}
    for code, printed in blocks(ROOT / "docs" / "python.md", "python"):
        exec(code, names)
        assert capsys.readouterr().out.strip() == printed.strip()


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_tables_come_back_in_their_own_kind(package, make):
    people = make(PEOPLE)
    series = make({"t": list(range(70)), "v": [99 if t == 40 else t % 7 for t in range(70)]})
    scores = package.score("churn.pmml", people)
    judged = package.anomalies(series, time="t")
    (few,) = package.run("few = FILTER p BY calls < 2;", inputs={"p": people}).values()
    assert {type(scores), type(judged), type(few)} == {type(people)}
    assert columns(scores) == {"leaves": ["yes", "no"], "risk": [0.75, 0.125]}
    assert columns(judged)["anomaly"] == [t == 40 for t in range(70)]
    assert columns(few) == {name: values[1:] for name, values in PEOPLE.items()}


def test_pandas_indexes_categories_and_missing_values(package):
    people = pd.DataFrame(PEOPLE, index=[7, 3]).astype({"plan": "category"})
    assert package.score(Path("churn.pmml").read_bytes(), people).risk.to_dict() == {
        7: 0.75,
        3: 0.125,
    }
    fares = package.score("fare.pmml", pd.DataFrame({"miles": [None, 2.0]})).fare
    assert fares.isna().tolist() == [True, False]
    days = pd.date_range("2031-01-01", periods=70)
    series = pd.Series([i % 7 + 90 * (i == 9) for i in range(70)], days)
    assert package.anomalies(series).query("anomaly").index.tolist() == [days[9]]
    assert package.anomalies(series, last=timedelta(hours=36)).index.tolist() == list(days[-2:])
    late = pd.DataFrame({"day": days, "v": series.to_numpy()})[5:]
    assert package.anomalies(late).query("anomaly").index.tolist() == [9]


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_times_keep_their_zone_and_follow_its_clocks(package, make):
    hours = pd.date_range("2031-03-03", "2031-04-02", freq="h", tz="Europe/Paris")
    table = make(pd.DataFrame({"at": hours, "v": 50 * (hours.hour == 9) + hours.day % 2}))
    judged = pa.table(package.anomalies(table))
    assert judged["at"].type.tz == "Europe/Paris"
    assert not any(judged["anomaly"].to_pylist())
    assert any(columns(package.anomalies(table, zone="UTC"))["anomaly"])


def test_model_may_be_text_and_a_table_lazy(package):
    scores = package.score(Path("fare.pmml").read_text(), pl.LazyFrame({"miles": [2]}))
    assert scores.rows() == [(8,)]


def test_empty_tables(package):
    nobody = pa.table(PEOPLE).slice(0, 0)
    assert columns(package.score("churn.pmml", nobody)) == {"leaves": [], "risk": []}
    assert columns(package.run("q = p;", inputs={"p": nobody})["q"]) == columns(nobody)


def test_errors_carry_the_message_of_the_command(package, trotter):
    pd.DataFrame({"mile": [1]}).to_parquet("in.parquet")
    for model in "fare.pmml", "customers.csv", "-absent.pmml":
        with pytest.raises(package.TrotterError) as raised:
            package.score(model, pd.DataFrame({"mile": [1]}))
        printed = trotter.command("score", "--", model, "in.parquet").stderr
        assert str(raised.value) == printed.replace("in.parquet", "the table").rstrip()
    with pytest.raises(TypeError, match="not list"):
        package.anomalies([1, 2])
    with pytest.raises(ValueError, match="not 'panda'"):
        package.run("DUMP p;", library="panda")


def test_warnings_are_warnings(package):
    with pytest.warns(package.TrotterWarning, match="plan"):
        scores = package.score("churn.pmml", pa.table({"calls": [1, 1], "plan": ["gold", "plus"]}))
    assert columns(scores)["leaves"] == [None, "no"]


def test_script_file_dumps_stores_and_keeps_its_root(package, tmp_path):
    (tmp_path / "root").mkdir()
    Path("job.pig").write_text("""
        people = LOAD 'hdfs://far/people' USING a.Loader() AS (Plan:chararray, calls:double);
        grouped = GROUP people ALL;
        STORE people INTO '/saved'; DUMP people;""")
    tables = package.run(
        "job.pig", inputs={"people": pa.table(PEOPLE)}, outputs="grouped", root="root"
    )
    assert columns(tables["people"]) == {"Plan": ["basic", "plus"], "calls": [5.0, 1.0]}
    assert len(columns(tables["grouped"])["people"][0]) == 2
    assert next(tmp_path.glob("root/saved/part-*")).read_text() == "basic\t5.0\nplus\t1.0\n"


def test_input_that_lacks_a_declared_column_is_refused(package):
    with pytest.raises(package.TrotterError, match="the table given for 'p' has no column 'age'"):
        package.run("p = LOAD 'x' AS (name, age);", inputs={"p": pa.table(PEOPLE)})


def test_input_may_be_redefined_from_itself(package):
    tables = package.run("p = LIMIT p 1;", inputs={"p": pa.table(PEOPLE)}, library="polars")
    assert tables["p"].rows() == [("Ada", 5, "basic")]


def test_parameters_stay_text(package):
    value = "`touch ran` $HOME"
    script = "r = FOREACH (LIMIT p 1) GENERATE '$v' AS v;"
    for text in value, value[:11]:
        tables = package.run(script, {"v": text}, {"p": pa.table(PEOPLE)})
        assert columns(tables["r"]) == {"v": [text]}
    assert not Path("ran").exists()


@in_process
def test_no_name_clashes_with_duckdb_and_nothing_is_saved(package, trotter):
    listing = trotter.command("functions").stdout.partition("\nSQL: ")[2]
    ours = {*re.findall(r"^  (\w+)", listing, re.MULTILINE), "read_pig_storage"}
    names = "SELECT DISTINCT function_name FROM duckdb_functions()"
    with package.connect("d.db") as first, package.connect("d.db") as second:
        loaded = set(second.sql(names).fetchall())
        first.execute("CREATE TABLE t AS SELECT distinct_sketch(1) AS s")
    with duckdb.connect("d.db") as plain:
        assert {name for (name,) in loaded - set(plain.sql(names).fetchall())} == ours
    with package.connect("d.db", read_only=True) as again:
        assert again.sql("SELECT sketch_count(s) FROM t").fetchall() == [(1,)]


@in_process
def test_connection_may_be_locked_down(package):
    locked = package.connect(config={"lock_configuration": True, "enable_external_access": False})
    query = "SELECT pmml_predict(?, {miles: 2})"
    assert locked.execute(query, [Path("fare.pmml").read_bytes()]).fetchall() == [(8,)]
    with pytest.raises(duckdb.Error, match="disabled by configuration"):
        locked.execute(query, ["fare.pmml"])
    path = str(Path("fare.pmml").resolve())
    confined = package.connect(config={"enable_external_access": False, "allowed_paths": [path]})
    assert confined.execute(query, [path]).fetchall() == [(8,)]
