/* A routine's arrays of results, written straight into DuckDB's vectors. */
#ifndef TR_EXTENSION_RESULTS_H
#define TR_EXTENSION_RESULTS_H

#include "catalog/sql/results.h"
#include "engine/vector.h"

/** The arena holds it, and is for scratch. */
tr_result_sink tr_vector_sink(tr_arena *arena, tr_vector *vector);

#endif
