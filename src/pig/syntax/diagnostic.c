#include "pig/syntax/diagnostic.h"

#include "pig/syntax/source.h"

/* Of a very long line, this many bytes are shown on each side of the place. */
enum { CONTEXT = 120, MOST_CALL_NOTES = 8 };

tr_diagnostic *tr_diagnose(tr_diagnostics *diagnostics, tr_severity severity, tr_span span,
                           const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *message = tr_arena_vprintf(diagnostics->arena, format, args);
    va_end(args);
    TR_PUSH(diagnostics->arena, &diagnostics->list, (tr_diagnostic){severity, span, message, NULL});
    diagnostics->error_count += severity == TR_ERROR;
    return &diagnostics->list.items[diagnostics->list.count - 1];
}

void tr_diagnose_failure(tr_diagnostics *diagnostics, tr_span span, const tr_error *error) {
    const char *hint = tr_arena_printf(diagnostics->arena, "%s", error->hint);
    tr_diagnose(diagnostics, TR_ERROR, span, "%s", error->message)->hint = hint;
}

static size_t line_start(tr_span place) {
    return place.source->line_starts.items[tr_span_line(place) - 1];
}

static void print_position(tr_buffer *out, tr_span span) {
    tr_span place = tr_span_in_file(span);
    size_t column = 1;
    for (size_t at = line_start(place); at < place.start; at++)
        column += !tr_is_continuation(place.source->text.data[at]);
    tr_buffer_printf(out, "%s:%zu:%zu", place.source->name, tr_span_line(place), column);
}

static tr_span shown_part(tr_span place) {
    tr_text text = place.source->text;
    size_t start = line_start(place), end = place.start;
    if (place.start - start > CONTEXT) start = place.start - CONTEXT;
    while (start < place.start && tr_is_continuation(text.data[start])) start++;
    while (end < text.size && text.data[end] != '\n' && text.data[end] != '\r' &&
           (end - place.start < CONTEXT || tr_is_continuation(text.data[end])))
        end++;
    return tr_span_of(place.source, start, end);
}

static void print_line(tr_buffer *out, tr_span place, int margin) {
    const char *text = place.source->text.data;
    tr_span shown = shown_part(place);
    tr_buffer_printf(out, "%*zu | ", margin, tr_span_line(place));
    for (size_t at = shown.start; at < shown.end; at++)
        tr_buffer_put(out, (unsigned char)text[at] < ' ' ? ' ' : text[at]);
    tr_buffer_printf(out, "\n%*s | ", margin, "");
    for (size_t at = shown.start; at < place.start; at++)
        if (!tr_is_continuation(text[at])) tr_buffer_put(out, ' ');
    tr_buffer_put(out, '^');
    for (size_t at = place.start + 1; at < place.end && at < shown.end; at++)
        if (!tr_is_continuation(text[at])) tr_buffer_put(out, '~');
    tr_buffer_put(out, '\n');
}

/* What came whole from a macro's argument is the caller's doing, and so is what goes wrong in a
 * macro that the user did not write. */
static tr_span blamed(tr_span span) {
    for (;;) {
        const tr_parameter *parameter = tr_span_parameter(span);
        if (parameter && parameter->argument.source && parameter->value &&
            span.end - span.start <= strlen(parameter->value))
            span = parameter->argument;
        else if (span.source->built_in) span = span.source->call;
        else return span;
    }
}

static void print_notes(tr_buffer *out, tr_span span, tr_span blame, int margin) {
    const tr_parameter *parameter = tr_span_parameter(blame);
    if (parameter && parameter->value)
        tr_buffer_printf(out, "%*s = note: $%s is '%.*s'\n", margin, "", parameter->name, CONTEXT,
                         parameter->value);
    if (span.source != blame.source && span.source->macro) {
        tr_buffer_printf(out, "%*s = note: in macro '%s', at ", margin, "", span.source->macro);
        print_position(out, span);
        tr_buffer_put(out, '\n');
    }
    for (size_t notes = 0; blame.source->macro && notes < MOST_CALL_NOTES; notes++) {
        tr_buffer_printf(out, "%*s = note: in macro '%s', called at ", margin, "",
                         blame.source->macro);
        blame = blame.source->call;
        print_position(out, blame);
        tr_buffer_put(out, '\n');
    }
}

void tr_diagnostic_print(tr_buffer *out, const tr_diagnostic *diagnostic) {
    const char *severity = diagnostic->severity == TR_ERROR ? "error" : "warning";
    int margin = 1;
    if (diagnostic->span.source) {
        tr_span blame = blamed(diagnostic->span), place = tr_span_in_file(blame);
        for (size_t line = tr_span_line(place); line > 0; line /= 10) margin++;
        print_position(out, place);
        tr_buffer_printf(out, ": %s: %s\n", severity, diagnostic->message);
        print_line(out, place, margin);
        print_notes(out, diagnostic->span, blame, margin);
    } else {
        tr_buffer_printf(out, "trotter: %s: %s\n", severity, diagnostic->message);
    }
    if (diagnostic->hint && *diagnostic->hint)
        tr_buffer_printf(out, "%*s = hint: %s\n", margin, "", diagnostic->hint);
}
