/* The ways to define a parameter: -p, a file, %default and %declare. */
#include "pig/syntax/lexer.h"
#include "pig/syntax/literal.h"
#include "pig/syntax/parser_state.h"
#include "storage/subshell.h"
#include "storage/whole_file.h"

const tr_parameter *tr_find_parameter(const tr_parameters *scope, tr_text name) {
    for (; scope; scope = scope->outer) {
        const tr_parameter *found = tr_name_find(&scope->table, name);
        if (found) return found;
    }
    return NULL;
}

void tr_set_parameter(tr_parser *parser, tr_parameters *scope, tr_parameter parameter) {
    tr_name_put(parser->arena, &scope->table, parameter.name,
                tr_arena_copy(parser->arena, &parameter, sizeof parameter));
}

static bool is_quote(char c) { return c == '\'' || c == '"' || c == '`'; }

static const char *command_output(tr_parser *parser, tr_span place, const char *command) {
    if (parser->options.run_no_commands) {
        tr_diagnose(parser->diagnostics, TR_WARNING, place,
                    "this command is not run, so what needs its output is unchecked");
        return NULL;
    }
    if (parser->diagnostics->error_count > 0) return NULL;
    tr_text output;
    tr_error error;
    tr_subshell job = {(const char *[]){"bash", "-c", command, NULL}, command, .output = &output};
    if (tr_subshell_run(parser->arena, job, &error) != TR_OK) {
        tr_diagnose_failure(parser->diagnostics, place, &error);
        return NULL;
    }
    output = tr_trimmed(output);
    return tr_arena_string(parser->arena, output.data, output.size);
}

static const char *evaluate(tr_parser *parser, tr_span value) {
    tr_text text = tr_span_text(value);
    char quote = tr_char_at(text, 0);
    if (!is_quote(quote) || tr_quotation_end(text, 0, false) != text.size)
        return tr_substitute(parser, value);
    const char *inside =
        tr_substitute(parser, (tr_span){value.source, value.start + 1, value.end - 1});
    if (!inside) return NULL;
    if (quote == '`') return command_output(parser, value, inside);
    return tr_unescape_quote(parser->arena, tr_text_of(inside), quote);
}

/* In a script, an unknown value quiets later errors. In the shell, later lines must give theirs. */
static void define(tr_parser *parser, tr_text name, const char *value) {
    if (!value && parser->options.interactive) return;
    tr_parameter parameter = {tr_arena_string(parser->arena, name.data, name.size), .value = value};
    tr_set_parameter(parser, parser->parameters, parameter);
}

static size_t skip_spaces(tr_text text, size_t at) {
    while (tr_char_at(text, at) == ' ' || tr_char_at(text, at) == '\t') at++;
    return at;
}

/* directive = ('%default' | '%declare') name (quotation | word) */
size_t tr_read_directive(tr_parser *parser, tr_span rest) {
    tr_text text = {rest.source->text.data, rest.end};
    tr_token keyword = tr_lex(text, rest.start + 1), name = tr_lex_word(text, keyword.end);
    name.end = tr_parameter_name_end(text, name.start);
    tr_token value = tr_lex_word(text, name.end);
    bool quoted = is_quote(tr_char_at(text, value.start));
    if (quoted) value.end = tr_quotation_end(text, value.start, false);
    if (name.end == name.start || value.end <= value.start ||
        (!quoted && tr_lex_word(text, value.end).kind != TR_TOKEN_END)) {
        size_t end = tr_line_end(text, rest.start);
        tr_diagnose(parser->diagnostics, TR_ERROR, tr_span_of(rest.source, rest.start, end),
                    "%%%.*s takes a name and one value", TR_TEXT_ARGS(tr_token_text(text, keyword)))
            ->hint = "write no '=', and put a value with spaces in quotes: %default title 'a b'";
        define(parser, tr_token_text(text, name), NULL);
        return end;
    }
    if (tr_token_is(text, keyword, "declare") ||
        !tr_find_parameter(parser->parameters, tr_token_text(text, name)))
        define(parser, tr_token_text(text, name),
               evaluate(parser, tr_span_of(rest.source, value.start, value.end)));
    return value.end;
}

/* Reads `name =`, and gives the offset of the value, or 0 after a mistake. */
static size_t read_name(tr_parser *parser, tr_span line, tr_text *name) {
    tr_text text = {line.source->text.data, line.end};
    size_t start = skip_spaces(text, line.start), end = tr_parameter_name_end(text, start);
    size_t sign = skip_spaces(text, end);
    *name = (tr_text){text.data + start, end - start};
    if (end > start && tr_char_at(text, sign) == '=') return skip_spaces(text, sign + 1);
    tr_diagnose(parser->diagnostics, TR_ERROR, line, "expected a parameter as name=value")->hint =
        "a name is made of letters, digits and '_'";
    return 0;
}

void tr_read_parameter(tr_parser *parser, tr_span definition) {
    tr_text name;
    definition.start = (uint32_t)read_name(parser, definition, &name);
    if (definition.start) define(parser, name, evaluate(parser, definition));
}

void tr_parser_add_literal_parameter(tr_parser *parser, const char *definition) {
    tr_source *source = tr_source_new(parser->arena, "--literal-param", tr_text_of(definition));
    tr_text name;
    if (read_name(parser, tr_source_span(source), &name))
        define(parser, name, tr_arena_printf(parser->arena, "%s", strchr(definition, '=') + 1));
}

/* As in Pig, a comment may follow a quotation or a name, and `#` belongs to any other value. */
static size_t value_end(tr_text text, size_t start) {
    size_t end = is_quote(tr_char_at(text, start)) ? tr_quotation_end(text, start, false)
                                                   : tr_parameter_name_end(text, start);
    if (end > start && tr_char_at(text, skip_spaces(text, end)) == '#') return end;
    end = tr_line_end(text, end > start ? end : start);
    return start + tr_trimmed((tr_text){text.data + start, end - start}).size;
}

void tr_read_parameter_file(tr_parser *parser, const char *path, tr_span place) {
    tr_text text, name;
    tr_error error;
    if (tr_read_text_file(parser->arena, path, &text, &error) != TR_OK) {
        tr_diagnose_failure(parser->diagnostics, place, &error);
        return;
    }
    tr_source *file = tr_source_new(parser->arena, path, text);
    for (size_t at = 0; at < text.size; at = tr_line_end(text, at) + 1) {
        at = skip_spaces(text, at);
        if (at == tr_line_end(text, at) || text.data[at] == '#') continue;
        size_t start = read_name(parser, tr_span_of(file, at, tr_line_end(text, at)), &name);
        if (!start) continue;
        at = value_end(text, start);
        define(parser, name, evaluate(parser, tr_span_of(file, start, at)));
    }
}
