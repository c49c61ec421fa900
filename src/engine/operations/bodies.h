/* The operations' implementations. A binding's `settings` is the node that it stands for. */
#ifndef TR_ENGINE_OPERATIONS_BODIES_H
#define TR_ENGINE_OPERATIONS_BODIES_H

#include "pig/plan/expr.h"

static inline const tr_expr *tr_node_of_call(const tr_call *call) {
    return call->binding->settings;
}

extern const tr_function tr_integer_arithmetic, tr_big_number_arithmetic, tr_true_comparison,
    tr_lenient_cast, tr_exact_cast;

extern const tr_function tr_open_field, tr_open_slice, tr_tuple_concat, tr_value_to_bag,
    tr_bag_distinct, tr_bag_sort, tr_bag_sort_stashed, tr_bag_collect;

/** Sorts entries in place as the node of a sort or a collect says, and gives the bag of their
 *  tuples. */
tr_value tr_sort_entries(tr_arena *arena, const tr_expr *node, tr_value *entries, size_t count);

#endif
