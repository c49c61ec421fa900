/* The embedded DuckDB on which a session's queries run, and how a failure gets out of it. */
#ifndef TR_ENGINE_DATABASE_H
#define TR_ENGINE_DATABASE_H

#include "engine/startup.h"
#include "pig/syntax/diagnostic.h"
#include "storage/staging.h"

#include <pthread.h>
#include <stdatomic.h>

/** What went wrong, and at which place in the script. */
typedef struct tr_failure {
    tr_span span;
    tr_error error;
    bool unexplained; /**< DuckDB failed in a way that Trotter does not know. */
} tr_failure;

/** The text that a C function gives DuckDB as its error, having recorded the real one. */
#define TR_RECORDED_FAILURE "a Trotter function failed"

typedef struct tr_connection {
    struct tr_connection *next;
    struct tr_database *database;
    duckdb_connection handle;
} tr_connection;

typedef struct tr_database {
    duckdb_database handle; /**< NULL until the first query: opening takes tens of milliseconds. */
    tr_connection main;
    tr_arena arena;
    tr_staging scratch; /**< Its `folder` is private, for spilled data and STREAM's files. */
    const char *spill;
    tr_resources resources;
    bool resources_changed;
    bool keeps_order;
    size_t names;
    atomic_bool interrupted;

    pthread_mutex_t lock; /**< Guards what follows. */
    tr_connection *connections;
    tr_status status;
    tr_failure failure;
} tr_database;

#define TR_DATABASE_INITIALIZER \
    { .lock = PTHREAD_MUTEX_INITIALIZER }

/** Opens it if need be, and applies `resources`. */
tr_status tr_database_prepare(tr_database *database, tr_error *err);
void tr_database_close(tr_database *database);

size_t tr_database_threads(const tr_database *database);

/** The bytes that Trotter's own allocations may take, beside DuckDB's. */
uint64_t tr_database_own_memory(const tr_database *database);

/** Any thread may call these two. */
void tr_database_interrupt(tr_database *database);
void tr_database_record(tr_database *database, tr_status status, tr_span span, const tr_error *err);

/** Whether the next queries keep each thread's rows in the order in which it read them. */
tr_status tr_database_keep_order(tr_database *database, bool keep, tr_failure *failure);

/* On failure these set `failure->span` only if a function in the script failed. */

tr_status tr_database_execute(tr_database *database, const char *sql, tr_failure *failure);

/** A query whose rows are streamed, in order, on a connection of its own. All zeros is a closed
 *  one, and an open one must not move. */
typedef struct tr_result_cursor {
    tr_connection connection;
    duckdb_result result;
} tr_result_cursor;

/** Runs the query until it has rows to give. Close the cursor even if this fails. */
tr_status tr_result_cursor_open(tr_result_cursor *cursor, tr_database *database, const char *sql,
                                tr_failure *failure);
void tr_result_cursor_close(tr_result_cursor *cursor);

/** The next rows, which the caller destroys; NULL at the end. */
tr_status tr_result_cursor_fetch(tr_result_cursor *cursor, duckdb_data_chunk *chunk,
                                 tr_failure *failure);

#endif
