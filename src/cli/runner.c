#include "cli/runner.h"

#include "cli/console.h"
#include "cli/watch.h"
#include "storage/whole_file.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

/* property = key [('=' | ':') value], as Java's property files have it */
static void add_property(tr_runner *runner, const char *line) {
    line += strspn(line, " \t");
    if (!*line || *line == '#' || *line == '!') return;
    size_t key_size = strcspn(line, "=: \t");
    const char *value = line + key_size + strspn(line + key_size, " \t");
    if (*value == '=' || *value == ':') value += 1 + strspn(value + 1, " \t");
    tr_parser_set(runner->parser, tr_arena_string(runner->diagnostics.arena, line, key_size), value,
                  &runner->script);
}

/* As Java reads it: a backslash joins lines, or makes the next mark plain. But blanks at the end,
 * which nobody can see, are dropped. */
static const char *take_property_line(tr_arena *arena, const char **rest) {
    tr_buffer line = {.arena = arena};
    const char *at = *rest + strspn(*rest, " \t\r\n");
    bool is_comment = *at == '#' || *at == '!';
    while (*at && *at != '\r' && *at != '\n') {
        if (*at == '\\' && !is_comment && (at[1] == '\r' || at[1] == '\n')) {
            at += 2 + (at[1] == '\r' && at[2] == '\n');
            at += strspn(at, " \t");
            continue;
        }
        at += *at == '\\' && ispunct((unsigned char)at[1]);
        tr_buffer_put(&line, *at++);
    }
    *rest = at;
    while (line.size && isblank((unsigned char)line.data[line.size - 1])) line.size--;
    return tr_buffer_string(&line);
}

static void add_property_file(tr_runner *runner, const char *path) {
    tr_arena *arena = runner->diagnostics.arena;
    tr_text text;
    tr_error error;
    if (tr_read_text_file(arena, path, &text, &error) != TR_OK) {
        tr_diagnose(&runner->diagnostics, TR_ERROR, (tr_span){0}, "%s", error.message);
        return;
    }
    for (const char *rest = text.data; *rest;)
        add_property(runner, take_property_line(arena, &rest));
}

static void add_resources(tr_runner *runner, tr_resources given) {
    tr_arena *arena = runner->diagnostics.arena;
    if (given.threads)
        tr_parser_set(runner->parser, "trotter.threads",
                      tr_arena_printf(arena, "%zu", given.threads), &runner->script);
    if (given.memory_limit)
        tr_parser_set(runner->parser, "trotter.memory_limit",
                      tr_arena_printf(arena, "%" PRIu64, given.memory_limit), &runner->script);
    if (given.temp_folder)
        tr_parser_set(runner->parser, "trotter.temp_dir", given.temp_folder, &runner->script);
}

tr_runner *tr_runner_new(tr_arena *arena, tr_setup setup) {
    tr_runner *runner = TR_NEW(arena, tr_runner, setup, .diagnostics = {.arena = arena});
    runner->parser = tr_parser_new(&runner->diagnostics, setup.parsing);
    TR_EACH (path, setup.property_files) add_property_file(runner, *path);
    TR_EACH (property, setup.properties) add_property(runner, *property);
    add_resources(runner, setup.resources);
    TR_EACH (path, setup.parameter_files) tr_parser_add_parameter_file(runner->parser, *path);
    TR_EACH (parameter, setup.parameters) tr_parser_add_parameter(runner->parser, *parameter);
    TR_EACH (parameter, setup.literal_parameters)
        tr_parser_add_literal_parameter(runner->parser, *parameter);
    return runner;
}

/* Under watch, so that Ctrl-C does not leave the spill folder half removed. */
void tr_runner_close(tr_runner *runner) {
    tr_watch_start(NULL);
    tr_session_close(runner->session);
    tr_watch_stop();
    runner->session = NULL;
}

static int by_place(const void *a, const void *b) {
    const tr_diagnostic *first = a, *second = b;
    uint64_t first_place = (uint64_t)tr_span_order(first->span) << 32 | first->span.start;
    uint64_t second_place = (uint64_t)tr_span_order(second->span) << 32 | second->span.start;
    return (first_place > second_place) - (first_place < second_place);
}

typedef struct note {
    tr_runner *runner;
    const char *message;
} note;

static tr_status note_error(void *context, tr_error *err) {
    (void)err;
    note *error = context;
    tr_arena *arena = error->runner->diagnostics.arena;
    TR_PUSH(arena, &error->runner->errors, tr_arena_printf(arena, "%s", error->message));
    return TR_OK;
}

/* The session calls this, so running out of memory must not jump out of it. */
static void print(tr_runner *runner, const tr_diagnostic *diagnostic) {
    tr_print_diagnostic(runner->setup.messages, diagnostic);
    if (diagnostic->severity == TR_ERROR)
        tr_arena_guard(runner->diagnostics.arena, note_error, &(note){runner, diagnostic->message},
                       NULL);
}

static void print_until(tr_runner *runner, uint32_t order) {
    tr_diagnostic *list = runner->diagnostics.list.items;
    size_t count = runner->diagnostics.list.count;
    if (runner->printed == 0 && count > 0) qsort(list, count, sizeof *list, by_place);
    while (runner->printed < count && tr_span_order(list[runner->printed].span) <= order)
        print(runner, &list[runner->printed++]);
}

static void report(void *context, const tr_diagnostic *diagnostic) {
    tr_runner *runner = context;
    print_until(runner, tr_span_order(diagnostic->span));
    print(runner, diagnostic);
}

bool tr_runner_flush(tr_runner *runner) {
    print_until(runner, UINT32_MAX);
    bool clean = runner->diagnostics.error_count == 0;
    runner->printed = runner->diagnostics.list.count = runner->diagnostics.error_count = 0;
    return clean;
}

static bool open_session(tr_runner *runner) {
    tr_session_options options = {.root = runner->setup.parsing.root,
                                  .results = runner->setup.results,
                                  .explain = runner->setup.explain,
                                  .report = report,
                                  .context = runner};
    tr_error error;
    if (runner->session || tr_session_open(&options, &runner->session, &error) == TR_OK)
        return true;
    tr_print_error(&error);
    return false;
}

/* The session keeps what it is given, so the next statements go in a new list. */
static const tr_ast_script *take_script(tr_runner *runner) {
    const tr_ast_script *script =
        tr_arena_copy(runner->diagnostics.arena, &runner->script, sizeof runner->script);
    runner->script = (tr_ast_script){0};
    return script;
}

bool tr_runner_check(tr_runner *runner) {
    const tr_ast_script *script = take_script(runner);
    bool sound = open_session(runner) && tr_session_check(runner->session, script) == TR_OK;
    return tr_runner_flush(runner) && sound;
}

bool tr_runner_run(tr_runner *runner) {
    if (runner->diagnostics.error_count > 0) return tr_runner_check(runner);
    tr_runner_flush(runner);
    const tr_ast_script *script = take_script(runner);
    if (!open_session(runner)) return false;
    tr_watch_start(runner->session);
    tr_status status = tr_session_run(runner->session, script);
    tr_watch_stop();
    return status == TR_OK;
}

bool tr_runner_fetch(tr_runner *runner, tr_ast_input input, tr_fetched *fetch) {
    tr_watch_start(runner->session);
    tr_status status = tr_session_fetch(runner->session, input, fetch);
    tr_watch_stop();
    return status == TR_OK;
}
