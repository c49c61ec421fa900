"""Finding, splitting and decompressing input, and the promises about output."""

import bz2
import gzip
import os
import signal
import subprocess
import time

import cramjam
import pytest

COPY = "a = LOAD '{}'; STORE a INTO 'out';"
CODECS = {
    "gz": (gzip.compress, gzip.decompress),
    "bz2": (bz2.compress, bz2.decompress),
    "zst": (lambda b: bytes(cramjam.zstd.compress(b)), lambda b: bytes(cramjam.zstd.decompress(b))),
}


def numbers(count):
    return [f"{n}\tword{n % 7}" for n in range(count)]


def text(lines, ending="\n"):
    return "".join(line + ending for line in lines)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("split_size", [1, 7, 300])
@pytest.mark.parametrize("simd", ["on", "off"])
def test_tiny_splits_keep_file_order(trotter, split_size, simd):
    lines = numbers(150)
    trotter.write("in/a", "\ufeff" + text(lines[:50], "\r\n"))
    trotter.write("in/b", text(lines[50:100], "\r"))
    trotter.write("in/c/d", text(lines[100:])[:-1])
    shown = trotter.rows(
        f"""SET trotter.split_size {split_size};
        a = LOAD 'in' AS (n:int, word:chararray);
        b = FILTER a BY n % 3 != 0;
        STORE b INTO 'out';
        DUMP a;""",
        env={"TROTTER_SIMD": simd},
    )
    assert shown == [f"({line})".replace("\t", ",") for line in lines]
    assert trotter.stored("out") == [line for n, line in enumerate(lines) if n % 3]
    assert len(names(trotter.folder / "out")) > 4


def test_parts_have_pigs_names_and_parents_are_made(trotter):
    trotter.write("a", "1\n")
    trotter.write("b", "1\n")
    trotter.rows(
        "a = LOAD 'a,b'; STORE a INTO 'x/y/mapped'; b = DISTINCT a; STORE b INTO 'x/y/reduced';"
    )
    assert names(trotter.folder / "x/y/mapped") == ["_SUCCESS", "part-m-00000"]
    assert names(trotter.folder / "x/y/reduced") == ["_SUCCESS", "part-r-00000"]
    assert names(trotter.folder) == ["a", "b", "script.pig", "x"]


def test_numbers_and_nulls_are_written_as_they_were_read(trotter):
    values = [0, 7, 99999999, 100000000, -5, None, 10**16, 2**63 - 1, *range(1, 300)]
    lines = ["\t\t" if n is None else f"{n}\t{n % 1000}\t{n % 77 / 2}" for n in values]
    trotter.write("in", text(lines))
    trotter.rows("a = LOAD 'in' AS (a:long, b:int, c:double); STORE a INTO 'out';")
    assert trotter.stored("out") == lines


def test_a_line_may_be_far_longer_than_a_block(trotter):
    trotter.write("in", "1\t" + "x" * 9_000_000 + "\n2\ty\n")
    script = """SET trotter.split_size 1000000;
        a = LOAD 'in' AS (n:int, s:chararray); b = FOREACH a GENERATE n, SIZE(s); DUMP b;"""
    assert trotter.rows(script) == ["(1,9000000)", "(2,1)"]


def test_a_line_past_the_limit_is_refused(trotter):
    os.truncate(trotter.write("in", ""), 520 << 20)
    assert "more than 512 MiB" in trotter.error("SET trotter.split_size 1GB;" + COPY.format("in"))


def test_a_pipe_can_be_read_more_than_once(trotter):
    trotter.write(
        "script.pig",
        """a = LOAD '/dev/stdin' AS (n:int);
        top = FOREACH (GROUP a ALL) GENERATE MAX(a.n) AS n;
        b = FOREACH a GENERATE top.n - n;
        DUMP b; DUMP a;""",
    )
    done = trotter.command("script.pig", stdin="1\n5\n")
    assert done.stdout.split() == ["(4)", "(0)", "(1)", "(5)"], done.stderr


def test_a_missing_input_suggests_its_near_miss(trotter):
    trotter.write("visits.tsv", "1\n")
    message = trotter.error(COPY.format("visits.tsv,vists.tsv"))
    assert "'vists.tsv' does not exist" in message and "did you mean 'visits.tsv'" in message


def test_a_root_may_have_glob_characters_in_its_name(trotter):
    trotter.write("copy[1]/logs/a.txt", "x\n")
    assert trotter.rows("a = LOAD '/logs/*.txt'; DUMP a;", "--root", "copy[1]") == ["(x)"]


def test_unconverted_fields_are_counted_once_with_their_first_line(trotter):
    lines = [str(n) for n in range(100)]
    lines[41], lines[60], lines[70] = "n/a", "", "?"
    trotter.write("in", text(lines))
    done = trotter.run(
        """SET trotter.split_size 50;
        a = LOAD 'in' AS (n:int);
        top = FOREACH (GROUP a ALL) GENERATE MAX(a.n) AS n;
        b = FOREACH a GENERATE top.n - n;
        STORE b INTO 'out';"""
    )
    assert done.stderr.count("did not convert") == 1
    assert "in:42: 2 values of field 'n'" in done.stderr and "'n/a'" in done.stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a;1.5\nb;2.5\n", "give the loader ';'"),
        ("a\t1,5\nb\t2,5\n", "decimal commas"),
        ("name\tsize\na\t1.234,5\n", "seem to have decimal commas"),
        ("a\t1,234.5\n", "commas between thousands"),
        ("a\t1,234\n", "if they mark thousands"),
        ("Sizes\n\nName\tSize\nb\t2.5\n", "header row, maybe under a title"),
        ("name\tsize\nb\t2.5\n", "header row"),
        ('"a"\t"1.5"\n', "CSVExcelStorage"),
    ],
)
def test_a_likely_cause_is_named(trotter, content, cause):
    trotter.write("in", content)
    done = trotter.run("a = LOAD 'in' AS (name:chararray, size:double); DUMP a;")
    assert done.returncode == 0 and cause in done.stderr


def test_utf16_is_refused_by_name(trotter):
    trotter.write("in", "a\t1\n".encode("utf-16"))
    assert "UTF-16" in trotter.error(COPY.format("in"))


@pytest.mark.parametrize("suffix", CODECS)
def test_compressed_files_in_and_out(trotter, suffix):
    pack, unpack = CODECS[suffix]
    lines = numbers(40000)
    trotter.write(f"in/a.{suffix}", pack(text(lines[:9]).encode()) + pack(text(lines[9:]).encode()))
    trotter.write(f"in/b.{suffix}", pack(b""))
    trotter.rows(
        f"""a = LOAD 'in'; STORE a INTO 'all.{suffix}';
        b = FILTER a BY $0 IS NULL; STORE b INTO 'none.{suffix}';"""
    )
    part = f"part-m-00000.{suffix}"
    assert unpack((trotter.folder / f"all.{suffix}" / part).read_bytes()).decode() == text(lines)
    assert unpack((trotter.folder / f"none.{suffix}" / part).read_bytes()) == b""


@pytest.mark.parametrize("suffix", CODECS)
def test_a_damaged_compressed_file_is_an_error_that_names_it(trotter, suffix):
    whole = CODECS[suffix][0](text(numbers(3000)).encode())
    for damaged in whole[:-1], whole[: len(whole) // 2], b"", b"plain\n", whole + b"tail":
        trotter.write(f"in.{suffix}", damaged)
        assert f"'in.{suffix}' is truncated or corrupt" in trotter.error(
            COPY.format(f"in.{suffix}")
        )
        assert names(trotter.folder) == [f"in.{suffix}", "script.pig"]


def test_pigs_settings_for_compression(trotter):
    trotter.write("in", "1\n")
    trotter.rows(
        """SET output.compression.enabled true;
        SET output.compression.codec org.apache.hadoop.io.compress.GzipCodec;"""
        + COPY.format("in")
    )
    assert gzip.decompress((trotter.folder / "out/part-m-00000.gz").read_bytes()) == b"1\n"


def test_other_compression_is_refused_by_name(trotter):
    trotter.write("in.snappy", b"\0\0")
    assert "snappy compression is not supported" in trotter.error(COPY.format("in.snappy"))


def test_overwrite_replaces_only_on_success(trotter):
    script = """a = LOAD 'out' AS (n:int); b = FOREACH a GENERATE n * {};
        STORE b INTO 'out' USING PigStorage(',', '-overwrite true');"""
    trotter.write("out/old", "3\n")
    trotter.error(script.format(2000000000))
    assert names(trotter.folder / "out") == ["old"]
    trotter.rows(script.format(2))
    assert trotter.stored("out") == ["6"]
    assert names(trotter.folder / "out") == ["_SUCCESS", "part-m-00000"]
    assert names(trotter.folder) == ["out", "script.pig"]


def test_overwrite_refuses_the_working_folder(trotter):
    trotter.write("in", "1\n")
    script = "a = LOAD 'in'; STORE a INTO '.' USING PigStorage(',', '-overwrite true');"
    assert "refusing" in trotter.error(script)
    assert names(trotter.folder) == ["in", "script.pig"]


@pytest.fixture
def writing(trotter):
    """A run that has written part of an output far too large to finish."""
    trotter.write("in", text(numbers(3000)))
    trotter.write("results/kept", "kept\n")
    trotter.write(
        "long.pig",
        """a = LOAD 'in'; b = LOAD 'in'; c = LOAD 'in';
        d = CROSS a, b, c; STORE d INTO 'results/out.bz2';""",
    )
    process = subprocess.Popen([trotter.path, "long.pig"], cwd=trotter.folder)
    try:
        deadline = time.monotonic() + 60
        while not any("part-" in str(files) for _, _, files in os.walk(trotter.folder / "results")):
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.01)
        yield process
    finally:
        process.kill()
        process.wait()


def test_ctrl_c_leaves_nothing(trotter, writing):
    writing.send_signal(signal.SIGINT)
    assert writing.wait(60) != 0
    assert names(trotter.folder / "results") == ["kept"]


def test_what_a_killed_run_leaves_is_hidden_and_then_removed(trotter, writing):
    results = trotter.folder / "results"
    trotter.rows("a = LOAD 'results'; STORE a INTO 'results/beside';")
    assert len(names(results)) == 3, "a living run's folder must be left alone"
    writing.kill()
    writing.wait()
    assert not (results / "out.bz2").exists()
    assert trotter.rows("a = LOAD 'results,results/*'; DUMP a;") == ["(kept)"] * 4
    trotter.rows("a = LOAD 'results/kept'; STORE a INTO 'results/later';")
    assert names(results) == ["beside", "kept", "later"]


def test_a_target_that_appears_meanwhile_is_kept(trotter):
    trotter.write("in", "1\n")
    script = "a = LOAD 'in'; b = STREAM a THROUGH `mkdir out; cat`; STORE b INTO 'out';"
    assert "already exists" in trotter.error(script)
    assert names(trotter.folder / "out") == []
