#include "catalog/catalog.h"
#include "catalog/sql/items.h"
#include "catalog/sql/row.h"
#include "value/text_form.h"

#include <trotter/sampling.h>

#include <sys/random.h>

typedef struct sample {
    tr_reservoir kept;
    tr_random random;
} sample;

static tr_status start(tr_routine_call *call, void *state, const tr_value *settings) {
    sample *drawn = state;
    TR_TRY(tr_expect_between(call, "size", settings[0], 0, INT32_MAX));
    drawn->kept.size = (size_t)settings[0].integer;
    if (getentropy(&drawn->random, sizeof drawn->random) == 0) return TR_OK;
    return tr_fail(call->err, TR_IO, "the system gave no random seed");
}

static tr_status add(tr_routine_call *call, void *state, const tr_arguments *args, size_t first,
                     size_t count) {
    sample *drawn = state;
    for (size_t row = first; row < first + count; row++) {
        tr_value item = tr_column_get(&args->columns[0], row);
        double weight = tr_column_get(&args->columns[1], row).real;
        TR_TRY(tr_expect_weight(call, weight));
        if (tr_is_null(item) || weight == 0) continue;
        double priority = tr_weighted_priority(tr_random_next(&drawn->random), weight);
        if (!tr_reservoir_wants(&drawn->kept, priority)) continue;
        char room[TR_ITEM_ROOM];
        tr_text bytes = tr_item_bytes(item, room);
        TR_TRY(tr_reservoir_add(&drawn->kept, priority, bytes.data, bytes.size, call->err));
    }
    return TR_OK;
}

static tr_text kept_bytes(const tr_reservoir *kept, size_t i) {
    return (tr_text){tr_reservoir_bytes(&kept->items[i]), kept->items[i].size};
}

static tr_status finish(tr_routine_call *call, void *state, const tr_value *settings,
                        tr_value *out) {
    (void)settings;
    const tr_reservoir *kept = &((sample *)state)->kept;
    tr_value *items = tr_new_values(call->arena, kept->count);
    for (size_t i = 0; i < kept->count; i++)
        items[i] =
            tr_item_of(call->arena, call->overload->result->element->kind, kept_bytes(kept, i));
    *out = tr_bag(items, kept->count);
    return TR_OK;
}

static void release(void *state) { tr_reservoir_release(&((sample *)state)->kept); }

static tr_value save(tr_arena *arena, const void *state) {
    const tr_reservoir *kept = &((const sample *)state)->kept;
    tr_value list, *fields = tr_new_struct_list(arena, kept->count, 2, &list);
    for (size_t i = 0; i < kept->count; i++) {
        *fields++ = tr_double(kept->items[i].priority);
        *fields++ = tr_bytearray(kept_bytes(kept, i));
    }
    return list;
}

static tr_status load(tr_routine_call *call, void *state, tr_value saved) {
    for (size_t i = 0; i < saved.size; i++) {
        tr_value priority = saved.items[i].items[0], item = saved.items[i].items[1];
        if (!tr_is_item(call->overload->result->element->kind, tr_value_text(item)))
            return tr_refuse_saved(call);
        TR_TRY(tr_reservoir_add(&((sample *)state)->kept, priority.real, item.bytes, item.size,
                                call->err));
    }
    return TR_OK;
}

static const tr_reducer reservoir = {.inputs = 2,
                                     .state_size = sizeof(sample),
                                     .start = start,
                                     .add = add,
                                     .finish = finish,
                                     .release = release,
                                     .saved = "STRUCT(priority DOUBLE, item BLOB)[]",
                                     .save = save,
                                     .load = load};

static tr_status draw_positions(tr_routine_call *call, const tr_value *args, tr_value *out) {
    size_t count = args[0].size, drawable = 0;
    TR_TRY(tr_expect_between(call, "size", args[1], 0, INT64_MAX));
    double *weights = tr_arena_alloc(call->arena, count, sizeof *weights);
    tr_value *places = tr_new_values(call->arena, count);
    for (size_t i = 0; i < count; i++) {
        weights[drawable] = args[0].items[i].real;
        TR_TRY(tr_expect_weight(call, weights[drawable]));
        if (weights[drawable] > 0) places[drawable++] = tr_long((int64_t)i + 1);
    }
    size_t size = (uint64_t)args[1].integer < drawable ? (size_t)args[1].integer : drawable;
    uint32_t *drawn = tr_arena_alloc(call->arena, size, sizeof *drawn);
    /* Java's generator starts alike from seeds that are close, such as row numbers. */
    uint64_t seed = tr_mix((uint64_t)args[2].integer + 1);
    TR_TRY(tr_sample_weighted(seed, weights, drawable, size, drawn, call->err));
    tr_value *positions = tr_new_values(call->arena, size);
    for (size_t i = 0; i < size; i++) positions[i] = places[drawn[i]];
    *out = tr_bag(positions, size);
    return TR_OK;
}

/* Runs Pig's own row, so that a query and a script keep the same keys. */
static tr_status sample_keys(tr_routine_call *call, const tr_column *keys, const tr_value *args,
                             size_t first, size_t end, tr_value *out) {
    if (!(args[1].real >= 0 && args[1].real <= 1))
        return tr_fail(call->err, TR_INVALID, "the share must be from 0 to 1, not %g",
                       args[1].real);
    tr_text share = tr_value_to_text(call->arena, args[1]);
    const char *options[] = {tr_arena_string(call->arena, share.data, share.size),
                             tr_arena_string(call->arena, args[2].bytes, args[2].size)};
    tr_binding binding = {.function = tr_catalog_find("datafu.pig.sampling.SampleByKey"),
                          .name = "SampleByKey",
                          .arena = call->arena,
                          .options = options,
                          .option_count = tr_is_null(args[2]) ? 1 : 2,
                          .args = &(tr_argument){.type = tr_type_of(TR_ANY)},
                          .arg_count = 1};
    tr_call inner = {.binding = &binding, .arena = call->arena, .err = call->err};
    TR_TRY(tr_bind(&binding, call->err));
    for (size_t row = first; row < end; row++) {
        tr_value key = tr_column_get(keys, row);
        if (!tr_is_null(key)) TR_TRY(tr_invoke(&inner, &key, 1, out + row));
    }
    return TR_OK;
}

static tr_status sample_by_key(tr_routine_call *call, const tr_arguments *args, tr_value *out) {
    tr_value values[TR_MOST_PARAMETERS];
    for (size_t row = 0, end; row < args->rows; row = end) {
        end = tr_end_of_run(args, row, 1, args->count);
        if (tr_row_arguments(call, args, row, 1, values))
            TR_TRY(sample_keys(call, args->columns, values, row, end, out));
    }
    return TR_OK;
}

static const tr_routine rows[] = {
    {.name = "weighted_sample",
     .summary = "A fresh random sample of a group's items, by weight and without replacement. An "
                "item whose weight is 0 or NULL is never drawn.",
     .signatures = {"(item BIGINT, weight DOUBLE, size BIGINT) -> BIGINT[]",
                    "(item DOUBLE, weight DOUBLE, size BIGINT) -> DOUBLE[]",
                    "(item VARCHAR, weight DOUBLE, size BIGINT) -> VARCHAR[]"},
     .example = {"SELECT weighted_sample(x, w, 1) FROM (VALUES ('a', 0), ('b', 2)) t(x, w)", "[b]"},
     .reducer = &reservoir,
     .random = true},
    {.name = "weighted_positions",
     .summary = "The same as positions from 1, in the order drawn and repeatable by the seed. "
                "list_select then picks items of any type.",
     .signatures = {"(weights DOUBLE[], size BIGINT, seed BIGINT) -> BIGINT[]"},
     .example = {"SELECT list_select(['a', 'b', 'c'], weighted_positions([0, 1, 1e9], 2, 7))",
                 "[c, b]"},
     .call = draw_positions},
    {.name = "sample_by_key",
     .summary = "Whether the key is in a share of all keys. Every table and every run keeps the "
                "same keys, which are those that DataFu's SampleByKey keeps.",
     .signatures = {"(key ANY, share DOUBLE, salt VARCHAR = NULL) -> BOOLEAN"},
     .example = {"SELECT count(*) FROM range(1000) t(id) WHERE sample_by_key(id, 0.1)", "118"},
     .call_batch = sample_by_key},
};

const tr_routine_family tr_sampling_routines = {"SQL: sampling", rows, TR_COUNT(rows)};
