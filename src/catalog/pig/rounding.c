/* Rounding, as Java does it. */
#include "base/decimal.h"
#include "catalog/row.h"

#include <math.h>

/* NaN gives 0, and what is out of range the nearest that is in it. */
static tr_status round_to_integer(tr_call *call, const tr_value *args, tr_value *out) {
    (void)call;
    *out = args[0];
    if (tr_is_integer(out->kind)) return TR_OK;
    double below = floor(args[0].real), x = below + (args[0].real - below >= 0.5);
    if (isnan(x)) x = 0;
    if (args[0].kind == TR_FLOAT) *out = tr_int((int32_t)fmax(INT32_MIN, fmin(x, INT32_MAX)));
    else *out = tr_long(x >= 0x1p63 ? INT64_MAX : x < -0x1p63 ? INT64_MIN : (int64_t)x);
    return TR_OK;
}

/* The numbers of Java's RoundingMode. */
enum { UP, DOWN, CEILING, FLOOR, HALF_UP, HALF_DOWN, HALF_EVEN, UNNECESSARY };

/* digits * 10^-scale */
typedef struct decimal {
    bool negative;
    uint64_t digits;
    int64_t scale;
} decimal;

/* What is rounded is the number as it prints: 2.675, and not the double just below that. */
static decimal as_printed(double x) {
    char text[TR_NUMBER_ROOM];
    tr_numeral numeral = {0};
    tr_parse_numeral((tr_text){text, (size_t)(tr_print_double(text, x) - text)}, &numeral);
    decimal number = {numeral.negative, .scale = (int64_t)numeral.fraction.size - numeral.exponent};
    for (const char *at = numeral.whole.data; at < numeral.fraction.data + numeral.fraction.size;
         at++)
        if (*at != '.') number.digits = number.digits * 10 + (uint64_t)(*at - '0');
    return number;
}

static tr_value nearest_real(decimal number, tr_kind kind) {
    char text[2 * TR_NUMBER_ROOM];
    int64_t digits = number.negative ? -(int64_t)number.digits : (int64_t)number.digits;
    char *end = tr_print_long(mempcpy(tr_print_long(text, digits), "e", 1), -number.scale);
    tr_text numeral = {text, (size_t)(end - text)};
    float narrow;
    double wide;
    if (kind == TR_FLOAT) return tr_parse_float(numeral, &narrow) ? tr_float(narrow) : tr_null();
    return tr_parse_double(numeral, &wide) ? tr_double(wide) : tr_null();
}

/* Whether to step away from zero, when `rest` of a `unit` is cut off and `kept` remains. */
static bool steps_away(int64_t mode, decimal kept, uint64_t rest, uint64_t unit) {
    switch (mode) {
    case UP: return true;
    case DOWN: return false;
    case CEILING: return !kept.negative;
    case FLOOR: return kept.negative;
    case HALF_UP: return rest >= unit / 2;
    case HALF_DOWN: return rest > unit / 2;
    default: return rest > unit / 2 || (rest == unit / 2 && kept.digits % 2);
    }
}

static tr_status check_mode(int64_t mode, tr_error *err) {
    if (mode >= UP && mode <= UNNECESSARY) return TR_OK;
    tr_error_set(err, "%lld is no rounding mode", (long long)mode);
    tr_error_hint(err, "the modes are 0 up, 1 down, 2 ceiling, 3 floor, 4 half up, 5 half down, "
                       "6 half even and 7 unnecessary");
    return TR_INVALID;
}

static tr_status bind_round_to(tr_binding *binding, tr_error *err) {
    const tr_value *mode = binding->arg_count > 2 ? binding->args[2].constant : NULL;
    return mode && mode->kind == TR_INT ? check_mode(mode->integer, err) : TR_OK;
}

static tr_status round_to_digits(tr_call *call, const tr_value *args, tr_value *out) {
    int64_t scale = args[1].integer,
            mode = call->binding->arg_count > 2 ? args[2].integer : HALF_EVEN;
    TR_TRY(check_mode(mode, call->err));
    *out = args[0].kind == TR_LONG ? tr_double((double)args[0].integer) : args[0];
    if (!isfinite(out->real)) return TR_OK;
    decimal number = as_printed(out->real);
    int64_t cut = number.scale - scale;
    uint64_t unit = tr_powers_of_ten[cut < 0    ? 0
                                     : cut > 19 ? 19
                                                : cut],
             rest = number.digits % unit;
    if (rest && mode == UNNECESSARY)
        return tr_fail(call->err, TR_INVALID, "mode 7 forbids rounding %.17g to %lld places",
                       out->real, (long long)scale);
    if (cut > 0) number = (decimal){number.negative, number.digits / unit, scale};
    if (rest) number.digits += steps_away(mode, number, rest, unit);
    *out = nearest_real(number, out->kind);
    return TR_OK;
}

static const tr_function rows[] = {
    {.names = {TR_PIG "CEIL", TR_MATH "CEIL"},
     .summary = "The least whole number that is not below x.",
     .signatures = {"(x:double) -> double"},
     .example = {.call = "CEIL(-2.5)", .result = "-2.0"},
     .sql = "ceil({0})",
     .never_fails = true},
    {.names = {TR_PIG "FLOOR", TR_MATH "FLOOR"},
     .summary = "The greatest whole number that is not above x.",
     .signatures = {"(x:double) -> double"},
     .example = {.call = "FLOOR(-2.5)", .result = "-3.0"},
     .sql = "floor({0})",
     .never_fails = true},
    {.names = {TR_PIG "ROUND", TR_PIG "FloatRound", TR_PIG "DoubleRound", TR_MATH "ROUND",
               TR_MATH "FloatRound", TR_MATH "DoubleRound"},
     .summary = "The nearest integer; halves go toward positive infinity.",
     .signatures = {"(x:double) -> long", "(x:float) -> int", "(x:long) -> long", "(x:int) -> int"},
     .example = {.call = "ROUND(-2.5)", .result = "-2"},
     .call = round_to_integer,
     .never_fails = true},
    {.names = {TR_PIG "ROUND_TO", TR_PIG "FloatRoundTo", TR_PIG "DoubleRoundTo"},
     .summary =
         "Rounds to a number of decimal places, which may be negative. The mode is Java's: 0 up, 1 "
         "down, 2 ceiling, 3 floor, 4 half up, 5 half down, 6 half even (the default).",
     .signatures = {"(x:double, places:int, mode:int?) -> double",
                    "(x:float, places:int, mode:int?) -> float",
                    "(x:long, places:int, mode:int?) -> double"},
     .example = {.call = "ROUND_TO(2.675, 2)", .result = "2.68"},
     .bind = bind_round_to,
     .call = round_to_digits},
};

const tr_family tr_rounding_family = {"Rounding", rows, TR_COUNT(rows)};
