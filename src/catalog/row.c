#include "catalog/row.h"

#include "value/text_form.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

tr_status tr_expect_options(const tr_binding *binding, size_t least, size_t most, tr_error *err) {
    size_t given = binding->option_count;
    if (given >= least && given <= most) return TR_OK;
    size_t bound = given < least ? least : most;
    const char *side = given < least ? "at least " : "at most ";
    tr_error_set(err, "%s takes %s%zu constructor argument%s, not %zu", binding->name,
                 least == most ? "" : side, bound, bound == 1 ? "" : "s", given);
    tr_error_hint(err, "give them in a DEFINE: %s", binding->function->options);
    return TR_INVALID;
}

static tr_status refuse_option(const tr_binding *binding, size_t index, const char *what,
                               const char *expected, tr_error *err) {
    return tr_fail(err, TR_INVALID, "%s: %s must be %s, not '%s'", binding->name, what, expected,
                   binding->options[index]);
}

static const char *describe_range(tr_arena *arena, int64_t least, int64_t most) {
    if (least == INT64_MIN) return "a whole number";
    if (most == INT64_MAX)
        return tr_arena_printf(arena, "a whole number from %" PRId64 " up", least);
    return tr_arena_printf(arena, "a whole number from %" PRId64 " to %" PRId64, least, most);
}

tr_status tr_option_integer(const tr_binding *binding, size_t index, const char *what,
                            int64_t least, int64_t most, int64_t *out, tr_error *err) {
    if (index >= binding->option_count) return TR_OK;
    char *end;
    errno = 0;
    int64_t number = strtoll(binding->options[index], &end, 10);
    if (errno || *end || end == binding->options[index] || number < least || number > most)
        return refuse_option(binding, index, what, describe_range(binding->arena, least, most),
                             err);
    *out = number;
    return TR_OK;
}

tr_status tr_option_real(const tr_binding *binding, size_t index, const char *what, double *out,
                         tr_error *err) {
    if (index >= binding->option_count) return TR_OK;
    tr_value number =
        tr_value_parse(binding->arena, tr_text_of(binding->options[index]), tr_type_of(TR_DOUBLE));
    if (tr_is_null(number) || !isfinite(number.real))
        return refuse_option(binding, index, what, "a number", err);
    *out = number.real;
    return TR_OK;
}

tr_status tr_option_choice(const tr_binding *binding, size_t index, const char *what,
                           const char *const *choices, size_t *out, tr_error *err) {
    if (index >= binding->option_count) return TR_OK;
    tr_buffer listed = {.arena = binding->arena};
    tr_near_miss near = {.wanted = binding->options[index]};
    for (size_t i = 0; choices[i]; i++) {
        if (strcasecmp(choices[i], binding->options[index]) == 0) {
            *out = i;
            return TR_OK;
        }
        if (i) tr_buffer_puts(&listed, choices[i + 1] ? ", " : " or ");
        tr_buffer_printf(&listed, "'%s'", choices[i]);
        tr_near_miss_offer(&near, choices[i]);
    }
    tr_status status = refuse_option(binding, index, what, tr_buffer_string(&listed), err);
    if (near.best) tr_error_hint(err, "did you mean '%s'?", near.best);
    return status;
}

tr_status tr_option_boolean(const tr_binding *binding, size_t index, const char *what, bool *out,
                            tr_error *err) {
    static const char *const choices[] = {"false", "true", NULL};
    size_t choice = *out;
    TR_TRY(tr_option_choice(binding, index, what, choices, &choice, err));
    *out = choice == 1;
    return TR_OK;
}

const tr_type *tr_column_bag_type(tr_arena *arena, const char *name, const tr_type *type) {
    return tr_bag_type(arena, tr_tuple_type(arena, &(tr_field){name, type}, 1));
}

tr_value tr_column_bag(tr_arena *arena, const tr_value *values, size_t count) {
    tr_value *tuples = tr_new_values(arena, count);
    for (size_t i = 0; i < count; i++) tuples[i] = tr_tuple(values + i, 1);
    return tr_bag(tuples, count);
}

tr_value tr_tuple_append(tr_arena *arena, tr_value tuple, const tr_value *extra, size_t count) {
    tr_value *fields = tr_new_values(arena, tuple.size + count);
    for (size_t i = 0; i < tuple.size; i++) fields[i] = tuple.items[i];
    for (size_t i = 0; i < count; i++) fields[tuple.size + i] = extra[i];
    return tr_tuple(fields, tuple.size + count);
}

const tr_type *tr_tuple_type_append(tr_arena *arena, const tr_type *tuple, const tr_field *extra,
                                    size_t count) {
    if (tr_is_open_tuple(tuple)) return tuple;
    tr_field *fields = TR_NEW_ARRAY(arena, tr_field, tuple->field_count + count);
    for (size_t i = 0; i < tuple->field_count; i++) fields[i] = tuple->fields[i];
    for (size_t i = 0; i < count; i++) fields[tuple->field_count + i] = extra[i];
    return tr_tuple_type(arena, fields, tuple->field_count + count);
}

const tr_type *tr_rows_side_by_side(const tr_binding *binding) {
    const tr_type *row = binding->args[0].type->element;
    for (size_t i = 1; i < binding->arg_count; i++) {
        const tr_type *next = binding->args[i].type->element;
        if (tr_is_open_tuple(next)) return next;
        row = tr_tuple_type_append(binding->arena, row, next->fields, next->field_count);
    }
    return row;
}

const tr_type *tr_holding_type(tr_arena *arena, const tr_type *a, const tr_type *b) {
    if (a->kind == TR_NULL) return b;
    if (b->kind == TR_NULL || tr_type_same(a, b)) return a;
    if (a->kind != TR_TUPLE || b->kind != TR_TUPLE) return tr_type_of(TR_ANY);
    if (a->field_count != b->field_count) return tr_type_of(TR_TUPLE);
    tr_field *fields = tr_arena_copy(arena, a->fields, a->field_count * sizeof *fields);
    for (size_t i = 0; i < a->field_count; i++)
        fields[i].type = tr_holding_type(arena, fields[i].type, b->fields[i].type);
    return tr_tuple_type(arena, fields, a->field_count);
}
