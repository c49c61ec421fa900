/* `trotter sql`: DuckDB with the extension loaded. */
#include "cli/console.h"
#include "cli/options.h"
#include "cli/sql/sql.h"
#include "cli/subcommand.h"
#include "engine/startup.h"
#include "storage/folder.h"
#include "storage/path.h"
#include "storage/whole_file.h"

#include <unistd.h>

#define EXTENSION "trotter.duckdb_extension"

static const char synopsis[] =
    "Usage: trotter sql [options] [QUERY]\n\n"
    "Runs DuckDB SQL with Trotter's functions, which `trotter functions` lists under SQL. With no\n"
    "QUERY and no file it reads standard input. A terminal gets tables, and a pipe gets CSV.\n";

typedef struct sql_run {
    tr_arena *arena;
    const char *query, *file, *database_path, *extension;
    tr_resources resources;
    duckdb_database database;
    tr_result_printer printer;
    bool failed; /* and DuckDB's message has been printed */
} sql_run;

/* Beside the command in a build, and in the private library folder once installed. */
static tr_status find_extension(sql_run *run, tr_error *err) {
    static const char *const folders[] = {".", TROTTER_PRIVATE_FOLDER};
    const char *home = tr_parent_folder(run->arena, tr_path_resolve(run->arena, "/proc/self/exe"));
    for (size_t i = 0; i < TR_COUNT(folders); i++) {
        run->extension = tr_path_resolve(
            run->arena, tr_arena_printf(run->arena, "%s/%s/" EXTENSION, home, folders[i]));
        if (access(run->extension, R_OK) == 0) return TR_OK;
    }
    tr_error_set(err, "'%s' is missing", run->extension);
    tr_error_hint(err, "install Trotter again, and keep its folders together");
    return TR_IO;
}

/* DuckDB's messages quote the query over several lines, so they are printed whole. */
static void print_failure(sql_run *run, const char *message) {
    tr_print_diagnostic(stderr,
                        &(tr_diagnostic){TR_ERROR, .message = message ? message : "DuckDB failed"});
    run->failed = true;
}

static void open_database(sql_run *run) {
    static const tr_duckdb_setting settings[] = {{"allow_unsigned_extensions", "true"},
                                                 {NULL, NULL}};
    tr_error err = {.message = "cannot connect to DuckDB"};
    if (tr_duckdb_start(run->database_path, run->resources, settings, &run->database, &err) !=
            TR_OK ||
        duckdb_connect(run->database, &run->printer.connection) == DuckDBError ||
        !tr_result_printer_register(&run->printer))
        print_failure(run, err.message);
}

static void run_statement(sql_run *run, duckdb_extracted_statements statements, idx_t index) {
    duckdb_prepared_statement statement;
    duckdb_result result = {0};
    tr_error error;
    if (duckdb_prepare_extracted_statement(run->printer.connection, statements, index,
                                           &statement) == DuckDBError)
        print_failure(run, duckdb_prepare_error(statement));
    else if (duckdb_execute_prepared(statement, &result) == DuckDBError)
        print_failure(run, duckdb_result_error(&result));
    else if (duckdb_result_return_type(result) == DUCKDB_RESULT_TYPE_QUERY_RESULT &&
             tr_print_result(&run->printer, &result, &error) != TR_OK)
        print_failure(run, error.message);
    duckdb_destroy_result(&result);
    duckdb_destroy_prepare(&statement);
}

static void run_statements(sql_run *run, const char *sql) {
    if (run->failed) return;
    duckdb_extracted_statements statements;
    idx_t count = duckdb_extract_statements(run->printer.connection, sql, &statements);
    const char *mistake = duckdb_extract_statements_error(statements);
    if (mistake) print_failure(run, mistake);
    for (idx_t i = 0; i < count && !run->failed; i++) run_statement(run, statements, i);
    duckdb_destroy_extracted(&statements);
}

static tr_status read_query(sql_run *run, tr_error *err) {
    if (run->query) return TR_OK;
    tr_text text;
    TR_TRY(run->file ? tr_read_text_file(run->arena, run->file, &text, err)
                     : tr_read_text(run->arena, STDIN_FILENO, "<stdin>", &text, err));
    run->query = tr_arena_string(run->arena, text.data, text.size);
    return TR_OK;
}

/* Only Trotter's own extension may go unsigned. */
static tr_status run_query(sql_run *run, tr_error *err) {
    TR_TRY(read_query(run, err));
    tr_buffer setup = {.arena = run->arena};
    tr_buffer_puts(&setup, "LOAD ");
    tr_table_database_quote(&setup, '\'', run->extension);
    tr_buffer_puts(&setup, "; SET allow_unsigned_extensions = false");
    const char *loading = tr_buffer_string(&setup);
    open_database(run);
    run_statements(run, loading);
    run_statements(run, run->query);
    duckdb_disconnect(&run->printer.connection);
    duckdb_close(&run->database);
    return TR_OK;
}

int tr_sql_subcommand(tr_arena *arena, char **arguments) {
    sql_run run = {.arena = arena};
    bool csv = false, only_locate = false;
    const tr_option options[] = {
        {"-f, --file", "FILE", "Run the statements in FILE", .value = &run.file},
        {"--database", "FILE", "Open or create this database", .value = &run.database_path},
        {"--csv", NULL, "Write CSV on a terminal too", .flag = &csv},
        {"--extension-path", NULL, "Print the extension's path, for LOAD", .flag = &only_locate},
        {0},
    };
    tr_strings queries = {0};
    int exit_status = TR_EXIT_OK;
    if (!tr_read_options(arena, (tr_usage){synopsis, NULL, options, &run.resources}, arguments,
                         &queries, &exit_status))
        return exit_status;
    if (queries.count + (run.file != NULL) > 1)
        return tr_usage_error("put the whole query in quotes", "sql takes one query or one file");
    if (!queries.count && !run.file && !only_locate && isatty(STDIN_FILENO))
        return tr_usage_error("try: trotter sql 'SELECT wilson_interval(45, 60)'",
                              "there is no query");
    run.query = queries.count ? queries.items[0] : NULL;
    run.printer.as_grid = !csv && isatty(STDOUT_FILENO);
    tr_error error;
    if (find_extension(&run, &error) != TR_OK || (!only_locate && run_query(&run, &error) != TR_OK))
        return tr_print_error(&error);
    if (only_locate) puts(run.extension);
    return run.failed ? TR_EXIT_FAILED : TR_EXIT_OK;
}
