/* Finding the tuples of one bag that are alike. */
#include "catalog/datafu/keys.h"
#include "catalog/datafu/shapes.h"
#include "value/encoding.h"
#include "value/key.h"

#include <stdlib.h>

typedef struct key_fields {
    size_t *positions;
    size_t count;
} key_fields;

static key_fields *new_key_fields(tr_binding *binding, size_t count) {
    size_t *positions = TR_NEW_ARRAY(binding->arena, size_t, count);
    return binding->settings = TR_NEW(binding->arena, key_fields, positions, count);
}

/* Stores each tuple's key in `keys`, and numbers them. */
static tr_numbered_bags number_by_fields(tr_call *call, tr_value bag, tr_value *keys) {
    const key_fields *by = call->binding->settings;
    for (size_t i = 0; i < bag.size; i++)
        keys[i] = tr_project(call->arena, bag.items[i], by->positions, by->count);
    return tr_number_keys(call->arena, keys, TR_NEW(call->arena, size_t, bag.size), 1);
}

static tr_status bind_group(tr_binding *binding, tr_error *err) {
    TR_TRY(tr_expect_schema(binding, 1, err));
    const tr_type *named = tr_row_type(binding, 1);
    key_fields *by = new_key_fields(binding, named->field_count);
    tr_field *keys = TR_NEW_ARRAY(binding->arena, tr_field, by->count);
    for (size_t i = 0; i < by->count; i++) {
        if (!named->fields[i].name)
            return tr_fail(err, TR_INVALID, "%s: the key fields need names", binding->name);
        TR_TRY(tr_locate_field(binding, 0, named->fields[i].name, &by->positions[i], err));
        keys[i] = tr_row_type(binding, 0)->fields[by->positions[i]];
    }
    const tr_type *key =
        by->count == 1 ? keys->type : tr_tuple_type(binding->arena, keys, by->count);
    tr_field fields[] = {{"group", key}, {binding->args[0].name, binding->args[0].type}};
    tr_give_bag_with(binding, fields, 2);
    binding->arg_count = 1;
    binding->group_fields = by->positions;
    binding->group_field_count = by->count;
    return TR_OK;
}

/* As GROUP orders its keys, since the planner may put one in place of the call. */
static int by_key(const void *left, const void *right, void *fields) {
    const tr_value *a = ((const tr_value *)left)->items, *b = ((const tr_value *)right)->items;
    size_t count = ((const key_fields *)fields)->count;
    if (count > 1) a = a->items, b = b->items;
    int order = 0;
    for (size_t i = 0; i < count && order == 0; i++)
        order = tr_is_null(a[i]) || tr_is_null(b[i]) ? tr_is_null(a[i]) - tr_is_null(b[i])
                                                     : tr_value_compare(a[i], b[i]);
    return order;
}

static tr_status group(tr_call *call, const tr_value *args, tr_value *out) {
    tr_value *keys = tr_new_values(call->arena, args[0].size);
    tr_numbered_bags numbered = number_by_fields(call, args[0], keys);
    size_t count = numbered.key_count;
    uint32_t *positions = tr_arena_alloc(call->arena, args[0].size, sizeof *positions);
    uint32_t *ends = tr_arena_alloc(call->arena, count, sizeof *ends);
    tr_bags_group(&numbered, positions, ends);
    const tr_value *grouped = tr_pick(call->arena, args[0].items, positions, args[0].size).items;
    tr_value *rows = tr_new_values(call->arena, count);
    tr_value *fields = tr_new_values(call->arena, 2 * count);
    for (size_t i = 0, start = 0; i < count; start = ends[i++], fields += 2) {
        fields[0] = keys[positions[start]];
        fields[1] = tr_bag(grouped + start, ends[i] - start);
        rows[i] = tr_tuple(fields, 2);
    }
    qsort_r(rows, count, sizeof *rows, by_key, call->binding->settings);
    *out = tr_bag(rows, count);
    return TR_OK;
}

static tr_status bind_distinct_by(tr_binding *binding, tr_error *err) {
    TR_TRY(tr_expect_options(binding, 1, SIZE_MAX, err));
    key_fields *by = new_key_fields(binding, binding->option_count);
    for (size_t i = 0; i < by->count; i++) {
        int64_t position = 0;
        TR_TRY(tr_option_integer(binding, i, "a position", 0, INT64_MAX, &position, err));
        by->positions[i] = (size_t)position;
    }
    tr_give_bag_of(binding, tr_row_type(binding, 0));
    return TR_OK;
}

static tr_status distinct_by(tr_call *call, const tr_value *args, tr_value *out) {
    tr_value *rows = tr_new_values(call->arena, args[0].size);
    tr_numbered_bags numbered = number_by_fields(call, args[0], rows);
    size_t count = 0;
    for (size_t i = 0; i < args[0].size; i++)
        if (numbered.numbers[i] == count) rows[count++] = args[0].items[i];
    *out = tr_bag(rows, count);
    return TR_OK;
}

static tr_status bind_count_each(tr_binding *binding, tr_error *err) {
    static const char *const choices[] = {"flatten", NULL};
    size_t choice;
    TR_TRY(tr_expect_options(binding, 0, 1, err));
    TR_TRY(tr_option_choice(binding, 0, "the argument", choices, &choice, err));
    const tr_type *row = tr_row_type(binding, 0);
    tr_field fields[] = {{"tuple_schema", row}, {"count", tr_type_of(TR_INT)}};
    if (binding->option_count)
        tr_give_bag_of(binding, tr_tuple_type_append(binding->arena, row, &fields[1], 1));
    else tr_give_bag_with(binding, fields, 2);
    return TR_OK;
}

static tr_status add_each(tr_call *call, void *seen, const tr_value *tuples, size_t count) {
    return tr_count_values(call, seen, tr_value_encode, tuples, count);
}

/* Tuples were counted by their encodings. This adds up those that are equal all the same. */
static size_t combine_equal(tr_arena *arena, tr_value *tuples, uint64_t *counts, size_t count) {
    const uint32_t *numbers = tr_number_keys(arena, tuples, &count, 1).numbers;
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] < distinct) counts[numbers[i]] += counts[i];
        else {
            tuples[distinct] = tuples[i];
            counts[distinct++] = counts[i];
        }
    }
    return distinct;
}

static tr_status finish_each(tr_call *call, void *state, tr_value *out) {
    tr_dictionary *seen = state;
    TR_TRY(tr_dictionary_settle(seen, call->err));
    size_t distinct = seen->count;
    tr_value *rows = tr_decode_keys(call->arena, seen);
    uint64_t *counts = tr_counts_of(call->arena, seen);
    tr_dictionary_release(seen); /* so that the next group reuses its memory */
    if (!tr_has_one_encoding(tr_row_type(call->binding, 0)))
        distinct = combine_equal(call->arena, rows, counts, distinct);
    bool flattens = call->binding->option_count;
    for (size_t i = 0; i < distinct; i++) {
        if (counts[i] > INT32_MAX)
            return tr_fail(call->err, TR_UNSUPPORTED, "a count is too large for an int");
        tr_value count = tr_int((int32_t)counts[i]);
        rows[i] =
            tr_tuple_append(call->arena, flattens ? rows[i] : tr_tuple(&rows[i], 1), &count, 1);
    }
    *out = tr_bag(rows, distinct);
    return TR_OK;
}

static const tr_aggregate count_each = {sizeof(tr_dictionary), add_each, tr_merge_dictionary,
                                        finish_each, tr_release_dictionary};

static tr_status bind_up_to(tr_binding *binding, tr_error *err) {
    binding->settings = TR_NEW_ARRAY(binding->arena, int64_t, 1);
    TR_TRY(tr_expect_options(binding, 1, 1, err));
    return tr_option_integer(binding, 0, "the maximum", 0, INT32_MAX, binding->settings, err);
}

static tr_status add_up_to(tr_call *call, void *state, const tr_value *tuples, size_t count) {
    const int64_t *most = call->binding->settings;
    tr_dictionary *seen = state;
    for (size_t i = 0; i < count && seen->count < *most; i++)
        if (!tr_is_null(tr_value_field(tuples[i], 0)))
            TR_TRY(tr_count_values(call, seen, tr_value_key, &tuples[i], 1));
    return TR_OK;
}

static tr_status finish_up_to(tr_call *call, void *state, tr_value *out) {
    const int64_t *most = call->binding->settings;
    tr_dictionary *seen = state;
    TR_TRY(tr_dictionary_settle(seen, call->err));
    *out = tr_int((int32_t)(seen->count < *most ? seen->count : *most));
    return TR_OK;
}

static const tr_aggregate count_up_to = {sizeof(tr_dictionary), add_up_to, tr_merge_dictionary,
                                         finish_up_to, tr_release_dictionary};

static const tr_function rows[] = {
    {.names = {"datafu.pig.bags.BagGroup"},
     .summary = "Groups a bag's tuples, as GROUP does, by the fields that the second bag names.",
     .signatures = {"(items:bag, keys:bag) -> bag"},
     .example = {"", "F(TOKENIZE('a b a'), TOKENIZE('a').token)", "{(a,{(a),(a)}),(b,{(b)})}"},
     .bind = bind_group,
     .call = group,
     .never_fails = true},
    {.names = {"datafu.pig.bags.DistinctBy"},
     .summary = "The first tuple for each combination of values at some positions.",
     .options = "'position', ..., from 0",
     .signatures = {"(items:bag) -> bag"},
     .example = {"'1'", "F({(1, 'a'), (2, 'b'), (3, 'a')})", "{(1,a),(2,b)}"},
     .bind = bind_distinct_by,
     .call = distinct_by,
     .never_fails = true},
    {.names = {"datafu.pig.bags.CountEach"},
     .summary = "Each distinct tuple, as tuple_schema, with its count.",
     .options = "['flatten'], to put the count beside the tuple's fields",
     .signatures = {"(items:bag) -> bag"},
     .example = {"'flatten'", "F({('a'), ('b'), ('a')})", "{(a,2),(b,1)}"},
     .bind = bind_count_each,
     .aggregate = &count_each},
    {.names = {"datafu.pig.bags.CountDistinctUpTo"},
     .summary = "The number of distinct tuples whose first field is not null, up to a maximum.",
     .options = "'maximum'",
     .signatures = {"(items:bag) -> CountDistinctUpTo:int"},
     .example = {"'2'", "F({(1), (2), (3)})", "2"},
     .bind = bind_up_to,
     .aggregate = &count_up_to,
     .sees_nulls = true,
     .never_fails = true},
};

const tr_family tr_bag_group_family = {"DataFu: groups in bags", rows, TR_COUNT(rows)};
