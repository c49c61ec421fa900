/* A sketch of either kind, as the state of an aggregate that saves it in the stored format. */
#ifndef TR_CATALOG_SQL_ANY_SKETCH_H
#define TR_CATALOG_SQL_ANY_SKETCH_H

#include "catalog/sql/routine.h"

#include <trotter/stored.h>

typedef struct tr_any_sketch {
    tr_stored_kind kind; /**< 0 until it is known. */
    union {
        tr_sketch quantiles;
        tr_hll distinct;
    };
} tr_any_sketch;

tr_any_sketch tr_quantile_sketch_of(uint64_t width);

/** The count of its values, or of its distinct values. */
uint64_t tr_any_sketch_count(const tr_any_sketch *sketch);

/** The members that all reducers of one column into a sketch share. */
#define TR_SKETCH_REDUCER                                                               \
    .inputs = 1, .state_size = sizeof(tr_any_sketch), .release = tr_any_sketch_release, \
    .saved = "BLOB", .save = tr_any_sketch_save, .load = tr_any_sketch_load,            \
    .merge = tr_any_sketch_merge

tr_status tr_any_sketch_add_reals(tr_routine_call *call, void *sketch, const tr_arguments *args,
                                  size_t first, size_t count);
tr_status tr_any_sketch_merge(tr_routine_call *call, void *sketch, const void *other);
void tr_any_sketch_release(void *sketch);

/** A BLOB, which is empty while the kind is unknown. */
tr_value tr_any_sketch_save(tr_arena *arena, const void *sketch);
tr_status tr_any_sketch_load(tr_routine_call *call, void *sketch, tr_value saved);

/** The same for a user's BLOB, which must be a sketch. */
tr_status tr_any_sketch_add_stored(tr_routine_call *call, tr_any_sketch *sketch, tr_value stored);

#endif
