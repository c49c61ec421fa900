/* What the catalog's rows share: reading constructor arguments, and building results. */
#ifndef TR_CATALOG_ROW_H
#define TR_CATALOG_ROW_H

#include "catalog/function.h"

/* The packages of the class names. */
#define TR_PIG "org.apache.pig.builtin."
#define TR_PIGGYBANK "org.apache.pig.piggybank.evaluation."
#define TR_MATH TR_PIGGYBANK "math."

/** Refuses fewer or more constructor arguments, and says which the function takes. */
tr_status tr_expect_options(const tr_binding *binding, size_t least, size_t most, tr_error *err);

/* Each reads the constructor argument at `index`, which messages call `what`. If the DEFINE has
 * fewer, `*out` keeps its value, which is thus the default. */

tr_status tr_option_integer(const tr_binding *binding, size_t index, const char *what,
                            int64_t least, int64_t most, int64_t *out, tr_error *err);

/** Any finite number. */
tr_status tr_option_real(const tr_binding *binding, size_t index, const char *what, double *out,
                         tr_error *err);

/** The position among `choices`, which end with NULL. Letter case counts for nothing. */
tr_status tr_option_choice(const tr_binding *binding, size_t index, const char *what,
                           const char *const *choices, size_t *out, tr_error *err);

tr_status tr_option_boolean(const tr_binding *binding, size_t index, const char *what, bool *out,
                            tr_error *err);

/** The type `{(name:type)}`; `name` may be NULL. */
const tr_type *tr_column_bag_type(tr_arena *arena, const char *name, const tr_type *type);

/** A bag with a one-field tuple for each value. It points into `values`. */
tr_value tr_column_bag(tr_arena *arena, const tr_value *values, size_t count);

/** A tuple of the fields of `tuple` and then `extra`. */
tr_value tr_tuple_append(tr_arena *arena, tr_value tuple, const tr_value *extra, size_t count);

/** The type of such a tuple; open if `tuple` is. */
const tr_type *tr_tuple_type_append(tr_arena *arena, const tr_type *tuple, const tr_field *extra,
                                    size_t count);

/** The type of tuples with the fields of each argument's tuples in turn. All are bags. */
const tr_type *tr_rows_side_by_side(const tr_binding *binding);

/** The narrowest type that holds the values of both types unchanged. */
const tr_type *tr_holding_type(tr_arena *arena, const tr_type *a, const tr_type *b);

#endif
