/* A PMML scorer's outputs as the results of SQL's functions. */
#ifndef TR_CATALOG_SQL_SCORES_H
#define TR_CATALOG_SQL_SCORES_H

#include "catalog/sql/results.h"

#include <trotter/pmml.h>

/** What the scorer gave for a run of rows. The results below last as long as its scores do. */
typedef struct tr_scored {
    tr_arena *arena;
    const tr_pmml_info *info;
    tr_pmml_scores scores;
    size_t rows;
} tr_scored;

/** If so, it is the first output. */
static inline bool tr_has_prediction(const tr_pmml_info *info) {
    return info->output_count && info->outputs[0].role <= TR_PMML_UNNAMED_TARGET;
}

/** Null if the output is text. */
static inline tr_results tr_output_numbers(const tr_scored *run, size_t output) {
    return (tr_results){.reals = run->scores.columns[output].numbers};
}

/** Numbers are printed. */
tr_results tr_output_texts(const tr_scored *run, size_t output);

#define TR_WHOLE_SCORE_TYPE                                                                \
    "STRUCT(label VARCHAR, value DOUBLE, probabilities MAP(VARCHAR, DOUBLE), outputs MAP(" \
    "VARCHAR, DOUBLE), text_outputs MAP(VARCHAR, VARCHAR), error VARCHAR)"

tr_results tr_whole_scores(const tr_scored *run);

#endif
