#include "catalog/row.h"
#include "value/key.h"

enum { ADDED, MISSING, CHANGED, SEPARATOR, RENAMED, OPEN, CLOSE, WORD_COUNT };

static const char *const *words_of(const tr_binding *binding) {
    static const char *const defaults[] = {"added", "missing", "changed", " ", "/", "(", ")"};
    return binding->option_count ? binding->options : defaults;
}

static tr_status bind(tr_binding *binding, tr_error *err) {
    return binding->option_count ? tr_expect_options(binding, WORD_COUNT, WORD_COUNT, err) : TR_OK;
}

typedef struct side {
    tr_value value;
    tr_field field;
} side;

typedef struct report {
    const char *const *words;
    tr_buffer text;
    const tr_value *ignored;
    size_t ignored_count;
} report;

static side field_of(side tuple, size_t index) {
    const tr_type *type = tuple.field.type;
    tr_field unknown = {NULL, tr_type_of(TR_ANY)};
    return (side){tr_value_field(tuple.value, index),
                  index < type->field_count ? type->fields[index] : unknown};
}

static const char *label_of(const report *out, const char *before, const char *after,
                            size_t index) {
    if (before && after && strcmp(before, after) == 0) return before;
    if (!before && !after) return tr_arena_printf(out->text.arena, "%zu", index);
    return tr_arena_printf(out->text.arena, "%s%s%s", before ? before : "null", out->words[RENAMED],
                           after ? after : "null");
}

static bool is_ignored(const report *out, const char *label) {
    for (size_t i = 0; i < out->ignored_count; i++)
        if (tr_text_equal(tr_value_text(out->ignored[i]), tr_text_of(label))) return true;
    return false;
}

/* `prefix` is NULL at the top level. */
static void compare_fields(report *out, side before, side after, const char *prefix) {
    for (size_t i = 0; i < before.value.size || i < after.value.size; i++) {
        side a = field_of(before, i), b = field_of(after, i);
        if (tr_value_compare(a.value, b.value) == 0) continue;
        const char *label = label_of(out, a.field.name, b.field.name, i);
        if (!prefix && is_ignored(out, label)) continue;
        const char *path = tr_arena_printf(out->text.arena, "%s%s", prefix ? prefix : "", label);
        size_t reported = out->text.size;
        if (a.field.type->kind == TR_TUPLE && a.value.kind == TR_TUPLE && b.value.kind == TR_TUPLE)
            compare_fields(out, a, b,
                           tr_arena_printf(out->text.arena, "%s%s", path, out->words[OPEN]));
        else tr_buffer_printf(&out->text, "%s%s", out->words[SEPARATOR], path);
        if (prefix && out->text.size > reported) tr_buffer_puts(&out->text, out->words[CLOSE]);
    }
}

static tr_status tuple_diff(tr_call *call, const tr_value *args, tr_value *out) {
    const tr_binding *binding = call->binding;
    report found = {words_of(binding), {.arena = call->arena}, args + 2, binding->arg_count - 2};
    if (tr_is_null(args[0]) || tr_is_null(args[1])) {
        if (args[0].kind != args[1].kind)
            *out = tr_chararray(tr_text_of(found.words[tr_is_null(args[0]) ? ADDED : MISSING]));
        return TR_OK;
    }
    tr_buffer_puts(&found.text, found.words[CHANGED]);
    size_t unchanged = found.text.size;
    compare_fields(&found, (side){args[0], {NULL, binding->args[0].type}},
                   (side){args[1], {NULL, binding->args[1].type}}, NULL);
    if (found.text.size > unchanged) *out = tr_chararray(tr_buffer_text(&found.text));
    return TR_OK;
}

static const tr_function rows[] = {
    {.names = {"datafu.pig.util.TupleDiff"},
     .summary = "'added', 'missing', or 'changed' and the fields that differ; null if none does.",
     .options = "['added', 'missing', 'changed', ' ', '/', '(', ')']: all seven words, or none",
     .signatures = {"(old:tuple, new:tuple, ignored:chararray?...) -> tuplediff:chararray"},
     .example = {"", "F((1, 'elm', 10), (1, 'yew', 20), '2')", "changed 1"},
     .bind = bind,
     .call = tuple_diff,
     .sees_nulls = true,
     .never_fails = true},
};

const tr_family tr_tuple_diff_family = {"DataFu: comparing tuples", rows, TR_COUNT(rows)};
