/* Pig's mathematics, which piggybank repeats. DuckDB 2 gives NaN and infinities as Java does. */
#include "catalog/row.h"
#include "value/big_number.h"

#include <math.h>

static tr_status bind_absolute(tr_binding *binding, tr_error *err) {
    (void)err;
    if (tr_is_real(binding->result.type->kind)) binding->sql = "abs({0})";
    return TR_OK;
}

static tr_status absolute(tr_call *call, const tr_value *args, tr_value *out) {
    tr_value x = args[0];
    if (tr_is_big(x.kind)) {
        if (tr_big_normalise(x).sign < 0) x = tr_big_negate(call->arena, x);
    } else if (tr_is_real(x.kind)) {
        x.real = fabs(x.real);
    } else if (x.integer == (x.kind == TR_INT ? INT32_MIN : INT64_MIN)) {
        tr_error_set(call->err, "the absolute value of %lld overflows %s", (long long)x.integer,
                     tr_kind_name(x.kind));
        tr_error_hint(call->err, "cast the argument to %s",
                      x.kind == TR_INT ? "long" : "biginteger");
        return TR_INVALID;
    } else if (x.integer < 0) {
        x.integer = -x.integer;
    }
    *out = x;
    return TR_OK;
}

/* The C library's cbrt() misses the roots of some perfect cubes. */
static tr_status cube_root(tr_call *call, const tr_value *args, tr_value *out) {
    (void)call;
    *out = tr_double((double)cbrtl(args[0].real));
    return TR_OK;
}

static tr_status bind_random(tr_binding *binding, tr_error *err) {
    int64_t seed = 0;
    TR_TRY(tr_expect_options(binding, 0, 1, err));
    TR_TRY(tr_option_integer(binding, 0, "the seed", INT64_MIN, INT64_MAX, &seed, err));
    if (binding->option_count) binding->seed = (tr_random){.stream = (uint64_t)seed};
    return TR_OK;
}

static tr_status draw(tr_call *call, const tr_value *args, tr_value *out) {
    (void)args;
    *out = tr_double(tr_random_uniform(&call->random));
    return TR_OK;
}

static const tr_function rows[] = {
    {.names = {TR_PIG "ABS", TR_PIG "IntAbs", TR_PIG "LongAbs", TR_PIG "FloatAbs",
               TR_PIG "DoubleAbs", TR_PIG "BigIntegerAbs", TR_PIG "BigDecimalAbs", TR_MATH "ABS",
               TR_MATH "IntAbs", TR_MATH "LongAbs", TR_MATH "FloatAbs", TR_MATH "DoubleAbs"},
     .summary = "The absolute value, in the argument's type.",
     .signatures = {"(x:double) -> double", "(x:float) -> float", "(x:long) -> long",
                    "(x:int) -> int", "(x:biginteger) -> biginteger",
                    "(x:bigdecimal) -> bigdecimal"},
     .example = {.call = "ABS(-7)", .result = "7"},
     .bind = bind_absolute,
     .call = absolute},
    {.names = {TR_PIG "SQRT", TR_MATH "SQRT"},
     .summary = "The square root; NaN below 0.",
     .signatures = {"(x:double) -> double"},
     .example = {.call = "SQRT(6.25)", .result = "2.5"},
     .sql = "sqrt({0})",
     .never_fails = true},
    {.names = {TR_PIG "CBRT", TR_MATH "CBRT"},
     .summary = "The cube root.",
     .signatures = {"(x:double) -> double"},
     .example = {.call = "CBRT(-27)", .result = "-3.0"},
     .call = cube_root,
     .never_fails = true},
    {.names = {TR_PIG "EXP", TR_MATH "EXP"},
     .summary = "e to the power of x.",
     .signatures = {"(x:double) -> double"},
     .example = {.call = "EXP(1)", .result = "2.718281828459045"},
     .sql = "exp({0})",
     .never_fails = true},
    {.names = {TR_PIG "LOG", TR_MATH "LOG"},
     .summary = "The natural logarithm; -Infinity at 0 and NaN below.",
     .signatures = {"(x:double) -> double"},
     .example = {.call = "LOG(2)", .result = "0.6931471805599453"},
     .sql = "ln({0})",
     .never_fails = true},
    {.names = {TR_PIG "LOG10", TR_MATH "LOG10"},
     .summary = "The logarithm to base 10; -Infinity at 0 and NaN below.",
     .signatures = {"(x:double) -> double"},
     .example = {.call = "LOG10(1000)", .result = "3.0"},
     .sql = "log10({0})",
     .never_fails = true},
    {.names = {TR_PIG "SIN", TR_MATH "SIN"},
     .summary = "The sine of an angle in radians.",
     .signatures = {"(x:double) -> double"},
     .example = {.call = "SIN(0.5)", .result = "0.479425538604203"},
     .sql = "sin({0})",
     .never_fails = true},
    {.names = {TR_PIG "COS", TR_MATH "COS"},
     .summary = "The cosine of an angle in radians.",
     .signatures = {"(x:double) -> double"},
     .example = {.call = "COS(0.5)", .result = "0.8775825618903728"},
     .sql = "cos({0})",
     .never_fails = true},
    {.names = {TR_PIG "TAN", TR_MATH "TAN"},
     .summary = "The tangent of an angle in radians.",
     .signatures = {"(x:double) -> double"},
     .example = {.call = "TAN(0.5)", .result = "0.5463024898437905"},
     .sql = "tan({0})",
     .never_fails = true},
    {.names = {TR_PIG "ASIN", TR_MATH "ASIN"},
     .summary = "The arc sine, in radians; NaN outside -1 to 1.",
     .signatures = {"(x:double) -> double"},
     .example = {.call = "ASIN(1)", .result = "1.5707963267948966"},
     .sql = "asin({0})",
     .never_fails = true},
    {.names = {TR_PIG "ACOS", TR_MATH "ACOS"},
     .summary = "The arc cosine, in radians; NaN outside -1 to 1.",
     .signatures = {"(x:double) -> double"},
     .example = {.call = "ACOS(-1)", .result = "3.141592653589793"},
     .sql = "acos({0})",
     .never_fails = true},
    {.names = {TR_PIG "ATAN", TR_MATH "ATAN"},
     .summary = "The arc tangent, in radians.",
     .signatures = {"(x:double) -> double"},
     .example = {.call = "ATAN(1)", .result = "0.7853981633974483"},
     .sql = "atan({0})",
     .never_fails = true},
    {.names = {TR_PIG "SINH", TR_MATH "SINH"},
     .summary = "The hyperbolic sine.",
     .signatures = {"(x:double) -> double"},
     .example = {.call = "SINH(0.5)", .result = "0.5210953054937474"},
     .sql = "sinh({0})",
     .never_fails = true},
    {.names = {TR_PIG "COSH", TR_MATH "COSH"},
     .summary = "The hyperbolic cosine.",
     .signatures = {"(x:double) -> double"},
     .example = {.call = "COSH(0.5)", .result = "1.1276259652063807"},
     .sql = "cosh({0})",
     .never_fails = true},
    {.names = {TR_PIG "TANH", TR_MATH "TANH"},
     .summary = "The hyperbolic tangent.",
     .signatures = {"(x:double) -> double"},
     .example = {.call = "TANH(20)", .result = "1.0"},
     .sql = "tanh({0})",
     .never_fails = true},
    {.names = {TR_PIG "RANDOM", TR_MATH "RANDOM"},
     .summary = "A random number from 0 up to, but not including, 1.",
     .options = "optionally, a seed that makes every run draw the same numbers",
     .signatures = {"() -> double"},
     .example = {.call = "RANDOM()"},
     .bind = bind_random,
     .call = draw,
     .random = true,
     .never_fails = true},
};

const tr_family tr_math_family = {"Mathematics", rows, TR_COUNT(rows)};
