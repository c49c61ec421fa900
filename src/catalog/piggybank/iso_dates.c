/* Piggybank's dates, which are text. */
#include "catalog/dates.h"
#include "catalog/row.h"

#include <stdio.h>

#define DATETIME TR_PIGGYBANK "datetime."

/* The text sorts as the instant does, but for the hour that is repeated when the default zone's
 * clocks go back. There the order of the instants, which the planner uses, is the one meant. */
static tr_status unix_to_iso(tr_call *call, const tr_value *args, tr_value *out) {
    *out = tr_iso_text(call->arena, args[0].integer, tr_default_zone());
    return TR_OK;
}

static tr_status iso_to_unix(tr_call *call, const tr_value *args, tr_value *out) {
    tr_datetime time;
    TR_TRY(tr_call_iso_date(call, args[0], &time));
    *out = tr_long(tr_datetime_millis(time));
    return TR_OK;
}

/* Where the text does not fit, warns and gives false. */
static bool parse_or_warn(tr_call *call, const tr_date_pattern *pattern, tr_value text,
                          tr_zone zone, tr_datetime *out) {
    tr_error why;
    tr_parsed_date parsed;
    tr_error *wanted = call->warning_count ? NULL : &why; /* only the first is shown */
    if (tr_date_pattern_parse(pattern, tr_value_text(text), zone, &parsed, wanted) != TR_OK) {
        tr_call_warn(call, "%s", wanted ? why.message : "");
        return false;
    }
    *out = parsed.time;
    return true;
}

static tr_status custom_format_to_iso(tr_call *call, const tr_value *args, tr_value *out) {
    const tr_date_pattern *pattern;
    TR_TRY(tr_call_date_pattern(call, args, &pattern));
    tr_datetime time;
    if (parse_or_warn(call, pattern, args[0], tr_default_zone(), &time))
        *out = tr_iso_text(call->arena, tr_datetime_millis(time), tr_datetime_zone(time));
    return TR_OK;
}

/* The variant is the unit. Days and months are counted on the default zone's calendar. */
static tr_status iso_between(tr_call *call, const tr_value *args, tr_value *out) {
    int unit = call->binding->function->variant;
    tr_zone zone = unit < 0 || unit == TR_DAY ? tr_default_zone() : TR_UTC;
    int64_t local[2];
    for (size_t i = 0; i < 2; i++) {
        tr_datetime time;
        TR_TRY(tr_call_iso_date(call, args[i], &time));
        local[i] = tr_datetime_local(tr_datetime_of(tr_datetime_millis(time), zone));
    }
    *out = tr_long(tr_units_between(local[0], local[1], unit));
    return TR_OK;
}

static int64_t first_day(int64_t days, int unit) {
    if (unit == TR_DAY) return days;
    if (unit == TR_WEEK) return days + 1 - tr_weekday(days);
    tr_date date = tr_date_of(days);
    return tr_days_of((tr_date){date.year, unit == TR_YEAR_UNIT ? 1 : date.month, 1});
}

/* The variant is the unit. */
static tr_status iso_truncate(tr_call *call, const tr_value *args, tr_value *out) {
    int unit = call->binding->function->variant;
    tr_datetime time;
    TR_TRY(tr_call_iso_date(call, args[0], &time));
    tr_zone zone = tr_datetime_zone(time);
    int64_t local = tr_datetime_local(time), millis = tr_datetime_millis(time);
    if (unit > 0 && unit < TR_DAY) millis -= tr_floor_mod(local, unit);
    else tr_zone_instant(zone, first_day(tr_floor_div(local, TR_DAY), unit) * TR_DAY, &millis);
    *out = tr_iso_text(call->arena, millis, zone);
    return TR_OK;
}

static tr_status compile_simple(tr_binding *binding, const char *source, tr_date_pattern *out,
                                tr_error *err) {
    return tr_date_pattern_compile(binding->arena, tr_text_of(source), TR_SIMPLE_DATE_FORMAT, out,
                                   err);
}

static tr_status bind_diff_date(tr_binding *binding, tr_error *err) {
    binding->settings = TR_NEW_ARRAY(binding->arena, tr_date_pattern, 1);
    return compile_simple(binding, "yyyyMMdd", binding->settings, err);
}

static tr_status diff_date(tr_call *call, const tr_value *args, tr_value *out) {
    tr_datetime later, earlier;
    if (parse_or_warn(call, call->binding->settings, args[0], TR_UTC, &later) &&
        parse_or_warn(call, call->binding->settings, args[1], TR_UTC, &earlier))
        *out =
            tr_int((int32_t)((tr_datetime_millis(later) - tr_datetime_millis(earlier)) / TR_DAY));
    return TR_OK;
}

typedef struct extractor {
    tr_date_pattern in, out;
    tr_zone zone;
} extractor;

/* Java also spells an offset GMT+02:00, and takes the US abbreviations for places. */
static tr_status find_java_zone(const char *name, tr_zone *out, tr_error *err) {
    if (strcmp(name, "PST") == 0) name = "America/Los_Angeles";
    if (strcmp(name, "CST") == 0) name = "America/Chicago";
    char padded[8];
    if (strncmp(name, "GMT+", 4) == 0 || strncmp(name, "GMT-", 4) == 0) {
        bool has_short_hour = strspn(name + 4, "0123456789") % 2;
        int size =
            snprintf(padded, sizeof padded, "%c%s%s", name[3], has_short_hour ? "0" : "", name + 4);
        if ((size_t)size < sizeof padded) name = padded;
    }
    return tr_zone_find(tr_text_of(name), out, err);
}

static tr_status bind_extractor(tr_binding *binding, tr_error *err) {
    TR_TRY(tr_expect_options(binding, 0, 3, err));
    const char *const *options = binding->options;
    size_t count = binding->option_count;
    extractor *settings = binding->settings = TR_NEW_ARRAY(binding->arena, extractor, 1);
    const char *in = count > 1 ? options[0] : "dd/MMM/yyyy:HH:mm:ss Z";
    TR_TRY(compile_simple(binding, in, &settings->in, err));
    TR_TRY(compile_simple(binding, count ? options[count > 1] : "yyyy-MM-dd", &settings->out, err));
    return count > 2 ? find_java_zone(options[2], &settings->zone, err) : TR_OK;
}

static tr_status extract_date(tr_call *call, const tr_value *args, tr_value *out) {
    const extractor *settings = call->binding->settings;
    tr_datetime time;
    if (!parse_or_warn(call, &settings->in, args[0], settings->zone, &time)) return TR_OK;
    tr_buffer text = {.arena = call->arena};
    time = tr_datetime_of(tr_datetime_millis(time), settings->zone);
    tr_date_pattern_print(&settings->out, time, &text);
    *out = tr_chararray(tr_buffer_text(&text));
    return TR_OK;
}

static const tr_function rows[] = {
    {.names = {DATETIME "convert.UnixToISO"},
     .summary = "Writes milliseconds since 1970 in ISO 8601.",
     .signatures = {"(millis:long) -> chararray"},
     .example = {.define = "", .call = "F(1400000000123L)", .result = "2014-05-13T16:53:20.123Z"},
     .call = unix_to_iso,
     .spells_instant = true,
     .never_fails = true},
    {.names = {DATETIME "convert.ISOToUnix"},
     .summary = "Reads ISO 8601 text as milliseconds since 1970.",
     .signatures = {"(iso:chararray) -> long"},
     .example = {.define = "", .call = "F('2014-05-13T18:53:20+02:00')", .result = "1400000000000"},
     .call = iso_to_unix},
    {.names = {DATETIME "convert.CustomFormatToISO"},
     .summary =
         "Rewrites text in a Joda pattern as ISO 8601, with its offset; null if it does not fit.",
     .signatures = {"(text:chararray, pattern:chararray) -> chararray"},
     .example = {.define = "",
                 .call = "F('13/May/2014 -0700', 'dd/MMM/yyyy Z')",
                 .result = "2014-05-13T00:00:00.000-07:00"},
     .bind = tr_bind_date_pattern,
     .call = custom_format_to_iso},
    {.names = {DATETIME "diff.ISOYearsBetween"},
     .summary = "The first ISO time minus the second, in whole years.",
     .signatures = {"(later:chararray, earlier:chararray) -> long"},
     .example = {.define = "", .call = "F('2022-12-31', '2020-01-01')", .result = "2"},
     .call = iso_between,
     .variant = TR_YEAR_UNIT},
    {.names = {DATETIME "diff.ISOMonthsBetween"},
     .summary = "The first ISO time minus the second, in whole months.",
     .signatures = {"(later:chararray, earlier:chararray) -> long"},
     .example = {.define = "", .call = "F('2020-03-31', '2020-01-01')", .result = "2"},
     .call = iso_between,
     .variant = TR_MONTH_UNIT},
    {.names = {DATETIME "diff.ISODaysBetween"},
     .summary = "The first ISO time minus the second, in whole days.",
     .signatures = {"(later:chararray, earlier:chararray) -> long"},
     .example = {.define = "", .call = "F('2020-01-03T23:00', '2020-01-01')", .result = "2"},
     .call = iso_between,
     .variant = TR_DAY},
    {.names = {DATETIME "diff.ISOHoursBetween"},
     .summary = "The first ISO time minus the second, in whole hours.",
     .signatures = {"(later:chararray, earlier:chararray) -> long"},
     .example = {.define = "", .call = "F('2019-12-31T21:30', '2020-01-01')", .result = "-2"},
     .call = iso_between,
     .variant = TR_HOUR},
    {.names = {DATETIME "diff.ISOMinutesBetween"},
     .summary = "The first ISO time minus the second, in whole minutes.",
     .signatures = {"(later:chararray, earlier:chararray) -> long"},
     .example = {.define = "", .call = "F('2020-01-01T01:30', '2020-01-01')", .result = "90"},
     .call = iso_between,
     .variant = TR_MINUTE},
    {.names = {DATETIME "diff.ISOSecondsBetween"},
     .summary = "The first ISO time minus the second, in whole seconds.",
     .signatures = {"(later:chararray, earlier:chararray) -> long"},
     .example = {.define = "", .call = "F('2020-01-01T00:02', '2020-01-01')", .result = "120"},
     .call = iso_between,
     .variant = TR_SECOND},
    {.names = {DATETIME "truncate.ISOToYear"},
     .summary = "The start of an ISO time's year, in its own offset.",
     .signatures = {"(iso:chararray) -> chararray"},
     .example = {.define = "",
                 .call = "F('2017-08-17T14:35:52.789Z')",
                 .result = "2017-01-01T00:00:00.000Z"},
     .call = iso_truncate,
     .variant = TR_YEAR_UNIT},
    {.names = {DATETIME "truncate.ISOToMonth"},
     .summary = "The start of an ISO time's month, in its own offset.",
     .signatures = {"(iso:chararray) -> chararray"},
     .example = {.define = "",
                 .call = "F('2017-08-17T14:35:52.789Z')",
                 .result = "2017-08-01T00:00:00.000Z"},
     .call = iso_truncate,
     .variant = TR_MONTH_UNIT},
    {.names = {DATETIME "truncate.ISOToWeek"},
     .summary = "The start of an ISO time's week (Monday), in its own offset.",
     .signatures = {"(iso:chararray) -> chararray"},
     .example = {.define = "",
                 .call = "F('2017-08-17T14:35:52.789Z')",
                 .result = "2017-08-14T00:00:00.000Z"},
     .call = iso_truncate,
     .variant = TR_WEEK},
    {.names = {DATETIME "truncate.ISOToDay"},
     .summary = "The start of an ISO time's day, in its own offset.",
     .signatures = {"(iso:chararray) -> chararray"},
     .example = {.define = "",
                 .call = "F('2017-08-17T14:35:52.789Z')",
                 .result = "2017-08-17T00:00:00.000Z"},
     .call = iso_truncate,
     .variant = TR_DAY},
    {.names = {DATETIME "truncate.ISOToHour"},
     .summary = "The start of an ISO time's hour, in its own offset.",
     .signatures = {"(iso:chararray) -> chararray"},
     .example = {.define = "",
                 .call = "F('2017-08-17T14:35:52.789Z')",
                 .result = "2017-08-17T14:00:00.000Z"},
     .call = iso_truncate,
     .variant = TR_HOUR},
    {.names = {DATETIME "truncate.ISOToMinute"},
     .summary = "The start of an ISO time's minute, in its own offset.",
     .signatures = {"(iso:chararray) -> chararray"},
     .example = {.define = "",
                 .call = "F('2017-08-17T14:35:52.789Z')",
                 .result = "2017-08-17T14:35:00.000Z"},
     .call = iso_truncate,
     .variant = TR_MINUTE},
    {.names = {DATETIME "truncate.ISOToSecond"},
     .summary = "The start of an ISO time's second, in its own offset.",
     .signatures = {"(iso:chararray) -> chararray"},
     .example = {.define = "",
                 .call = "F('2017-08-17T14:35:52.789Z')",
                 .result = "2017-08-17T14:35:52.000Z"},
     .call = iso_truncate,
     .variant = TR_SECOND},
    {.names = {DATETIME "DiffDate"},
     .summary = "The first date minus the second, in days; null unless both are like 20310506.",
     .signatures = {"(later:chararray, earlier:chararray) -> int"},
     .example = {.define = "", .call = "F('20200301', '20200201')", .result = "29"},
     .bind = bind_diff_date,
     .call = diff_date,
     .never_fails = true},
    {.names = {TR_PIGGYBANK "util.apachelogparser.DateExtractor"},
     .summary = "Rewrites a log's timestamp from one SimpleDateFormat pattern to another; null if "
                "it does not fit. By default it gives the day, in GMT.",
     .options = "output pattern; or input pattern, output pattern and, optionally, a time zone",
     .signatures = {"(stamp:chararray) -> chararray"},
     .example = {.define = "'yyyy-MM-dd HH'",
                 .call = "F('31/Dec/2013:20:00:00 -0800')",
                 .result = "2014-01-01 04"},
     .bind = bind_extractor,
     .call = extract_date,
     .never_fails = true},
};

const tr_family tr_iso_date_family = {"Piggybank: dates", rows, TR_COUNT(rows)};
