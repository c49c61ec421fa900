/* A field's text as a number, by Pig's lenient rules: white space around it, a plus sign and
 * Java's suffixes (12L, 3.5f, 4d) are allowed, and a fraction is cut to fit an integer. Each reader
 * is false if the text does not convert, and reads no byte outside it. The printers, such as
 * tr_print_long() and tr_print_double(), are in base/decimal.h. */
#ifndef TR_VALUE_NUMBER_TEXT_H
#define TR_VALUE_NUMBER_TEXT_H

#include "base/decimal.h"

/* The whole of the rules. The inline readers below first try the common spellings. */
bool tr_lenient_int(tr_text text, int32_t *out);
bool tr_lenient_long(tr_text text, int64_t *out);
bool tr_lenient_float(tr_text text, float *out);
bool tr_lenient_double(tr_text text, double *out);

/** `true` or `false`, in any letter case. */
bool tr_read_boolean(tr_text text, bool *out);

/** Appends the digits at `at` to `*n`, which may wrap, and returns where they stop. */
static inline const char *tr_gather_digits(const char *at, const char *end, uint64_t *n) {
    uint64_t sum = *n;
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    for (uint64_t eight; end - at >= 8; at += 8) {
        memcpy(&eight, at, 8);
        eight ^= 0x3030303030303030;
        if ((eight | (eight + 0x7676767676767676)) & 0x8080808080808080) break;
        eight = (eight * 10 + (eight >> 8)) & 0x00ff00ff00ff00ff;
        eight = (eight * 100 + (eight >> 16)) & 0x0000ffff0000ffff;
        sum = sum * 100000000 + (uint32_t)(eight * 10000 + (eight >> 32));
    }
#endif
    for (; at < end && tr_is_digit(*at); at++) sum = sum * 10 + (uint64_t)(*at - '0');
    *n = sum;
    return at;
}

/** Reads [-] digits, of at most `most` bytes. */
static inline bool tr_read_short_integer(tr_text text, size_t most, int64_t *out) {
    if (text.size - 1 >= most) return false;
    bool negative = text.size > 1 && *text.data == '-';
    const char *end = text.data + text.size;
    uint64_t n = 0;
    if (tr_gather_digits(text.data + negative, end, &n) != end) return false;
    *out = negative ? -(int64_t)n : (int64_t)n;
    return true;
}

/** Reads [-] digits [. digits], of at most `most` bytes. With 15 or fewer, both the digits and the
 *  power of ten are exact as doubles, and so their quotient is rounded correctly. */
static inline bool tr_read_short_decimal(tr_text text, size_t most, double *out) {
    if (text.size - 1 >= most) return false;
    bool negative = *text.data == '-';
    const char *start = text.data + negative, *end = text.data + text.size;
    uint64_t n = 0;
    const char *point = tr_gather_digits(start, end, &n);
    if (point == start) return false;
    if (point != end && (*point != '.' || tr_gather_digits(point + 1, end, &n) != end))
        return false;
    double x = (double)(int64_t)n;
    if (point != end) x /= (double)(int64_t)tr_powers_of_ten[end - point - 1];
    *out = negative ? -x : x;
    return true;
}

static inline bool tr_read_int(tr_text text, int32_t *out) {
    int64_t n;
    if (!tr_read_short_integer(text, 11, &n) || n != (int32_t)n) return tr_lenient_int(text, out);
    *out = (int32_t)n;
    return true;
}

static inline bool tr_read_long(tr_text text, int64_t *out) {
    return tr_read_short_integer(text, 18, out) || tr_lenient_long(text, out);
}

static inline bool tr_read_double(tr_text text, double *out) {
    return tr_read_short_decimal(text, 15, out) || tr_lenient_double(text, out);
}

static inline bool tr_read_float(tr_text text, float *out) {
    double x; /* with so few digits, rounding twice does no harm */
    if (!tr_read_short_decimal(text, 8, &x)) return tr_lenient_float(text, out);
    *out = (float)x;
    return true;
}

#endif
