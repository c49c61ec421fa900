#include "cli/testing/suite.h"

#include "base/decimal.h"
#include "pig/syntax/lexer.h"
#include "pig/syntax/literal.h"
#include "pig/syntax/source.h"
#include "storage/whole_file.h"

typedef struct reader {
    tr_arena *arena;
    tr_diagnostics *diagnostics;
    tr_test shared;
    tr_suite suite;
    tr_test_table *table; /* the one that rows go to, or NULL */
} reader;

static bool is_blank(char c) { return c == ' ' || c == '\t'; }

static tr_span trimmed(tr_span span) {
    const char *text = span.source->text.data;
    while (span.start < span.end && is_blank(text[span.start])) span.start++;
    while (span.end > span.start && is_blank(text[span.end - 1])) span.end--;
    return span;
}

static const char *string_of(const reader *in, tr_span span) {
    return tr_arena_string(in->arena, tr_span_text(span).data, span.end - span.start);
}

static tr_span take_word(tr_span *rest) {
    tr_span word = {rest->source, rest->start, rest->start};
    while (word.end < rest->end && !is_blank(word.source->text.data[word.end])) word.end++;
    *rest = trimmed((tr_span){rest->source, word.end, rest->end});
    return word;
}

static bool take_phrase(tr_span *rest, const char *phrase) {
    tr_text text = tr_span_text(*rest);
    size_t size = strlen(phrase);
    if (size > text.size || !tr_token_is(text, (tr_token){.end = size}, phrase) ||
        (size < text.size && !is_blank(text.data[size]) && text.data[size] != ','))
        return false;
    rest->start += (uint32_t)size + (tr_char_at(text, size) == ',');
    *rest = trimmed(*rest);
    return true;
}

static void mistake(const reader *in, tr_span span, const char *message, const char *hint) {
    tr_diagnose(in->diagnostics, TR_ERROR, span, "%s", message)->hint = hint;
}

static tr_test *current_test(reader *in) {
    return in->suite.count ? &in->suite.items[in->suite.count - 1] : &in->shared;
}

/* Takes a cell and the bar after it. */
static tr_test_cell take_cell(reader *in, tr_span *rest) {
    tr_text text = tr_span_text(*rest);
    size_t closed = *text.data == '\'' ? tr_quotation_end(text, 0, true) : 0;
    const char *bar = memchr(text.data + closed, '|', text.size - closed);
    uint32_t end = bar ? rest->start + (uint32_t)(bar - text.data) : rest->end;
    tr_test_cell cell = {.span = trimmed((tr_span){rest->source, rest->start, end})};
    *rest = trimmed((tr_span){rest->source, end + (bar != NULL), rest->end});
    text = tr_span_text(cell.span);
    if (text.size == 0) return cell;
    tr_error error;
    if (closed == text.size && tr_string_value(in->arena, text, &text, &error) != TR_OK)
        tr_diagnose_failure(in->diagnostics, cell.span, &error);
    cell.value = tr_bytearray(text);
    return cell;
}

static bool is_rule(tr_span line) {
    tr_text text = tr_span_text(line);
    return strspn(text.data, "|-:+ \t") >= text.size && memmem(text.data, text.size, "---", 3);
}

static void read_row(reader *in, tr_span line) {
    tr_test_table *table = in->table;
    if (!table) {
        mistake(in, line, "this row belongs to no table",
                "start one with `given ALIAS` or `expect ALIAS`");
        return;
    }
    if (table->rows.count == 0 && is_rule(line)) return;
    tr_test_row row = {0};
    for (tr_span rest = trimmed((tr_span){line.source, line.start + 1, line.end});
         rest.start < rest.end;)
        TR_PUSH(in->arena, &row, take_cell(in, &rest));
    if (table->heading.count == 0) table->heading = row;
    else if (row.count != table->heading.count)
        tr_diagnose(in->diagnostics, TR_ERROR, line,
                    "this row has %zu cells, and the heading has %zu", row.count,
                    table->heading.count)
            ->hint = "end each cell with '|', and put text that holds one in single quotes";
    else TR_PUSH(in->arena, &table->rows, row);
    if (table->rows.count > TR_MOST_TEST_ROWS) {
        tr_diagnose(in->diagnostics, TR_ERROR, line, "a table may have at most %d rows",
                    TR_MOST_TEST_ROWS);
        table->rows.count = 0;
    }
}

static tr_test_table new_table(const reader *in, tr_span *rest) {
    tr_span alias = take_word(rest);
    return (tr_test_table){alias, string_of(in, alias), .tolerance = -1};
}

/* given ALIAS */
static void read_given(reader *in, tr_span rest) {
    tr_test *test = current_test(in);
    TR_PUSH(in->arena, &test->givens, new_table(in, &rest));
    in->table = &test->givens.items[test->givens.count - 1];
    if (rest.start < rest.end)
        mistake(in, rest, "`given` takes one alias", "its rows follow, as a table");
}

/* expect ALIAS {in order | with bags in order | within NUMBER} */
static void read_expect(reader *in, tr_span rest) {
    tr_test *test = current_test(in);
    TR_PUSH(in->arena, &test->expectations, new_table(in, &rest));
    tr_test_table *table = in->table = &test->expectations.items[test->expectations.count - 1];
    while (rest.start < rest.end) {
        tr_span clause = rest;
        if (take_phrase(&rest, "in order")) table->in_order = true;
        else if (take_phrase(&rest, "with bags in order")) table->bags_in_order = true;
        else if (!take_phrase(&rest, "within") ||
                 !tr_parse_double(tr_span_text(take_word(&rest)), &table->tolerance) ||
                 table->tolerance < 0) {
            mistake(in, clause, "this is not a way to compare",
                    "after the alias may come `in order`, `with bags in order` and `within 0.001`");
            return;
        }
    }
}

/* A full list moves when it grows, so the copies can grow without touching the shared lines. */
static void read_test(reader *in, tr_span rest) {
    tr_test test = in->shared;
    test.name = string_of(in, rest);
    test.span = rest;
    test.parameters.capacity = test.parameters.count;
    test.parameter_files.capacity = test.parameter_files.count;
    test.givens.capacity = test.givens.count;
    test.expectations.capacity = test.expectations.count;
    TR_PUSH(in->arena, &in->suite, test);
}

static void read_script(reader *in, tr_span rest) {
    current_test(in)->script = string_of(in, rest);
}
static void read_fails(reader *in, tr_span rest) {
    current_test(in)->failure = string_of(in, rest);
}

static void read_param(reader *in, tr_span rest) {
    TR_PUSH(in->arena, &current_test(in)->parameters, string_of(in, rest));
}

static void read_param_file(reader *in, tr_span rest) {
    TR_PUSH(in->arena, &current_test(in)->parameter_files, string_of(in, rest));
}

static void read_directive(reader *in, tr_span line) {
    static const struct {
        const char *phrase;
        void (*read)(reader *in, tr_span rest);
    } directives[] = {{"test", read_test},
                      {"given", read_given},
                      {"expect", read_expect},
                      {"fails with", read_fails},
                      {"script", read_script},
                      {"param", read_param},
                      {"param_file", read_param_file}};
    tr_span rest = line;
    in->table = NULL;
    for (size_t i = 0; i < TR_COUNT(directives); i++) {
        if (!take_phrase(&rest, directives[i].phrase)) continue;
        if (rest.start == rest.end) mistake(in, line, "something must follow on this line", NULL);
        directives[i].read(in, rest);
        return;
    }
    mistake(in, take_word(&rest), "this line is neither a step nor a row",
            "a line starts with test, given, expect, fails with, script, param, param_file or '|'");
    in->table = TR_NEW_ARRAY(in->arena, tr_test_table, 1); /* its rows are no further mistake */
}

static void read_lines(reader *in, const tr_source *file) {
    TR_EACH (start, file->line_starts) {
        tr_span line =
            trimmed(tr_span_of(file, *start, *start + strcspn(file->text.data + *start, "\r\n")));
        const char *text = file->text.data + line.start;
        if (line.start == line.end || *text == '#' || strncmp(text, "--", 2) == 0) continue;
        (*text == '|' ? read_row : read_directive)(in, line);
    }
}

tr_suite tr_read_suite(tr_diagnostics *diagnostics, const char *path) {
    reader in = {.arena = diagnostics->arena, diagnostics};
    tr_text text;
    tr_error error;
    if (tr_read_text_file(in.arena, path, &text, &error) != TR_OK) {
        tr_diagnose_failure(diagnostics, (tr_span){0}, &error);
        return in.suite;
    }
    const char *name = basename(path), *dot = strrchr(name, '.');
    in.shared.script =
        tr_arena_printf(in.arena, "%.*s.pig", dot ? (int)(dot - name) : (int)strlen(name), name);
    const tr_source *file = tr_source_new(in.arena, path, text);
    read_lines(&in, file);
    if (in.suite.count == 0)
        mistake(&in, tr_span_of(file, 0, 0), "this file has no test", "start one with `test NAME`");
    bool sound = diagnostics->error_count == 0;
    TR_EACH (test, in.suite)
        if (sound && test->expectations.count == 0 && !test->failure)
            mistake(&in, test->span, "this test expects nothing",
                    "add `expect ALIAS` and its rows, or `fails with TEXT`");
    return in.suite;
}

static ptrdiff_t field_named(const tr_type *schema, const char *title) {
    int64_t position;
    if (*title != '$' || !tr_parse_long(tr_text_of(title + 1), &position))
        return tr_find_field(schema, title);
    int64_t limit = tr_is_open_tuple(schema) ? TR_MOST_TEST_ROWS : (int64_t)schema->field_count;
    return position >= 0 && position < limit ? position : TR_NO_FIELD;
}

bool tr_match_heading(tr_diagnostics *diagnostics, const tr_test_table *table,
                      const tr_type *schema, size_t *fields) {
    tr_arena *arena = diagnostics->arena;
    TR_EACH (cell, table->heading) {
        const char *title = tr_arena_string(arena, cell->value.bytes, cell->value.size);
        ptrdiff_t field = field_named(schema, title);
        *fields++ = (size_t)field;
        if (field >= 0) continue;
        tr_buffer known = {.arena = arena};
        tr_buffer_puts(&known, schema->field_count
                                   ? "its fields are "
                                   : "it has no schema, so the heading is $0, $1 and so on");
        tr_fields_print(&known, schema);
        tr_diagnose(diagnostics, TR_ERROR, cell->span, "'%s' has %s field '%s'", table->alias,
                    field == TR_NO_FIELD ? "no" : "more than one", title)
            ->hint = tr_buffer_string(&known);
        return false;
    }
    return true;
}
