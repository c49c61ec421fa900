#include "value/date_pattern.h"

#include "base/cursor.h"

#include <time.h>

typedef struct letter {
    char name;
    tr_date_field field;
} letter;

static const letter shared_letters[] = {
    {'G', TR_DATE_ERA},          {'M', TR_DATE_MONTH},        {'D', TR_DATE_DAY_OF_YEAR},
    {'d', TR_DATE_DAY},          {'E', TR_DATE_WEEKDAY_NAME}, {'a', TR_DATE_HALF_DAY},
    {'H', TR_DATE_HOUR},         {'k', TR_DATE_HOUR_1_TO_24}, {'K', TR_DATE_HOUR_0_TO_11},
    {'h', TR_DATE_HOUR_1_TO_12}, {'m', TR_DATE_MINUTE},       {'s', TR_DATE_SECOND},
    {'z', TR_DATE_ZONE_NAME},    {'Z', TR_DATE_OFFSET},       {0},
};

static const letter joda_letters[] = {
    {'C', TR_DATE_CENTURY},     {'y', TR_DATE_YEAR},
    {'Y', TR_DATE_YEAR_OF_ERA}, {'x', TR_DATE_WEEK_YEAR},
    {'w', TR_DATE_WEEK},        {'e', TR_DATE_WEEKDAY},
    {'S', TR_DATE_FRACTION},    {0},
};

static const letter simple_letters[] = {
    {'y', TR_DATE_YEAR_OF_ERA},
    {'Y', TR_DATE_US_WEEK_YEAR},
    {'L', TR_DATE_MONTH},
    {'w', TR_DATE_US_WEEK},
    {'W', TR_DATE_US_WEEK_OF_MONTH},
    {'F', TR_DATE_WEEKDAY_IN_MONTH},
    {'u', TR_DATE_WEEKDAY},
    {'S', TR_DATE_MILLISECOND},
    {'X', TR_DATE_ISO_OFFSET},
    {0},
};

static const letter *find_letter(const letter *letters, char name) {
    while (letters->name && letters->name != name) letters++;
    return letters->name ? letters : NULL;
}

static tr_status take_field(tr_cursor *in, const tr_date_pattern *pattern, tr_date_piece *out,
                            tr_error *err) {
    const char *start = in->at;
    bool is_joda = pattern->dialect == TR_JODA;
    const letter *found = find_letter(shared_letters, *start);
    if (!found) found = find_letter(is_joda ? joda_letters : simple_letters, *start);
    if (!found) {
        tr_error_set(err, "the letter '%c' means nothing in the date pattern '%.*s'", *start,
                     TR_TEXT_ARGS(pattern->source));
        tr_error_hint(err, "put literal text in single quotes, as in yyyy-MM-dd\\'T\\'HH:mm:ssZ");
        return TR_INVALID;
    }
    while (in->at < in->end && *in->at == *start) in->at++;
    *out = (tr_date_piece){found->field, .text = {start, (size_t)(in->at - start)}};
    if (out->text.size < 3) return TR_OK;
    if (out->field == TR_DATE_MONTH) out->field = TR_DATE_MONTH_NAME;
    if (out->field == TR_DATE_OFFSET && is_joda) out->field = TR_DATE_ZONE_ID;
    return TR_OK;
}

/* Two quotes stand for one, both inside quotes and outside. */
static tr_date_piece take_literal(tr_arena *arena, tr_cursor *in) {
    tr_buffer text = {.arena = arena};
    for (bool quoted = false; in->at < in->end && (quoted || !tr_is_letter(*in->at));) {
        char c = *in->at++;
        if (c == '\'' && !tr_take_char(in, '\'')) quoted = !quoted;
        else tr_buffer_put(&text, c);
    }
    return (tr_date_piece){TR_DATE_LITERAL, .text = tr_buffer_text(&text)};
}

tr_status tr_date_pattern_compile(tr_arena *arena, tr_text source, tr_date_dialect dialect,
                                  tr_date_pattern *out, tr_error *err) {
    if (source.size == 0) return tr_fail(err, TR_INVALID, "the date pattern is empty");
    int64_t this_year = tr_date_of(time(NULL) / (TR_DAY / TR_SECOND)).year;
    *out = (tr_date_pattern){source, dialect, .first_short_year = this_year - 80};
    for (tr_cursor in = tr_cursor_over(source); in.at < in.end;) {
        tr_date_piece piece;
        if (tr_is_letter(*in.at)) TR_TRY(take_field(&in, out, &piece, err));
        else piece = take_literal(arena, &in);
        if (out->pieces.count)
            out->pieces.items[out->pieces.count - 1].abutting = piece.field <= TR_DATE_FRACTION;
        TR_PUSH(arena, &out->pieces, piece);
    }
    return TR_OK;
}

const char *tr_date_name(tr_date_field field, int64_t value) {
    static const char *const months[] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};
    static const char *const weekdays[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                           "Friday", "Saturday", "Sunday"};
    switch (field) {
    case TR_DATE_MONTH_NAME: return value >= 1 && value <= 12 ? months[value - 1] : NULL;
    case TR_DATE_WEEKDAY_NAME: return value >= 1 && value <= 7 ? weekdays[value - 1] : NULL;
    case TR_DATE_ERA: return value == 0 ? "BC" : value == 1 ? "AD" : NULL;
    default: return value == 0 ? "AM" : value == 1 ? "PM" : NULL;
    }
}
