/* Works out which columns hold the times, the values and the keys, from the flags and the first
 * batch. Where there is more than one likely answer, it asks. */
#include "cli/anomalies/analysis.h"

#include "base/calendar.h"
#include "storage/table/time_cell.h"

#include <math.h>

typedef enum {
    HOLDS_NOTHING,
    HOLDS_TEXT,
    HOLDS_NUMBERS,
    HOLDS_DATES,
    HOLDS_CLOCKS,
    CONTENTS
} content;

typedef struct column_survey {
    content holds;
    double sample; /**< One of its numbers. */
    bool taken;
} column_survey;

typedef struct choosing {
    tr_analysis *analysis;
    column_survey *columns;
    size_t count;
} choosing;

static content content_of(tr_text cell, double *number) {
    tr_cell_time time = {0};
    switch (tr_cell_number(cell, TR_MARK_UNKNOWN, number)) {
    case TR_CELL_MISSING: return HOLDS_NOTHING;
    case TR_CELL_INVALID: break;
    default: return HOLDS_NUMBERS;
    }
    if (tr_cell_date(cell, TR_ANY_DATE_ORDER, &time)) return HOLDS_DATES;
    return memchr(cell.data, ':', cell.size) && tr_cell_clock(cell, &time) ? HOLDS_CLOCKS
                                                                           : HOLDS_TEXT;
}

/** A column holds what most of its cells do, so that a bad cell is reported as one, and does not
 *  quietly change the column's role. */
static tr_status survey_columns(tr_analysis *analysis, const tr_batch *batch, void *context,
                                tr_error *err) {
    (void)err;
    column_survey *columns = context;
    for (size_t column = 0; column < batch->width; column++) {
        size_t votes[CONTENTS] = {0};
        for (size_t row = 0; row < batch->rows; row++) {
            double number;
            votes[content_of(tr_batch_cell(batch, row, column), &number)]++;
            if (!isnan(number)) columns[column].sample = number;
        }
        votes[HOLDS_NOTHING] = 0;
        for (content kind = HOLDS_TEXT; kind < CONTENTS; kind++)
            if (votes[kind] && votes[kind] >= votes[columns[column].holds])
                columns[column].holds = kind;
    }
    analysis->row_count = batch->rows;
    return TR_EMPTY;
}

static const char *name_of(const choosing *self, size_t column) {
    return self->analysis->table->columns[column].name;
}

static bool is_named(const choosing *self, size_t column, const char *name) {
    return tr_cell_alike(tr_text_of(name_of(self, column)), tr_text_of(name));
}

static tr_status take_columns(choosing *self, tr_strings lists, tr_indices *out, tr_error *err) {
    TR_EACH (names, lists)
        TR_TRY(tr_find_columns(self->analysis->arena, self->analysis->table, *names, out, err));
    TR_EACH (column, *out) {
        if (self->columns[*column].taken) {
            tr_error_set(err, "the column '%s' is named twice", name_of(self, *column));
            tr_error_hint(err, "give each column to just one of --time, --value and --by");
            return TR_INVALID;
        }
        self->columns[*column].taken = true;
    }
    return TR_OK;
}

static tr_indices free_columns(const choosing *self, content holds) {
    tr_indices found = {0};
    for (size_t i = 0; i < self->count; i++)
        if (!self->columns[i].taken && self->columns[i].holds == holds)
            TR_PUSH(self->analysis->arena, &found, i);
    return found;
}

static tr_status ask(const choosing *self, tr_indices candidates, const char *what,
                     const char *flag, tr_error *err) {
    const char *file = self->analysis->table->name;
    if (candidates.count == 0) {
        tr_error_set(err, "%s has no column that looks like %s", file, what);
        tr_error_hint(err, "name it with %s, to learn what is wrong with it", flag);
        return TR_INVALID;
    }
    tr_buffer names = {.arena = self->analysis->arena};
    TR_EACH (column, candidates)
        tr_buffer_printf(&names, "%s'%s'", names.size ? ", " : "", name_of(self, *column));
    tr_error_set(err, "%s has several columns that could be %s: %.300s", file, what,
                 tr_buffer_string(&names));
    tr_error_hint(err, "choose, as in %s '%s'", flag, name_of(self, candidates.items[0]));
    return TR_INVALID;
}

static bool has_name_of_date(const choosing *self, size_t column) {
    const char *name = name_of(self, column);
    return strcasestr(name, "date") || strcasestr(name, "stamp") || strcasestr(name, "epoch") ||
           is_named(self, column, "time") || is_named(self, column, "day");
}

/** `response_time` is no time column, unless its numbers are seconds since 1970. */
static bool has_name_of_time(const choosing *self, size_t column) {
    static const char *const names[] = {"time", "timestamp", "date", "datetime", "epoch", "t",
                                        "ts",   "ds",        "dt",   "step",     "index", "minute",
                                        "hour", "day",       "week", "month",    "year"};
    for (size_t i = 0; i < TR_COUNT(names); i++)
        if (is_named(self, column, names[i])) return true;
    return self->columns[column].sample >= 19000000 &&
           (has_name_of_date(self, column) || strcasestr(name_of(self, column), "time"));
}

static tr_status guess_time(choosing *self, tr_indices *time, tr_error *err) {
    tr_arena *arena = self->analysis->arena;
    const tr_indices numbers = free_columns(self, HOLDS_NUMBERS),
                     clocks = free_columns(self, HOLDS_CLOCKS);
    *time = free_columns(self, HOLDS_DATES);
    const bool has_dates = time->count;
    TR_EACH (column, numbers)
        if (!has_dates && has_name_of_time(self, *column)) TR_PUSH(arena, time, *column);
    if (self->count == 1) time->count = 0;
    else if (time->count != 1) return ask(self, *time, "the time", "--time", err);
    if (has_dates && clocks.count == 1) TR_PUSH(arena, time, clocks.items[0]);
    TR_EACH (column, *time) self->columns[*column].taken = true;
    return TR_OK;
}

static bool is_compact_date(const choosing *self, double number) {
    tr_cell_time time;
    const char *digits = tr_arena_printf(self->analysis->arena, "%.0f", number);
    return tr_cell_date(tr_text_of(digits), TR_ANY_DATE_ORDER, &time);
}

/** Seconds since 1970, and their thousandths and so on, are told apart by size. */
static void settle_time_form(const choosing *self, tr_roles *roles) {
    const double sample = self->columns[roles->time].sample;
    if (self->columns[roles->time].holds != HOLDS_NUMBERS || is_compact_date(self, sample)) {
        roles->time_form = TR_TIME_DATES;
    } else if (sample >= 1e8) {
        roles->time_form = TR_TIME_EPOCH;
        roles->epoch_unit = sample < 1e11   ? TR_SECOND
                            : sample < 1e14 ? 1
                            : sample < 1e17 ? 1e-3
                                            : 1e-6;
    } else {
        bool serial = sample > 30000 && sample < 60000 && has_name_of_date(self, roles->time);
        roles->time_form = serial ? TR_TIME_SERIAL : TR_TIME_NUMBERS;
    }
}

static tr_status choose_time(choosing *self, tr_error *err) {
    const tr_strings given = self->analysis->request.time;
    tr_roles *roles = &self->analysis->roles;
    tr_indices time = {0};
    TR_TRY(given.count ? take_columns(self, given, &time, err) : guess_time(self, &time, err));
    if (time.count > 2)
        return tr_fail(err, TR_INVALID, "--time takes one column, or a date and a time of day");
    roles->time = time.count ? time.items[0] : TR_NO_COLUMN;
    roles->clock = time.count == 2 ? time.items[1] : TR_NO_COLUMN;
    roles->date_orders = self->analysis->request.date_orders;
    roles->time_form = TR_TIME_ROWS;
    if (time.count) settle_time_form(self, roles);
    return TR_OK;
}

/** A column with no name is the index that pandas or R saved. */
static tr_status guess_value(choosing *self, tr_indices *values, tr_error *err) {
    const tr_indices numbers = free_columns(self, HOLDS_NUMBERS);
    tr_indices plainly = {0};
    for (size_t column = 0; column < self->count; column++)
        if (!self->columns[column].taken && is_named(self, column, "value"))
            TR_PUSH(self->analysis->arena, &plainly, column);
    TR_EACH (column, numbers)
        if (*name_of(self, *column)) TR_PUSH(self->analysis->arena, values, *column);
    if (plainly.count) *values = plainly;
    if (values->count != 1) return ask(self, *values, "the value", "--value", err);
    self->columns[values->items[0]].taken = true;
    return TR_OK;
}

static tr_status check_spans(const tr_analysis *analysis, tr_error *err) {
    const tr_time_span period = analysis->request.period, last = analysis->request.last;
    const bool needs_calendar =
        (period.amount > 0 && !period.in_steps) || (last.amount && !last.in_steps);
    if (!needs_calendar || tr_has_calendar(analysis)) return TR_OK;
    tr_error_set(err, "the times of %s are not dates, so a span cannot have a unit",
                 analysis->table->name);
    tr_error_hint(err, "give --period and --last a plain number of steps");
    return TR_INVALID;
}

tr_status tr_choose_roles(tr_analysis *analysis, tr_error *err) {
    const size_t count = analysis->table->column_count;
    choosing self = {analysis, TR_NEW_ARRAY(analysis->arena, column_survey, count), count};
    tr_roles *roles = &analysis->roles;
    TR_TRY(tr_visit_batches(analysis, survey_columns, self.columns, err));
    if (analysis->row_count == 0)
        return tr_fail(err, TR_INVALID, "%s has a header but no rows", analysis->table->name);
    TR_TRY(take_columns(&self, analysis->request.keys, &roles->keys, err));
    TR_TRY(take_columns(&self, analysis->request.values, &roles->values, err));
    TR_TRY(choose_time(&self, err));
    if (roles->values.count == 0) TR_TRY(guess_value(&self, &roles->values, err));
    for (content holds = HOLDS_TEXT; holds < CONTENTS; holds++) {
        const tr_indices spare = free_columns(&self, holds);
        TR_EACH (column, spare) TR_PUSH(analysis->arena, &roles->spare, *column);
        if (holds == HOLDS_TEXT) roles->spare_texts = spare.count;
    }
    return check_spans(analysis, err);
}
