/* What the built-in functions of text share with TextIndex. */
#ifndef TR_PMML_EXPRESSIONS_TEXT_H
#define TR_PMML_EXPRESSIONS_TEXT_H

#include "kernels/pmml/program/columns.h"

/** The position of the character after the one at `at`. */
static inline size_t pmml_next_character(tr_text text, size_t at) {
    do at++;
    while (at < text.size && (text.data[at] & 0xc0) == 0x80);
    return at;
}

/** Gives a new value for a text, or NaN. */
typedef double pmml_text_function(pmml_workspace *work, const void *config, tr_text text);

/** Applies a function, whose configuration is copied, to a value as a string. */
pmml_value pmml_map_text(pmml_loader *loader, pmml_text_function *function, const void *config,
                         size_t config_size, pmml_value text, pmml_type type);

pmml_value pmml_lowercase(pmml_loader *loader, pmml_value text);

/** Whether a search ran to its end, and did not backtrack past the limits. Want of memory is no
 *  fault of the row, so that leaves for the guard. */
static inline bool pmml_search_ended(pmml_workspace *work, tr_status status) {
    if (status == TR_NO_MEMORY) tr_arena_exhausted(work->arena);
    return status == TR_OK;
}

typedef struct pmml_substitution {
    size_t regex;
    tr_text replacement; /**< $1 is a group. */
} pmml_substitution;

/** Replaces every match in `*text`. False if the replacement is malformed, or if the pattern
 *  backtracks past its limits. */
bool pmml_substitute(pmml_workspace *work, const pmml_substitution *rule, tr_text *text);

#endif
