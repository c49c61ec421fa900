/* Over, which checks its arguments and runs a window function, and Stitch. */
#include "catalog/piggybank/window.h"
#include "catalog/row.h"
#include "catalog/signature.h"
#include "value/cast.h"

#include <strings.h>

enum { BAG, FUNCTION, BEFORE, AFTER, FIRST_EXTRA };

typedef struct over_settings {
    const tr_window_function *function;
    const tr_type *input;
} over_settings;

static tr_kind kind_named(tr_text name) {
    for (tr_kind kind = TR_BOOLEAN; kind <= TR_MAP; kind++)
        if (strlen(tr_kind_name(kind)) == name.size &&
            strncasecmp(tr_kind_name(kind), name.data, name.size) == 0)
            return kind;
    return TR_NULL;
}

/* The kind in which an aggregate works on the kind in its name; TR_NULL if it cannot. */
static tr_kind working_kind(const char *aggregate, tr_kind named) {
    if (named == TR_BYTEARRAY) return TR_DOUBLE;
    bool compares = strcmp(aggregate, "min") == 0 || strcmp(aggregate, "max") == 0;
    if (compares) return tr_is_complex(named) ? TR_NULL : named;
    if (named == TR_BIGDECIMAL || named == TR_BIGINTEGER) return TR_BIGDECIMAL;
    if (!tr_is_number(named)) return TR_NULL;
    return tr_is_integer(named) && strcmp(aggregate, "sum") == 0 ? TR_LONG : TR_DOUBLE;
}

static tr_status find_function(const tr_binding *binding, over_settings *out, tr_error *err) {
    const tr_value *constant = binding->args[FUNCTION].constant;
    if (!constant || constant->kind != TR_CHARARRAY)
        return tr_fail(err, TR_INVALID, "%s needs the function's name in quotes", binding->name);
    const char *name = tr_arena_string(binding->arena, constant->bytes, constant->size);
    size_t stem = strcspn(name, "(");
    const char *type_name = name + stem + (name[stem] != '\0');
    tr_kind named = kind_named((tr_text){type_name, strcspn(type_name, ")")});
    tr_buffer known = {.arena = binding->arena};
    for (const tr_window_function *each = tr_window_functions; each->name; each++) {
        tr_buffer_printf(&known, "%s%s%s", known.size ? ", " : "", each->name,
                         each->typed ? "(TYPE)" : "");
        if (strlen(each->name) != stem || strncasecmp(each->name, name, stem) != 0) continue;
        out->function = each;
        if (!each->typed) return TR_OK;
        out->input = tr_type_of(working_kind(each->name, named));
        if (out->input->kind != TR_NULL) return TR_OK;
    }
    tr_error_set(err, "%s has no function '%s'", binding->name, name);
    tr_error_hint(err, "it has %s", tr_buffer_string(&known));
    return TR_INVALID;
}

/* Refuses a column that would lose something in the aggregate's type. */
static tr_status check_column(const tr_binding *binding, const over_settings *settings,
                              tr_error *err) {
    const tr_type *column = tr_field_type(binding->args[BAG].type->element, 0);
    unsigned cost = 0;
    if (tr_fit_type(binding->arena, column, settings->input, &cost)) return TR_OK;
    const char *kind = tr_kind_name(column->kind);
    tr_error_set(err, "%s: the bag's first field is %s, which the function's type cannot hold",
                 binding->name, kind);
    tr_error_hint(err, "name its own type, as in 'max(%s)'", kind);
    return TR_INVALID;
}

static const char *result_name(const tr_binding *binding) {
    if (binding->option_count == 0) return NULL;
    const char *declared = binding->options[0], *colon = strchr(declared, ':');
    if (colon) return tr_arena_string(binding->arena, declared, (size_t)(colon - declared));
    if (strcasecmp(declared, "true") != 0) return "result";
    const tr_type *tuple = binding->args[BAG].type->element;
    const char *source = tuple->field_count ? tuple->fields[0].name : NULL;
    return source ? tr_arena_printf(binding->arena, "%s_over", source) : NULL;
}

/* Pig leaves the values as they are, whatever the DEFINE says. So it only types untyped ones. */
static const tr_type *result_type(const tr_binding *binding, const over_settings *settings) {
    if (settings->function->result != TR_NULL) return tr_type_of(settings->function->result);
    if (binding->option_count == 0 || !tr_is_untyped(settings->input->kind)) return settings->input;
    const char *colon = strchr(binding->options[0], ':');
    tr_kind declared = kind_named(tr_text_of(colon ? colon + 1 : binding->options[0]));
    return declared == TR_NULL ? settings->input : tr_type_of(declared);
}

static tr_status refuse_missing_extra(const tr_binding *binding, const tr_window_function *function,
                                      tr_error *err) {
    const char *needed =
        function->extras == TR_BUCKET_COUNT ? "a count of buckets" : "the ordering fields' numbers";
    tr_error_set(err, "%s: '%s' needs %s after the frame", binding->name, function->name, needed);
    tr_error_hint(err, "as in %s(items, '%s', -1, -1, 1)", binding->name, function->name);
    return TR_INVALID;
}

/* The default of lead or lag stands among the values, so both take one type. */
static void share_type(tr_arena *arena, const tr_type **values, const tr_type **fallback) {
    bool numbers = tr_is_number((*values)->kind) && tr_is_number((*fallback)->kind);
    *values = *fallback = (numbers ? tr_type_merge : tr_holding_type)(arena, *values, *fallback);
}

static tr_status bind_extras(tr_binding *binding, over_settings *settings, tr_error *err) {
    tr_window_extras extras = settings->function->extras;
    if (extras == TR_NO_EXTRAS) return TR_OK;
    if (binding->arg_count <= FIRST_EXTRA && extras != TR_OFFSET_AND_DEFAULT)
        return refuse_missing_extra(binding, settings->function, err);
    for (size_t i = FIRST_EXTRA; i < binding->arg_count; i++) {
        if (extras == TR_OFFSET_AND_DEFAULT && i > FIRST_EXTRA)
            share_type(binding->arena, &settings->input, &binding->args[i].type);
        else if (binding->args[i].type->kind != TR_INT)
            return tr_fail(err, TR_INVALID, "argument %zu of %s must be an int", i + 1,
                           binding->name);
    }
    return TR_OK;
}

static tr_status bind_over(tr_binding *binding, tr_error *err) {
    over_settings *settings = TR_NEW(binding->arena, over_settings,
                                     .input = tr_field_type(binding->args[BAG].type->element, 0));
    binding->settings = settings;
    TR_TRY(tr_expect_options(binding, 0, 1, err));
    TR_TRY(find_function(binding, settings, err));
    TR_TRY(check_column(binding, settings, err));
    TR_TRY(bind_extras(binding, settings, err));
    binding->result.type =
        tr_column_bag_type(binding->arena, result_name(binding), result_type(binding, settings));
    return TR_OK;
}

static tr_status read_reach(tr_call *call, const tr_value *args, size_t index, size_t *reach) {
    if (index >= call->binding->arg_count) return TR_OK;
    if (tr_is_null(args[index]) || args[index].integer < -1)
        return tr_fail(call->err, TR_INVALID, "a frame reaches 0 or more rows, or -1 for all");
    *reach = args[index].integer == -1 ? SIZE_MAX : (size_t)args[index].integer;
    return TR_OK;
}

static tr_status check_extras(const tr_window *window, tr_window_extras extras) {
    size_t width = window->call->binding->args[BAG].type->element->field_count;
    if (extras == TR_BUCKET_COUNT && (!window->extra_count || window->extra[0].integer < 1))
        return tr_fail(window->call->err, TR_INVALID, "'ntile' needs at least one bucket");
    for (size_t i = 0; extras == TR_FIELD_NUMBERS && i < window->extra_count; i++) {
        int64_t field = window->extra[i].integer;
        if (field < 0 || (width && field >= (int64_t)width))
            return tr_fail(window->call->err, TR_INVALID,
                           "the bag's tuples have no field %d, counting from 0", (int)field);
    }
    return TR_OK;
}

static tr_status over(tr_call *call, const tr_value *args, tr_value *out) {
    if (tr_is_null(args[BAG])) return TR_OK;
    const over_settings *settings = call->binding->settings;
    size_t count = args[BAG].size, arg_count = call->binding->arg_count;
    tr_value *values = tr_new_values(call->arena, count),
             *results = tr_new_values(call->arena, count);
    tr_window window = {call, args[BAG].items, values, count, .before = SIZE_MAX};
    if (arg_count > FIRST_EXTRA) {
        window.extra = args + FIRST_EXTRA;
        window.extra_count = arg_count - FIRST_EXTRA;
    }
    TR_TRY(read_reach(call, args, BEFORE, &window.before));
    TR_TRY(read_reach(call, args, AFTER, &window.after));
    TR_TRY(check_extras(&window, settings->function->extras));
    for (size_t i = 0; i < count; i++)
        values[i] =
            tr_value_cast(call->arena, tr_value_field(window.tuples[i], 0), settings->input);
    TR_TRY(settings->function->compute(&window, results));
    const tr_type *declared = call->binding->result.type->element->fields[0].type;
    for (size_t i = 0; i < count; i++)
        results[i] = tr_value_cast(call->arena, results[i], declared);
    *out = tr_column_bag(call->arena, results, count);
    return TR_OK;
}

static tr_status bind_stitch(tr_binding *binding, tr_error *err) {
    (void)err;
    binding->result.type = tr_bag_type(binding->arena, tr_rows_side_by_side(binding));
    return TR_OK;
}

/* Past the end of a bag, its columns hold nulls. */
static size_t width_at(const tr_call *call, const tr_value *bags, size_t bag, size_t row) {
    size_t declared = call->binding->args[bag].type->element->field_count;
    return declared || row >= bags[bag].size ? declared : bags[bag].items[row].size;
}

static tr_status stitch(tr_call *call, const tr_value *args, tr_value *out) {
    tr_value *tuples = tr_new_values(call->arena, args[0].size);
    for (size_t row = 0; row < args[0].size; row++) {
        size_t width = 0;
        for (size_t bag = 0; bag < call->binding->arg_count; bag++)
            width += width_at(call, args, bag, row);
        tr_value *next = tr_new_values(call->arena, width);
        tuples[row] = tr_tuple(next, width);
        for (size_t bag = 0; bag < call->binding->arg_count; bag++) {
            tr_value tuple = row < args[bag].size ? args[bag].items[row] : tr_null();
            for (size_t i = 0, end = width_at(call, args, bag, row); i < end; i++)
                *next++ = tr_value_field(tuple, i);
        }
    }
    *out = tr_bag(tuples, args[0].size);
    return TR_OK;
}

static const tr_function rows[] = {
    {.names = {TR_PIGGYBANK "Over"},
     .summary = "A bag with a window function's value for each tuple of an ordered bag. The frame "
                "reaches `before` rows back and `after` rows on, where -1 is all; by default it "
                "runs from the first row to the current one. The functions of the first field are "
                "`count`, `sum(TYPE)`, `avg(TYPE)`, `min(TYPE)`, `max(TYPE)`, `first_value`, "
                "`last_value`, and `lead` and `lag`, which may take an offset and a default. The "
                "others are `row_number`, `cume_dist`, `ntile` with a count of buckets, and "
                "`rank`, `dense_rank` and `percent_rank` with the numbers of the ordering fields.",
     .options = "the result's 'type' or 'name:type', or 'true' to name it after the first field",
     .signatures =
         {"(items:bag, function:chararray, before:int?, after:int?, extra:any?...) -> bag"},
     .example = {"'long'", "F({(3), (5), (4)}, 'sum(int)', 1, 0)", "{(3),(8),(9)}"},
     .bind = bind_over,
     .call = over,
     .sees_nulls = true},
    {.names = {TR_PIGGYBANK "Stitch"},
     .summary =
         "Each tuple of the first bag, followed by the fields of the tuples at the same place "
         "in the others.",
     .signatures = {"(items:bag...) -> stitched:bag"},
     .example = {"", "F({('a'), ('b')}, {(1), (2)})", "{(a,1),(b,2)}"},
     .bind = bind_stitch,
     .call = stitch,
     .never_fails = true},
};

const tr_family tr_window_family = {"Window functions", rows, TR_COUNT(rows)};
