#include "catalog/sql/row.h"
#include "catalog/sql/spans.h"
#include "catalog/sql/words.h"
#include "kernels/stats/keys.h"

#include <trotter/sessions.h>

/* Sorted times, without TR_NO_TIME, and the session of each. */
typedef struct timeline {
    int64_t *times, *numbers;
    size_t count;
    int64_t sessions;
} timeline;

static tr_status cut_sessions(tr_routine_call *call, const int64_t *times, size_t count,
                              tr_value timeout, timeline *out) {
    uint64_t gap, *keys = tr_arena_alloc(call->arena, count, 2 * sizeof *keys);
    TR_TRY(tr_span_read(call, timeout, &gap));
    *out = (timeline){.times = (int64_t *)keys, .numbers = (int64_t *)keys + count};
    for (size_t i = 0; i < count; i++)
        if (times[i] != TR_NO_TIME) keys[out->count++] = (uint64_t)times[i] ^ TR_SIGN_BIT;
    tr_sort_keys(keys, out->count, keys + count);
    for (size_t i = 0; i < out->count; i++) keys[i] ^= TR_SIGN_BIT;
    tr_sessions stream = {0};
    TR_TRY(tr_sessions_number(&stream, gap, out->times, NULL, out->count, out->numbers, call->err));
    out->sessions = stream.count;
    return TR_OK;
}

/* `guess` is right whenever the times came in order. */
static int64_t session_at(const timeline *line, int64_t time, size_t guess) {
    if (guess < line->count && line->times[guess] == time) return line->numbers[guess];
    size_t low = 0, high = line->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (line->times[middle] < time) low = middle + 1;
        else high = middle;
    }
    return line->numbers[low];
}

static tr_status sessionize(tr_routine_call *call, const tr_value *args, tr_value *out) {
    size_t count = args[0].size;
    int64_t *times = tr_arena_alloc(call->arena, count, sizeof *times);
    for (size_t i = 0; i < count; i++)
        times[i] = tr_is_null(args[0].items[i]) ? TR_NO_TIME : args[0].items[i].integer;
    timeline line;
    TR_TRY(cut_sessions(call, times, count, args[1], &line));
    tr_value *numbers = tr_new_values(call->arena, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = times[i] == TR_NO_TIME ? tr_null() : tr_long(session_at(&line, times[i], i));
    *out = tr_bag(numbers, count);
    return TR_OK;
}

static tr_status check_timeout(tr_routine_call *call, void *state, const tr_value *settings) {
    (void)state;
    return tr_span_read(call, settings[0], &(uint64_t){0});
}

static tr_status add(tr_routine_call *call, void *state, const tr_arguments *args, size_t first,
                     size_t count) {
    tr_words *kept = state;
    const int64_t *times = args->columns->values;
    TR_TRY(tr_words_reserve(kept, count, call->err));
    for (size_t row = first; row < first + count; row++)
        if (tr_is_valid(args->columns->valid, row)) kept->items[kept->count++] = times[row];
    return TR_OK;
}

static tr_value describe_sessions(tr_arena *arena, const timeline *line) {
    tr_value list, *fields = tr_new_struct_list(arena, (size_t)line->sessions, 3, &list);
    for (size_t start = 0, end; start < line->count; start = end) {
        for (end = start + 1; end < line->count && line->numbers[end] == line->numbers[start];)
            end++;
        *fields++ = tr_long(line->times[start]);
        *fields++ = tr_long(line->times[end - 1]);
        *fields++ = tr_long((int64_t)(end - start));
    }
    return list;
}

static tr_status finish(tr_routine_call *call, void *state, const tr_value *settings,
                        tr_value *out) {
    const tr_words *kept = state;
    timeline line;
    if (!kept->count) return TR_OK;
    TR_TRY(cut_sessions(call, kept->items, kept->count, settings[0], &line));
    *out = call->overload->routine->counts ? tr_long(line.sessions)
                                           : describe_sessions(call->arena, &line);
    return TR_OK;
}

static const tr_reducer of_times = {TR_WORDS_REDUCER, .inputs = 1, .start = check_timeout,
                                    .add = add, .finish = finish};

#define SESSIONS(TIME) "STRUCT(first_time " TIME ", last_time " TIME ", events BIGINT)[]"

static const tr_routine rows[] = {
    {.name = "sessionize",
     .summary = "The session of each time, by position, numbered from 1. The times may be in any "
                "order, and a gap of more than the timeout starts a new session. Beside a timeout "
                "such as '30m' or '1d12h', BIGINT times are milliseconds.",
     .signatures = {"(times TIMESTAMP[], timeout INTERVAL) -> BIGINT[]",
                    "(times TIMESTAMP[], timeout VARCHAR) -> BIGINT[]",
                    "(times BIGINT[], timeout BIGINT) -> BIGINT[]",
                    "(times BIGINT[], timeout VARCHAR) -> BIGINT[]"},
     .example = {"SELECT sessionize([5000, 0, 900], '1s')", "[2, 1, 1]"},
     .call = sessionize},
    {.name = "sessions",
     .summary = "The sessions that sessionize finds among a group's times, in order.",
     .signatures = {"(time TIMESTAMP, timeout INTERVAL) -> " SESSIONS("TIMESTAMP"),
                    "(time TIMESTAMP, timeout VARCHAR) -> " SESSIONS("TIMESTAMP"),
                    "(time BIGINT, timeout BIGINT) -> " SESSIONS("BIGINT"),
                    "(time BIGINT, timeout VARCHAR) -> " SESSIONS("BIGINT")},
     .example = {"SELECT sessions(x, 10)[1] FROM unnest([50, 0, 9]) t(x)",
                 "{'first_time': 0, 'last_time': 9, 'events': 2}"},
     .reducer = &of_times},
    {.name = "session_count",
     .summary = "The number of those sessions.",
     .signatures = {"(time TIMESTAMP, timeout INTERVAL) -> BIGINT",
                    "(time TIMESTAMP, timeout VARCHAR) -> BIGINT",
                    "(time BIGINT, timeout BIGINT) -> BIGINT",
                    "(time BIGINT, timeout VARCHAR) -> BIGINT"},
     .example = {"SELECT session_count(x, 10) FROM unnest([50, 0, 9]) t(x)", "2"},
     .reducer = &of_times,
     .counts = true},
};

const tr_routine_family tr_session_routines = {"SQL: sessions", rows, TR_COUNT(rows)};
