/* Plain numbers to and from decimal text, whatever the locale. */
#ifndef TR_BASE_DECIMAL_H
#define TR_BASE_DECIMAL_H

#include "base/text.h"

#include <stdint.h>

/** The parts of a numeral: [+ | -] digits [. digits] [(e | E) [+ | -] digits]. */
typedef struct tr_numeral {
    bool negative;
    tr_text whole, fraction; /**< One of them may be empty. */
    int64_t exponent;        /**< As written, but held within about 10^12 of zero. */
} tr_numeral;

/* Each is false, and leaves `*out` alone, unless all of the text is one numeral. What is too large
 * for a double or a float reads as infinity. */
bool tr_parse_numeral(tr_text text, tr_numeral *out);
bool tr_parse_double(tr_text text, double *out);
bool tr_parse_float(tr_text text, float *out);

/** Also false for a point, an exponent or a value out of range. */
bool tr_parse_long(tr_text text, int64_t *out);

/** The room that each of the printers needs. They return the end, and add no terminating zero. */
enum { TR_NUMBER_ROOM = 32 };

extern const uint64_t tr_powers_of_ten[20];
extern const char tr_digit_pairs[201];

static inline size_t tr_digit_count(uint64_t n) {
    size_t guess = (size_t)(64 - __builtin_clzll(n | 1)) * 1233 >> 12; /* times log10(2) */
    return guess + ((n | 1) >= tr_powers_of_ten[guess]);
}

/** Writes the last `count` digits of `n`, with leading zeros. */
static inline char *tr_print_digits(char *out, uint64_t n, size_t count) {
    size_t left = count;
    for (; left >= 2; left -= 2, n /= 100) memcpy(out + left - 2, tr_digit_pairs + n % 100 * 2, 2);
    if (left) *out = (char)('0' + n % 10);
    return out + count;
}

static inline char *tr_print_long(char *out, int64_t n) {
    uint64_t magnitude = n < 0 ? -(uint64_t)n : (uint64_t)n;
    *out = '-';
    return tr_print_digits(out + (n < 0), magnitude, tr_digit_count(magnitude));
}

/** As Java prints them: 100.0, 0.001, 1.0E7, 9.9E-4, NaN, -Infinity. The text reads back exactly.
 */
char *tr_print_double(char *out, double x);
char *tr_print_float(char *out, float x);

#endif
