/* What the shell can show of the session. */
#include "base/decimal.h"
#include "base/name_table.h"
#include "cli/console.h"
#include "cli/grid.h"
#include "cli/shell/shell.h"
#include "engine/inspect.h"
#include "pig/syntax/lexer.h"

enum { USUAL_ROWS = 10, MOST_ROWS = 10000, LONGEST_CELL = 60 };

static void print_rows(const tr_fetched *fetch, size_t wanted) {
    tr_grid grid = {fetch->arena, .longest_cell = LONGEST_CELL};
    size_t count = fetch->rows.count < wanted ? fetch->rows.count : wanted;
    size_t width = fetch->schema->field_count;
    for (size_t row = 0; row < count; row++)
        if (fetch->rows.items[row].size > width) width = fetch->rows.items[row].size;
    tr_grid_start_row(&grid, "");
    for (size_t i = 0; i < width; i++)
        tr_grid_add_text(&grid, tr_column_title(grid.arena, fetch->schema, i));
    for (size_t row = 0; row < count; row++) {
        tr_grid_start_row(&grid, "");
        for (size_t i = 0; i < width; i++)
            tr_grid_add_value(&grid, tr_value_field(fetch->rows.items[row], i));
    }
    tr_buffer out = {.arena = grid.arena};
    tr_grid_print(&grid, &out);
    printf("%s(%s%zu row%s)\n", tr_buffer_string(&out), fetch->rows.count > count ? "first " : "",
           count, count == 1 ? "" : "s");
}

void tr_shell_show(tr_runner *runner, tr_arena *arena, tr_text arguments) {
    tr_ast_input input = {.alias = "@"};
    tr_token word = tr_lex_word(arguments, 0);
    int64_t count = USUAL_ROWS;
    if (word.kind != TR_TOKEN_END && !tr_is_digit(arguments.data[word.start])) {
        input.alias = tr_arena_string(arena, arguments.data + word.start, word.end - word.start);
        word = tr_lex_word(arguments, word.end);
    }
    if (word.kind != TR_TOKEN_END &&
        (!tr_parse_long(tr_token_text(arguments, word), &count) || count < 1 || count > MOST_ROWS ||
         tr_lex_word(arguments, word.end).kind != TR_TOKEN_END)) {
        tr_usage_error("DUMP prints any number of rows",
                       "write show [alias] [count], with a count from 1 to %d", MOST_ROWS);
        return;
    }
    tr_fetched fetch = {arena, .most = (size_t)count + 1};
    if (tr_runner_fetch(runner, input, &fetch)) print_rows(&fetch, (size_t)count);
}

void tr_shell_list_aliases(tr_runner *runner, tr_arena *arena) {
    TR_LIST(const tr_alias *) latest = {0};
    tr_name_table seen = {0};
    for (const tr_alias *alias = tr_session_scope(runner->session)->aliases; alias;
         alias = alias->older) {
        if (!alias->name || tr_name_find(&seen, tr_text_of(alias->name))) continue;
        tr_name_put(arena, &seen, alias->name, (void *)alias);
        TR_PUSH(arena, &latest, alias);
    }
    while (latest.count > 0) {
        const tr_alias *alias = latest.items[--latest.count];
        tr_buffer fields = {.arena = arena};
        tr_fields_print(&fields, alias->relation->type);
        printf(fields.size ? "%s: {%s}\n" : "%s: no schema%s\n", alias->name,
               tr_buffer_string(&fields));
    }
}
