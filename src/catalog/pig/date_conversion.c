/* Datetimes to and from text and numbers. */
#include "catalog/dates.h"
#include "catalog/row.h"

static tr_status bind_to_date(tr_binding *binding, tr_error *err) {
    const tr_value *zone = binding->arg_count > 2 ? binding->args[2].constant : NULL;
    if (zone && zone->kind == TR_CHARARRAY)
        TR_TRY(tr_zone_find(tr_value_text(*zone), &(tr_zone){0}, err));
    return tr_bind_date_pattern(binding, err);
}

static tr_status from_millis(int64_t millis, tr_datetime *out, tr_error *err) {
    if (!tr_instant_fits(millis)) {
        tr_error_set(err, "%lld milliseconds is more than 71,000 years from 1970",
                     (long long)millis);
        tr_error_hint(err, "divide microseconds by 1000, and nanoseconds by 1000000");
        return TR_INVALID;
    }
    *out = tr_datetime_of(millis, tr_default_zone());
    return TR_OK;
}

/* A zone that the text names is kept unless the call gives one. A mere offset never is. */
static tr_status from_pattern(tr_call *call, const tr_value *args, tr_datetime *out) {
    const tr_date_pattern *pattern;
    TR_TRY(tr_call_date_pattern(call, args, &pattern));
    bool zone_is_given = call->binding->arg_count > 2;
    tr_zone zone = tr_default_zone();
    if (zone_is_given) TR_TRY(tr_zone_find(tr_value_text(args[2]), &zone, call->err));
    tr_parsed_date parsed;
    if (tr_date_pattern_parse(pattern, tr_value_text(args[0]), zone, &parsed, call->err) != TR_OK) {
        tr_error_hint(call->err, "correct the pattern, or FILTER out such rows (a header?) first");
        return TR_INVALID;
    }
    if (!zone_is_given && !parsed.has_offset) zone = tr_datetime_zone(parsed.time);
    *out = tr_datetime_of(tr_datetime_millis(parsed.time), zone);
    return TR_OK;
}

static tr_status to_date(tr_call *call, const tr_value *args, tr_value *out) {
    tr_datetime time;
    if (call->binding->arg_count > 1) TR_TRY(from_pattern(call, args, &time));
    else if (args[0].kind == TR_CHARARRAY) TR_TRY(tr_call_iso_date(call, args[0], &time));
    else TR_TRY(from_millis(args[0].integer, &time, call->err));
    *out = tr_datetime_value(time);
    return TR_OK;
}

static tr_status to_string(tr_call *call, const tr_value *args, tr_value *out) {
    tr_datetime time = args[0].datetime;
    if (call->binding->arg_count == 1) {
        *out = tr_iso_text(call->arena, tr_datetime_millis(time), tr_datetime_zone(time));
        return TR_OK;
    }
    const tr_date_pattern *pattern;
    TR_TRY(tr_call_date_pattern(call, args, &pattern));
    tr_buffer text = {.arena = call->arena};
    tr_date_pattern_print(pattern, time, &text);
    *out = tr_chararray(tr_buffer_text(&text));
    return TR_OK;
}

/* The variant is the unit. */
static tr_status since_1970(tr_call *call, const tr_value *args, tr_value *out) {
    *out = tr_long(tr_datetime_millis(args[0].datetime) / call->binding->function->variant);
    return TR_OK;
}

static tr_status current_time(tr_call *call, const tr_value *args, tr_value *out) {
    (void)args;
    int64_t millis = call->binding->environment->start_millis;
    *out = tr_datetime_value(tr_datetime_of(millis, tr_default_zone()));
    return TR_OK;
}

/* The variant is the field. */
static tr_status get_field(tr_call *call, const tr_value *args, tr_value *out) {
    tr_date_field field = (tr_date_field)call->binding->function->variant;
    *out = tr_int((int32_t)tr_date_field_of(tr_datetime_local(args[0].datetime), field));
    return TR_OK;
}

static const tr_function rows[] = {
    {.names = {TR_PIG "ToDate", TR_PIG "ToDateISO", TR_PIG "ToDate2ARGS", TR_PIG "ToDate3ARGS"},
     .summary = "Makes a datetime of milliseconds since 1970, of ISO 8601 text, or of text in a "
                "Joda pattern. Text that does not fit stops the run.",
     .signatures = {"(iso:chararray) -> datetime", "(millis:long) -> datetime",
                    "(text:chararray, pattern:chararray, zone:chararray?) -> datetime"},
     .example = {.call = "ToDate('4/7/2018 15:30', 'd/M/yyyy HH:mm', 'Europe/Paris')",
                 .result = "2018-07-04T15:30:00.000+02:00"},
     .bind = bind_to_date,
     .call = to_date},
    {.names = {TR_PIG "ToString"},
     .summary = "Writes a datetime in ISO 8601 or in a Joda pattern.",
     .signatures = {"(time:datetime, pattern:chararray?) -> chararray"},
     .example = {.call = "ToString(ToDate('2018-07-04'), 'EEE d MMMM yyyy')",
                 .result = "Wed 4 July 2018"},
     .bind = tr_bind_date_pattern,
     .call = to_string},
    {.names = {TR_PIG "ToMilliSeconds"},
     .summary = "The milliseconds since 1970.",
     .signatures = {"(time:datetime) -> long"},
     .example = {.call = "ToMilliSeconds(ToDate('1970-01-01T00:01:00.5Z'))", .result = "60500"},
     .call = since_1970,
     .variant = 1,
     .never_fails = true},
    {.names = {TR_PIG "ToUnixTime"},
     .summary = "The whole seconds since 1970.",
     .signatures = {"(time:datetime) -> long"},
     .example = {.call = "ToUnixTime(ToDate('1970-01-01T00:01:00.5Z'))", .result = "60"},
     .call = since_1970,
     .variant = TR_SECOND,
     .never_fails = true},
    {.names = {TR_PIG "CurrentTime"},
     .summary = "The time at which the run started; the same for every row.",
     .signatures = {"() -> datetime"},
     .example = {.call = "CurrentTime()"},
     .call = current_time,
     .never_fails = true},
    {.names = {TR_PIG "GetYear"},
     .summary = "The year, in the datetime's own zone, as with all its fields.",
     .signatures = {"(time:datetime) -> int"},
     .example = {.call = "GetYear(ToDate('2016-01-02T03:04:05.006+09:00'))", .result = "2016"},
     .call = get_field,
     .variant = TR_DATE_YEAR,
     .never_fails = true},
    {.names = {TR_PIG "GetMonth"},
     .summary = "The month, from 1 to 12.",
     .signatures = {"(time:datetime) -> int"},
     .example = {.call = "GetMonth(ToDate('2016-01-02T03:04:05.006+09:00'))", .result = "1"},
     .call = get_field,
     .variant = TR_DATE_MONTH,
     .never_fails = true},
    {.names = {TR_PIG "GetDay"},
     .summary = "The day of the month.",
     .signatures = {"(time:datetime) -> int"},
     .example = {.call = "GetDay(ToDate('2016-01-02T03:04:05.006+09:00'))", .result = "2"},
     .call = get_field,
     .variant = TR_DATE_DAY,
     .never_fails = true},
    {.names = {TR_PIG "GetHour"},
     .summary = "The hour, from 0 to 23.",
     .signatures = {"(time:datetime) -> int"},
     .example = {.call = "GetHour(ToDate('2016-01-02T03:04:05.006+09:00'))", .result = "3"},
     .call = get_field,
     .variant = TR_DATE_HOUR,
     .never_fails = true},
    {.names = {TR_PIG "GetMinute"},
     .summary = "The minute of the hour.",
     .signatures = {"(time:datetime) -> int"},
     .example = {.call = "GetMinute(ToDate('2016-01-02T03:04:05.006+09:00'))", .result = "4"},
     .call = get_field,
     .variant = TR_DATE_MINUTE,
     .never_fails = true},
    {.names = {TR_PIG "GetSecond"},
     .summary = "The second of the minute.",
     .signatures = {"(time:datetime) -> int"},
     .example = {.call = "GetSecond(ToDate('2016-01-02T03:04:05.006+09:00'))", .result = "5"},
     .call = get_field,
     .variant = TR_DATE_SECOND,
     .never_fails = true},
    {.names = {TR_PIG "GetMilliSecond"},
     .summary = "The millisecond of the second.",
     .signatures = {"(time:datetime) -> int"},
     .example = {.call = "GetMilliSecond(ToDate('2016-01-02T03:04:05.006+09:00'))", .result = "6"},
     .call = get_field,
     .variant = TR_DATE_MILLISECOND,
     .never_fails = true},
    {.names = {TR_PIG "GetWeek"},
     .summary = "The ISO week, from 1 to 53. Weeks start on Monday.",
     .signatures = {"(time:datetime) -> int"},
     .example = {.call = "GetWeek(ToDate('2016-01-02T03:04:05.006+09:00'))", .result = "53"},
     .call = get_field,
     .variant = TR_DATE_WEEK,
     .never_fails = true},
    {.names = {TR_PIG "GetWeekYear"},
     .summary = "The year to which the ISO week belongs: that of its Thursday.",
     .signatures = {"(time:datetime) -> int"},
     .example = {.call = "GetWeekYear(ToDate('2016-01-02T03:04:05.006+09:00'))", .result = "2015"},
     .call = get_field,
     .variant = TR_DATE_WEEK_YEAR,
     .never_fails = true},
};

const tr_family tr_date_conversion_family = {"Dates: conversions and fields", rows, TR_COUNT(rows)};
