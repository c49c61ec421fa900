"""`trotter score` and ScorePMML: their files, their messages, and models that are wrong."""

import gzip
import json

import pytest
from pmml_models import (
    classes,
    document,
    inline_table,
    line,
    model,
    node,
    outputs,
    refusal,
    regression_table,
    run,
    score,
    tag,
    when,
)

DOUBLING = document(line(x=2))
ZONE = tag(
    "DataField",
    '<Value value="north"/><Value value="south"/>',
    name="s",
    optype="categorical",
    dataType="string",
)
ZONED = document(line(inputs="xs", x=2), fields={"s": ZONE})


def test_a_model_is_described(trotter):
    trotter.write("model.pmml.gz", gzip.compress(ZONED.encode()))
    assert trotter.command("score", "model.pmml.gz").stdout == (
        "RegressionModel for regression, in PMML 4.4\n\n"
        "Inputs:\n  x  double\n  s  string    north, south\n\nOutputs:\n  y  double\n"
    )


def test_rows_keep_their_order_on_many_threads(trotter):
    numbers = range(300_000)
    trotter.write("model.pmml", DOUBLING)
    done = trotter.command(
        "score", "--threads=4", "model.pmml", "-", stdin="x\n" + "".join(f"{n}\n" for n in numbers)
    )
    assert done.stdout.split() == ["y", *(str(2 * n) for n in numbers)]


def test_kept_columns_and_other_formats(trotter):
    assert (
        run(
            trotter, DOUBLING, 'id,y,x\n"a,b",7,1.5\n', "--keep", "*", "-o", "out.parquet"
        ).returncode
        == 0
    )
    trotter.command("score", "model.pmml", "out.parquet", "--keep", "id,y_input", "-o", "out.jsonl")
    assert json.loads((trotter.folder / "out.jsonl").read_text()) == {
        "id": "a,b",
        "y_input": "7",
        "y": 3,
    }
    assert score(trotter, DOUBLING, '{"x": 4} / {"x": null}')["y"] == [8, None]


def test_a_file_as_a_spreadsheet_saves_it(trotter):
    done = run(trotter, ZONED, "\ufeffRents;\r\n\r\nX;S\r\n1,25;north\r\n#N/A;south\r\n")
    assert done.stdout == 'y\n2.5\n""\n'


def test_a_column_that_is_absent_is_an_error(trotter):
    field = tag("DataField", name="rooms", optype="continuous", dataType="double")
    message = refusal(
        trotter, document(line(inputs=["rooms"], rooms=1), fields={"x": field}), "id,room\n1,2\n"
    )
    assert "'rooms'" in message and "'room'" in message


def test_invalid_rows_are_counted_by_field(trotter):
    done = run(trotter, ZONED, "x,s\n1,north\n2,east\nmany,south\n3,west\n")
    assert (done.returncode, done.stdout) == (0, 'y\n2\n""\n""\n""\n')
    assert "3 of 4 rows are invalid" in done.stderr
    assert "'s' in 2 rows, first at line 3: the value 'east'" in done.stderr
    assert "'x' in 1 row, first at line 4: the value 'many'" in done.stderr


def test_a_file_of_invalid_rows_fails_and_leaves_nothing(trotter):
    message = refusal(trotter, ZONED, "x,s\n1,North\n2,South\n", "-o", "out.csv")
    assert "every row" in message and "is it 'north'?" in message and "north, south" in message
    assert not (trotter.folder / "out.csv").exists()


def verified(expected):
    fields = tag("VerificationFields", *(tag("VerificationField", field=name) for name in "xy"))
    return document(
        line(0, tag("ModelVerification", fields, inline_table({"x": 2, "y": expected})), x=2)
    )


def test_verification_records_are_checked(trotter):
    assert run(trotter, verified(4.000001), "x\n1\n").stderr == ""
    assert "Verified on its own 1 record" in trotter.command("score", "model.pmml").stdout
    complaint = (
        "line 5: the model fails its own ModelVerification: 'y' should be 5 in record 1, but is 4.0"
    )
    assert complaint in run(trotter, verified(5), "x\n1\n").stderr
    described = trotter.command("score", "model.pmml")
    assert described.returncode == 1 and complaint in described.stderr


def deriving(expression, functions=""):
    return document(
        line(w=1),
        transformations=functions + tag("DerivedField", expression, name="w", dataType="double"),
    )


def function(name, *calls):
    return tag(
        "DefineFunction",
        tag(
            "Apply",
            *(tag("Apply", function=one) for one in calls),
            "<Constant>1</Constant>",
            function="sum",
        ),
        name=name,
    )


def tree(root):
    return document(model("TreeModel", "regression", root))


ENTITIES = (
    "".join(f'<!ENTITY e{i} "{f"&e{i + 1};" * 10}">' for i in range(10)) + '<!ENTITY e10 "x">'
)
DOUBLINGS = "".join(function(f"f{i}", f"f{i + 1}", f"f{i + 1}") for i in range(60)) + function(
    "f60"
)

BAD_MODELS = {
    "line 5: the file is truncated": DOUBLING[:-30],
    "line 1: this is not well-formed XML": "x,y\n1,2\n",
    "this is not PMML": "<html/>",
    "gzip data is truncated": gzip.compress(DOUBLING.encode())[:-20],
    "PMML has no model": document(""),
    "line 5: the element TimeSeriesModel is not supported": document("<TimeSeriesModel/>"),
    "line 4: the element TableLocator is not supported": deriving(
        "<MapValues><TableLocator/></MapValues>"
    ),
    "the attribute x-magic": DOUBLING.replace("<RegressionTable", '<RegressionTable x-magic="1"'),
    'line 5: operator="near" is not supported': tree(node(1, when("x", "near", 1))),
    "the function 'gamma' is not supported": deriving(tag("Apply", function="gamma")),
    "the function 'ln' takes 1": deriving(tag("Apply", function="ln")),
    "the field 'xx', which is not defined": document(line(xx=1)),
    "the field 'z', which is not in the MiningSchema": document(line(z=1)),
    'coefficient="1,5", which is not a number': document(line(x="1,5")),
    "'high' in Node is not of type double": tree(node("high")),
    "'w' is derived from itself": deriving('<FieldRef field="w"/>'),
    "functions nest past the limit": deriving(tag("Apply", function="f"), function("f", "f")),
    "expands past the limit": deriving(tag("Apply", function="f0"), DOUBLINGS),
    "elements nest deeper than the limit": tree("<Node><True/>" * 3000 + "</Node>" * 3000),
    "entities expand past the limit": f"<!DOCTYPE PMML [{ENTITIES}]>"
    + deriving("<Constant>&e0;</Constant>"),
    "'in.csv' is external": '<!DOCTYPE PMML [<!ENTITY e SYSTEM "in.csv">]>'
    + deriving("<Constant>&e;</Constant>"),
}


def test_gzip_of_several_members_and_padding(trotter):
    xml = DOUBLING.replace("<Header/>", "<Header/>" + " " * 200_000).encode()
    members = b"".join(gzip.compress(part) for part in (xml[:9], b"", xml[9:]))
    assert score(trotter, members + bytes(512), "x / 4") == {"y": [8]}


@pytest.mark.parametrize("message", BAD_MODELS)
def test_a_bad_model_is_refused(trotter, message):
    assert message in refusal(trotter, BAD_MODELS[message])


def test_a_model_in_a_windows_encoding(trotter):
    pmml = document(model("TreeModel", "classification", node("€")), classes("€"))
    saved = f'<?xml version="1.0" encoding="windows-1252"?>{pmml}'.encode("cp1252")
    assert score(trotter, saved, "x / 1")["y"] == ["€"]


def test_pig_names_results_that_fold_alike(trotter):
    fields = outputs(
        **{
            f"p({k})": {"feature": "probability", "value": k, "dataType": "double"}
            for k in ("+1", "-1")
        }
    )
    tables = regression_table(0, "+1", x=1), regression_table(0, "-1")
    trotter.write(
        "model.pmml",
        document(
            model("RegressionModel", "classification", fields, *tables), classes(["+1", "-1"])
        ),
    )
    trotter.write("in", "0.25\n")
    script = """DEFINE S org.surus.pig.ScorePMML('model.pmml');
        a = LOAD 'in' AS (x:double); b = FOREACH a GENERATE FLATTEN(S(*));
        c = FOREACH b GENERATE predictedField_y, outputField_p__1_, outputField_p__1__; DUMP c;"""
    assert trotter.rows(script) == ["(-1,0.25,0.75)"]


def test_pig_refuses_a_tie_between_arguments(trotter):
    trotter.write("model.pmml", DOUBLING)
    trotter.write("in", "1\n")
    script = """DEFINE S org.surus.pig.ScorePMML('model.pmml');
        a = LOAD 'in' AS (x:double); b = LOAD 'in' AS (x:double); c = CROSS a, b;
        d = FOREACH c GENERATE S(*); DUMP d;"""
    assert "matches both 'a::x' and 'b::x'" in trotter.error(script)
