"""Trotter's Python worker. Reads its modules from standard input, and runs them."""

import sys


def boot() -> None:
    if sys.path[:1] == [""]:
        del sys.path[0]  # a user's file must not stand in for a module that the worker needs
    import types

    sources = {}
    with open(0, "rb", buffering=0, closefd=False) as socket:  # a request follows at once
        for line in iter(socket.readline, b"\n"):
            name, size = line.decode().split()
            sources[name] = b""
            while len(sources[name]) < int(size):
                sources[name] += socket.read(int(size) - len(sources[name])) or sys.exit(1)
    dialect = ["trotter_python2", "trotter_jython"] if sys.argv[1] == "jython" else []
    needed = ["trotter_encoding", "trotter_schema", "trotter_faults", "pig_util", *dialect]
    for name in *needed, "trotter_worker":
        module = sys.modules[name] = types.ModuleType(name)
        exec(compile(sources[name + ".py"], "<trotter>", "exec"), vars(module))
    module.serve(
        sys.modules["trotter_jython"].Finder().run_script if dialect else module.run_script
    )


boot()
