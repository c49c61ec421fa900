/* The catalog row that stands for a user's function. */
#include "base/memory.h"
#include "catalog/signature.h"
#include "udf/cache_files.h"
#include "udf/packed.h"
#include "udf/schema.h"
#include "udf/values.h"
#include "udf/worker.h"

#include <limits.h>

static const tr_udf *udf_of(const tr_binding *binding) { return (const tr_udf *)binding->function; }

static tr_value site_of(const tr_binding *binding, tr_arena *arena) {
    return tr_udf_site(udf_of(binding), arena, binding->options, binding->option_count);
}

static bool has_spread(const tr_binding *binding) {
    for (size_t i = 0; i < binding->arg_count; i++)
        if (binding->args[i].spread) return true;
    return false;
}

static const tr_type *input_type(const tr_binding *binding, tr_arena *arena) {
    tr_field *fields = TR_NEW_ARRAY(arena, tr_field, binding->arg_count);
    for (size_t i = 0; i < binding->arg_count; i++)
        fields[i] = (tr_field){binding->args[i].name, binding->args[i].type};
    return tr_tuple_type(arena, fields, binding->arg_count);
}

/* The arguments of `bind` and `open`. As in Pig, a star over unknown fields leaves no schema. */
static tr_value describe_call(const tr_binding *binding, tr_arena *arena) {
    tr_value *parts = tr_new_values(arena, 3);
    parts[0] = site_of(binding, arena);
    parts[1] = tr_int((int32_t)binding->overload);
    parts[2] = has_spread(binding) ? tr_null() : tr_schema_value(arena, input_type(binding, arena));
    return tr_tuple(parts, 3);
}

typedef struct fit {
    const tr_type **types; /* NULL if the arguments do not fit */
    unsigned cost;
} fit;

static fit fit_overload(const tr_binding *binding, const tr_type *params, bool repeats) {
    size_t count = params->field_count, given = binding->arg_count;
    if (repeats && count ? given + 1 < count : given != count) return (fit){0};
    fit result = {.types = TR_NEW_ARRAY(binding->arena, const tr_type *, given)};
    for (size_t i = 0; i < given; i++) {
        const tr_type *wanted = params->fields[i < count ? i : count - 1].type;
        const tr_type *type = binding->args[i].type;
        if (wanted->kind == TR_BYTEARRAY && !tr_is_untyped(type->kind)) return (fit){0};
        result.types[i] =
            tr_fit_type(binding->arena, type, tr_loosen(binding->arena, wanted), &result.cost);
        if (!result.types[i]) return (fit){0};
    }
    return result;
}

/* Each overload is (parameters, whether the last repeats). A function with none takes anything. */
static tr_status choose_overload(tr_binding *binding, tr_value overloads, tr_error *err) {
    if (overloads.size == 0 || has_spread(binding)) return TR_OK;
    tr_buffer taken = {.arena = binding->arena};
    fit best = {.cost = UINT_MAX};
    for (size_t i = 0; i < overloads.size; i++) {
        const tr_type *params;
        TR_TRY(tr_schema_of_value(binding->arena, overloads.items[i].items[0], &params, err));
        tr_buffer_puts(&taken, i ? " or " : "");
        tr_type_print(&taken, params);
        fit attempt = fit_overload(binding, params, overloads.items[i].items[1].boolean);
        if (!attempt.types || attempt.cost >= best.cost) continue;
        best = attempt;
        binding->overload = i + 1;
    }
    for (size_t i = 0; best.types && i < binding->arg_count; i++)
        binding->args[i].type = best.types[i];
    if (best.types) return TR_OK;
    tr_error_set(err, "it cannot take %s",
                 tr_type_name(binding->arena, input_type(binding, binding->arena)));
    tr_error_hint(err, "it takes %s", tr_buffer_string(&taken));
    return TR_INVALID;
}

static tr_status settle_types(tr_binding *binding, tr_error *err) {
    const tr_udf *udf = udf_of(binding);
    tr_arena *arena = binding->arena;
    tr_value overloads, bound;
    TR_TRY(
        tr_udf_ask(udf, arena, "overloads", TR_TUPLE_OF(site_of(binding, arena)), &overloads, err));
    TR_TRY(choose_overload(binding, overloads, err));
    TR_TRY(tr_udf_ask(udf, arena, "bind", describe_call(binding, arena), &bound, err));
    const tr_type *schema;
    TR_TRY(tr_schema_of_value(arena, bound.items[0], &schema, err));
    schema = tr_loosen(arena, schema);
    if (schema->field_count == 1) binding->result = schema->fields[0];
    else if (schema->field_count) binding->result = (tr_field){.type = schema};
    if (!tr_is_null(bound.items[1])) udf->scope.host->context = bound.items[1];
    return tr_note_cache_files(&udf->scope, bound.items[2], err);
}

static tr_status bind(tr_binding *binding, tr_error *err) {
    tr_status status = settle_types(binding, err);
    if (status != TR_OK) tr_error_prefix(err, "%s: ", binding->name);
    return status;
}

static tr_status open_function(tr_call *call) {
    if (!call->state) call->state = tr_alloc_zeroed(1, sizeof(tr_remote));
    tr_remote *remote = call->state;
    if (!remote) return tr_no_memory(call->err);
    if (remote->worker) return TR_OK;
    return tr_remote_open(udf_of(call->binding), call->arena, "open",
                          describe_call(call->binding, call->arena), remote, call->err);
}

static tr_value columns_of(tr_call *call, const tr_value *args, size_t rows) {
    size_t width = call->binding->arg_count;
    tr_value *columns = tr_new_values(call->arena, width);
    for (size_t i = 0; i < width; i++) {
        tr_value *items = tr_new_values(call->arena, rows);
        for (size_t row = 0; row < rows; row++) items[row] = args[row * width + i];
        columns[i] = tr_bag(items, rows);
        if (tr_may_hold_datetime(call->binding->args[i].type))
            columns[i] = tr_with_offsets(call->arena, columns[i]);
        if (udf_of(call->binding)->language->takes_packed_columns)
            columns[i] = tr_pack_column(call->arena, columns[i]);
    }
    return tr_tuple(columns, width);
}

static tr_value spreads_of(tr_call *call) {
    tr_value *flags = tr_new_values(call->arena, call->binding->arg_count);
    for (size_t i = 0; i < call->binding->arg_count; i++)
        flags[i] = tr_boolean(call->binding->args[i].spread);
    return tr_tuple(flags, call->binding->arg_count);
}

/* The reply to `call` and `finish` is (results, the count of warnings, the first of them). */
static tr_status run(tr_call *call, const char *verb, tr_value arguments, tr_value *results) {
    tr_value reply;
    TR_TRY(tr_remote_ask(call->state, call->arena, verb, arguments, &reply, call->err));
    *results = reply.items[0];
    for (int64_t left = reply.items[1].integer; left > 0; left--)
        tr_call_warn(call, "%s: %.*s", call->binding->name,
                     TR_TEXT_ARGS(tr_value_text(reply.items[2])));
    return TR_OK;
}

static tr_status call_batch(tr_call *call, const tr_value *args, size_t rows, tr_value *out) {
    TR_TRY(open_function(call));
    tr_value results;
    TR_TRY(run(call, "call",
               TR_TUPLE_OF(tr_int((int32_t)rows), spreads_of(call), columns_of(call, args, rows)),
               &results));
    tr_unpack_column(results, rows, out);
    for (size_t row = 0; row < rows; row++)
        TR_TRY(tr_conform(call->arena, &out[row], call->binding->result.type, call->err));
    return TR_OK;
}

static tr_status finish(tr_call *call) {
    return run(call, "finish", tr_tuple(NULL, 0), &(tr_value){0});
}

static void close_function(void *state) {
    tr_remote_close(state);
    tr_free(state);
}

const tr_function tr_udf_function_model = {
    .options = "those of its constructor",
    .signatures = {"(argument:any?...) -> any"},
    .bind = bind,
    .call_batch = call_batch,
    .finish = finish,
    .close = close_function,
    .sees_nulls = true,
    .impure = true,
};
