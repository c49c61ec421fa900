#include "engine/database.h"

#include "base/memory.h"
#include "base/threads.h"
#include "storage/folder.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const tr_duckdb_setting settings[] = {
    TR_PRIVATE_DUCKDB,
    /* Order is kept by positions. DuckDB's own way would give a table function one thread. */
    {"preserve_insertion_order", "false"},
    /* It shares its input through a CTE, which gets one thread under a tr_result_cursor. */
    {"disabled_optimizers", "distinct_aggregate_rewrite"},
    /* The checker has its own limits, and words for them. */
    {"max_expression_depth", "1000000"},
    {NULL, NULL},
};

static tr_status open_connection(tr_database *database, tr_connection *connection, tr_error *err) {
    duckdb_connection handle;
    if (duckdb_connect(database->handle, &handle) == DuckDBError) return tr_no_memory(err);
    pthread_mutex_lock(&database->lock);
    *connection = (tr_connection){database->connections, database, handle};
    database->connections = connection;
    pthread_mutex_unlock(&database->lock);
    return TR_OK;
}

static void close_connection(tr_connection *connection) {
    if (!connection->handle) return;
    tr_database *database = connection->database;
    pthread_mutex_lock(&database->lock);
    tr_connection **link = &database->connections;
    while (*link != connection) link = &(*link)->next;
    *link = connection->next;
    pthread_mutex_unlock(&database->lock);
    duckdb_disconnect(&connection->handle);
}

/* It is staged as an output is, so that what a killed run leaves is removed by the next. */
static tr_status make_scratch(void *context, tr_error *err) {
    tr_database *database = context;
    const char *parent = database->resources.temp_folder;
    if (!parent) parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = "/tmp";
    if (access(parent, W_OK | X_OK) != 0) {
        tr_status status = tr_io_error(err, "make a temporary folder in", parent);
        tr_error_hint(err, "choose another with --temp-dir, or with TMPDIR");
        return status;
    }
    const char *name = tr_arena_printf(&database->arena, "%s/spill", parent);
    TR_TRY(tr_staging_open(&database->scratch, &database->arena, name, err));
    database->spill = tr_arena_printf(&database->arena, "%s/spill", database->scratch.folder);
    return TR_OK;
}

static tr_status open_duckdb(tr_database *database, tr_error *err) {
    tr_staging_close(&database->scratch);
    TR_TRY(tr_arena_guard(&database->arena, make_scratch, database, err));
    TR_TRY(tr_duckdb_start(NULL, (tr_resources){.temp_folder = database->spill}, settings,
                           &database->handle, err));
    return open_connection(database, &database->main, err);
}

size_t tr_database_threads(const tr_database *database) {
    return database->resources.threads ? database->resources.threads : tr_core_count();
}

/* Neither side can borrow from the other, and they seldom peak together, so their shares of the
 * limit add up to a little more than the whole. */
static uint64_t duckdb_share(uint64_t limit) { return limit / 3 * 2; }

uint64_t tr_database_own_memory(const tr_database *database) {
    uint64_t limit = database->resources.memory_limit;
    return (limit ? limit : tr_available_memory()) / 2;
}

static tr_status apply_resources(tr_database *database, tr_error *err) {
    const tr_resources *resources = &database->resources;
    char sql[128];
    int size = snprintf(sql, sizeof sql, "SET threads = %zu;", tr_database_threads(database));
    if (resources->memory_limit) {
        snprintf(sql + size, sizeof sql - (size_t)size, "SET memory_limit = '%" PRIu64 "B'",
                 duckdb_share(resources->memory_limit));
        tr_memory_set_limit(tr_database_own_memory(database));
    }
    tr_failure failure;
    tr_status status = tr_database_execute(database, sql, &failure);
    if (status != TR_OK) *err = failure.error;
    database->resources_changed = status != TR_OK;
    return status;
}

tr_status tr_database_prepare(tr_database *database, tr_error *err) {
    if (!database->handle) TR_TRY(open_duckdb(database, err));
    return database->resources_changed ? apply_resources(database, err) : TR_OK;
}

void tr_database_close(tr_database *database) {
    close_connection(&database->main);
    duckdb_close(&database->handle);
    if (database->resources.memory_limit) tr_memory_set_limit(SIZE_MAX);
    tr_staging_close(&database->scratch);
    database->scratch = (tr_staging){0}; /* it points into the arena */
    tr_arena_release(&database->arena);
}

void tr_database_interrupt(tr_database *database) {
    database->interrupted = true;
    pthread_mutex_lock(&database->lock);
    for (tr_connection *at = database->connections; at; at = at->next) duckdb_interrupt(at->handle);
    pthread_mutex_unlock(&database->lock);
}

/* The latest counts: DuckDB tries constant expressions ahead, and ignores their failures. */
void tr_database_record(tr_database *database, tr_status status, tr_span span,
                        const tr_error *err) {
    pthread_mutex_lock(&database->lock);
    database->status = status;
    database->failure = (tr_failure){span, .error = *err};
    pthread_mutex_unlock(&database->lock);
}

/* After a selective filter DuckDB holds a few rows back to fill a batch, and lets later ones by. */
tr_status tr_database_keep_order(tr_database *database, bool keep, tr_failure *failure) {
    if (keep == database->keeps_order) return TR_OK;
    TR_TRY(tr_database_execute(database,
                               keep ? "SET GLOBAL enable_caching_operators = false"
                                    : "SET GLOBAL enable_caching_operators = true",
                               failure));
    database->keeps_order = keep;
    return TR_OK;
}

static tr_status explain(tr_database *database, const char *message, tr_failure *failure) {
    tr_error *err = &failure->error;
    if (database->interrupted) return tr_fail(err, TR_INTERRUPTED, "interrupted");
    if (strstr(message, TR_RECORDED_FAILURE)) {
        pthread_mutex_lock(&database->lock);
        tr_status status = database->status;
        *failure = database->failure;
        pthread_mutex_unlock(&database->lock);
        return status;
    }
    const char *kind_end = strstr(message, "Error: "), *cause = kind_end ? kind_end + 7 : message;
    int size = (int)strcspn(cause, "\n");
    if (strncmp(message, "Out of Memory", 13) == 0) {
        tr_error_set(err, "out of memory: %.*s", size, cause);
        tr_error_hint(err, "raise --memory-limit, or use fewer --threads");
        return TR_NO_MEMORY;
    }
    if (strncmp(message, "IO Error", 8) == 0) return tr_fail(err, TR_IO, "%.*s", size, cause);
    failure->unexplained = true;
    tr_error_set(err, "internal error: %.*s", size, cause);
    tr_error_hint(err, "this is a fault in Trotter: please report it with the output of --explain");
    return TR_UNSUPPORTED;
}

static tr_status check_result(tr_connection *connection, duckdb_result *result,
                              tr_failure *failure) {
    const char *message = duckdb_result_error(result);
    return message ? explain(connection->database, message, failure) : TR_OK;
}

static tr_status execute(tr_connection *connection, const char *sql, tr_failure *failure) {
    duckdb_result result;
    duckdb_query(connection->handle, sql, &result);
    tr_status status = check_result(connection, &result, failure);
    duckdb_destroy_result(&result);
    return status;
}

tr_status tr_database_execute(tr_database *database, const char *sql, tr_failure *failure) {
    return execute(&database->main, sql, failure);
}

/* DuckDB 2.0 overlooks the ORDER BY of a prepared statement when it chooses how to collect the
 * rows, and with insertion order off it shuffles their batches. So that is turned on here: after
 * planning, where it would have cost the query its threads. */
static tr_status start(tr_result_cursor *cursor, duckdb_prepared_statement statement,
                       tr_failure *failure) {
    TR_TRY(execute(&cursor->connection, "SET SESSION preserve_insertion_order = true", failure));
    duckdb_execute_prepared_streaming(statement, &cursor->result);
    return check_result(&cursor->connection, &cursor->result, failure);
}

tr_status tr_result_cursor_open(tr_result_cursor *cursor, tr_database *database, const char *sql,
                                tr_failure *failure) {
    TR_TRY(open_connection(database, &cursor->connection, &failure->error));
    duckdb_prepared_statement statement;
    tr_status status = duckdb_prepare(cursor->connection.handle, sql, &statement) == DuckDBError
                           ? explain(database, duckdb_prepare_error(statement), failure)
                           : start(cursor, statement, failure);
    duckdb_destroy_prepare(&statement);
    return status;
}

void tr_result_cursor_close(tr_result_cursor *cursor) {
    duckdb_destroy_result(&cursor->result);
    close_connection(&cursor->connection);
}

tr_status tr_result_cursor_fetch(tr_result_cursor *cursor, duckdb_data_chunk *chunk,
                                 tr_failure *failure) {
    tr_database *database = cursor->connection.database;
    *chunk = NULL;
    if (database->interrupted) return explain(database, "", failure);
    *chunk = duckdb_fetch_chunk(cursor->result);
    return *chunk ? TR_OK : check_result(&cursor->connection, &cursor->result, failure);
}
