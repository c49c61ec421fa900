/* What the parts of the parser share while they work through a script and what it brings in. */
#ifndef TR_PIG_SYNTAX_PARSER_STATE_H
#define TR_PIG_SYNTAX_PARSER_STATE_H

#include "base/name_table.h"
#include "pig/syntax/parser.h"
#include "pig/syntax/source.h"

#define TR_IMPORT_PATH_KEY "pig.import.search.path"

/** The parameters of a script or of one call of a macro. */
typedef struct tr_parameters {
    tr_name_table table;
    const struct tr_parameters *outer;
} tr_parameters;

/** The macros of a script; `exec` starts afresh. */
typedef struct tr_macros {
    tr_name_table table, imported;
    bool incomplete; /**< An IMPORT failed, so an unknown macro is no further mistake. */
} tr_macros;

struct tr_parser {
    tr_arena *arena;
    tr_diagnostics *diagnostics;
    tr_parser_options options;
    tr_parameters *parameters;
    tr_macros *macros;
    const char *search_path;
    tr_name_table undefined; /**< The parameters reported so far. */
    size_t bytes_made;       /**< By substitution, for the current script. */
    size_t depth;            /**< Of macro calls and files. */
    bool stopped;            /**< A limit was passed, and nothing more is read. */
};

/* parameters.c */

const tr_parameter *tr_find_parameter(const tr_parameters *scope, tr_text name);
void tr_set_parameter(tr_parser *parser, tr_parameters *scope, tr_parameter parameter);

/** Takes the `%default` or `%declare` that starts `rest`, and gives the offset after it. */
size_t tr_read_directive(tr_parser *parser, tr_span rest);

/** Takes one `name=value`; or any number of them, with `#` comments, from a file. */
void tr_read_parameter(tr_parser *parser, tr_span definition);
void tr_read_parameter_file(tr_parser *parser, const char *path, tr_span place);

/* substitution.c */

/** The span's text with its parameters replaced; NULL if one of them is not known. */
const char *tr_substitute(tr_parser *parser, tr_span span);

/** Follows the span's directives and replaces its parameters, but not in comments or in the
 *  definitions of macros. A parameter that is not known stays as it was written. */
tr_source *tr_preprocess(tr_parser *parser, tr_span span, tr_span call, const char *macro);

/* parser.c */

/** False once a limit has been passed, such as that on the number of mistakes. */
bool tr_parser_goes_on(tr_parser *parser);

#endif
