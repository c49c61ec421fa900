/* Values as they pass to and from the workers. All run under a guard of the arena. */
#ifndef TR_UDF_VALUES_H
#define TR_UDF_VALUES_H

#include "value/value.h"

/** Converts a result to its declared type, and fails where that would lose something. */
tr_status tr_conform(tr_arena *arena, tr_value *value, const tr_type *type, tr_error *err);

/** With a fixed offset for every named zone, whose number means nothing to another process. */
tr_value tr_with_offsets(tr_arena *arena, tr_value value);
bool tr_may_hold_datetime(const tr_type *type);

#endif
