/* What the files that write SQL share. No text of the user's gets into it but quoted literals. */
#ifndef TR_ENGINE_SQL_EMITTER_H
#define TR_ENGINE_SQL_EMITTER_H

#include "engine/sql/sql.h"

/** One SELECT as it is being written. */
typedef struct tr_select {
    tr_program *program;
    tr_query *query;
    tr_buffer sql;
    tr_slots needs; /**< The columns that it has read so far. */
    size_t mark;
} tr_select;

tr_select tr_new_select(tr_program *program, tr_query *query);

/** Adds a site like `model` to the query, under a name that starts like `label`. */
tr_site *tr_add_site(tr_select *select, const char *label, tr_site model);

/** Notes that the input must supply the column. */
void tr_need(tr_select *select, tr_slot *column);

void tr_emit_name(tr_select *select, const tr_slot *slot);
void tr_emit_expr(tr_select *select, const tr_expr *expr);
void tr_emit_list(tr_select *select, const tr_expr *const *items, size_t count);

/** An expression of which it only matters whether it is true. */
void tr_emit_condition(tr_select *select, const tr_expr *expr);

/** ` ORDER BY ...`, unless there are no keys. */
void tr_emit_order(tr_select *select, tr_order order);

/** Appends to `with` the common table expressions that end in one for the step, which has these
 *  columns. Returns its name. */
const char *tr_emit_step(tr_program *program, tr_query *query, tr_buffer *with, const tr_step *step,
                         tr_slots columns);

/** Writes the query that a SORTED_SCAN's site reads. */
void tr_emit_sorted_query(tr_program *program, tr_site *site);

#endif
