/* The private DuckDB through which a Parquet or JSON table passes. */
#ifndef TR_ENGINE_TABLE_DATABASE_H
#define TR_ENGINE_TABLE_DATABASE_H

#include "base/buffer.h"

#include <duckdb.h>

typedef struct tr_table_database {
    duckdb_database database;
    duckdb_connection connection;
} tr_table_database;

/** Holds every such database that the process opens from now on to these; 0 is no limit. */
void tr_table_database_limit(size_t threads, uint64_t bytes);

/** It loads no extension and makes no file of its own. Close it even if this fails. */
tr_status tr_table_database_open(tr_table_database *self, tr_error *err);
void tr_table_database_close(tr_table_database *self);

/** Starts a query whose rows are streamed. Destroy `result` even if this fails. */
tr_status tr_table_database_query(const tr_table_database *self, const char *sql,
                                  duckdb_result *result, tr_error *err);

/** Reports the first line of DuckDB's message, less its private name for the file. */
tr_status tr_table_database_fail(const char *message, tr_error *err);

/** Appends a literal if `quote` is ', and a name if it is ". */
void tr_table_database_quote(tr_buffer *sql, char quote, const char *text);

#endif
