/* The part of Java's Math that piggybank has and Pig lacks. */
#include "catalog/row.h"

#include <float.h>
#include <math.h>

typedef enum operation {
    POWER,
    HYPOTENUSE,
    REMAINDER,
    SCALE,
    COPY_SIGN,
    NEXT_AFTER,
    NEXT_UP,
    LAST_PLACE,
    SIGN,
    NEAREST_EVEN,
    LOG_1_PLUS,
    EXP_MINUS_1,
} operation;

/* C gives 1 for a base of 1 whatever the exponent, and for -1 to an infinite power. */
static double power(double x, double y) { return fabs(x) == 1 && !isfinite(y) ? NAN : pow(x, y); }

static double next_after(tr_value x, double toward) {
    if (x.kind == TR_DOUBLE) return nextafter(x.real, toward);
    return nexttowardf((float)x.real, toward);
}

/* The unbiased exponent: one below the least for zero and subnormal numbers, and one above the
 * greatest for NaN and infinities. */
static int exponent_of(tr_value x) {
    int most = x.kind == TR_FLOAT ? FLT_MAX_EXP : DBL_MAX_EXP;
    if (!isfinite(x.real)) return most;
    return x.real == 0 || ilogb(x.real) < 1 - most ? 1 - most : ilogb(x.real);
}

static double last_place(tr_value x) {
    if (!isfinite(x.real)) return fabs(x.real);
    if (x.kind == TR_FLOAT) return fmax(ldexp(FLT_EPSILON, exponent_of(x)), FLT_TRUE_MIN);
    return fmax(ldexp(DBL_EPSILON, exponent_of(x)), DBL_TRUE_MIN);
}

static double evaluate(operation wanted, const tr_value *args) {
    double x = args[0].real;
    switch (wanted) {
    case POWER: return power(x, args[1].real);
    case HYPOTENUSE: return hypot(x, args[1].real);
    case REMAINDER: return remainder(x, args[1].real);
    case SCALE: return ldexp(x, (int)args[1].integer);
    case COPY_SIGN: return copysign(x, isnan(args[1].real) ? 1 : args[1].real);
    case NEXT_AFTER: return next_after(args[0], args[1].real);
    case NEXT_UP: return next_after(args[0], INFINITY);
    case LAST_PLACE: return last_place(args[0]);
    case SIGN: return x > 0 ? 1 : x < 0 ? -1 : x;
    case NEAREST_EVEN: return rint(x);
    case LOG_1_PLUS: return log1p(x);
    default: return expm1(x);
    }
}

/* The variant is the operation. The result has the first argument's type. */
static tr_status calculate(tr_call *call, const tr_value *args, tr_value *out) {
    double x = evaluate((operation)call->binding->function->variant, args);
    *out = args[0].kind == TR_FLOAT ? tr_float((float)x) : tr_double(x);
    return TR_OK;
}

static tr_status get_exponent(tr_call *call, const tr_value *args, tr_value *out) {
    (void)call;
    *out = tr_int(exponent_of(args[0]));
    return TR_OK;
}

/* The variant is 1 for the larger and -1 for the smaller. NaN wins, and -0.0 is below 0.0. */
static tr_status extreme(tr_call *call, const tr_value *args, tr_value *out) {
    tr_value x = args[0], y = args[1];
    bool larger = call->binding->function->variant > 0;
    if (tr_is_null(x) || tr_is_null(y)) *out = tr_is_null(x) ? y : x;
    else if (tr_is_integer(x.kind)) *out = (x.integer > y.integer) == larger ? x : y;
    else if (isnan(x.real) || isnan(y.real)) *out = isnan(x.real) ? x : y;
    else *out = (x.real > y.real || (x.real == y.real && signbit(y.real))) == larger ? x : y;
    return TR_OK;
}

static const tr_function rows[] = {
    {.names = {TR_MATH "MAX", TR_MATH "IntMax", TR_MATH "LongMax", TR_MATH "FloatMax",
               TR_MATH "DoubleMax"},
     .summary = "The larger of two numbers; if one is null, the other.",
     .signatures = {"(x:double, y:double) -> double", "(x:float, y:float) -> float",
                    "(x:long, y:long) -> long", "(x:int, y:int) -> int"},
     .example = {.define = "", .call = "F(3, 4)", .result = "4"},
     .call = extreme,
     .variant = 1,
     .sees_nulls = true,
     .never_fails = true},
    {.names = {TR_MATH "MIN", TR_MATH "IntMin", TR_MATH "LongMin", TR_MATH "FloatMin",
               TR_MATH "DoubleMin"},
     .summary = "The smaller of two numbers; unlike MAX, null if either is.",
     .signatures = {"(x:double, y:double) -> double", "(x:float, y:float) -> float",
                    "(x:long, y:long) -> long", "(x:int, y:int) -> int"},
     .example = {.define = "", .call = "F(3, 4)", .result = "3"},
     .call = extreme,
     .variant = -1,
     .never_fails = true},
    {.names = {TR_MATH "POW"},
     .summary = "x to the power of y.",
     .signatures = {"(x:double, y:double) -> double"},
     .example = {.define = "", .call = "F(2, 10)", .result = "1024.0"},
     .call = calculate,
     .variant = POWER,
     .never_fails = true},
    {.names = {TR_MATH "HYPOT"},
     .summary = "The square root of the sum of the squares, with no overflow on the way.",
     .signatures = {"(x:double, y:double) -> double"},
     .example = {.define = "", .call = "F(3, 4)", .result = "5.0"},
     .call = calculate,
     .variant = HYPOTENUSE,
     .never_fails = true},
    {.names = {TR_MATH "ATAN2"},
     .summary = "The angle of the point (x, y), in radians.",
     .signatures = {"(y:double, x:double) -> double"},
     .example = {.define = "", .call = "F(1, 0)", .result = "1.5707963267948966"},
     .sql = "atan2({0}, {1})",
     .never_fails = true},
    {.names = {TR_MATH "toRadians"},
     .summary = "Turns degrees into radians.",
     .signatures = {"(degrees:double) -> double"},
     .example = {.define = "", .call = "F(180)", .result = "3.141592653589793"},
     .sql = "radians({0})",
     .never_fails = true},
    {.names = {TR_MATH "toDegrees"},
     .summary = "Turns radians into degrees.",
     .signatures = {"(radians:double) -> double"},
     .example = {.define = "", .call = "F(3.141592653589793)", .result = "180.0"},
     .sql = "degrees({0})",
     .never_fails = true},
    {.names = {TR_MATH "EXPM1"},
     .summary = "e to the power of x, minus 1; accurate near 0.",
     .signatures = {"(x:double) -> double"},
     .example = {.define = "", .call = "F(1.0e-20)", .result = "1.0E-20"},
     .call = calculate,
     .variant = EXP_MINUS_1,
     .never_fails = true},
    {.names = {TR_MATH "LOG1P"},
     .summary = "The natural logarithm of 1 + x; accurate near 0.",
     .signatures = {"(x:double) -> double"},
     .example = {.define = "", .call = "F(1.0e-20)", .result = "1.0E-20"},
     .call = calculate,
     .variant = LOG_1_PLUS,
     .never_fails = true},
    {.names = {TR_MATH "RINT"},
     .summary = "The nearest whole number; halves go to the even one.",
     .signatures = {"(x:double) -> double"},
     .example = {.define = "", .call = "F(2.5)", .result = "2.0"},
     .call = calculate,
     .variant = NEAREST_EVEN,
     .never_fails = true},
    {.names = {TR_MATH "SIGNUM", TR_MATH "FloatSignum", TR_MATH "DoubleSignum"},
     .summary = "-1, 0 or 1, as x is negative, zero or positive.",
     .signatures = {"(x:double) -> double", "(x:float) -> float"},
     .example = {.define = "", .call = "F(-8.0)", .result = "-1.0"},
     .call = calculate,
     .variant = SIGN,
     .never_fails = true},
    {.names = {TR_MATH "IEEEremainder"},
     .summary = "x minus the nearest multiple of y.",
     .signatures = {"(x:double, y:double) -> double"},
     .example = {.define = "", .call = "F(11, 3)", .result = "-1.0"},
     .call = calculate,
     .variant = REMAINDER,
     .never_fails = true},
    {.names = {TR_MATH "SCALB"},
     .summary = "x times 2 to the power of n.",
     .signatures = {"(x:double, n:int) -> double"},
     .example = {.define = "", .call = "F(1.5, 3)", .result = "12.0"},
     .call = calculate,
     .variant = SCALE,
     .never_fails = true},
    {.names = {TR_MATH "copySign", TR_MATH "FloatCopySign", TR_MATH "DoubleCopySign"},
     .summary = "x with the sign of y.",
     .signatures = {"(x:double, y:double) -> double", "(x:float, y:float) -> float"},
     .example = {.define = "", .call = "F(2.5, -1.0)", .result = "-2.5"},
     .call = calculate,
     .variant = COPY_SIGN,
     .never_fails = true},
    {.names = {TR_MATH "getExponent", TR_MATH "FloatGetExponent", TR_MATH "DoubleGetExponent"},
     .summary = "The power of 2 in x's binary form.",
     .signatures = {"(x:double) -> int", "(x:float) -> int"},
     .example = {.define = "", .call = "F(1000.0)", .result = "9"},
     .call = get_exponent,
     .never_fails = true},
    {.names = {TR_MATH "nextAfter", TR_MATH "FloatNextAfter", TR_MATH "DoubleNextAfter"},
     .summary = "The next number of x's type, in the direction of y.",
     .signatures = {"(x:double, y:double) -> double", "(x:float, y:double) -> float"},
     .example = {.define = "", .call = "F(1.0, 0.0)", .result = "0.9999999999999999"},
     .call = calculate,
     .variant = NEXT_AFTER,
     .never_fails = true},
    {.names = {TR_MATH "NEXTUP", TR_MATH "FloatNextup", TR_MATH "DoubleNextup"},
     .summary = "The next larger number of x's type.",
     .signatures = {"(x:double) -> double", "(x:float) -> float"},
     .example = {.define = "", .call = "F(1.0f)", .result = "1.0000001"},
     .call = calculate,
     .variant = NEXT_UP,
     .never_fails = true},
    {.names = {TR_MATH "ULP", TR_MATH "FloatUlp", TR_MATH "DoubleUlp"},
     .summary = "The value of the last bit of x.",
     .signatures = {"(x:double) -> double", "(x:float) -> float"},
     .example = {.define = "", .call = "F(1.0)", .result = "2.220446049250313E-16"},
     .call = calculate,
     .variant = LAST_PLACE,
     .never_fails = true},
};

const tr_family tr_piggybank_math_family = {"Piggybank: mathematics", rows, TR_COUNT(rows)};
