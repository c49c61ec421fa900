#include "catalog/datafu/numbers.h"
#include "catalog/datafu/shapes.h"
#include "value/encoding.h"
#include "value/text_form.h"

#include <trotter/quantiles.h>
#include <trotter/sampling.h>

#include <inttypes.h>

static tr_value uniform_sample(tr_call *call, tr_value bag, uint64_t size) {
    if (size >= bag.size) return bag;
    uint32_t *positions = tr_arena_alloc(call->arena, size, sizeof *positions);
    tr_sample_uniform(tr_random_next(&call->random), bag.size, size, positions);
    return tr_pick(call->arena, bag.items, positions, size);
}

typedef struct reservoir_plan {
    int64_t size;
    int64_t weight_at; /* negative for equal weights */
} reservoir_plan;

static tr_status check_weight_position(const tr_binding *binding, int64_t at, tr_error *err) {
    const tr_type *row = tr_row_type(binding, 0);
    if (at < 0 || (row->field_count && (uint64_t)at >= row->field_count))
        return tr_fail(err, TR_INVALID,
                       "%s: the tuples have no weight at position %" PRId64 ", counting from 0",
                       binding->name, at);
    return tr_expect_number(binding, "the weight", tr_field_type(row, (size_t)at), err);
}

enum { UNIFORM, WEIGHTED };

static tr_status bind_reservoir(tr_binding *binding, tr_error *err) {
    size_t options = binding->function->variant == WEIGHTED ? 2 : 1;
    reservoir_plan *plan = binding->settings = TR_NEW(binding->arena, reservoir_plan, 0, -1);
    tr_give_bag_of(binding, tr_row_type(binding, 0));
    TR_TRY(tr_expect_options(binding, options, options, err));
    TR_TRY(tr_option_integer(binding, 0, "the size", 0, INT32_MAX, &plan->size, err));
    TR_TRY(tr_option_integer(binding, 1, "the weight's position", 0, INT64_MAX, &plan->weight_at,
                             err));
    return plan->weight_at < 0 ? TR_OK : check_weight_position(binding, plan->weight_at, err);
}

static tr_status sample_of_size(tr_call *call, const tr_value *args, tr_value *out) {
    const reservoir_plan *plan = call->binding->settings;
    *out = uniform_sample(call, args[0], (uint64_t)plan->size);
    return TR_OK;
}

static tr_reservoir *sized(const tr_call *call, tr_reservoir *reservoir) {
    const reservoir_plan *plan = call->binding->settings;
    reservoir->size = (size_t)plan->size;
    return reservoir;
}

static tr_status draw_priority(tr_call *call, tr_value tuple, double *out) {
    const reservoir_plan *plan = call->binding->settings;
    if (plan->weight_at < 0) {
        *out = tr_random_uniform(&call->random);
        return TR_OK;
    }
    double weight;
    if (!tr_number_of(call->arena, tr_value_field(tuple, (size_t)plan->weight_at), &weight) ||
        !(weight > 0)) {
        tr_text text = tr_value_to_text(call->arena, tuple);
        tr_error_set(call->err, "the weight of %.*s is not a number above 0", TR_TEXT_ARGS(text));
        tr_error_hint(call->err, "FILTER such tuples out first");
        return TR_INVALID;
    }
    *out = tr_weighted_priority(tr_random_next(&call->random), weight);
    return TR_OK;
}

static tr_status add_candidates(tr_call *call, void *state, const tr_value *tuples, size_t count) {
    tr_reservoir *reservoir = sized(call, state);
    char room[256]; /* most tuples fit, and then take nothing from the arena */
    tr_buffer encoded = {call->arena, room, 0, sizeof room};
    for (size_t i = 0; i < count; i++) {
        double priority;
        TR_TRY(draw_priority(call, tuples[i], &priority));
        if (!tr_reservoir_wants(reservoir, priority)) continue;
        encoded.size = 0;
        tr_value_encode(&encoded, tuples[i]);
        TR_TRY(tr_reservoir_add(reservoir, priority, encoded.data, encoded.size, call->err));
    }
    return TR_OK;
}

static tr_status merge_candidates(tr_call *call, void *reservoir, void *other) {
    return tr_reservoir_merge(sized(call, reservoir), other, call->err);
}

static tr_status finish_candidates(tr_call *call, void *state, tr_value *out) {
    tr_reservoir *reservoir = state;
    tr_reservoir_sort(reservoir);
    tr_value *rows = tr_new_values(call->arena, reservoir->count);
    for (size_t i = 0; i < reservoir->count; i++) {
        const struct tr_reservoir_item *item = &reservoir->items[i];
        const char *bytes = tr_arena_copy(call->arena, tr_reservoir_bytes(item), item->size);
        rows[i] = tr_value_decode(call->arena, (tr_text){bytes, item->size});
    }
    *out = tr_bag(rows, reservoir->count);
    return TR_OK;
}

static void release_candidates(void *reservoir) { tr_reservoir_release(reservoir); }

static const tr_aggregate candidates = {sizeof(tr_reservoir), add_candidates, merge_candidates,
                                        finish_candidates, release_candidates};

/* The share is the shortest decimal that gives the double, so that 0.07 of 100 is 7. */
static tr_status read_share(tr_arena *arena, tr_value share, tr_fraction *out, tr_error *err) {
    tr_text text = tr_value_to_text(arena, share);
    if (tr_fraction_parse(tr_arena_string(arena, text.data, text.size), out)) return TR_OK;
    return tr_fail(err, TR_INVALID, "the share must be from 0 to 1, not %.*s", TR_TEXT_ARGS(text));
}

static tr_status bind_share(tr_binding *binding, tr_error *err) {
    tr_give_bag_of(binding, tr_row_type(binding, 0));
    TR_TRY(tr_expect_options(binding, binding->arg_count == 1, binding->arg_count == 1, err));
    double share = 0;
    TR_TRY(tr_option_real(binding, 0, "the share", &share, err));
    if (binding->arg_count > 1 && !binding->args[1].constant) return TR_OK;
    tr_value given = binding->arg_count > 1 ? *binding->args[1].constant : tr_double(share);
    if (tr_is_null(given)) return TR_OK;
    binding->settings = TR_NEW_ARRAY(binding->arena, tr_fraction, 1);
    tr_status status = read_share(binding->arena, given, binding->settings, err);
    if (status != TR_OK) tr_error_prefix(err, "%s: ", binding->name);
    return status;
}

static tr_status sample_share(tr_call *call, const tr_value *args, tr_value *out) {
    const tr_fraction *fixed = call->binding->settings;
    tr_fraction share;
    if (fixed) share = *fixed;
    else TR_TRY(read_share(call->arena, args[1], &share, call->err));
    *out = uniform_sample(call, args[0], tr_fraction_ceiling(share, args[0].size));
    return TR_OK;
}

static tr_status bind_weighted(tr_binding *binding, tr_error *err) {
    tr_give_bag_of(binding, tr_row_type(binding, 0));
    binding->settings = TR_NEW_ARRAY(binding->arena, int64_t, 1);
    TR_TRY(tr_expect_options(binding, 0, 1, err));
    TR_TRY(tr_option_integer(binding, 0, "the seed", INT64_MIN, INT64_MAX, binding->settings, err));
    const tr_value *at = binding->args[1].constant;
    return at && tr_is_integer(at->kind) ? check_weight_position(binding, at->integer, err) : TR_OK;
}

static tr_status read_weights(tr_call *call, tr_value bag, int64_t at, double *weights) {
    for (size_t i = 0; i < bag.size; i++) {
        if (at < 0 || at >= bag.items[i].size)
            return tr_fail(call->err, TR_INVALID, "a tuple has no weight at position %" PRId64, at);
        if (!tr_number_of(call->arena, bag.items[i].items[at], &weights[i])) weights[i] = 0;
    }
    return TR_OK;
}

static tr_status sample_weighted(tr_call *call, const tr_value *args, tr_value *out) {
    const tr_binding *binding = call->binding;
    tr_value bag = args[0], limit = binding->arg_count > 2 ? args[2] : tr_long(bag.size);
    if (tr_is_null(args[1]) || tr_is_null(limit)) return TR_OK;
    size_t size = limit.integer < 0          ? 0
                  : limit.integer < bag.size ? (size_t)limit.integer
                                             : bag.size;
    double *weights = tr_arena_alloc(call->arena, bag.size, sizeof *weights);
    uint32_t *positions = tr_arena_alloc(call->arena, size, sizeof *positions);
    const int64_t *given = binding->settings;
    uint64_t seed = binding->option_count ? (uint64_t)*given : tr_random_next(&call->random);
    TR_TRY(read_weights(call, bag, args[1].integer, weights));
    TR_TRY(tr_sample_weighted(seed, weights, bag.size, size, positions, call->err));
    *out = tr_pick(call->arena, bag.items, positions, size);
    return TR_OK;
}

static const tr_function rows[] = {
    {.names = {"datafu.pig.sampling.ReservoirSample"},
     .summary = "A uniform sample of a given size, without replacement.",
     .options = "'size'",
     .signatures = {"(items:bag) -> bag"},
     .example = {"'2'", "SIZE(F({(1), (2), (3)}))", "2"},
     .bind = bind_reservoir,
     .call = sample_of_size,
     .sketch = &candidates,
     .never_fails = true,
     .random = true},
    {.names = {"datafu.pig.sampling.WeightedReservoirSample"},
     .summary = "A sample of a given size, by weight and without replacement.",
     .options = "'size', 'position of the weight, from 0'",
     .signatures = {"(items:bag) -> bag"},
     .example = {"'1', '1'", "F({('rare', 1e-30), ('sure', 1.0)})", "{(sure,1.0)}"},
     .variant = WEIGHTED,
     .bind = bind_reservoir,
     .sketch = &candidates,
     .random = true},
    {.names = {"datafu.pig.sampling.SimpleRandomSample"},
     .summary = "A uniform sample of exactly a share of the tuples, rounded up.",
     .options = "['share'], in place of the second argument",
     .signatures = {"(items:bag, share:double?, lower_bound:long?) -> bag"},
     .example = {"", "SIZE(F({(1), (2), (3)}, 0.5))", "2"},
     .bind = bind_share,
     .call = sample_share,
     .random = true},
    {.names = {"datafu.pig.sampling.WeightedSample", "datafu.pig.bags.WeightedSample"},
     .summary = "Draws the tuples one by one, each by its weight among those left.",
     .options = "['seed']",
     .signatures = {"(items:bag, weight_position:int, limit:long?) -> bag"},
     .example = {"'7'", "F({('a', 1), ('b', 100), ('c', 10)}, 1, 2)", "{(b,100),(c,10)}"},
     .bind = bind_weighted,
     .call = sample_weighted,
     .sees_nulls = true,
     .random = true},
};

const tr_family tr_sampling_family = {"DataFu: sampling", rows, TR_COUNT(rows)};
