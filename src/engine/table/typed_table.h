/* Parquet and JSON tables. DuckDB reads them, and spells each value as text that casts back. */
#ifndef TR_ENGINE_TABLE_TYPED_TABLE_H
#define TR_ENGINE_TABLE_TYPED_TABLE_H

#include "storage/table/source.h"
#include "storage/table/table.h"

typedef enum { TR_PARQUET_TABLE, TR_JSON_TABLE } tr_typed_format;

/** It takes over the source, even if it fails. */
tr_status tr_typed_table_open(tr_byte_source *source, tr_typed_format format,
                              const tr_table_options *options, tr_table **out, tr_error *err);

#endif
