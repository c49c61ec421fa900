/* The parts of the language that SQL lacks, or has with other semantics, as calls of C functions.
 * They run just as the catalog's functions do, but no script can name them. */
#ifndef TR_ENGINE_OPERATIONS_OPERATIONS_H
#define TR_ENGINE_OPERATIONS_OPERATIONS_H

#include "pig/plan/expr.h"

struct tr_query;

/** The call that does what a node says: a constant, a cast, checked arithmetic and so on. */
const tr_expr *tr_operation_for(tr_arena *arena, const tr_expr *expr);

/** Bytes that compare as the value does; null for null. */
const tr_expr *tr_key_operation(tr_arena *arena, const tr_expr *value);

/** The same for a tuple, in few bytes. Long tuples that start alike are in an arbitrary order. */
const tr_expr *tr_short_key_operation(tr_arena *arena, const tr_expr *tuple);

/* An entry is a tuple of a bag's fields, or of its tuple if that is open, and then of sort keys.
 * All of these sort entries, stably, and give the bag of that type. With no keys, `descending` is
 * NULL. */

const tr_expr *tr_sort_operation(tr_arena *arena, const tr_type *bag, const tr_expr *entries,
                                 const bool *descending);

/** Each tuple of `tickets` holds the ticket for an entry: see stash.h. */
const tr_expr *tr_sort_stashed_operation(tr_arena *arena, const tr_type *bag,
                                         const tr_expr *tickets, const bool *descending);

/** An aggregate of one entry for each row. */
const tr_expr *tr_collect_operation(tr_arena *arena, const tr_type *bag, const tr_expr *entry,
                                    const bool *descending);

/** A ticket for the values: see stash.h. */
const tr_expr *tr_stash_operation(tr_arena *arena, tr_exprs values, tr_span span);

/** Fails, as `call` would have. */
const tr_expr *tr_failure_operation(tr_arena *arena, const tr_expr *call, const char *message,
                                    const char *hint);

/** The field that the scan of `call` adds, given its step's number. */
const tr_expr *tr_label_operation(tr_arena *arena, const tr_expr *call, const tr_expr *number);
bool tr_is_label(const tr_expr *expr);

/** An output of a scalar's query, which must have run by then. */
const tr_expr *tr_scalar_operation(tr_arena *arena, tr_span span, const tr_type *type,
                                   struct tr_query *query, size_t output);

/** The query that the expression reads, if it is such an operation; or else NULL. */
struct tr_query *tr_scalar_query(const tr_expr *expr);

#endif
