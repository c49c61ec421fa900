/* Stages record where, what and what to try; one renderer prints it. */
#ifndef TR_PIG_SYNTAX_DIAGNOSTIC_H
#define TR_PIG_SYNTAX_DIAGNOSTIC_H

#include "base/buffer.h"

#include <stdint.h>

/** Text that the parser reads, with the way back through macros and parameters to a file. */
typedef struct tr_source tr_source;

/** With no source, a span is no place at all. */
typedef struct tr_span {
    const tr_source *source;
    uint32_t start, end;
} tr_span;

/** The text as the parser saw it, with parameters substituted. */
tr_text tr_span_text(tr_span span);

/** How far into the outermost script the span lies, to put diagnostics in reading order. */
uint32_t tr_span_order(tr_span span);

typedef enum { TR_ERROR, TR_WARNING } tr_severity;

typedef struct tr_diagnostic {
    tr_severity severity;
    tr_span span;
    const char *message;
    const char *hint; /**< NULL or empty if there is none. */
} tr_diagnostic;

/** The parser and the checker each stop reporting after this many. */
enum { TR_MOST_MISTAKES = 1000 };

typedef struct tr_diagnostics {
    tr_arena *arena;
    TR_LIST(tr_diagnostic) list;
    size_t error_count;
} tr_diagnostics;

/** Adds a diagnostic, on which the caller may set a hint before adding the next. */
tr_diagnostic *tr_diagnose(tr_diagnostics *diagnostics, tr_severity severity, tr_span span,
                           const char *format, ...) TR_PRINTF(4);

/** Adds the error of a lower layer, with its hint. */
void tr_diagnose_failure(tr_diagnostics *diagnostics, tr_span span, const tr_error *error);

/** Appends the file, line and column in the user's own file, the line itself and the hint. */
void tr_diagnostic_print(tr_buffer *out, const tr_diagnostic *diagnostic);

#endif
