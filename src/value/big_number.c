#include "value/big_number.h"

#include "value/number_text.h"

#include <gmp.h>
#include <stdlib.h>

enum { LEAST_QUOTIENT_SCALE = 6, AVERAGE_DIGITS = 34, MOST_SCALE = 999999999 };

/* digits * 10^-scale. The digits end in a zero byte, and start with '0' only if that is all. */
typedef struct decimal {
    bool negative;
    tr_text digits;
    int64_t scale;
} decimal;

static bool is_zero(decimal x) { return *x.digits.data == '0'; }
static int64_t precision(decimal x) { return (int64_t)x.digits.size; }
static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

static decimal from_numeral(tr_arena *arena, tr_numeral numeral) {
    char *start = tr_arena_alloc(arena, numeral.whole.size + numeral.fraction.size + 1, 1);
    char *end = mempcpy(start, numeral.whole.data, numeral.whole.size);
    end = mempcpy(end, numeral.fraction.data, numeral.fraction.size);
    *end = '\0';
    while (*start == '0' && start + 1 < end) start++;
    return (decimal){numeral.negative,
                     {start, (size_t)(end - start)},
                     (int64_t)numeral.fraction.size - numeral.exponent};
}

static tr_numeral numeral_of(tr_text printed) {
    tr_numeral numeral = {.whole = {"0", 1}, .fraction = {"", 0}};
    tr_parse_numeral(printed, &numeral);
    return numeral;
}

static decimal decimal_of(tr_arena *arena, tr_text printed) {
    return from_numeral(arena, numeral_of(printed));
}

/* Java's BigDecimal.toString(): plain, unless the scale is negative or the value below 10^-6. */
static tr_value to_value(tr_arena *arena, decimal x, tr_kind kind) {
    char *start = tr_arena_alloc(arena, x.digits.size + TR_NUMBER_ROOM, 1), *out = start;
    if (x.negative && !is_zero(x)) *out++ = '-';
    int64_t whole_count = precision(x) - x.scale;
    bool plain = x.scale >= 0 && whole_count >= -5;
    int64_t before_point = plain ? larger(whole_count, 0) : 1;
    if (before_point == 0) out = mempcpy(out, "0.00000", (size_t)(2 - whole_count));
    out = mempcpy(out, x.digits.data, (size_t)before_point);
    if (before_point < precision(x)) {
        if (before_point > 0) *out++ = '.';
        out = mempcpy(out, x.digits.data + before_point, (size_t)(precision(x) - before_point));
    }
    if (!plain) {
        *out++ = 'E';
        if (whole_count >= 1) *out++ = '+';
        out = tr_print_long(out, whole_count - 1);
    }
    return tr_bytes_value(kind, (tr_text){start, (size_t)(out - start)});
}

static bool can_rescale(decimal x, int64_t scale) {
    return llabs(scale) <= MOST_SCALE &&
           (is_zero(x) || precision(x) + scale - x.scale <= TR_MOST_DIGITS);
}

/* Adds zeros, or cuts digits off. */
static decimal rescaled(tr_arena *arena, decimal x, int64_t scale) {
    if (scale == x.scale) return x;
    int64_t count = precision(x) + scale - x.scale;
    if (is_zero(x) || count <= 0) return (decimal){x.negative, {"0", 1}, scale};
    char *digits = tr_arena_alloc(arena, (size_t)count + 1, 1);
    for (int64_t i = 0; i < count; i++) digits[i] = i < precision(x) ? x.digits.data[i] : '0';
    digits[count] = '\0';
    return (decimal){x.negative, {digits, (size_t)count}, scale};
}

static void load(mpz_t out, decimal x) {
    mpz_init_set_str(out, x.digits.data, 10);
    if (x.negative) mpz_neg(out, out);
}

typedef void integer_operation(mpz_ptr, mpz_srcptr, mpz_srcptr);

/* Applies the operation to the digits alone, and gives the result this scale. The arena, which may
 * jump, is not used while GMP holds memory. */
static decimal apply(tr_arena *arena, integer_operation *operation, decimal a, decimal b,
                     int64_t scale) {
    char *text = tr_arena_alloc(arena, a.digits.size + b.digits.size + 4, 1);
    mpz_t x, y;
    load(x, a);
    load(y, b);
    operation(x, x, y);
    mpz_get_str(text, 10, x);
    mpz_clears(x, y, NULL);
    return (decimal){*text == '-', tr_text_of(text + (*text == '-')), scale};
}

/* Cuts digits off, and then steps away from zero if `up`. */
static decimal rounded(tr_arena *arena, decimal x, int64_t scale, bool up) {
    x = rescaled(arena, x, scale);
    return up ? apply(arena, mpz_add, x, (decimal){x.negative, {"1", 1}, scale}, scale) : x;
}

static decimal divide_half_up(tr_arena *arena, decimal a, decimal b, int64_t scale) {
    decimal q = apply(arena, mpz_tdiv_q, rescaled(arena, a, scale + 1 + b.scale), b, scale + 1);
    return rounded(arena, q, scale, q.digits.data[q.digits.size - 1] >= '5');
}

static bool multiply(tr_arena *arena, decimal a, decimal b, decimal *out) {
    *out = apply(arena, mpz_mul, a, b, a.scale + b.scale);
    return can_rescale(*out, out->scale);
}

static bool divide(tr_arena *arena, decimal a, decimal b, decimal *out) {
    int64_t scale = larger(LEAST_QUOTIENT_SCALE, a.scale + precision(b) + 1);
    if (!can_rescale(a, scale + 1 + b.scale)) return false;
    *out = divide_half_up(arena, a, b, scale);
    return true;
}

static bool apply_aligned(tr_arena *arena, integer_operation *operation, decimal a, decimal b,
                          decimal *out) {
    int64_t scale = larger(a.scale, b.scale);
    if (!can_rescale(a, scale) || !can_rescale(b, scale)) return false;
    *out = apply(arena, operation, rescaled(arena, a, scale), rescaled(arena, b, scale), scale);
    return true;
}

/* False if it would take too many digits. */
static bool calculate(tr_arena *arena, char operation, bool whole, decimal a, decimal b,
                      decimal *out) {
    switch (operation) {
    case '+': return apply_aligned(arena, mpz_add, a, b, out);
    case '-': return apply_aligned(arena, mpz_sub, a, b, out);
    case '*': return multiply(arena, a, b, out);
    case '/': return whole ? apply_aligned(arena, mpz_tdiv_q, a, b, out) : divide(arena, a, b, out);
    default: return apply_aligned(arena, whole ? mpz_mod : mpz_tdiv_r, a, b, out);
    }
}

tr_status tr_big_arithmetic(tr_arena *arena, char operation, tr_value a, tr_value b, tr_value *out,
                            tr_error *err) {
    decimal x = decimal_of(arena, tr_value_text(a)), y = decimal_of(arena, tr_value_text(b));
    *out = tr_null();
    if ((operation == '/' || operation == '%') && is_zero(y)) return TR_OK;
    if (!calculate(arena, operation, a.kind == TR_BIGINTEGER, x, y, &x))
        return tr_fail(err, TR_UNSUPPORTED, "the %s result of '%c' needs more than %d digits",
                       tr_kind_name(a.kind), operation, TR_MOST_DIGITS);
    *out = to_value(arena, x, a.kind);
    return TR_OK;
}

tr_value tr_big_negate(tr_arena *arena, tr_value value) {
    if (tr_is_null(value)) return value;
    decimal x = decimal_of(arena, tr_value_text(value));
    x.negative = !x.negative;
    return to_value(arena, x, value.kind);
}

/* Rounds half to even, to 34 digits, and then drops zeros down to the sum's scale. */
tr_value tr_big_average(tr_arena *arena, tr_value sum, int64_t count) {
    if (tr_is_null(sum) || count <= 0) return tr_null();
    char printed[TR_NUMBER_ROOM];
    decimal n = decimal_of(arena, (tr_text){printed, tr_print_long(printed, count) - printed});
    decimal total = decimal_of(arena, tr_value_text(sum));
    if (is_zero(total)) return to_value(arena, total, TR_BIGDECIMAL);
    decimal wide = rescaled(arena, total, total.scale + AVERAGE_DIGITS + precision(n) + 1);
    decimal q = apply(arena, mpz_tdiv_q, wide, n, wide.scale);
    const char *cut = q.digits.data + AVERAGE_DIGITS;
    bool nothing_after =
        !cut[1 + strspn(cut + 1, "0")] && is_zero(apply(arena, mpz_mod, wide, n, 0));
    bool up = *cut == '5' && nothing_after ? cut[-1] % 2 : *cut >= '5';
    q = rounded(arena, q, q.scale - (precision(q) - AVERAGE_DIGITS), up);
    bool exact = *cut == '0' && nothing_after;
    while (exact ? q.scale > total.scale && q.digits.data[q.digits.size - 1] == '0'
                 : precision(q) > AVERAGE_DIGITS)
        q = rescaled(arena, q, q.scale - 1);
    return to_value(arena, q, TR_BIGDECIMAL);
}

tr_value tr_big_parse(tr_arena *arena, tr_text text, tr_kind kind) {
    tr_numeral numeral;
    if (!tr_parse_numeral(tr_trimmed(text), &numeral)) return tr_null();
    decimal x = from_numeral(arena, numeral);
    int64_t scale = kind == TR_BIGINTEGER ? 0 : x.scale;
    return can_rescale(x, scale) ? to_value(arena, rescaled(arena, x, scale), kind) : tr_null();
}

tr_big_normal tr_big_normalise(tr_value value) {
    tr_numeral numeral = numeral_of(tr_value_text(value));
    const char *first = numeral.whole.data, *point = first + numeral.whole.size;
    const char *end = numeral.fraction.size ? point + 1 + numeral.fraction.size : point;
    while (first < end && (*first == '0' || *first == '.')) first++;
    if (first == end) return (tr_big_normal){0};
    while (end[-1] == '0' || end[-1] == '.') end--;
    return (tr_big_normal){.sign = numeral.negative ? -1 : 1,
                           .exponent = numeral.exponent + (point - first) + (first > point),
                           .digits = {first, (size_t)(end - first)}};
}
