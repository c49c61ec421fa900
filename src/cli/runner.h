/* A parser and a session side by side, with the messages of both in reading order. */
#ifndef TR_CLI_RUNNER_H
#define TR_CLI_RUNNER_H

#include "engine/inspect.h"
#include "engine/resources.h"
#include "pig/syntax/parser.h"

/** What the command line says of any script. */
typedef struct tr_setup {
    tr_strings parameters, literal_parameters, parameter_files, properties, property_files;
    tr_parser_options parsing;
    bool explain;
    FILE *results, *messages;
    tr_resources resources;
} tr_setup;

typedef struct tr_runner {
    tr_setup setup;
    tr_diagnostics diagnostics; /**< The parser's, until they are printed. */
    size_t printed;
    tr_parser *parser;
    tr_ast_script script; /**< What has been parsed and has not yet run. */
    tr_session *session;  /**< NULL until it is needed. */
    tr_strings errors;    /**< The message of each error that has been printed. */
} tr_runner;

/** Takes in the parameters and properties. The arena owns the runner. */
tr_runner *tr_runner_new(tr_arena *arena, tr_setup setup);
void tr_runner_close(tr_runner *runner);

/** Prints the parser's messages, and gives true if there was no error. */
bool tr_runner_flush(tr_runner *runner);

/* Each empties `script`, and gives true on success. A script with a mistake is only checked. */
bool tr_runner_check(tr_runner *runner);
bool tr_runner_run(tr_runner *runner);

/** Follows a run, which has opened the session. */
bool tr_runner_fetch(tr_runner *runner, tr_ast_input input, tr_fetched *fetch);

#endif
