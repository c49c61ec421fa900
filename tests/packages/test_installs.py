"""The wheel, the git URL and the archive, each installed outside the checkout and used there."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "cli"))

from manual import blocks  # noqa: E402

RUNTIMES = ("linux-vdso", "/lib64/ld-", "/lib/ld-", "libc.", "libm.", "libdl.", "libpthread.")
RUNTIMES += ("librt.", "libgcc_s.", "libstdc++.")

SCRIPT = """
DEFINE Median datafu.pig.stats.Median();
points = LOAD 'series.csv' USING PigStorage(',') AS (t:int, value:double);
middle = FOREACH (GROUP points ALL) GENERATE FLATTEN(Median(points.value));
DUMP middle;
"""

MODULE = """
import trotter
query = "SELECT pmml_predict('fare.pmml', {miles: 4})"
print(trotter.connect().sql(query).fetchall()[0][0], trotter.__file__)
"""


def run(*command, folder=None, env=None):
    done = subprocess.run(
        [str(word) for word in command],
        cwd=folder,
        env={**os.environ, **(env or {})},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def repository(scratch):
    """The working tree as a commit, so that what is not yet committed is tested too."""
    folder = scratch / "repository"
    for name in run("git", "ls-files", "-zco", "--exclude-standard", folder=ROOT).split("\0"):
        if (ROOT / name).is_file() and not name.startswith("tests/"):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = "git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"
    for step in ["init"], ["add", "."], ["commit", "-m", "Snapshot"]:
        run(*git, *step, folder=folder)
    return folder


@pytest.fixture(scope="module")
def build_env(scratch):
    """The second build takes its objects from the first, and both take DuckDB from the checkout."""
    cache = (ROOT / "build" / "CMakeCache.txt").read_text()
    downloads = cache.partition("TROTTER_DOWNLOADS:PATH=")[2].partition("\n")[0]
    return {
        "TMPDIR": str(scratch),
        "CCACHE_BASEDIR": str(scratch),
        "CCACHE_DIR": str(ROOT / "build" / "ccache"),
        "SKBUILD_CMAKE_DEFINE": f"CMAKE_C_COMPILER_LAUNCHER=ccache;TROTTER_DOWNLOADS={downloads}",
    }


@pytest.fixture
def work(tmp_path):
    shutil.copytree(ROOT / "examples" / "sql", tmp_path, dirs_exist_ok=True)
    rows = (f"{t},{99 if t == 40 else t % 7}\n" for t in range(70))
    (tmp_path / "series.csv").write_text("t,value\n" + "".join(rows))
    (tmp_path / "median.pig").write_text(SCRIPT)
    return tmp_path


def check_command(trotter, work):
    assert run(trotter, "median.pig", folder=work) == "(3.0)\n"
    scores = run(trotter, "score", "churn.pmml", "customers.csv", folder=work)
    assert scores.split() == ["leaves,risk", "yes,0.75", "no,0.125", "no,0.125"]
    judged = run(trotter, "anomalies", "series.csv", "--time", "t", folder=work).split()
    assert [row.split(",")[0] for row in judged if row.endswith("true")] == ["40"]
    query = "SELECT pmml_predict('fare.pmml', {miles: 4}) AS fare"
    assert run(trotter, "sql", query, folder=work) == "fare\n13.0\n"


def check_self_contained(prefix):
    for program in prefix / "bin" / "trotter", *prefix.glob("lib*/trotter/*.duckdb_extension"):
        for line in run("ldd", program).splitlines():
            assert line.strip().startswith(RUNTIMES) or str(prefix) in line, line


def check_python_package(requirement, venv, work, env):
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    python = venv / "bin" / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", requirement, env=env)
    check_command(venv / "bin" / "trotter", work)
    fare, module = run(python, "-c", MODULE, folder=work).split()
    assert fare == "13.0" and Path(module).is_relative_to(venv)
    assert Path(module).with_name("py.typed").exists()
    check_self_contained(Path(module).with_name("native"))


def test_wheel(scratch, repository, build_env, work):
    pip = sys.executable, "-m", "pip"
    run(*pip, "wheel", "--no-deps", "-w", scratch / "wheels", repository, env=build_env)
    (wheel,) = (scratch / "wheels").glob("trotter-*-py3-none-*.whl")
    shutil.rmtree(repository / "build")
    check_python_package(wheel, scratch / "from-wheel", work, None)


def test_missing_libraries_stop_pip_early_with_the_command_to_run(scratch, repository, build_env):
    elsewhere = f"--config-settings=build-dir={scratch / 'bare'}"
    done = subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "--no-deps", elsewhere, repository],
        cwd=scratch,
        env={**os.environ, **build_env, "PKG_CONFIG_LIBDIR": str(scratch / "nothing")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode and "CMake configuration failed" in done.stderr
    named = re.search(r"apt-get install (.*)", done.stderr.replace("\\\n", ""))[1]
    needed = re.sub("#.*", "", (ROOT / "scripts" / "packages.txt").read_text())
    assert named.split() == needed.split(), "pyproject.toml must name scripts/packages.txt's list"


def test_git_url(scratch, repository, build_env, work):
    check_python_package(f"git+{repository.as_uri()}", scratch / "from-git", work, build_env)


@pytest.fixture(scope="module")
def prefix(scratch):
    archive = max((ROOT / "build").glob("trotter-*.tar.gz"), key=os.path.getmtime)
    with tarfile.open(archive) as members:
        members.extractall(scratch, filter="data")
    return (scratch / archive.name.removesuffix(".tar.gz")).rename(scratch / "moved")


def test_archive(prefix, work):
    (work / "link").symlink_to(prefix / "bin" / "trotter")
    check_command(work / "link", work)
    check_self_contained(prefix)


def test_extension_refuses_a_duckdb_on_which_it_would_crash(scratch, prefix):
    (extension,) = prefix.glob("lib*/trotter/*.duckdb_extension")
    run(sys.executable, "-m", "pip", "install", "--target", scratch / "old", "duckdb==1.5.6")
    script = f"""import duckdb
try: duckdb.connect(config={{"allow_unsigned_extensions": True}}).load_extension("{extension}")
except duckdb.Error as error: print(error)"""
    printed = run(sys.executable, "-c", script, env={"PYTHONPATH": str(scratch / "old")})
    assert "Trotter needs DuckDB 2.0 or later, and this is v1.5.6" in printed


def test_library_exports_its_headers_alone_and_needs_no_duckdb(prefix):
    (library,) = prefix.glob("lib*/libtrotter.so")
    exported = {
        line.split()[-1] for line in run("nm", "-D", "--defined-only", library).splitlines()
    }
    headers = "".join(header.read_text() for header in prefix.glob("include/trotter/*.h"))
    assert exported == set(re.findall(r"^TR_API [^(;]*\b(tr_\w+)\(", headers, re.MULTILINE))
    assert "duckdb" not in run("ldd", library)


@pytest.mark.parametrize("compiler", [["cc", "-std=c11", "-xc"], ["c++", "-xc++"]])
def test_each_header_stands_alone(prefix, compiler):
    headers = sorted(prefix.glob("include/trotter/*.h"))
    run(*compiler, "-fsyntax-only", "-Wall", "-Werror", "-I", prefix / "include", *headers)


def test_manual_program_builds_with_pkg_config_and_with_cmake(prefix, work):
    page = ROOT / "docs" / "c.md"
    ((program, printed),) = blocks(page, "c")
    (work / "example.c").write_text(program)
    (work / "CMakeLists.txt").write_text(blocks(page, "cmake")[0][0])
    builds = [commands for commands, _ in blocks(page, "sh") if "example" in commands]
    assert len(builds) == 2
    for commands in builds:
        assert run("sh", "-ec", commands, folder=work, env={"PREFIX": str(prefix)}).endswith(
            printed
        )


def test_man_page_covers_every_command(prefix):
    page = (prefix / "share" / "man" / "man1" / "trotter.1").read_text()
    assert '.SH "TROTTER SCORE"' in page and r"\-\-probabilities" in page


@pytest.mark.parametrize(
    ("words", "expected"),
    [("ano", "anomalies"), ("--ro", "--root"), ("score --prob", "--probabilities")]
    + [("functions pmml_s", "pmml_score"), ("score chu", "churn.pmml")],
)
def test_completion(prefix, work, words, expected):
    script = f"""
        source {prefix}/share/bash-completion/completions/trotter
        COMP_WORDS=(trotter {words}) COMP_CWORD={len(words.split())}
        _trotter {prefix}/bin/trotter
        echo "${{COMPREPLY[@]}}"
    """
    assert run("bash", "-c", script, folder=work).split() == [expected]
