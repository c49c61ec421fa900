#include "kernels/pmml/program/types.h"

#include "base/calendar.h"
#include "base/cursor.h"
#include "base/error.h"

#include <math.h>
#include <strings.h>
#include <time.h>

typedef enum measure { NOT_TEMPORAL, DAYS, SECONDS, TIME_OF_DAY } measure;

static const struct {
    const char *name;
    tr_pmml_type public_type;
    measure measure;
    int epoch;
} types[] = {
    [PMML_UNTYPED] = {"double", TR_PMML_DOUBLE, NOT_TEMPORAL, 0},
    [PMML_BOOLEAN] = {"boolean", TR_PMML_BOOLEAN, NOT_TEMPORAL, 0},
    [PMML_INTEGER] = {"integer", TR_PMML_INTEGER, NOT_TEMPORAL, 0},
    [PMML_FLOAT] = {"float", TR_PMML_FLOAT, NOT_TEMPORAL, 0},
    [PMML_DOUBLE] = {"double", TR_PMML_DOUBLE, NOT_TEMPORAL, 0},
    [PMML_STRING] = {"string", TR_PMML_STRING, NOT_TEMPORAL, 0},
    [PMML_DATE] = {"date", TR_PMML_TEMPORAL, DAYS, 1970},
    [PMML_TIME] = {"time", TR_PMML_TEMPORAL, TIME_OF_DAY, 1970},
    [PMML_DATE_TIME] = {"dateTime", TR_PMML_TEMPORAL, SECONDS, 1970},
    {"timeSeconds", TR_PMML_INTEGER, TIME_OF_DAY, 1970},
    {"dateDaysSince[0]", TR_PMML_INTEGER, DAYS, 0},
    {"dateDaysSince[1960]", TR_PMML_INTEGER, DAYS, 1960},
    {"dateDaysSince[1970]", TR_PMML_INTEGER, DAYS, 1970},
    {"dateDaysSince[1980]", TR_PMML_INTEGER, DAYS, 1980},
    {"dateTimeSecondsSince[0]", TR_PMML_INTEGER, SECONDS, 0},
    {"dateTimeSecondsSince[1960]", TR_PMML_INTEGER, SECONDS, 1960},
    {"dateTimeSecondsSince[1970]", TR_PMML_INTEGER, SECONDS, 1970},
    {"dateTimeSecondsSince[1980]", TR_PMML_INTEGER, SECONDS, 1980},
};

pmml_type pmml_type_named(const char *name) {
    for (size_t type = PMML_BOOLEAN; type < TR_COUNT(types); type++)
        if (strcmp(types[type].name, name) == 0) return (pmml_type)type;
    return PMML_UNTYPED;
}

const char *pmml_type_name(pmml_type type) { return types[type].name; }
tr_pmml_type pmml_public_type(pmml_type type) { return types[type].public_type; }

double pmml_new_year(int64_t year) { return (double)tr_days_of((tr_date){year, 1, 1}); }

/* Year first, which is the one order that is never ambiguous. */
static double take_date(tr_cursor *in) {
    int64_t year, month, day;
    if (tr_take_digits(in, 4, &year) < 4 || in->at == in->end) return NAN;
    char mark = *in->at++;
    if ((mark != '-' && mark != '/' && mark != '.') || !tr_take_digits(in, 2, &month) ||
        !tr_take_char(in, mark) || !tr_take_digits(in, 2, &day))
        return NAN;
    if (month < 1 || month > 12 || day < 1 || day > tr_month_length(year, (int)month)) return NAN;
    return (double)tr_days_of((tr_date){year, (int)month, (int)day});
}

/* PMML's times have no zone, so the wall clock counts as it is written. */
static bool skip_offset(tr_cursor *in) {
    int64_t unused;
    if (tr_take_char(in, 'Z') || !(tr_take_char(in, '+') || tr_take_char(in, '-'))) return true;
    if (tr_take_digits(in, 2, &unused) < 2) return false;
    tr_take_char(in, ':');
    tr_take_digits(in, 2, &unused);
    return true;
}

static double take_time(tr_cursor *in) {
    int64_t hour, minute, second = 0, fraction;
    if (!tr_take_digits(in, 2, &hour) || !tr_take_char(in, ':') || !tr_take_digits(in, 2, &minute))
        return NAN;
    if (tr_take_char(in, ':') && !tr_take_digits(in, 2, &second)) return NAN;
    if (tr_take_char(in, '.')) tr_take_digits(in, 9, &fraction); /* PMML counts whole seconds */
    if (!skip_offset(in) || hour > 23 || minute > 59 || second > 59) return NAN;
    return (double)(hour * 3600 + minute * 60 + second);
}

static double parse_temporal(tr_text text, pmml_type type) {
    tr_cursor in = tr_cursor_over(text);
    double seconds =
        types[type].measure == TIME_OF_DAY ? take_time(&in) : take_date(&in) * PMML_DAY;
    if (tr_take_char(&in, 'T') || tr_take_char(&in, ' ')) seconds += take_time(&in);
    return in.at == in.end ? pmml_convert(seconds, PMML_DATE_TIME, type) : NAN;
}

static double parse_word(tr_text text) {
    static const struct {
        const char *word;
        double value;
    } words[] = {{"true", 1},         {"false", 0},           {"inf", INFINITY},
                 {"-inf", -INFINITY}, {"infinity", INFINITY}, {"-infinity", -INFINITY}};
    for (size_t i = 0; i < TR_COUNT(words); i++)
        if (strlen(words[i].word) == text.size && !strncasecmp(words[i].word, text.data, text.size))
            return words[i].value;
    return NAN;
}

double pmml_parse(tr_text text, pmml_type type) {
    text = tr_trimmed(text);
    double number;
    if (types[type].public_type == TR_PMML_TEMPORAL) return parse_temporal(text, type);
    if (!tr_parse_double(text, &number))
        number = types[type].measure ? parse_temporal(text, type) : parse_word(text);
    return type == PMML_INTEGER ? number : pmml_convert(number, PMML_DOUBLE, type);
}

static tr_text print_temporal(double value, pmml_type type, char room[PMML_PRINT_ROOM]) {
    double seconds = type == PMML_DATE ? value * PMML_DAY : value;
    time_t instant = (time_t)fmax(-1e15, fmin(seconds, 1e15));
    struct tm parts;
    gmtime_r(&instant, &parts);
    const char *format = type == PMML_DATE ? "%F" : type == PMML_TIME ? "%T" : "%FT%T";
    return (tr_text){room, strftime(room, PMML_PRINT_ROOM, format, &parts)};
}

tr_text pmml_print(double value, pmml_type type, char room[PMML_PRINT_ROOM]) {
    tr_pmml_type kind = types[type].public_type;
    if (kind == TR_PMML_BOOLEAN) return tr_text_of(value != 0 ? "true" : "false");
    if (kind == TR_PMML_TEMPORAL) return print_temporal(value, type, room);
    bool whole = kind == TR_PMML_INTEGER && fabs(value) < 0x1p63 && value == trunc(value);
    char *end = whole                   ? tr_print_long(room, (int64_t)value)
                : kind == TR_PMML_FLOAT ? tr_print_float(room, (float)value)
                                        : tr_print_double(room, value);
    return (tr_text){room, (size_t)(end - room)};
}

static double convert_temporal(double value, pmml_type from, pmml_type to) {
    double seconds = value * (types[from].measure == DAYS ? PMML_DAY : 1) +
                     (pmml_new_year(types[from].epoch) - pmml_new_year(types[to].epoch)) * PMML_DAY;
    double days = floor(seconds / PMML_DAY);
    if (types[to].measure == TIME_OF_DAY) return seconds - days * PMML_DAY;
    return types[to].measure == DAYS ? days : seconds;
}

double pmml_convert(double value, pmml_type from, pmml_type to) {
    if (types[from].measure && types[to].measure) return convert_temporal(value, from, to);
    switch (to) {
    case PMML_BOOLEAN: return value == 0 || value == 1 ? value : NAN;
    case PMML_INTEGER: return isfinite(value) ? trunc(value) + 0.0 : NAN;
    case PMML_FLOAT: return (float)value;
    default: return value;
    }
}
