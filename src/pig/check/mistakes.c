#include "pig/check/checker.h"

const tr_type tr_unknown_type = {.kind = TR_ANY};
const tr_type tr_unknown_row = {.kind = TR_TUPLE};

const tr_expr *tr_unknown_expr(tr_checker *checker) {
    return tr_expr_constant(checker->arena, tr_null(), &tr_unknown_type);
}

const tr_expr *tr_reject(tr_checker *checker, tr_span span, const char *hint, const char *format,
                         ...) {
    if (checker->diagnostics->error_count >= TR_MOST_MISTAKES) return tr_unknown_expr(checker);
    va_list args;
    va_start(args, format);
    const char *message = tr_arena_vprintf(checker->arena, format, args);
    va_end(args);
    tr_diagnose(checker->diagnostics, TR_ERROR, span, "%s", message)->hint = hint;
    if (checker->diagnostics->error_count == TR_MOST_MISTAKES)
        tr_diagnose(checker->diagnostics, TR_ERROR, span,
                    "after %d mistakes, the rest are not listed", TR_MOST_MISTAKES);
    return tr_unknown_expr(checker);
}

const tr_expr *tr_reject_with(tr_checker *checker, tr_span span, const tr_error *err) {
    const char *hint = tr_arena_printf(checker->arena, "%s", err->hint);
    return tr_reject(checker, span, hint, "%s", err->message);
}

const char *tr_did_you_mean(tr_checker *checker, const char *name) {
    return name ? tr_arena_printf(checker->arena, "did you mean '%s'?", name) : NULL;
}

const char *tr_a_type(tr_checker *checker, const tr_type *type) {
    tr_buffer text = {.arena = checker->arena};
    tr_buffer_puts(&text, type->kind == TR_INT ? "an " : "a ");
    if (type->kind == TR_TUPLE || type->kind == TR_BAG)
        tr_buffer_printf(&text, "%s ", tr_kind_name(type->kind));
    tr_type_print(&text, type);
    return tr_buffer_string(&text);
}
