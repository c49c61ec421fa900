"""Says where an exception in a user's script came from, and what may have caused it."""

from __future__ import annotations

import re
import sys
import traceback

OWN_FILE = "<trotter>"
PYTHON_2 = "this is Python 2, and Trotter runs functions on Python 3"
JAVA = "this imports Java, which only Jython can do; Trotter runs functions on CPython 3"

JAVA_PACKAGES = {"java", "javax", "org", "com", "net", "jarray"}
OLD_MODULES = {
    *("ConfigParser", "Cookie", "HTMLParser", "Queue", "StringIO", "cPickle", "cStringIO"),
    *("commands", "htmlentitydefs", "httplib", "md5", "sets", "sha", "urllib2", "urlparse"),
}
OLD_NAMES = re.compile(
    r"name '(basestring|cmp|execfile|file|long|raw_input|reduce|reload|unichr|unicode|xrange)'"
    r"|attribute '(has_key|iteritems|iterkeys|itervalues|maxint|setdefaultencoding)'"
    r"|'str' object has no attribute 'decode'|module 'urllib' has no"
    r"|not supported between instances of .*'NoneType'|'cmp' is an invalid keyword"
)
OLD_SYNTAX = re.compile(
    r"\b(print|exec)\b\s*[^\s(=.]|\b(except|raise)\s+(\(.*\)|[\w.]+)\s*,|<>|`"
    r"|\b\d+[lL]\b|(?<![\w.])0\d+\b|\bur['\"]|\blambda\s*\(|\bdef\s+\w+\s*\((.*,)?\s*\("
)


def _hint(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        old = isinstance(error, TabError) or OLD_SYNTAX.search(error.text or "")
        return PYTHON_2 if old else ""
    if isinstance(error, BytesWarning):
        return "give the field the type chararray in the script, and leave out encode()"
    if isinstance(error, ModuleNotFoundError):
        package = (error.name or "").partition(".")[0]
        if package in JAVA_PACKAGES:
            return JAVA
        if package in OLD_MODULES:
            return PYTHON_2
        return f"install it for {sys.executable}, or name another Python in TROTTER_PYTHON"
    can_be_old = isinstance(error, (NameError, AttributeError, TypeError))
    return PYTHON_2 if can_be_old and OLD_NAMES.search(str(error)) else ""


def explain(error: BaseException, scripts: set[str], with_trace: bool) -> tuple[str, str]:
    """A message and a hint. The user's part of the stack goes to standard error."""
    trace = traceback.TracebackException.from_exception(error)
    trace.stack[:] = [frame for frame in trace.stack if frame.filename != OWN_FILE]
    if with_trace and trace.stack:
        sys.stderr.write("".join(trace.format()))
    places = [f"{at.filename}:{at.lineno}: " for at in trace.stack if at.filename in scripts]
    detail = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        places.append(f"{error.filename}:{error.lineno}: ")
        detail = error.msg
    what = type(error).__name__ + (f": {detail}" if detail else "")
    return "".join(places[-1:]) + what, _hint(error)
