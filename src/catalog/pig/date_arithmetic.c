/* Moving datetimes, and the time between them. */
#include "catalog/dates.h"
#include "catalog/row.h"
#include "value/period.h"

static tr_status bind_period(tr_binding *binding, tr_error *err) {
    const tr_value *text = binding->args[1].constant;
    if (!text || text->kind != TR_CHARARRAY) return TR_OK;
    binding->settings = TR_NEW_ARRAY(binding->arena, tr_period, 1);
    return tr_period_parse(tr_value_text(*text), binding->settings, err);
}

/* The variant is the sign. */
static tr_status add_period(tr_call *call, const tr_value *args, tr_value *out) {
    tr_period parsed;
    const tr_period *constant = call->binding->settings;
    if (!constant) TR_TRY(tr_period_parse(tr_value_text(args[1]), &parsed, call->err));
    tr_datetime time;
    TR_TRY(tr_period_add(args[0].datetime, constant ? constant : &parsed,
                         call->binding->function->variant, &time, call->err));
    *out = tr_datetime_value(time);
    return TR_OK;
}

/* The variant is the unit. Months are counted on the calendar of the second argument's zone. */
static tr_status between(tr_call *call, const tr_value *args, tr_value *out) {
    int unit = call->binding->function->variant;
    tr_zone zone = unit < 0 ? tr_datetime_zone(args[1].datetime) : TR_UTC;
    int64_t later = tr_datetime_millis(args[0].datetime);
    int64_t earlier = tr_datetime_millis(args[1].datetime);
    *out = tr_long(tr_units_between(later + tr_zone_offset(zone, later),
                                    earlier + tr_zone_offset(zone, earlier), unit));
    return TR_OK;
}

static const tr_function rows[] = {
    {.names = {TR_PIG "AddDuration"},
     .summary = "Adds an ISO 8601 period, from its largest unit down. A day past the end of a "
                "month becomes its last day.",
     .signatures = {"(time:datetime, period:chararray) -> datetime"},
     .example = {.call = "AddDuration(ToDate('2020-01-31T08:00Z'), 'P1MT30M')",
                 .result = "2020-02-29T08:30:00.000Z"},
     .bind = bind_period,
     .call = add_period,
     .variant = 1},
    {.names = {TR_PIG "SubtractDuration"},
     .summary = "Subtracts an ISO 8601 period, from its largest unit down.",
     .signatures = {"(time:datetime, period:chararray) -> datetime"},
     .example = {.call = "SubtractDuration(ToDate('2020-01-01T08:00Z'), 'P1W')",
                 .result = "2019-12-25T08:00:00.000Z"},
     .bind = bind_period,
     .call = add_period,
     .variant = -1},
    {.names = {TR_PIG "YearsBetween"},
     .summary = "The first time minus the second, in whole calendar years.",
     .signatures = {"(later:datetime, earlier:datetime) -> long"},
     .example = {.call = "YearsBetween(ToDate('2022-12-31T00:00Z'), ToDate('2020-01-01T00:00Z'))",
                 .result = "2"},
     .call = between,
     .variant = TR_YEAR_UNIT,
     .never_fails = true},
    {.names = {TR_PIG "MonthsBetween"},
     .summary = "The first time minus the second, in whole calendar months.",
     .signatures = {"(later:datetime, earlier:datetime) -> long"},
     .example = {.call = "MonthsBetween(ToDate('2020-03-31T00:00Z'), ToDate('2020-01-01T00:00Z'))",
                 .result = "2"},
     .call = between,
     .variant = TR_MONTH_UNIT,
     .never_fails = true},
    {.names = {TR_PIG "WeeksBetween"},
     .summary = "The first time minus the second, in whole weeks of 168 hours.",
     .signatures = {"(later:datetime, earlier:datetime) -> long"},
     .example = {.call = "WeeksBetween(ToDate('2020-01-20T00:00Z'), ToDate('2020-01-01T00:00Z'))",
                 .result = "2"},
     .call = between,
     .variant = TR_WEEK,
     .never_fails = true},
    {.names = {TR_PIG "DaysBetween"},
     .summary = "The first time minus the second, in whole days of 24 hours.",
     .signatures = {"(later:datetime, earlier:datetime) -> long"},
     .example = {.call = "DaysBetween(ToDate('2020-01-03T23:00Z'), ToDate('2020-01-01T00:00Z'))",
                 .result = "2"},
     .call = between,
     .variant = TR_DAY,
     .never_fails = true},
    {.names = {TR_PIG "HoursBetween"},
     .summary = "The first time minus the second, in whole hours.",
     .signatures = {"(later:datetime, earlier:datetime) -> long"},
     .example = {.call = "HoursBetween(ToDate('2019-12-31T21:30Z'), ToDate('2020-01-01T00:00Z'))",
                 .result = "-2"},
     .call = between,
     .variant = TR_HOUR,
     .never_fails = true},
    {.names = {TR_PIG "MinutesBetween"},
     .summary = "The first time minus the second, in whole minutes.",
     .signatures = {"(later:datetime, earlier:datetime) -> long"},
     .example = {.call = "MinutesBetween(ToDate('2020-01-01T01:30Z'), ToDate('2020-01-01T00:00Z'))",
                 .result = "90"},
     .call = between,
     .variant = TR_MINUTE,
     .never_fails = true},
    {.names = {TR_PIG "SecondsBetween"},
     .summary = "The first time minus the second, in whole seconds.",
     .signatures = {"(later:datetime, earlier:datetime) -> long"},
     .example = {.call = "SecondsBetween(ToDate('2020-01-01T00:02Z'), ToDate('2020-01-01T00:00Z'))",
                 .result = "120"},
     .call = between,
     .variant = TR_SECOND,
     .never_fails = true},
    {.names = {TR_PIG "MilliSecondsBetween"},
     .summary = "The first time minus the second, in milliseconds.",
     .signatures = {"(later:datetime, earlier:datetime) -> long"},
     .example =
         {.call = "MilliSecondsBetween(ToDate('2020-01-01T00:02Z'), ToDate('2020-01-01T00:00Z'))",
          .result = "120000"},
     .call = between,
     .variant = 1,
     .never_fails = true},
};

const tr_family tr_date_arithmetic_family = {"Dates: arithmetic", rows, TR_COUNT(rows)};
