/* What a host needs to offer every routine. Whatever takes an arena or a call runs under a guard of
 * that arena. Messages start with the routine's name. */
#ifndef TR_CATALOG_SQL_HOST_H
#define TR_CATALOG_SQL_HOST_H

#include "catalog/sql/routine.h"

/** The families in the order of the reference; NULL past the last. */
const tr_routine_family *tr_routine_family_at(size_t index);

/** NULL if there is none. Letter case counts for nothing. */
const tr_routine *tr_routine_find(const char *name);

size_t tr_overload_count(const tr_routine *routine);

/** Parses one of the routine's signatures. Threads may share the result. */
tr_status tr_overload_parse(tr_arena *arena, const tr_routine *routine, size_t index,
                            tr_overload *out, tr_error *err);

/* Scalar routines */

/** Stores a result for each row. It may point into the arguments. */
tr_status tr_routine_invoke(tr_routine_call *call, const tr_arguments *args, tr_value *out);

/** A faster way, for a routine that has `call_columns`. */
tr_status tr_routine_invoke_into(tr_routine_call *call, const tr_arguments *args,
                                 tr_result_sink sink);

/** Frees the call's cache. */
void tr_routine_close(tr_routine_call *call);

/* Aggregates */

/** What a host holds for a group: tr_group_size() bytes, aligned to 8, that start as zeros and may
 *  be moved. After a failure it can only be released. */
typedef struct tr_group tr_group;

size_t tr_group_size(const tr_routine *routine);

/** Adds each row to its own group. */
tr_status tr_group_add(tr_routine_call *call, tr_group *const *groups, const tr_arguments *args);

/** Leaves `other` as it is, since a window merges one group into many. */
tr_status tr_group_merge(tr_routine_call *call, tr_group *group, const tr_group *other);

/** The group stays usable. */
tr_status tr_group_finish(tr_routine_call *call, tr_group *group, tr_value *out);

/** The group as bytes in the arena, for another process that runs the same version. */
tr_text tr_group_save(tr_routine_call *call, const tr_group *group);

/** Merges saved bytes into the group. Any bytes are safe: those that are wrong give TR_CORRUPT. */
tr_status tr_group_load(tr_routine_call *call, tr_group *group, tr_text saved);

/** Leaves it empty. */
void tr_group_release(tr_group *group);

#endif
