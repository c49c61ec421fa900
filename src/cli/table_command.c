#include "cli/table_command.h"

#include "base/memory.h"
#include "base/threads.h"
#include "engine/table/database.h"

#include <signal.h>
#include <stdlib.h>

static bool read_decimal_mark(const char *text, void *out) {
    bool is_point = strcmp(text, "point") == 0;
    *(tr_decimal_mark *)out = is_point ? TR_MARK_POINT : TR_MARK_COMMA;
    return is_point || strcmp(text, "comma") == 0;
}

tr_option tr_decimal_option(tr_decimal_mark *out) {
    static const tr_option_type type = {"point or comma", read_decimal_mark};
    return (tr_option){"--decimal", "MARK", "point or comma, where the file leaves it in doubt",
                       .type = &type, .out = out};
}

tr_status tr_find_columns(tr_arena *arena, const tr_table *table, const char *names,
                          tr_indices *out, tr_error *err) {
    size_t column;
    bool is_one = tr_table_find(table, names, &column, NULL) == TR_OK;
    for (char *rest = tr_arena_string(arena, names, strlen(names)); rest && *rest;) {
        TR_TRY(tr_table_find(table, strsep(&rest, is_one ? "" : ","), &column, err));
        TR_PUSH(arena, out, column);
    }
    return TR_OK;
}

tr_status tr_run_table_command(tr_arena *arena, tr_resources *resources, tr_task *work,
                               void *context, tr_error *err) {
    if (!resources->threads) resources->threads = tr_core_count();
    if (resources->temp_folder && setenv("TMPDIR", resources->temp_folder, true) != 0)
        return tr_no_memory(err);
    if (resources->memory_limit) tr_memory_set_limit(resources->memory_limit);
    /* Only Parquet and JSON pass through DuckDB, and the two sides seldom peak together. */
    tr_table_database_limit(resources->threads, resources->memory_limit / 2);
    signal(SIGPIPE, SIG_DFL); /* unfinished files have no names, so there is nothing to clean up */
    tr_status status = tr_arena_guard(arena, work, context, err);
    tr_memory_set_limit(SIZE_MAX);
    if (status == TR_NO_MEMORY && resources->memory_limit)
        tr_error_hint(err, "raise --memory-limit, or use fewer --threads");
    return status;
}
