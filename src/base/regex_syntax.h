/* Rewrites a pattern of java.util.regex.Pattern as one that means the same to PCRE2. */
#ifndef TR_BASE_REGEX_SYNTAX_H
#define TR_BASE_REGEX_SYNTAX_H

#include "base/buffer.h"

/** Refuses what Java refuses and PCRE2 would read in its own way; PCRE2 finds the other mistakes.
 *  Runs under a guard of the buffer's arena. */
tr_status tr_regex_translate(tr_text pattern, tr_buffer *out, tr_error *err);

/** What stands between PCRE2's brackets for Java's `\p{name}`; NULL if the name is empty or is
 *  an unknown block. `unicode` is the flag (?U). */
const char *tr_regex_property(tr_arena *arena, const char *name, bool unicode);

/** Rewrites a translated look-behind's contents, which run from `start` to the end and capture
 *  nothing, as alternatives of fixed lengths. Leaves them if there would be too many. `spent`
 *  counts the work on the whole pattern, from 0. */
void tr_regex_fix_lengths(tr_buffer *pattern, size_t start, size_t *spent);

#endif
