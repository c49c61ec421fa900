#include "cli/anomalies/request.h"

#include "base/calendar.h"
#include "base/cursor.h"
#include "cli/console.h"
#include "storage/table/time_cell.h"

#include <trotter/anomaly.h>

#include <unistd.h>

static const char synopsis[] =
    "Finds anomalies in seasonal series, and writes each row with its expected value, a score\n"
    "and whether it is an anomaly. It works out the columns, the step and the period itself.\n\n"
    "Usage: trotter anomalies [options] FILE   CSV, Parquet or JSON lines; - is standard input\n";

static const char example[] =
    "A SPAN is like 90s, 15m, 12h, 1d, 2w or 1y; a plain number counts steps.\n\n"
    "Example: trotter anomalies payments.csv --by bank,country --last 1d --report today.html\n";

static int64_t unit_named(tr_text name) {
    static const struct {
        const char *name;
        int64_t millis;
    } units[] = {{"s", TR_SECOND}, {"m", TR_MINUTE}, {"min", TR_MINUTE}, {"h", TR_HOUR},
                 {"d", TR_DAY},    {"w", TR_WEEK},   {"y", TR_MEAN_YEAR}};
    for (size_t i = 0; i < TR_COUNT(units); i++)
        if (tr_text_equal(name, tr_text_of(units[i].name))) return units[i].millis;
    return 0;
}

static bool read_span(const char *text, void *out) {
    tr_time_span *span = out;
    tr_cursor in = tr_cursor_over(tr_text_of(text));
    tr_take_digits(&in, 7, &span->amount);
    span->in_steps = in.at == in.end;
    if (!span->in_steps) span->amount *= unit_named(tr_cursor_rest(&in));
    return span->amount > 0;
}

static bool read_period(const char *text, void *out) {
    *(tr_time_span *)out = (tr_time_span){.amount = TR_NO_PERIOD};
    return strcmp(text, "none") == 0 || read_span(text, out);
}

static bool read_sensitivity(const char *text, void *out) {
    double *factor = out;
    return tr_parse_double(tr_text_of(text), factor) && *factor >= 0.01 && *factor <= 100;
}

static bool read_date_order(const char *text, void *out) {
    static const char *const orders[] = {"dmy", "mdy", "ymd"};
    size_t i = 0;
    while (i < TR_COUNT(orders) && strcmp(text, orders[i]) != 0) i++;
    *(unsigned *)out = 1U << i;
    return i < TR_COUNT(orders);
}

static bool read_zone(const char *text, void *out) {
    tr_anomaly_request *request = out;
    request->has_zone = true;
    return tr_zone_find(tr_text_of(text), &request->zone, NULL) == TR_OK;
}

static const tr_option_type span_type = {"a span such as 15m or 1d, or a number of steps",
                                         read_span};
static const tr_option_type period_type = {"a span such as 1w, a number of steps, or none",
                                           read_period};
static const tr_option_type sensitivity_type = {"a number from 0.01 to 100", read_sensitivity};
static const tr_option_type date_order_type = {"dmy, mdy or ymd", read_date_order};
static const tr_option_type zone_type = {"a zone such as Europe/Paris or -05:00", read_zone};

static int take_paths(tr_strings operands, tr_anomaly_request *out) {
    if (operands.count > 1 || (operands.count == 0 && isatty(STDIN_FILENO)))
        return tr_usage_error("see trotter anomalies --help",
                              "trotter anomalies takes one file, not %zu", operands.count);
    if (out->output && out->report && strcmp(out->output, out->report) == 0)
        return tr_usage_error("that is where the rows go", "--report cannot be '%s'", out->report);
    out->path = operands.count ? operands.items[0] : "-";
    return TR_EXIT_OK;
}

bool tr_read_anomaly_request(tr_arena *arena, char **arguments, tr_anomaly_request *out,
                             int *exit_status) {
    *out = (tr_anomaly_request){.sensitivity = 1, .date_orders = TR_ANY_DATE_ORDER};
    const tr_option options[] = {
        {"--by", "COLUMNS", "Treat each combination of these as a series", .values = &out->keys},
        {"--value", "COLUMNS", "Judge these", .values = &out->values},
        {"--time", "COLUMN", "The time, or DATE,TIME; '' is the order of the rows",
         .values = &out->time},
        {"--period", "SPAN", "After which the pattern repeats, or none", .type = &period_type,
         .out = &out->period},
        {"--sensitivity", "X", "Above 1 finds more, and below 1 fewer", .type = &sensitivity_type,
         .out = &out->sensitivity},
        {"--last", "SPAN", "Report only rows this close to the latest", .type = &span_type,
         .out = &out->last},
        {"-o, --output", "FILE", "Write the rows to .csv, .tsv, .parquet or .jsonl",
         .value = &out->output},
        {"--report", "FILE", "Write a page of HTML with charts", .value = &out->report},
        {"--summary", NULL, "Print the ranked summary even with no terminal",
         .flag = &out->summary},
        {"--fail-on-anomaly", NULL, "Exit with status 3 if a reported row is one",
         .flag = &out->fails_on_anomaly},
        {"--zone", "ZONE", "The pattern follows the clocks of, say, Europe/Paris",
         .type = &zone_type, .out = out},
        {"--dates", "ORDER", "Read 01/02/03 as dmy, mdy or ymd", .type = &date_order_type,
         .out = &out->date_orders},
        tr_decimal_option(&out->mark),
        {0},
    };
    tr_strings operands = {0};
    if (!tr_read_options(arena, (tr_usage){synopsis, example, options, &out->resources}, arguments,
                         &operands, exit_status))
        return false;
    *exit_status = take_paths(operands, out);
    return *exit_status == TR_EXIT_OK;
}
