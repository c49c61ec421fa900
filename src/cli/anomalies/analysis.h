/* One run of `trotter anomalies`, which its stages fill in turn. The table is read several times
 * over, so that only numbers are held in memory. All run under a guard of the arena. */
#ifndef TR_CLI_ANOMALIES_ANALYSIS_H
#define TR_CLI_ANOMALIES_ANALYSIS_H

#include "cli/anomalies/request.h"
#include "storage/table/table.h"

/** How the time column spells times. Plain numbers and rows are no points in the calendar. */
typedef enum tr_time_form {
    TR_TIME_DATES,
    TR_TIME_EPOCH,
    TR_TIME_SERIAL, /**< A spreadsheet's count of days. */
    TR_TIME_NUMBERS,
    TR_TIME_ROWS,
} tr_time_form;

/** Plain numbers are held in millionths. */
enum { TR_TICKS_A_NUMBER = 1000000 };

typedef struct tr_roles {
    size_t time, clock; /**< `clock` is a separate column for the time of day. */
    tr_time_form time_form;
    double epoch_unit; /**< In milliseconds. */
    unsigned date_orders;
    tr_indices values, keys;
    tr_indices spare; /**< Columns with no role, texts first. */
    size_t spare_texts;
} tr_roles;

/** The rows that share their keys. */
typedef struct tr_group {
    tr_text name; /**< Its keys, each ended by a zero byte. */
    size_t *rows;
    size_t count;
} tr_group;

/** Each array has an item for each input row. */
typedef struct tr_measure {
    const char *name;
    double *values, *expected, *scores;
} tr_measure;

/** One value column of one group. The counts are of reported rows. */
typedef struct tr_verdict {
    const tr_group *group;
    const tr_measure *measure;
    bool judged;
    int64_t step, period, span;
    size_t distinct_times;
    size_t reported, anomalies;
    size_t worst;    /**< The row with the highest score, if any is reported. */
    double severity; /**< Above 1 if there is an anomaly. */
} tr_verdict;

typedef TR_LIST(const tr_verdict *) tr_verdicts;

typedef struct tr_analysis {
    tr_arena *arena;
    tr_anomaly_request request;
    tr_table *table;
    tr_roles roles;

    size_t row_count;
    tr_indices batch_starts; /**< The first row of the batch with each index, and the end. */
    tr_indices likely_keys;  /**< Spare texts that vary, or else one other column that does. */
    int64_t *times;          /**< By the wall clock. */
    int32_t *offsets;        /**< From UTC; NULL unless they vary. */
    TR_LIST(tr_group) groups;
    tr_measure *measures;

    tr_verdict *verdicts;
    size_t verdict_count;
    int64_t step, period;  /**< The commonest. */
    size_t with_period;    /**< How many series have that period. */
    int64_t reports_after; /**< An instant. */
    tr_verdicts ranked, too_short,
        silent;                /**< A silent series has no value in the reported span. */
    size_t flagged, anomalies; /**< The first `flagged` of `ranked` have anomalies. */
} tr_analysis;

static inline bool tr_has_calendar(const tr_analysis *analysis) {
    return analysis->roles.time_form < TR_TIME_NUMBERS;
}

static inline int64_t tr_instant_of(const tr_analysis *analysis, size_t row) {
    return analysis->times[row] - (analysis->offsets ? analysis->offsets[row] : 0);
}

static inline bool tr_is_reported(const tr_analysis *analysis, size_t row) {
    return tr_instant_of(analysis, row) > analysis->reports_after;
}

static inline bool tr_is_anomaly(double score) { return score > 1; }

/** Gives `visit` each batch in order, under a guard of the arena. TR_EMPTY stops it early. */
typedef tr_status tr_visitor(tr_analysis *analysis, const tr_batch *batch, void *context,
                             tr_error *err);
tr_status tr_visit_batches(tr_analysis *analysis, tr_visitor *visit, void *context, tr_error *err);

tr_status tr_file_changed(const tr_analysis *analysis, tr_error *err);

/** Gives the batch's first row, and fails if the file has changed since its rows were counted. */
tr_status tr_first_row_of(const tr_analysis *analysis, const tr_batch *batch, size_t *row,
                          tr_error *err);

/** Whether a quarter of the judged rows repeat a time of their series, while another column could
 * tell them apart. */
bool tr_seems_mixed(const tr_analysis *analysis);

/* The stages, in order. */
tr_status tr_choose_roles(tr_analysis *analysis, tr_error *err);
tr_status tr_load_rows(tr_analysis *analysis, tr_error *err);
tr_status tr_judge_series(tr_analysis *analysis, tr_error *err);
void tr_rank_series(tr_analysis *analysis);

#endif
