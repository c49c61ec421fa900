"""No rewrite, count of threads, split size or SIMD path changes a row, or the order of rows."""

import os
import shutil

import pytest
from random_script import Script

BATCH = 25  # scripts in one run of the command
BATCHES = int(os.environ.get("TROTTER_RANDOM_BATCHES", "10"))
# Any two of rewrites, threads and SIMD meet in all four ways.
WAYS = [
    {"rewrites": "false", "threads": 1, "simd": "off", "many splits": False},
    {"rewrites": "true", "threads": 1, "simd": "on", "many splits": True},
    {"rewrites": "true", "threads": 2, "simd": "off", "many splits": True},
    {"rewrites": "false", "threads": 2, "simd": "on", "many splits": True},
    {"rewrites": "true", "threads": 2, "simd": "on", "many splits": False},
]


def results(trotter, scripts, rows, way):
    settings = f"SET trotter.rewrites {way['rewrites']}; SET trotter.threads {way['threads']};"
    if way["many splits"]:
        settings += f"SET trotter.split_size {16 * rows};"
    text = "exec;\n".join(script.text for script in scripts)
    trotter.rows(settings + text, env={"TROTTER_SIMD": way["simd"]})
    stored = {}
    for script in scripts:
        for output, relation in script.outputs.items():
            stored[output] = (list if relation.ordered else sorted)(trotter.stored(output))
            shutil.rmtree(trotter.folder / output)
    return stored


@pytest.mark.parametrize("batch", range(BATCHES))
def test_every_way_of_running_a_script_agrees(trotter, batch):
    rows = 2500 if batch % 10 == 9 else 24  # DuckDB hands over 2,048 at a time
    scripts = [Script(seed, rows) for seed in range(batch * BATCH, (batch + 1) * BATCH)]
    for script in scripts:
        for name, text in script.tables.items():
            trotter.write(name, text)
    expected = results(trotter, scripts, rows, WAYS[0])
    assert sum(map(len, expected.values())) > 100
    for way in WAYS[1:]:
        found = results(trotter, scripts, rows, way)
        for script in scripts:
            for output in script.outputs:
                assert found[output] == expected[output], f"{output}, {way}:\n{script.text}"
