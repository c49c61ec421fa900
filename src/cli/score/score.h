/* What the parts of `trotter score` share. */
#ifndef TR_CLI_SCORE_SCORE_H
#define TR_CLI_SCORE_SCORE_H

#include "cli/table_command.h"
#include "engine/table/table_file.h"

#include <trotter/pmml.h>

typedef struct score_request {
    const char *model_path, *output_path;
    tr_table_options input;
    tr_strings keep;
    bool probabilities;
    tr_resources resources;
} score_request;

/** The rows that one of the model's faults made invalid. */
typedef struct fault_tally {
    uint64_t count, first_place;
    char first_value[96]; /**< Empty if the fault is not in a cell. */
} fault_tally;

/** One thread's share of the work. */
typedef struct score_worker {
    tr_pmml_scorer *scorer;
    fault_tally *tallies; /**< One for each of the model's faults. */
    uint64_t rows;
} score_worker;

typedef struct scoring {
    tr_arena *arena;
    const score_request *request;
    tr_pmml *model;
    const tr_pmml_info *info;
    tr_table *table;
    tr_table_output *output;
    size_t *sources;    /**< The table's column for each input, or TR_NO_COLUMN. */
    tr_indices kept;    /**< Columns of the table that are carried along. */
    tr_indices written; /**< Outputs of the model. */
    score_worker *workers;
} scoring;

/** Prints what the model takes and gives (describe.c). */
void tr_score_describe(tr_arena *arena, const tr_pmml_info *info, bool probabilities);

/* columns.c */

static inline bool tr_score_is_numeric(tr_pmml_type type) {
    return type == TR_PMML_INTEGER || type == TR_PMML_FLOAT || type == TR_PMML_DOUBLE;
}

/** Finds the model's inputs and the kept columns in the table. */
tr_status tr_score_find_columns(scoring *job, tr_error *err);

/** Whether an output is written, and under what name. */
bool tr_score_writes(tr_arena *arena, const tr_pmml_info *info, size_t output, bool probabilities,
                     const char **name);

tr_status tr_score_open_output(scoring *job, tr_error *err);

/** Scores the whole table (rows.c). */
tr_status tr_score_table(scoring *job, tr_error *err);

/** Warns of invalid rows, and fails if there were no others (report.c). */
tr_status tr_score_report(const scoring *job, tr_error *err);

#endif
