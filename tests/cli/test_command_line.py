"""Flags, exit statuses, signals and pipes."""

import os
import signal
import subprocess
import time

import pytest

LOAD = "a = LOAD 'in.tsv' AS (n:int);\n"


@pytest.fixture(autouse=True)
def data(trotter):
    trotter.write("in.tsv", "1\n")
    trotter.write("job.pig", LOAD + "DUMP a")


def names(trotter):
    return {path.name for path in trotter.folder.iterdir()} - {"in.tsv", "job.pig", "script.pig"}


@pytest.mark.parametrize(
    "arguments",
    [
        ["-x", "local", "-f", "job.pig"],
        ["job.pig", "-x", "TEZ", "-Dmapred.tasks=2", "-D", "a=b"],
        [
            "-l",
            "log",
            "-4",
            "conf",
            "-d",
            "WARN",
            "-t",
            "All",
            "-M",
            "-F",
            "-w",
            "-b",
            "-v",
            "job.pig",
        ],
        ["-e", LOAD + "DUMP a"],
        ["-e", "run", "/job.pig", "--root", "."],
        ["--", "job.pig"],
        ["-"],
        [],
    ],
)
def test_ways_to_give_a_script(trotter, arguments):
    done = trotter.command(*arguments, stdin=LOAD + "DUMP a")
    assert (done.returncode, done.stdout, done.stderr) == (0, "(1)\n", "")
    assert not names(trotter)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-parm", "a=1"], 2, "did you mean -param?"),
        (["-p"], 2, "-p needs NAME=VALUE"),
        (["-check=yes"], 2, "takes no value"),
        (["-x", "cloud", "job.pig"], 2, "unknown mode 'cloud'"),
        (["--root", "none", "job.pig"], 2, "not a folder"),
        (["job.pig", "a=1"], 2, "-p name=value"),
        (["-e", "DUMP a", "job.pig"], 2, "either -e or a script"),
        (["none.pig"], 1, "cannot read 'none.pig'"),
        (["-m", "none", "job.pig"], 1, "cannot read 'none'"),
        (["-p", "novalue", "job.pig"], 1, "name=value"),
    ],
)
def test_bad_arguments(trotter, arguments, status, message):
    done = trotter.command(*arguments)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr


def test_help_and_version(trotter):
    assert "-param_file" in trotter.command("--help").stdout
    assert trotter.command("-version").stdout.startswith("trotter 0.")


def test_check_needs_no_input_and_changes_nothing(trotter):
    script = """%declare day `touch ran`
        rm in.tsv
        sh touch ran
        a = LOAD 'absent/$day' AS (n:int);
        b = LIMIT a $day;
        STORE b INTO 'out';"""
    done = trotter.run(script, "-check")
    assert (done.returncode, done.stdout) == (0, "")
    assert "not run" in done.stderr
    assert "script.pig syntax OK" in done.stderr
    assert not names(trotter)
    assert (trotter.folder / "in.tsv").exists()


def test_check_surveys_many_scripts(trotter):
    trotter.write("bad.pig", "DUMP a")
    done = trotter.command("-check", "bad.pig", "job.pig")
    assert done.returncode == 1
    assert "bad.pig:1:6: error" in done.stderr
    assert "job.pig syntax OK" in done.stderr


def test_dry_run(trotter):
    macro = "DEFINE top(r) RETURNS o { t = ORDER $r BY n; $o = LIMIT t $k; };\n"
    assert trotter.rows(f"{macro}{LOAD}b = top(a);\nSTORE b INTO 'o$k';", "-r", "-p", "k=2") == []
    assert names(trotter) == {"script.pig.substituted", "script.pig.expanded"}
    assert (trotter.folder / "script.pig.substituted").read_text().endswith("INTO 'o2';")
    assert (trotter.folder / "script.pig.expanded").read_text() == (
        f"{LOAD}macro_top_t_0 = ORDER a BY n;\nb = LIMIT macro_top_t_0 2;\nSTORE b INTO 'o2';\n"
    )


def test_explain_runs_nothing(trotter):
    plan = trotter.rows(LOAD + "rm in.tsv\nSTORE a INTO 'out';", "--explain")
    assert any("SELECT" in line for line in plan)
    assert not names(trotter)
    assert (trotter.folder / "in.tsv").exists()


def start(trotter, script):
    trotter.write("many.tsv", "".join(f"{n}\n" for n in range(100_000)))
    command = [trotter.path, "-e", "a = LOAD 'many.tsv' AS (n:int);" + script]
    return subprocess.Popen(
        command, cwd=trotter.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_output(trotter, number):
    script = (
        "b = FOREACH a GENERATE n; c = CROSS a, b; d = FILTER c BY $0 + $1 < 0; STORE d INTO 'out';"
    )
    with start(trotter, script) as process:
        while names(trotter) == {"many.tsv"} and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(number)
        assert process.wait(timeout=30) == -number
    assert names(trotter) == {"many.tsv"}


def test_a_closed_pipe_ends_the_run_quietly(trotter):
    with start(trotter, "DUMP a; mkdir later") as process:
        assert process.stdout.readline() == b"(0)\n"
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait(timeout=30) == -signal.SIGPIPE
    assert names(trotter) == {"many.tsv"}


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_lost_results_are_a_failure(trotter):
    with open("/dev/full", "wb") as full:
        done = subprocess.run(
            [trotter.path, "job.pig"],
            cwd=trotter.folder,
            stdout=full,
            stderr=subprocess.PIPE,
            check=False,
        )
    assert done.returncode == 1
    assert b"cannot write" in done.stderr


@pytest.mark.parametrize("command", ["script.pig", "test", "score", "anomalies", "sql"])
@pytest.mark.parametrize("flag", ["--threads", "--memory-limit"])
def test_every_command_reads_resources_alike(trotter, command, flag):
    done = trotter.command(command, flag, "lots")
    assert done.returncode == 2
    assert f"{flag} takes a " in done.stderr


@pytest.mark.parametrize("name", ["in.csv", "in.parquet"])
def test_a_table_command_keeps_to_the_memory_limit(trotter, name):
    trotter.command("sql", f"COPY (SELECT range AS t, 1 AS value FROM range(300000)) TO '{name}'")
    done = trotter.command("anomalies", name, "--memory-limit", "8MB")
    assert (done.returncode, done.stdout) == (1, "")
    assert "raise --memory-limit" in done.stderr


def test_temporary_files_go_where_they_are_told(trotter):
    trotter.write("a.pigtest", "test a\nexpect a")
    for command in ["anomalies", "-"], ["test"]:
        done = trotter.command(*command, "--temp-dir", "absent", stdin="t,value\n1,2\n")
        assert done.returncode == 1
        assert "absent: No such file" in done.stderr.replace("'", "")
