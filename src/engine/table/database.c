#include "engine/table/database.h"

#include <inttypes.h>
#include <stdio.h>

static char thread_limit[32], memory_limit[32]; /* as DuckDB reads them; empty for none */

void tr_table_database_limit(size_t threads, uint64_t bytes) {
    *thread_limit = *memory_limit = '\0';
    if (threads) snprintf(thread_limit, sizeof thread_limit, "%zu", threads);
    if (bytes) snprintf(memory_limit, sizeof memory_limit, "%" PRIu64 "B", bytes);
}

tr_status tr_table_database_open(tr_table_database *self, tr_error *err) {
    static const char *const settings[][2] = {
        {"autoinstall_known_extensions", "false"},
        {"autoload_known_extensions", "false"},
        {"enable_external_file_cache", "false"}, /* it would keep all that streams past */
        {"temp_directory", ""},
    };
    duckdb_config config;
    if (duckdb_create_config(&config) == DuckDBError) return tr_no_memory(err);
    for (size_t i = 0; i < TR_COUNT(settings); i++)
        duckdb_set_config(config, settings[i][0], settings[i][1]);
    if (*thread_limit) duckdb_set_config(config, "threads", thread_limit);
    if (*memory_limit) duckdb_set_config(config, "memory_limit", memory_limit);
    char *message = NULL;
    tr_status status = TR_OK;
    if (duckdb_open_ext(NULL, &self->database, config, &message) == DuckDBError ||
        duckdb_connect(self->database, &self->connection) == DuckDBError)
        status =
            tr_fail(err, TR_IO, "cannot start DuckDB: %s", message ? message : "no connection");
    duckdb_free(message);
    duckdb_destroy_config(&config);
    return status;
}

void tr_table_database_close(tr_table_database *self) {
    duckdb_disconnect(&self->connection);
    duckdb_close(&self->database);
}

tr_status tr_table_database_fail(const char *message, tr_error *err) {
    if (strstr(message, "Out of Memory Error")) return tr_no_memory(err);
    const char *kind_end = strstr(message, " Error: ");
    if (kind_end) message = kind_end + strlen(" Error: ");
    const char *end = strchrnul(message, '\n'), *path = strstr(message, "/proc/self/fd/");
    if (!path || path > end) return tr_fail(err, TR_INVALID, "%.*s", (int)(end - message), message);
    const char *rest = path + strspn(path, "/procselfd0123456789") + 1; /* past its quote */
    return tr_fail(err, TR_INVALID, "%.*s%.*s", (int)(path - message - 2), message,
                   rest < end ? (int)(end - rest) : 0, rest);
}

tr_status tr_table_database_query(const tr_table_database *self, const char *sql,
                                  duckdb_result *result, tr_error *err) {
    duckdb_prepared_statement statement;
    *result = (duckdb_result){0};
    tr_status status = TR_OK;
    if (duckdb_prepare(self->connection, sql, &statement) == DuckDBError)
        status = tr_table_database_fail(duckdb_prepare_error(statement), err);
    else if (duckdb_execute_prepared_streaming(statement, result) == DuckDBError)
        status = tr_table_database_fail(duckdb_result_error(result), err);
    duckdb_destroy_prepare(&statement);
    return status;
}

void tr_table_database_quote(tr_buffer *sql, char quote, const char *text) {
    tr_buffer_put(sql, quote);
    for (; *text; text++) {
        if (*text == quote) tr_buffer_put(sql, quote);
        tr_buffer_put(sql, *text);
    }
    tr_buffer_put(sql, quote);
}
