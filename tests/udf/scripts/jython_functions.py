# Python 2, in the syntax that it shares with Python 3.
# ruff: noqa: B034, B905, F821, UP031, UP032

import math
import re

calls = 0


@outputSchema("total:double")
def total(count, price):
    return None if count is None or price is None else count * price


@outputSchema("words:bag{t:tuple(word:chararray)}")
def words(text):
    return text.split() if text else []


@outputSchema("stats:tuple(rows:int,most:int)")
def stats(rows):
    return len(rows), max(row[1] or 0 for row in rows)


@outputSchema("m:map[]")
def record(name, count):
    return {"count": count, "pair": (name, 1.5)}


@outputSchema("keys:chararray")
def keys(entries):
    return "+".join(sorted(entries))


@outputSchema("short:boolean")
def is_short(text):
    return text is not None and len(text) < 5


@outputSchemaFunction("same_type")
def twice(value):
    return None if value is None else value * 2


@schemaFunction("same_type")
def same_type(schema):
    return schema


def untyped(*values):
    return "%d values" % len(values)


@outputSchema("n:int")
def counter():
    global calls
    calls += 1
    return calls


@outputSchema("results:bag{t:tuple(result:chararray)}")
def python2(count, price):
    n, x = count or 0, (price or 0.0) / 3
    shares, entries = [n, x], {"k": n}
    shares[0] /= 2
    shares[1] /= 2
    accented = b"h\xc3\xa9llo 1".decode("utf-8")
    results = [
        (n / 2, -n / 2, n / 2.0, shares, math.floor(x) / 2, math.ceil(-x)),
        (round(n + 0.5), round(-n - 0.5), round(x, 2), round(2.675, 2), round(n * 5, -1), round(n)),
        (map(abs, [n]), map(None, [1, 2], [n]), filter(None, (0, n)), zip([n], [n]), range(2)),
        (
            entries.keys() == ["k"],
            entries.values(),
            entries.has_key("k"),
            list(entries.iteritems()),
        ),
        "%s %s %.2f %r" % (x, 1e11 * n, x, x) + "%(x)s" % {"x": x},
        "{} {y:>20}".format(x, y=x / 7) + "|".join(map(str, [x, n])) + unicode(x),
        (hash(accented * n), hash(-n), hash(n << 40), hash(x), hash((n, "a", (x,)))),
        (re.split(r"\W*", "a b,c"), re.split(r"(\s*)", "a b c", 1), re.sub("x*", "-", "axb")),
        (re.sub(r"(b*)", r"[\1]", "abc", 2), re.sub("A", "-", "aa", 1, re.IGNORECASE)),
        [
            len(re.findall(start + r"\w", accented, flags))
            for start in ("", "(?u)")
            for flags in (0, re.UNICODE)
        ],
        (
            reduce(max, xrange(n), 0),
            cmp(n, 2),
            isinstance("", basestring),
            filter(str.isdigit, "a1"),
        ),
    ]
    return [str(result) for result in results]
