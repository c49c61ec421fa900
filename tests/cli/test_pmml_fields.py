"""PMML's treatment of inputs, its transformations and its built-in functions."""

from math import exp, log10, pi, sqrt

import pytest
from pmml_models import document, inline_table, line, refusal, score, tag

X, Z, S = (f'<FieldRef field="{name}"/>' for name in "xzs")


def call(function, *arguments, **attributes):
    spelt = (a if str(a).startswith("<") else f"<Constant>{a}</Constant>" for a in arguments)
    return tag("Apply", *spelt, function=function, **attributes)


def transforming(expressions, **options):
    fields = (
        tag("OutputField", one, name=f"e{i}", feature="transformedValue")
        for i, one in enumerate(expressions)
    )
    return document(line(1, tag("Output", *fields), inputs="xzs"), **options)


def check(trotter, row, cases, **options):
    """Each case is an expression and its value in the one row of x, z and s."""
    result = score(trotter, transforming([one for one, _ in cases], **options), f"x,z,s / {row}")
    assert [(one, result[f"e{i}"][0]) for i, (one, _) in enumerate(cases)] == cases


@pytest.mark.parametrize(
    ("treatment", "values"),
    [
        ({}, [4, None, None, None, None]),
        ({"missingValueReplacement": 5}, [4, None, None, 5, 5]),
        ({"invalidValueTreatment": "asIs"}, [4, 10, None, None, None]),
        ({"invalidValueTreatment": "asMissing", "missingValueReplacement": 5}, [4, 5, 5, 5, 5]),
        ({"invalidValueTreatment": "asValue", "invalidValueReplacement": 2}, [4, 2, 2, None, None]),
        ({"outliers": "asExtremeValues", "highValue": 3}, [3, None, None, None, None]),
    ],
)
def test_invalid_missing_and_outlying_values(trotter, treatment, values):
    domain = tag("Interval", closure="closedOpen", leftMargin=0, rightMargin=10)
    missing = tag("Value", value=-99, property="missing") + tag(
        "Value", value="unknown", property="missing"
    )
    field = tag("DataField", domain, missing, name="x", optype="continuous", dataType="double")
    body = line(inputs=[tag("MiningField", name="x", **treatment)], x=1)
    assert (
        score(trotter, document(body, fields={"x": field}), "x / 4 / 10 / ten / -99 / unknown")["y"]
        == values
    )


def test_types_of_inputs(trotter):
    def results(data_type, rows):
        field = tag("DataField", name="x", optype="continuous", dataType=data_type)
        return score(trotter, document(line(x=1), fields={"x": field}), f"x / {rows}")["y"]

    assert results("integer", "3 / 3.0 / 3.5") == [3, 3, None]
    assert results("float", "16777217") == [16777216]
    assert results("boolean", "TRUE / false / 1 / 2") == [1, 0, 1, None]
    assert results("dateDaysSince[1960]", "1960-01-03 / 7 / 1960-02-30") == [2, 7, None]


def test_arithmetic(trotter):
    check(
        trotter,
        "-2.5,,a",
        [
            (call("+", X, 1), -1.5),
            (call("/", 1, 2), 0.5),
            (call("pow", X, 2), 6.25),
            (call("modulo", -7, 3), 2),
            (call("round", X), -2),
            (call("rint", X), -2),
            (call("floor", X), -3),
            (call("threshold", X, -3), 1),
            (call("hypot", 3, 4), 5),
            (call("avg", X, Z, 0.5), -1),
            (call("median", X, 1, 2, 9), 1.5),
            (call("max", Z, X), -2.5),
            (call("product", X, 2), -5),
            (call("sum", Z), None),
            (call("*", Z, 2), None),
            (call("*", Z, 2, mapMissingTo=7), 7),
            (call("sqrt", X, invalidValueTreatment="asMissing", defaultValue=8), 8),
            (call("stdNormalIDF", 0.975), 1.959963984540054),
            (call("normalCDF", 3, 3, 2), 0.5),
            (call("normalPDF", 5, 3, 2), exp(-0.5) / sqrt(8 * pi)),
        ],
    )


def test_logic(trotter):
    undefined = call("greaterThan", call("ln", X), 0)
    check(
        trotter,
        "-2.5,,07",
        [
            (call("lessOrEqual", X, -2.5), "true"),
            (call("notEqual", X, Z), None),
            (call("equal", S, "07"), "true"),
            (call("equal", S, 7), "false"),
            (call("lessThan", S, "a"), "true"),
            (call("isIn", X, 1, -2.5), "true"),
            (call("isNotIn", S, "a", S), "false"),
            (call("isMissing", Z), "true"),
            (call("isValid", Z), "false"),
            (call("isNotValid", call("ln", X)), "true"),
            (call("not", call("isMissing", X)), "true"),
            (call("and", call("greaterThan", X, 0), undefined), "false"),
            (call("if", call("greaterThan", X, 0), call("ln", X), 5), 5),
            (call("if", call("equal", Z, 1), 1, 2), None),
        ],
    )


def test_an_undefined_result_makes_the_row_invalid(trotter):
    pmml = transforming([call("/", 1, X)])
    assert score(trotter, pmml, "x,z,s / 0,1,a / 2,1,a") == {"y": [None, 1], "e0": [None, 0.5]}
    assert "'e0' in 1 row" in refusal(trotter, pmml, "x,z,s\n0,1,a\n")


def test_text(trotter):
    check(
        trotter,
        "3.14159,,Émile Zola",
        [
            (call("uppercase", S), "ÉMILE ZOLA"),
            (call("substring", S, 1, 3), "Émi"),
            (call("stringLength", S), 10),
            (call("trimBlanks", call("substring", S, 6, 99)), "Zola"),
            (call("concat", S, "-", 2), "Émile Zola-2"),
            (call("replace", S, "(.*) (.*)", "$2 $1"), "Zola Émile"),
            (call("replace", S, "l", ""), "Émie Zoa"),
            (call("matches", S, "Z.l"), "true"),
            (call("formatNumber", X, "[%6.2f%%]"), "[  3.14%]"),
            (call("formatNumber", X, "n%03d"), "n003"),
        ],
    )


@pytest.mark.parametrize("pattern", ["%s", "%n", "%d %d", "%*d", "%99999d", "plain"])
def test_a_number_format_is_checked(trotter, pattern):
    assert "formatNumber" in refusal(trotter, transforming([call("formatNumber", X, pattern)]))


@pytest.mark.parametrize("offset", ["", "Z", ".250+02:00", "-0830"])
def test_dates(trotter, offset):
    field = tag("DataField", name="s", optype="ordinal", dataType="dateTime")
    check(
        trotter,
        f"1,1,2004-03-01T01:02:03{offset}",
        [
            (call("dateDaysSinceYear", S, 2004), 60),
            (call("dateSecondsSinceYear", S, 2004), 60 * 86400 + 3723),
            (call("dateSecondsSinceMidnight", S), 3723),
            (call("formatDatetime", S, "%d/%m/%y"), "01/03/04"),
            (call("greaterThan", S, "2004-02-29"), "true"),
            (S, "2004-03-01T01:02:03"),
        ],
        fields={"s": field},
    )


def test_mappings(trotter):
    knots = [tag("LinearNorm", orig=a, norm=b) for a, b in ((0, 0), (1, 10), (3, 20))]
    interval = tag(
        "DiscretizeBin", tag("Interval", closure="openClosed", rightMargin=5), binValue="low"
    )
    pairs = [tag("FieldColumnPair", field=name, column=name) for name in "xs"]
    table = inline_table({"x": 5, "s": "a", "out": "no"}, {"x": "5.0", "s": "b", "out": "yes"})
    twice = tag(
        "DefineFunction",
        tag("ParameterField", name="v"),
        call("*", '<FieldRef field="v"/>', 2),
        name="twice",
    )
    check(
        trotter,
        "5,,b",
        [
            (tag("NormContinuous", *knots, field="x"), 30),
            (tag("NormContinuous", *knots, field="x", outliers="asExtremeValues"), 20),
            (tag("NormContinuous", *knots, field="z", mapMissingTo=-1), -1),
            (tag("NormDiscrete", field="s", value="b"), 1),
            (tag("Discretize", interval, field="x"), "low"),
            (tag("Discretize", interval, field="z", mapMissingTo="none"), "none"),
            (tag("MapValues", *pairs, table, outputColumn="out"), "yes"),
            (
                tag(
                    "MapValues",
                    *pairs,
                    inline_table({"x": 6, "s": "b", "out": "no"}),
                    outputColumn="out",
                    defaultValue="other",
                ),
                "other",
            ),
            (call("twice", call("twice", X)), 20),
        ],
        transformations=twice,
    )


def test_text_index(trotter):
    def count(term, *rules, **attributes):
        return tag("TextIndex", *rules, f"<Constant>{term}</Constant>", textField="s", **attributes)

    stems = tag(
        "TextIndexNormalization", inline_table({"string": "dogs?", "stem": "cat", "regex": "true"})
    )
    check(
        trotter,
        "1,1,The cat! the CAT; the cot and dogs",
        [
            (count("cat"), 2),
            (count("cat", isCaseSensitive="true"), 1),
            (count("the cat"), 2),
            (count("cat", stems), 3),
            (count("cat", maxLevenshteinDistance=1), 3),
            (count("cat", maxLevenshteinDistance=1, countHits="bestHits"), 2),
            (count("cat", localTermWeights="binary"), 1),
            (count("cat", localTermWeights="logarithmic"), log10(3)),
            (count("cat", localTermWeights="augmentedNormalizedTermFrequency"), (1 + 2 / 3) / 2),
        ],
    )


def test_lags_and_aggregates(trotter):
    pmml = transforming(
        [
            tag("Lag", field="x", n=2),
            tag("Lag", tag("BlockIndicator", field="s"), field="x", n=2, aggregate="avg"),
            tag("Aggregate", field="x", function="sum", groupField="s"),
        ]
    )
    result = score(trotter, pmml, "x,z,s / 1,,a / 2,,a / 4,,a / 8,,b / 16,,a")
    assert result["e0"] == [None, None, 1, 2, 4]
    assert result["e1"] == [None, 1, 1.5, None, None]
    assert result["e2"] == [23, 23, 23, 8, 23]
