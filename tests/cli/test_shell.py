"""The shell, through a pseudo-terminal."""

import os
import pty
import select

import pytest

LOAD = "plants = LOAD 'plants.tsv' AS (name:chararray, height:int);"
ENDLESS = (
    "a = LOAD 'many.tsv' AS (n:int); b = FOREACH a GENERATE n; c = CROSS a, b; "
    "d = FILTER c BY $0 + $1 < 0;"
)


class Terminal:
    def __init__(self, trotter):
        environment = {**os.environ, "HOME": str(trotter.folder), "TERM": "dumb"}
        # libedit never frees the name of an added key function.
        environment["LSAN_OPTIONS"] = f"suppressions={trotter.write('.leaks', 'leak:wcsdup')}"
        self.pid, self.fd = pty.fork()
        if self.pid == 0:
            os.chdir(trotter.folder)
            os.execve(trotter.path, [trotter.path], environment)
        self.unread = b""
        self.wait_for_prompt("grunt> ")

    def read_until(self, text):
        while text.encode() not in self.unread:
            assert select.select([self.fd], [], [], 30)[0], self.unread
            self.unread += os.read(self.fd, 4096)
        before, _, self.unread = self.unread.partition(text.encode())
        return before.decode().replace("\r", "")

    def wait_for_prompt(self, prompt):
        return self.read_until("\n" + prompt)

    def send(self, keys):
        os.write(self.fd, keys.encode())

    def enter(self, keys, prompt="grunt> "):
        """The line as it was echoed, and then the reply."""
        self.send(keys + "\n")
        return self.wait_for_prompt(prompt).split("\n")

    def leave(self, keys):
        self.send(keys)
        status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        self.pid = None
        return status


@pytest.fixture
def shell(trotter):
    trotter.write("plants.tsv", "fern\t30\n杉\t1200\na|b\t\n")
    terminal = Terminal(trotter)
    terminal.enter(LOAD)
    yield terminal
    if terminal.pid:
        os.kill(terminal.pid, 9)
        os.waitpid(terminal.pid, 0)
    os.close(terminal.fd)


def test_statements_span_lines(shell):
    for line in ["tall = FOREACH plants {", "\th = height + 1;", "GENERATE h;"]:
        shell.enter(line, ">> ")
    shell.enter("}")
    assert shell.enter("dump tall")[1:] == ["(31)", "(1201)", "()"]
    assert shell.leave("quit\n") == 0


def test_show_aligns_rows(shell):
    assert shell.enter("show")[1:] == [
        "| name  | height |",
        "|-------|--------|",
        "| fern  |     30 |",
        "| 杉    |   1200 |",
        "| 'a|b' |        |",
        "(3 rows)",
    ]
    assert shell.enter("show plants 1;")[-2:] == ["| fern |     30 |", "(first 1 row)"]
    assert "did you mean 'plants'?" in shell.enter("show plnts")[-1]
    assert "count from 1" in shell.enter("show plants 0")[1]


def test_a_mistake_loses_no_alias(shell):
    assert "error" in shell.enter("plants = FILTER plants BY;")[1]
    assert "error" in shell.enter("ok = plants; plants = FILTER plants BY nope > 1;")[1]
    assert "error" in shell.enter("gone = LOAD 'none'; dump gone")[1]
    assert shell.enter("aliases")[1:] == [
        "plants: {name: chararray,height: int}",
        "ok: {name: chararray,height: int}",
        "gone: no schema",
    ]


def test_parameters_and_macros_last(shell):
    shell.enter("%declare least `exit 1`")
    assert "undefined parameter" in shell.enter("plants = LIMIT plants $least;")[1]
    shell.enter("%default least 100")
    shell.enter("DEFINE tall(r) RETURNS o {", ">> ")
    shell.enter("$o = FILTER $r BY height > $least; };")
    assert shell.enter("t = tall(plants); dump t")[1:] == ["(杉,1200)"]


def test_ctrl_c_drops_the_statement_being_typed(shell):
    shell.enter("plants = FILTER plants", ">> ")
    for keys in "BY half\x03", "\x03", "\x12pla\x03":
        shell.send(keys)
        shell.wait_for_prompt("grunt> ")
    assert len(shell.enter("dump plants")[1:]) == 3
    assert shell.leave("\x04") == 0


def test_a_long_run_shows_progress_and_can_be_stopped(trotter, shell):
    trotter.write("many.tsv", "".join(f"{n}\n" for n in range(300_000)))
    shell.enter(ENDLESS)
    shell.send("STORE d INTO 'out';\n")
    shell.read_until(" s\x1b[K")
    shell.send("\x03")
    assert "interrupted" in shell.wait_for_prompt("grunt> ")
    assert len(shell.enter("dump plants")[1:]) == 3
    assert not (trotter.folder / "out").exists()


@pytest.mark.parametrize(
    ("keys", "line"),
    [
        ("descr\t pl\t", "describe plants"),
        (
            "b = FORE\t plants GEN\t hei\t, UPP\t(na\t);",
            "b = FOREACH plants GENERATE height, UPPER(name);",
        ),
        (
            "b = LOAD 'pl\t' USING TextL\t AS (s:chara\t);",
            "b = LOAD 'plants.tsv' USING TextLoader AS (s:chararray);",
        ),
        ("ls su\tde\t", "ls sub/deep.txt"),
    ],
)
def test_completion(trotter, shell, keys, line):
    trotter.write("sub/deep.txt", "")
    shell.enter(keys)
    assert shell.enter("history -n")[-2] == line


def test_several_completions_are_listed(shell):
    shell.send("b = ORDER plants BY \t")
    assert shell.read_until("\ngrunt> ").split()[-3:] == ["height", "name", "plants"]


def test_history_outlives_the_shell(trotter, shell):
    assert shell.leave("exit\n") == 0
    again = Terminal(trotter)
    again.enter("\x10\x10")
    assert again.enter("describe plants")[1] == "plants: {name: chararray,height: int}"
    assert again.leave("\\q\n") == 0
    os.close(again.fd)
