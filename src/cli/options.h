/* One convention for every subcommand's flags. As in Pig, a name takes one dash or two. A value
 * follows as the next argument or after `=`, and `--` ends the flags. */
#ifndef TR_CLI_OPTIONS_H
#define TR_CLI_OPTIONS_H

#include "engine/resources.h"
#include "pig/syntax/ast.h"

/** A kind of value other than plain text. */
typedef struct tr_option_type {
    const char *wanted; /**< Completes "--flag takes ...". */
    bool (*read)(const char *text, void *out);
} tr_option_type;

/** Set at most one of `flag`, `value`, `values` and `type`; with none, the option has no effect. */
typedef struct tr_option {
    const char *names;      /**< As the help shows them: "-p, -param". */
    const char *value_name; /**< Such as "FILE"; NULL if it takes no value. */
    const char *help;       /**< NULL leaves it out of the help. */
    bool *flag;
    const char **value;
    tr_strings *values; /**< For an option that may be repeated. */
    const tr_option_type *type;
    void *out; /**< Where `type` puts the value. */
} tr_option;

typedef struct tr_usage {
    const char *before, *after; /**< The help's text around the options; `after` may be NULL. */
    const tr_option *options;   /**< Ends with a row of zeros. */
    tr_resources *resources; /**< Unless NULL, --threads, --memory-limit and --temp-dir set it. */
} tr_usage;

/** Stores the options and collects the other arguments. Gives false if the command should end with
 *  `*exit_status`, because it has printed the help or a mistake. */
bool tr_read_options(tr_arena *arena, tr_usage usage, char **arguments, tr_strings *operands,
                     int *exit_status);

#endif
