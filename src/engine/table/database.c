#include "engine/table/database.h"

#include "engine/startup.h"

static tr_resources limits = {.temp_folder = ""};

void tr_table_database_limit(size_t threads, uint64_t bytes) {
    limits.threads = threads;
    limits.memory_limit = bytes;
}

tr_status tr_table_database_open(tr_table_database *self, tr_error *err) {
    static const tr_duckdb_setting settings[] = {TR_PRIVATE_DUCKDB, {NULL, NULL}};
    TR_TRY(tr_duckdb_start(NULL, limits, settings, &self->database, err));
    return duckdb_connect(self->database, &self->connection) == DuckDBSuccess ? TR_OK
                                                                              : tr_no_memory(err);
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
