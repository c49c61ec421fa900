/* Types as they pass to and from the workers. All run under a guard of the arena. */
#ifndef TR_UDF_SCHEMA_H
#define TR_UDF_SCHEMA_H

#include "value/value.h"

/** A tuple's fields, each as (name, kind, the fields within it). */
tr_value tr_schema_value(tr_arena *arena, const tr_type *tuple);

/** The reverse, which also takes a chararray in Pig's notation. Nothing points into `schema`. */
tr_status tr_schema_of_value(tr_arena *arena, tr_value schema, const tr_type **tuple,
                             tr_error *err);

/** With TR_ANY for every bytearray, since under that type users' code may give anything. */
const tr_type *tr_loosen(tr_arena *arena, const tr_type *type);

#endif
