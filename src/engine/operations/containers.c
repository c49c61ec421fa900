/* Tuples with no schema, and the operators on bags that need Pig's order of values. */
#include "catalog/row.h"
#include "engine/operations/bodies.h"
#include "engine/operations/stash.h"
#include "value/key.h"
#include "value/map.h"

static tr_status field(tr_call *call, const tr_value *args, tr_value *out) {
    *out = tr_value_field(args[0], tr_node_of_call(call)->index);
    return TR_OK;
}

const tr_function tr_open_field = {.call = field};

static tr_status slice(tr_call *call, const tr_value *args, tr_value *out) {
    size_t start = tr_node_of_call(call)->index, size = args[0].size;
    *out = start < size ? tr_tuple(args[0].items + start, size - start) : tr_tuple(NULL, 0);
    return TR_OK;
}

const tr_function tr_open_slice = {.call = slice};

/* A null tuple stands for one null field. */
static tr_status concat(tr_call *call, const tr_value *args, tr_value *out) {
    size_t count = call->binding->arg_count, width = 0;
    for (size_t i = 0; i < count; i++) width += tr_is_null(args[i]) ? 1 : args[i].size;
    tr_value *fields = tr_new_values(call->arena, width);
    *out = tr_tuple(fields, width);
    for (size_t i = 0; i < count; i++) {
        if (tr_is_null(args[i])) *fields++ = tr_null();
        else
            for (size_t j = 0; j < args[i].size; j++) *fields++ = args[i].items[j];
    }
    return TR_OK;
}

const tr_function tr_tuple_concat = {.call = concat, .sees_nulls = true};

static tr_value entries_of(tr_arena *arena, tr_value map) {
    map = tr_map_in_pig_order(arena, map);
    tr_value *entries = tr_new_values(arena, map.size);
    for (size_t i = 0; i < map.size; i++) entries[i] = tr_tuple(map.items + 2 * i, 2);
    return tr_bag(entries, map.size);
}

static tr_value bag_of(tr_arena *arena, const tr_value *values, size_t count) {
    tr_value *tuples = tr_new_values(arena, count);
    for (size_t i = 0; i < count; i++)
        tuples[i] = values[i].kind == TR_TUPLE ? values[i] : tr_tuple(&values[i], 1);
    return tr_bag(tuples, count);
}

static tr_status to_bag(tr_call *call, const tr_value *args, tr_value *out) {
    if (tr_node_of_call(call)->args[0]->type->kind == TR_TUPLE)
        *out = bag_of(call->arena, args[0].items, args[0].size);
    else if (args[0].kind == TR_MAP) *out = entries_of(call->arena, args[0]);
    else *out = args[0].kind == TR_BAG ? args[0] : bag_of(call->arena, args, 1);
    return TR_OK;
}

const tr_function tr_value_to_bag = {.call = to_bag};

/* Tuples compare by their fields from `first` on; with no directions, as wholes. */
typedef struct ordering {
    const bool *descending;
    size_t first;
} ordering;

static inline int compare_values(tr_value a, tr_value b) {
    if (a.kind != b.kind || !tr_is_integer(a.kind)) return tr_value_compare(a, b);
    return (a.integer > b.integer) - (a.integer < b.integer);
}

static inline int compare(const ordering *by, tr_value a, tr_value b) {
    if (!by->descending) return tr_value_compare(a, b);
    for (size_t i = by->first; i < a.size; i++) {
        int order = compare_values(a.items[i], b.items[i]);
        if (order) return by->descending[i - by->first] ? -order : order;
    }
    return 0;
}

/* Stable, and linear on runs that are in order already, as a group's rows mostly are. */
static void merge_sort(const ordering *by, tr_value *items, tr_value *spare, size_t count) {
    if (count < 2) return;
    size_t half = count / 2, left = 0, right = half, done = 0;
    merge_sort(by, items, spare, half);
    merge_sort(by, items + half, spare, count - half);
    if (compare(by, items[half - 1], items[half]) <= 0) return;
    memcpy(spare, items, half * sizeof *items);
    while (left < half)
        items[done++] = right < count && compare(by, items[right], spare[left]) < 0 ? items[right++]
                                                                                    : spare[left++];
}

static tr_value *copy_of_items(tr_arena *arena, tr_value bag) {
    return tr_arena_copy(arena, bag.items, bag.size * sizeof *bag.items);
}

static tr_status distinct(tr_call *call, const tr_value *args, tr_value *out) {
    tr_value *items = copy_of_items(call->arena, args[0]);
    merge_sort(&(ordering){0}, items, tr_new_values(call->arena, args[0].size / 2), args[0].size);
    size_t kept = 0;
    for (size_t i = 0; i < args[0].size; i++)
        if (i == 0 || tr_value_compare(items[kept - 1], items[i]) != 0) items[kept++] = items[i];
    *out = tr_bag(items, kept);
    return TR_OK;
}

const tr_function tr_bag_distinct = {.call = distinct};

tr_value tr_sort_entries(tr_arena *arena, const tr_expr *node, tr_value *entries, size_t count) {
    size_t width = node->type->element->field_count;
    const ordering by = {node->descending, width ? width : 1};
    if (by.descending) merge_sort(&by, entries, tr_new_values(arena, count / 2), count);
    for (size_t i = 0; i < count; i++)
        entries[i] = width ? tr_tuple(entries[i].items, width) : entries[i].items[0];
    return tr_bag(entries, count);
}

static tr_status sort(tr_call *call, const tr_value *args, tr_value *out) {
    *out = tr_sort_entries(call->arena, tr_node_of_call(call), copy_of_items(call->arena, args[0]),
                           args[0].size);
    return TR_OK;
}

const tr_function tr_bag_sort = {.call = sort, .never_fails = true};

static tr_status sort_stashed(tr_call *call, const tr_value *args, tr_value *out) {
    tr_value *entries = tr_new_values(call->arena, args[0].size);
    for (size_t i = 0; i < args[0].size; i++)
        TR_TRY(tr_redeem(call, tr_value_text(args[0].items[i].items[0]), &entries[i], 1));
    *out = tr_sort_entries(call->arena, tr_node_of_call(call), entries, args[0].size);
    return TR_OK;
}

const tr_function tr_bag_sort_stashed = {.call = sort_stashed, .never_fails = true};
