#include "pig/syntax/literal.h"

#include "base/decimal.h"
#include "base/utf8.h"
#include "value/text_form.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

/* Takes the suffix, if any, off the numeral. */
static tr_kind number_kind(tr_text *numeral) {
    static const struct {
        const char *suffix;
        tr_kind kind;
    } suffixes[] = {{"L", TR_LONG}, {"F", TR_FLOAT}, {"BI", TR_BIGINTEGER}, {"BD", TR_BIGDECIMAL}};
    for (size_t i = 0; i < TR_COUNT(suffixes); i++) {
        size_t size = strlen(suffixes[i].suffix);
        if (numeral->size <= size ||
            strcasecmp(numeral->data + numeral->size - size, suffixes[i].suffix) != 0)
            continue;
        numeral->size -= size;
        return suffixes[i].kind;
    }
    return strpbrk(numeral->data, ".eE") ? TR_DOUBLE : TR_INT;
}

static tr_status integer_value(tr_text numeral, tr_kind kind, tr_value *out, tr_error *err) {
    int64_t n = 0;
    bool fits_long = tr_parse_long(numeral, &n);
    *out = (tr_value){kind, .integer = n};
    if (fits_long && (kind == TR_LONG || n == (int32_t)n)) return TR_OK;
    tr_error_set(err, "%.*s is too large for %s", TR_TEXT_ARGS(numeral),
                 fits_long ? "an int" : "a long");
    tr_error_hint(err, "write %.*s%s", TR_TEXT_ARGS(numeral), fits_long ? "L" : "BI");
    return TR_INVALID;
}

tr_status tr_number_value(tr_arena *arena, tr_text token, bool negative, tr_value *out,
                          tr_error *err) {
    const char *written =
        tr_arena_printf(arena, "%s%.*s", negative ? "-" : "", TR_TEXT_ARGS(token));
    tr_text numeral = tr_text_of(written);
    tr_kind kind = number_kind(&numeral);
    bool whole = !strpbrk(written, ".eE") || (kind != TR_LONG && kind != TR_BIGINTEGER);
    *out = tr_null();
    if (whole && tr_parse_numeral(numeral, &(tr_numeral){0})) {
        if (tr_is_integer(kind)) return integer_value(numeral, kind, out, err);
        *out = tr_value_parse(arena, numeral, tr_type_of(kind));
    }
    if (!tr_is_null(*out)) return TR_OK;
    tr_error_set(err, "'%s' is neither a number nor a name", written);
    tr_error_hint(err,
                  "numbers look like 12, 12L, 1.5, 1.5F or 1e-3, and names start with a letter");
    return TR_INVALID;
}

/* The code unit of the \uXXXX at `at`, or -1. */
static UChar32 code_unit(const char *at, const char *end) {
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u') return -1;
    char digits[5] = {0};
    memcpy(digits, at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? (UChar32)strtol(digits, NULL, 16) : -1;
}

/* Appends what the escape at `at` stands for, and gives its length, or 0 if Pig has no such one. */
static size_t put_escape(tr_buffer *out, const char *at, const char *end) {
    static const char letters[] = "ntbrf\\'\"NTBRFU", meanings[] = "\n\t\b\r\f\\'\"NTBRFU";
    const char *letter = memchr(letters, at[1], sizeof letters - 1);
    if (letter) {
        tr_buffer_put(out, meanings[letter - letters]);
        return 2;
    }
    UChar32 unit = code_unit(at, end);
    if (unit < 0) return 0;
    UChar32 next = code_unit(at + 6, end);
    bool pair = U_IS_LEAD(unit) && U_IS_TRAIL(next);
    UChar32 character = pair ? U16_GET_SUPPLEMENTARY(unit, next) : unit;
    if (U_IS_SURROGATE(character)) character = '?'; /* Java's rendering of half a pair */
    tr_buffer_room(out, U8_MAX_LENGTH);
    U8_APPEND_UNSAFE(out->data, out->size, character);
    return pair ? 12 : 6;
}

tr_status tr_string_value(tr_arena *arena, tr_text token, tr_text *out, tr_error *err) {
    if (!tr_is_utf8(token)) {
        tr_error_set(err, "this string is not UTF-8, so it would match no text");
        tr_error_hint(err,
                      "save the script or its parameters as UTF-8, or write \\u00e9 for \u00e9");
        return TR_INVALID;
    }
    tr_buffer text = {.arena = arena};
    const char *at = token.data + 1, *end = token.data + token.size - 1;
    for (size_t size = 1; at < end; at += size) {
        size = *at == '\\' ? put_escape(&text, at, end) : 1;
        if (size == 1) tr_buffer_put(&text, *at);
        if (size > 0) continue;
        char letter = isgraph((unsigned char)at[1]) ? at[1] : '?';
        tr_error_set(err, "unknown escape \\%c in a string", letter);
        tr_error_hint(err, "write \\\\%c for a backslash and '%c', as a regular expression needs",
                      letter, letter);
        return TR_INVALID;
    }
    *out = (tr_text){tr_buffer_string(&text), text.size};
    return TR_OK;
}

const char *tr_unescape_quote(tr_arena *arena, tr_text text, char quote) {
    tr_buffer out = {.arena = arena};
    for (size_t at = 0; at < text.size; at++)
        if (text.data[at] != '\\' || at + 1 == text.size || text.data[at + 1] != quote)
            tr_buffer_put(&out, text.data[at]);
    return tr_buffer_string(&out);
}
