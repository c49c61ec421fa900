"""Users' Python functions. test_java_functions.py compares them with real Pig's."""

import os
import signal
import subprocess
import sys
import textwrap
import time

import pytest

HEAD = "REGISTER 'udfs.py' USING streaming_python AS my;\na = LOAD 'in' AS (n:int, s:chararray);\n"


@pytest.fixture
def define(trotter, monkeypatch):
    monkeypatch.setenv("TROTTER_PYTHON", sys.executable)
    trotter.write("in", "3\tc\n1\ta\n2\tb\n")
    return lambda source: trotter.write("udfs.py", textwrap.dedent(source).lstrip())


def dump(expression):
    return f"{HEAD}b = FOREACH a GENERATE {expression};\nDUMP b;"


def test_every_type_goes_there_and_back(trotter, define):
    define("def both(x): return type(x).__name__, x")
    values = {
        "null": "NoneType,",
        "true": "bool,true",
        "-5000000000L": "int,-5000000000",
        "2.5": "float,2.5",
        "-0.1": "float,-0.1",
        "'héllo, a text of some length'": "str,héllo, a text of some length",
        "(bigdecimal)'1.50'": "Decimal,1.50",
        "(biginteger)'123456789012345678901234'": "int,123456789012345678901234",
        "ToDate('1931-05-06T07:08:09.123-02:30')": "datetime,1931-05-06T07:08:09.123-02:30",
        "ToDate('2031-07', 'yyyy-MM', 'Europe/Paris')": "datetime,2031-07-01T00:00:00.000+02:00",
        "(1, ('x', null))": "tuple,(1,(x,))",
        "{(1), (2)}": "list,{(1),(2)}",
        "['k'#{(1)}]": "dict,[k#{(1)}]",
    }
    row = trotter.rows(dump(", ".join(f"my.both({value})" for value in values)))[0]
    assert row == "(" + ",".join(f"({shown})" for shown in values.values()) + ")"


def test_untyped_fields_are_bytes_and_a_star_spreads(trotter, define):
    define("""
        def show(*fields):
            return '|'.join(f.tostring() if isinstance(f, bytes) else str(f) for f in fields)
    """)
    script = f"{HEAD}u = LOAD 'in'; b = FOREACH u GENERATE my.show(7, *), my.show($1); DUMP b;"
    assert trotter.rows(script)[0] == "(7|3|c,c)"


def test_an_untyped_field_serves_as_a_key(trotter, define):
    define("def keyed(field): return {field: 1}")
    assert (
        trotter.rows(f"{HEAD}b = FOREACH (LOAD 'in') GENERATE my.keyed($1); DUMP b;")[0]
        == "([c#1])"
    )


def test_many_rows_with_nulls_and_large_numbers(trotter, define):
    define("@outputSchema('n:long')\ndef grow(n, s): return None if n is None else n * len(s) ** 9")
    rows = [(None if i % 3000 == 2999 else i - 50, "x" * (1 + i // 700)) for i in range(15000)]
    trotter.write("in", "".join(f"{'' if n is None else n}\t{s}\n" for n, s in rows))
    expected = ["()" if n is None else f"({n * len(s) ** 9})" for n, s in rows]
    assert trotter.rows(dump("my.grow(n, s)")) == expected


@pytest.mark.parametrize("last", ["", "a\0b", "é"])
def test_columns_of_text_and_reals(trotter, define, last):
    define("def same(x): return x\ndef emptied(x): return '' if x else None")
    trotter.write("in", f"1\t\n\tx y\n3\t{last}\n")
    rows = trotter.rows(dump("my.same(s), my.same(n / 4.0), my.emptied(s) IS NULL"))
    assert rows == ["(,0.25,true)", "(x y,,false)", f"({last},0.75,{str(not last).lower()})"]


def test_numpy_results(trotter, define):
    define("""
        import numpy
        @outputSchema('t:(mean:double, top:int, all:{(x:int)})')
        def summary(rows):
            values = numpy.array([row[0] for row in rows])
            return values.mean(), values.max(), numpy.sort(values)
    """)
    script = f"{HEAD}b = FOREACH (GROUP a ALL) GENERATE FLATTEN(my.summary(a)); DUMP b;"
    assert trotter.rows(script) == ["(2.0,3,{(1),(2),(3)})"]


def test_schemas(trotter, define):
    define("""
        @outputSchemaFunction('describe')
        def f(*values): pass
        @schemaFunction('describe')
        def describe(schema):
            return 'of_%s:%s' % (schema.getField(0).alias, 'long' if schema.size() > 1 else 'float')
        @outputSchemaFunction('same')
        def g(value): pass
        @schemaFunction('same')
        def same(schema): return schema
    """)
    script = (
        f"{HEAD}b = FOREACH (GROUP a BY n) GENERATE my.f(group), my.f(a, 1), my.g(a); DESCRIBE b;"
    )
    assert trotter.rows(script) == ["b: {of_group: float,of_a: long,a: {(n: int,s: chararray)}}"]


def test_no_namespace_and_a_module_beside_the_script(trotter, define):
    trotter.write("lib/helper.py", "MARK = '!'")
    trotter.write(
        "lib/f.py", b"\xef\xbb\xbfimport helper\r\ndef UPPER(s): return s + helper.MARK\r\n"
    )
    trotter.write("struct.py", "raise SystemExit")
    script = "REGISTER 'lib/f.py' USING jython; a = LOAD 'in' AS (n, s:chararray);"
    assert (
        trotter.rows(f"{script} b = FOREACH a GENERATE UPPER(s), SIZE(s); DUMP b;")[0] == "(c!,1)"
    )


COUNTING = """
    import sys
    @outputSchema('n:int')
    def tick(*ignored):
        print('tick')
        return 1
    @outputSchema('t:(x:int, y:int)')
    def pair(*ignored):
        return tick(), 2
"""


@pytest.mark.parametrize(
    ("statements", "calls"),
    [
        ("b = FOREACH a GENERATE my.tick();", 3),
        ("b = FOREACH a GENERATE my.tick(1), my.tick(1);", 6),
        ("b = FOREACH a GENERATE (my.tick() > 1 ? 1 : 0);", 3),
        ("b = FOREACH a GENERATE (n > 1 ? (my.tick(n) > 1 ? 1 : 0) : 0);", 2),
        ("b = FOREACH a GENERATE 1.0 / my.tick(n), FLATTEN(my.pair());", 6),
        ("b = FILTER a BY my.tick(n) IN (5, 6, 1);", 3),
        ("b = FILTER a BY n == 1 OR my.tick() > 0;", 2),
        ("c = FILTER a BY n > 2; b = FOREACH c GENERATE my.tick(n);", 1),
        ("c = FOREACH a GENERATE my.tick() AS t; b = FILTER c BY t > 0 AND t < 9;", 3),
        ("c = FOREACH a GENERATE my.tick(n); b = UNION c, c;", 3),
        ("b = FOREACH (GROUP a BY my.tick(n)) GENERATE group, COUNT(a);", 3),
        ("g = GROUP a ALL; b = FOREACH g GENERATE my.tick(group), FLATTEN(a);", 1),
        ("c = LOAD 'in' AS (m:int); b = JOIN a BY my.tick(n), c BY m;", 3),
        (
            "b = FOREACH (GROUP a ALL) {c = FOREACH a GENERATE FLATTEN(my.pair(n)); GENERATE c; };",
            3,
        ),
        (
            "b = FOREACH (GROUP a ALL) {"
            "c = FILTER a BY my.tick() > 0; GENERATE COUNT(c), MAX(c.n); };",
            3,
        ),
    ],
)
def test_a_function_is_called_once_for_each_row(trotter, define, statements, calls):
    define(COUNTING)
    done = trotter.run(f"{HEAD}{statements} DUMP b;")
    assert (done.returncode, done.stderr) == (0, "tick\n" * calls)
    assert "tick" not in done.stdout


def test_rows_come_in_order_after_an_order(trotter, define):
    define("""
        import itertools
        numbers = itertools.count()
        def number(*ignored): return next(numbers)
    """)
    trotter.write("in", "".join(f"{i * 7919 % 20000}\tx\n" for i in range(20000)))
    for source in "ORDER a BY n", "ORDER (GROUP a BY n) BY group":
        script = f"{HEAD}c = {source}; b = FOREACH c GENERATE $0, my.number($1); DUMP b;"
        assert trotter.rows(script) == [f"({i},{i})" for i in range(20000)]


def test_an_exception_shows_both_places_and_stores_nothing(trotter, define):
    define("def inner(n):\n    return 1 // (n - 2)\ndef f(n):\n    return inner(n)")
    message = trotter.error(f"{HEAD}b = FOREACH a GENERATE my.f(n);\nSTORE b INTO 'out';")
    assert 'File "udfs.py", line 4, in f' in message
    assert "script.pig:3:24: error: my.f: udfs.py:2: ZeroDivisionError" in message
    assert "<trotter>" not in message
    assert sorted(os.listdir(trotter.folder)) == ["in", "script.pig", "udfs.py"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def f(n):\n    print 'n', n", ["udfs.py:2", "Python 2"]),
        ("try: pass\nexcept Exception, e: pass", ["udfs.py:2", "Python 2"]),
        ("def f(n):\n    return xrange(n)", ["udfs.py:2", "Python 2"]),
        ("import urllib2", ["udfs.py:1", "Python 2"]),
        ("import re\nfrom java.util import Date", ["udfs.py:2", "imports Java"]),
        ("import absent_module", ["udfs.py:1", "absent_module", "install it"]),
        ("def ff(n): pass", ["no function 'my.f'"]),
        ("def f(n): return object()", ["object", "no Pig type"]),
        ("def f(n):\n    x = []\n    x.append(x)\n    return x", ["nests more than 100"]),
        ("def f(n): return next(iter(()))", ["StopIteration"]),
        ("@outputSchema('n:int')\ndef f(n): return n / 2", ["1.5", "schema has int"]),
        ("@outputSchema('n:int')\ndef f(n): return 2 ** 40", ["schema has int"]),
        ("@outputSchema('t:(a, b)')\ndef f(n): return 1, 2, 3", ["(1,2,3)"]),
        ("@outputSchema('n:integer')\ndef f(n): pass", ["n:integer"]),
        ("import sys\ndef f(n): sys.exit(0)", ["udfs.py:2", "SystemExit"]),
        ("import os\ndef f(n): os._exit(3)", ["my.f", "exited with status 3"]),
        ("import os\ndef f(n): os.kill(os.getpid(), 9)", ["my.f", "signal 9"]),
        ("import os, time\ndef f(n): os._exit(3) if os.fork() else time.sleep(500)", ["status 3"]),
    ],
)
def test_faults_are_named(trotter, define, source, words):
    define(source)
    message = trotter.error(dump("my.f(n)"))
    assert all(word in message for word in words), message


def as_jython(expression):
    return dump(expression).replace("streaming_python", "jython")


def test_jython_modules_divide_as_each_asks(trotter, define):
    trotter.write("old/__init__.py", "")
    trotter.write("old/half.py", "def of(n): return n / 2")
    trotter.write("new.py", "from __future__ import division\ndef of(n): return n / 2")
    define("""
        import new, old.half, statistics
        def f(n): return old.half.of(n), new.of(n), statistics.median([n, 0])
    """)
    assert trotter.rows(as_jython("my.f(n)"))[0] == "((1,1.5,1.5))"
    assert trotter.rows(dump("my.f(n)"))[0] == "((1.5,1.5,1.5))"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def f(n):\n    return 'a'.encode() == 'a'", "leave out encode()"),
        ("def f(n):\n    return '%s' % 'a'.encode()", "leave out encode()"),
        ("def f(n):\n    return map(str, [b'a'])", "leave out encode()"),
        ("def f(n):\n    return None < n", "Python 2"),
        ("class C:\n    def __nonzero__(self): pass", "write __bool__"),
        ("def f(n):\n    return n / 0", "ZeroDivisionError"),
    ],
)
def test_what_jython_would_do_otherwise_is_an_error(trotter, define, source, words):
    define(source)
    message = trotter.error(as_jython("my.f(n)"))
    assert "udfs.py:2" in message
    assert words in message


def test_the_order_of_a_set_repeats(trotter, define):
    define("def f(): return ''.join(set('abcdefghijklmnop'))")
    assert trotter.rows(dump("my.f()")) == trotter.rows(dump("my.f()"))


def test_standard_streams_are_not_the_exchange(trotter, define):
    define("""
        import os, sys
        log = open('log', 'w')
        def f(n):
            os.write(1, b'noise')
            log.write('x')
            return sys.stdin.read() + str(n)
    """)
    done = trotter.run(dump("my.f(n)"))
    assert (done.stdout, done.stderr) == ("(3)\n(1)\n(2)\n", "noise" * 3)
    assert (trotter.folder / "log").read_text() == "xxx"


def test_check_lists_what_is_missing(trotter, define):
    define("def shout(s): pass")
    script = "REGISTER 'gone.py' USING jython AS gone; REGISTER 'x.rb' USING jruby AS ruby;"
    message = trotter.error(
        script + dump("my.shuot(s), gone.f(s), ruby.f(s), com.acme.F(s)"), "-check"
    )
    for words in "did you mean 'my.shout'", "'gone.py' does not exist", "jruby", "'com.acme.F'":
        assert words in message


def test_no_interpreter_starts_unless_a_function_is_called(trotter, define):
    define("def f(n): pass")
    env = {"TROTTER_PYTHON": "./absent"}
    assert trotter.rows(dump("UPPER(s)"), env=env) == ["(C)", "(A)", "(B)"]
    assert "cannot start ./absent" in trotter.error(dump("my.f(n)"), env=env)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        with open(f"/proc/{pid}/stat") as status:
            return status.read().rpartition(")")[2].split()[0] not in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_run(trotter, define, stop):
    define("""
        import os, re, subprocess
        def f(n):
            child = subprocess.Popen(['sleep', '100'])
            with open('draft', 'w') as file:
                print(os.getpid(), child.pid, file=file)
            os.rename('draft', 'pids')
            re.match('(a+)+b', 'a' * 33)  # holds the interpreter's lock for minutes
    """)
    trotter.write("script.pig", f"{HEAD}b = FOREACH a GENERATE my.f(n); STORE b INTO 'out';")
    with subprocess.Popen(
        [trotter.path, "script.pig"],
        cwd=trotter.folder,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        wait_until((trotter.folder / "pids").exists)
        run.send_signal(stop)
        assert run.wait(60) == -stop
    pids = (trotter.folder / "pids").read_text().split()
    wait_until(lambda: not any(map(is_running, pids)))
    assert not (trotter.folder / "out").exists()
