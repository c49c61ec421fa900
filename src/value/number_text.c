#include "value/number_text.h"

#include <math.h>
#include <strings.h>

static tr_text without_suffix(tr_text text, char lower_case, char other) {
    int last = text.size ? text.data[text.size - 1] | 0x20 : 0;
    text.size -= last == lower_case || last == other;
    return text;
}

static bool read_non_finite(tr_text text, double *out) {
    bool negative = text.size && *text.data == '-';
    if (negative || (text.size && *text.data == '+')) text.data++, text.size--;
    if (tr_text_equal(text, tr_text_of("NaN"))) *out = NAN;
    else if (tr_text_equal(text, tr_text_of("Infinity"))) *out = negative ? -INFINITY : INFINITY;
    else return false;
    return true;
}

bool tr_lenient_double(tr_text text, double *out) {
    text = tr_trimmed(text);
    return tr_parse_double(without_suffix(text, 'd', 'f'), out) || read_non_finite(text, out);
}

bool tr_lenient_float(tr_text text, float *out) {
    text = tr_trimmed(text);
    if (tr_parse_float(without_suffix(text, 'd', 'f'), out)) return true;
    double x;
    if (!read_non_finite(text, &x)) return false;
    *out = (float)x;
    return true;
}

static bool read_whole(tr_text text, int64_t *out) {
    if (tr_parse_long(text, out)) return true;
    double x;
    if (!tr_lenient_double(text, &x) || !(fabs(x) < 0x1p63)) return false;
    *out = (int64_t)x;
    return true;
}

bool tr_lenient_long(tr_text text, int64_t *out) {
    return read_whole(without_suffix(tr_trimmed(text), 'l', 'l'), out);
}

bool tr_lenient_int(tr_text text, int32_t *out) {
    int64_t n;
    if (!read_whole(tr_trimmed(text), &n) || n != (int32_t)n) return false;
    *out = (int32_t)n;
    return true;
}

bool tr_read_boolean(tr_text text, bool *out) {
    *out = text.size == 4 && strncasecmp(text.data, "true", 4) == 0;
    return *out || (text.size == 5 && strncasecmp(text.data, "false", 5) == 0);
}
