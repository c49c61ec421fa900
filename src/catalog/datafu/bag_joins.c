/* Set operations and joins, which match the tuples of several bags. */
#include "catalog/datafu/keys.h"
#include "catalog/datafu/shapes.h"
#include "value/cast.h"
#include "value/key.h"

#include <stdlib.h>

/* The tuples of some bags, one bag after another. */
typedef struct pooled {
    tr_value *tuples;
    size_t *ends;
    size_t bag_count, tuple_count;
} pooled;

/* The bags are every `stride`th argument. */
static tr_status pool(tr_call *call, const tr_value *args, size_t stride, pooled *out) {
    *out = (pooled){.bag_count = call->binding->arg_count / stride};
    out->ends = tr_arena_alloc(call->arena, out->bag_count, sizeof *out->ends);
    for (size_t i = 0; i < out->bag_count; i++)
        out->ends[i] = out->tuple_count += args[i * stride].size;
    TR_TRY(tr_check_bag_size(call, out->tuple_count));
    tr_value *next = out->tuples = tr_new_values(call->arena, out->tuple_count);
    for (const tr_value *bag = args; bag < args + call->binding->arg_count; bag += stride)
        for (size_t i = 0; i < bag->size; i++) *next++ = bag->items[i];
    return TR_OK;
}

/* If the bags' types differ, the settings are the type in which their tuples are compared. */
static tr_status bind_set(tr_binding *binding, tr_error *err) {
    (void)err;
    const tr_type *first = tr_row_type(binding, 0), *merged = first;
    for (size_t i = 1; i < binding->arg_count; i++) {
        const tr_type *row = tr_row_type(binding, i);
        if (tr_type_same(first, row)) continue;
        if (tr_is_open_tuple(merged)) merged = row;
        else if (!tr_is_open_tuple(row)) merged = tr_type_merge(binding->arena, merged, row);
        binding->settings = (void *)merged;
    }
    tr_give_bag_of(binding,
                   binding->function->variant == TR_SET_UNION ? tr_common_row(binding) : first);
    return TR_OK;
}

typedef struct member {
    tr_value key, tuple;
} member;

static int by_key(const void *a, const void *b) {
    return tr_value_compare(((const member *)a)->key, ((const member *)b)->key);
}

static tr_value in_order(tr_arena *arena, const tr_value *keys, const tr_value *tuples,
                         const uint32_t *positions, size_t count) {
    member *members = tr_arena_alloc(arena, count, sizeof *members);
    for (size_t i = 0; i < count; i++)
        members[i] = (member){keys[positions[i]], tuples[positions[i]]};
    qsort(members, count, sizeof *members, by_key);
    tr_value *rows = tr_new_values(arena, count);
    for (size_t i = 0; i < count; i++) rows[i] = members[i].tuple;
    return tr_bag(rows, count);
}

static tr_status combine(tr_call *call, const tr_value *args, tr_value *out) {
    const tr_binding *binding = call->binding;
    const tr_type *merged = binding->settings;
    pooled all;
    TR_TRY(pool(call, args, 1, &all));
    tr_value *keys = merged ? tr_new_values(call->arena, all.tuple_count) : all.tuples;
    for (size_t i = 0; merged && i < all.tuple_count; i++)
        keys[i] = tr_as_compared(call->arena, all.tuples[i], merged);
    tr_numbered_bags numbered = tr_number_keys(call->arena, keys, all.ends, all.bag_count);
    uint32_t *positions = tr_arena_alloc(call->arena, numbered.key_count, sizeof *positions);
    size_t count;
    TR_TRY(tr_bags_combine(&numbered, (tr_set_operation)binding->function->variant, positions,
                           &count, call->err));
    *out = in_order(call->arena, keys, all.tuples, positions, count);
    if (merged) *out = tr_value_cast(call->arena, *out, binding->result.type);
    return TR_OK;
}

typedef struct join_plan {
    tr_bag_join type;
    size_t *key_positions;
    const tr_type *key_type;
    TR_LIST(tr_field) fields;
} join_plan;

static tr_status bind_join_key(tr_binding *binding, size_t arg, join_plan *plan, tr_error *err) {
    const tr_value *name = arg + 1 < binding->arg_count ? binding->args[arg + 1].constant : NULL;
    if (binding->args[arg].type->kind != TR_BAG || !name || name->kind != TR_CHARARRAY) {
        tr_error_set(err, "%s takes bags, each followed by its key's name in quotes",
                     binding->name);
        tr_error_hint(err, "write it like %s(a, 'id', b, 'owner')", binding->name);
        return TR_INVALID;
    }
    size_t *at = &plan->key_positions[arg / 2];
    TR_TRY(tr_locate_field(binding, arg, tr_arena_string(binding->arena, name->bytes, name->size),
                           at, err));
    const tr_type *type = tr_row_type(binding, arg)->fields[*at].type, *before = plan->key_type;
    plan->key_type = tr_type_merge(binding->arena, before, type);
    if (plan->key_type) return TR_OK;
    return tr_fail(err, TR_INVALID, "%s cannot match keys of %s with keys of %s", binding->name,
                   tr_type_name(binding->arena, before), tr_type_name(binding->arena, type));
}

static tr_status bind_join(tr_binding *binding, tr_error *err) {
    static const char *const types[] = {"inner", "left", "full", NULL};
    size_t type = (size_t)binding->function->variant;
    TR_TRY(tr_expect_options(binding, 0, 1, err));
    TR_TRY(tr_option_choice(binding, 0, "the type of join", types, &type, err));
    tr_arena *arena = binding->arena;
    join_plan *plan = binding->settings =
        TR_NEW(arena, join_plan, .type = (tr_bag_join)type, .key_type = tr_type_of(TR_NULL),
               .key_positions = TR_NEW_ARRAY(arena, size_t, binding->arg_count));
    for (size_t arg = 0; arg < binding->arg_count; arg += 2) {
        TR_TRY(bind_join_key(binding, arg, plan, err));
        const char *prefix = binding->args[arg].name;
        for (size_t i = 0; i < tr_row_type(binding, arg)->field_count; i++) {
            tr_field field = tr_row_type(binding, arg)->fields[i];
            if (prefix && field.name)
                field.name = tr_arena_printf(arena, "%s::%s", prefix, field.name);
            TR_PUSH(arena, &plan->fields, field);
        }
    }
    tr_give_bag_with(binding, plan->fields.items, plan->fields.count);
    return TR_OK;
}

static tr_numbered_bags number_join_keys(tr_call *call, const pooled *all) {
    const join_plan *plan = call->binding->settings;
    tr_value *keys = tr_new_values(call->arena, all->tuple_count);
    for (size_t bag = 0, i = 0; bag < all->bag_count; bag++)
        for (; i < all->ends[bag]; i++) {
            tr_value key = tr_value_field(all->tuples[i], plan->key_positions[bag]);
            keys[i] = tr_as_compared(call->arena, key, plan->key_type);
        }
    return tr_number_keys(call->arena, keys, all->ends, all->bag_count);
}

static tr_value joined_row(tr_call *call, const pooled *all, const uint32_t *positions) {
    const join_plan *plan = call->binding->settings;
    tr_value *fields = tr_new_values(call->arena, plan->fields.count), *next = fields;
    for (size_t bag = 0; bag < all->bag_count; bag++) {
        tr_value tuple = positions[bag] == TR_NO_POSITION ? tr_null() : all->tuples[positions[bag]];
        for (size_t i = 0; i < tr_row_type(call->binding, 2 * bag)->field_count; i++)
            *next++ = tr_value_field(tuple, i);
    }
    return tr_tuple(fields, plan->fields.count);
}

static tr_status join(tr_call *call, const tr_value *args, tr_value *out) {
    const join_plan *plan = call->binding->settings;
    pooled all;
    size_t count;
    TR_TRY(pool(call, args, 2, &all));
    tr_numbered_bags numbered = number_join_keys(call, &all);
    TR_TRY(tr_bags_join(&numbered, plan->type, NULL, &count, call->err));
    TR_TRY(tr_check_bag_size(call, count));
    uint32_t *positions = tr_arena_alloc(call->arena, count, all.bag_count * sizeof *positions);
    TR_TRY(tr_bags_join(&numbered, plan->type, positions, &count, call->err));
    tr_value *rows = tr_new_values(call->arena, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = joined_row(call, &all, positions + i * all.bag_count);
    *out = tr_bag(rows, count);
    return TR_OK;
}

#define JOIN_SIGNATURE "(a:bag, a_key:chararray, b:bag, b_key:chararray, more:any?...) -> bag"
#define JOIN_EXAMPLE "F(TOKENIZE('mud hay'), 'token', TOKENIZE('hay oat'), 'token')"

static const tr_function rows[] = {
    {.names = {"datafu.pig.sets.SetUnion", "datafu.pig.bags.sets.SetUnion"},
     .summary = "The distinct tuples that are in any of the bags, ascending.",
     .signatures = {"(bags:bag...) -> bag"},
     .example = {"", "F({(3), (1)}, {(2), (3)})", "{(1),(2),(3)}"},
     .bind = bind_set,
     .call = combine,
     .variant = TR_SET_UNION,
     .sees_nulls = true,
     .never_fails = true,
     .ignores_order = true},
    {.names = {"datafu.pig.sets.SetIntersect", "datafu.pig.bags.sets.SetIntersect"},
     .summary = "The distinct tuples that are in all of the bags, ascending.",
     .signatures = {"(bags:bag...) -> bag"},
     .example = {"", "F({(3), (1)}, {(2), (3)})", "{(3)}"},
     .bind = bind_set,
     .call = combine,
     .variant = TR_SET_INTERSECTION,
     .sees_nulls = true,
     .never_fails = true,
     .ignores_order = true},
    {.names = {"datafu.pig.sets.SetDifference"},
     .summary = "The distinct tuples of the first bag that are in no other, ascending.",
     .signatures = {"(first:bag, others:bag...) -> bag"},
     .example = {"", "F({(3), (1)}, {(2), (3)})", "{(1)}"},
     .bind = bind_set,
     .call = combine,
     .variant = TR_SET_DIFFERENCE,
     .sees_nulls = true,
     .never_fails = true,
     .ignores_order = true},
    {.names = {"datafu.pig.bags.BagJoin"},
     .summary = "Joins two or more bags on one named field each. Null keys match each other.",
     .options = "['inner', 'left' or 'full']",
     .signatures = {JOIN_SIGNATURE},
     .example = {"'full'", JOIN_EXAMPLE, "{(mud,),(hay,hay),(,oat)}"},
     .bind = bind_join,
     .call = join,
     .sees_nulls = true,
     .ignores_order = true},
    {.names = {"datafu.pig.bags.BagLeftOuterJoin"},
     .summary = "BagJoin('left').",
     .signatures = {JOIN_SIGNATURE},
     .example = {"", JOIN_EXAMPLE, "{(mud,),(hay,hay)}"},
     .bind = bind_join,
     .variant = TR_BAG_JOIN_LEFT,
     .call = join,
     .sees_nulls = true,
     .ignores_order = true},
};

const tr_family tr_bag_join_family = {"DataFu: sets and joins of bags", rows, TR_COUNT(rows)};
