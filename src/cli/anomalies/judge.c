/* Runs the detector on every series, on all cores. */
#include "cli/anomalies/analysis.h"

#include "base/memory.h"
#include "base/threads.h"

#include <trotter/anomaly.h>

#include <math.h>
#include <stdatomic.h>

typedef struct queue {
    tr_analysis *analysis;
    atomic_size_t next;
    atomic_bool exhausted;
} queue;

/** To a hundredth of the noise, or finer: more digits would say nothing. */
static double rounded(double expected, double scale) {
    return fabs(expected * scale) < 1e15 ? round(expected * scale) / scale : expected;
}

static void store_detection(const tr_analysis *analysis, const tr_detection *found,
                            tr_verdict *verdict) {
    const double scale = pow(10, fmax(0, 2 - floor(log10(found->noise))));
    for (size_t i = 0; i < verdict->group->count; i++) {
        const size_t row = verdict->group->rows[i];
        verdict->measure->expected[row] = rounded(found->expected[i], scale);
        verdict->measure->scores[row] =
            round(found->score[i] * analysis->request.sensitivity * 1000) / 1000;
    }
    verdict->step = found->step;
    verdict->period = found->period;
    verdict->span = found->span;
    verdict->distinct_times = found->distinct_times;
}

/** People keep to the wall clock when it changes, and machines may not. So where offsets from UTC
 *  vary, both clocks are tried, and the one that leaves less noise is kept. */
static tr_status judge_in(const tr_analysis *analysis, tr_verdict *verdict, int64_t *times,
                          double *room) {
    const tr_group *group = verdict->group;
    const tr_time_span period = analysis->request.period;
    const tr_detector_options options = {period.amount, period.in_steps, tr_has_calendar(analysis)};
    tr_detection found = {.expected = room + group->count, .score = room + 2 * group->count};
    double to_beat = 0;
    for (int by_utc = 0; by_utc <= (analysis->offsets != NULL); by_utc++) {
        for (size_t i = 0; i < group->count; i++) {
            const size_t row = group->rows[i];
            times[i] = by_utc ? tr_instant_of(analysis, row) : analysis->times[row];
            room[i] = verdict->measure->values[row];
        }
        const tr_status status =
            tr_detect_anomalies(times, room, group->count, &options, &found, NULL);
        if (status == TR_NO_MEMORY) return status;
        if (by_utc && !(found.misfit < to_beat)) break;
        to_beat = found.misfit;
        verdict->judged = status == TR_OK;
        store_detection(analysis, &found, verdict);
    }
    return TR_OK;
}

static void judge_from_queue(void *context, size_t thread) {
    (void)thread;
    queue *shared = context;
    const tr_analysis *analysis = shared->analysis;
    for (size_t i; !shared->exhausted && (i = shared->next++) < analysis->verdict_count;) {
        tr_verdict *verdict = &analysis->verdicts[i];
        int64_t *times = tr_alloc(verdict->group->count, sizeof *times);
        double *room = tr_alloc(verdict->group->count, 3 * sizeof *room);
        if (!times || !room || judge_in(analysis, verdict, times, room) != TR_OK)
            shared->exhausted = true;
        tr_free(times);
        tr_free(room);
    }
}

static tr_status refuse_mixed_series(const tr_analysis *analysis, tr_error *err) {
    if (analysis->request.keys.count || !tr_seems_mixed(analysis)) return TR_OK;
    tr_buffer keys = {.arena = analysis->arena};
    TR_EACH (column, analysis->likely_keys)
        tr_buffer_printf(&keys, "%s%s", keys.size ? "," : "",
                         analysis->table->columns[*column].name);
    tr_error_set(err, "%s has %zu rows but only %zu times, so it seems to hold several series",
                 analysis->table->name, analysis->row_count, analysis->verdicts[0].distinct_times);
    tr_error_hint(
        err,
        "name the columns that tell them apart, as in --by '%.120s'; or pass --by '' if it "
        "is one series",
        tr_buffer_string(&keys));
    return TR_INVALID;
}

bool tr_seems_mixed(const tr_analysis *analysis) {
    size_t times = 0;
    for (size_t i = 0; i < analysis->verdict_count; i++)
        times += analysis->verdicts[i].distinct_times;
    return analysis->likely_keys.count &&
           4 * times < 3 * analysis->row_count * analysis->roles.values.count;
}

tr_status tr_judge_series(tr_analysis *analysis, tr_error *err) {
    const size_t measures = analysis->roles.values.count;
    analysis->verdict_count = analysis->groups.count * measures;
    analysis->verdicts = TR_NEW_ARRAY(analysis->arena, tr_verdict, analysis->verdict_count);
    for (size_t i = 0; i < analysis->verdict_count; i++) {
        analysis->verdicts[i].group = &analysis->groups.items[i / measures];
        analysis->verdicts[i].measure = &analysis->measures[i % measures];
    }
    queue shared = {.analysis = analysis};
    tr_run_threads(analysis->request.resources.threads, judge_from_queue, &shared);
    return shared.exhausted ? tr_no_memory(err) : refuse_mixed_series(analysis, err);
}
