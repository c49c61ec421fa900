#include "pig/syntax/grammar.h"

tr_parser *tr_parser_new(tr_diagnostics *diagnostics, tr_parser_options options) {
    tr_arena *arena = diagnostics->arena;
    return TR_NEW(arena, tr_parser, arena, diagnostics, options,
                  .parameters = TR_NEW_ARRAY(arena, tr_parameters, 1),
                  .macros = TR_NEW_ARRAY(arena, tr_macros, 1), .search_path = "");
}

bool tr_parser_goes_on(tr_parser *parser) {
    tr_diagnostics *found = parser->diagnostics;
    if (found->error_count >= TR_MOST_MISTAKES && !parser->stopped) {
        tr_diagnose(found, TR_ERROR, found->list.items[found->list.count - 1].span,
                    "after %d mistakes, the rest is not read", TR_MOST_MISTAKES);
        parser->stopped = true;
    }
    return !parser->stopped;
}

void tr_parser_add_parameter(tr_parser *parser, const char *definition) {
    tr_source *source = tr_source_new(parser->arena, "-param", tr_text_of(definition));
    tr_read_parameter(parser, tr_source_span(source));
}

void tr_parser_add_parameter_file(tr_parser *parser, const char *path) {
    tr_read_parameter_file(parser, path, (tr_span){0});
}

void tr_parser_set(tr_parser *parser, const char *key, const char *value, tr_ast_script *script) {
    if (strcmp(key, TR_IMPORT_PATH_KEY) == 0) parser->search_path = value;
    TR_PUSH(parser->arena, script,
            TR_NEW(parser->arena, tr_ast_statement, TR_AST_SET, .alias = key, .text = value));
}

void tr_parse_script(tr_parser *parser, const char *name, tr_text text, tr_ast_script *script) {
    if (parser->options.interactive) {
        parser->undefined = parser->macros->imported = (tr_name_table){0};
        parser->stopped = parser->macros->incomplete = false;
        parser->bytes_made = 0;
    }
    tr_span file = tr_source_span(tr_source_new(parser->arena, name, text));
    tr_source *source = tr_preprocess(parser, file, (tr_span){0}, NULL);
    if (parser->options.substituted)
        tr_buffer_add(parser->options.substituted, source->text.data, source->text.size);
    if (tr_parse_source(parser, source, NULL, script))
        TR_PUSH(parser->arena, script,
                TR_NEW(parser->arena, tr_ast_statement, .kind = TR_AST_QUIT));
}
