/* Functions of the positions in a bag. They are not templates, because SQL can neither add a field
 * to a tuple that has no schema nor index a list from a lambda without copying it for each item. */
#include "catalog/datafu/shapes.h"

static tr_status bind_enumerate(tr_binding *binding, tr_error *err) {
    binding->settings = TR_NEW_ARRAY(binding->arena, int64_t, 1);
    TR_TRY(tr_expect_options(binding, 0, 1, err));
    TR_TRY(tr_option_integer(binding, 0, "the start", INT64_MIN, INT64_MAX - UINT32_MAX,
                             binding->settings, err));
    tr_field index = {"i", tr_type_of(TR_LONG)};
    tr_give_bag_of(binding,
                   tr_tuple_type_append(binding->arena, tr_row_type(binding, 0), &index, 1));
    return TR_OK;
}

enum { UPWARDS, DOWNWARDS };

static tr_status enumerate(tr_call *call, const tr_value *args, tr_value *out) {
    tr_value bag = args[0];
    bool downwards = call->binding->function->variant == DOWNWARDS;
    const int64_t *start = call->binding->settings;
    tr_value *rows = tr_new_values(call->arena, bag.size);
    for (uint32_t i = 0; i < bag.size; i++) {
        tr_value index = tr_long(*start + (downwards ? bag.size - 1 - i : i));
        rows[i] = tr_tuple_append(call->arena, bag.items[i], &index, 1);
    }
    *out = tr_bag(rows, bag.size);
    return TR_OK;
}

static tr_status bind_split(tr_binding *binding, tr_error *err) {
    bool indexed = false;
    TR_TRY(tr_expect_options(binding, 0, 1, err));
    TR_TRY(tr_option_boolean(binding, 0, "whether to add an index", &indexed, err));
    tr_field fields[] = {{"data", binding->args[1].type}, {"index", tr_type_of(TR_INT)}};
    tr_give_bag_with(binding, fields, 1 + indexed);
    return TR_OK;
}

static tr_status split(tr_call *call, const tr_value *args, tr_value *out) {
    size_t width = call->binding->result.type->element->field_count, total = args[1].size;
    size_t size = args[0].integer < 1 ? 1 : (size_t)args[0].integer;
    size_t count = (total + size - 1) / size;
    tr_value *rows = tr_new_values(call->arena, count);
    for (size_t i = 0, start = 0; i < count; i++, start += size) {
        tr_value *fields = tr_new_values(call->arena, 2);
        fields[0] = tr_bag(args[1].items + start, total - start < size ? total - start : size);
        fields[1] = tr_int((int32_t)i);
        rows[i] = tr_tuple(fields, width);
    }
    *out = tr_bag(rows, count);
    return TR_OK;
}

static tr_status bind_pairs(tr_binding *binding, tr_error *err) {
    (void)err;
    tr_field fields[] = {{"elem1", tr_row_type(binding, 0)}, {"elem2", tr_row_type(binding, 0)}};
    tr_give_bag_with(binding, fields, 2);
    return TR_OK;
}

static tr_status bind_markov(tr_binding *binding, tr_error *err) {
    binding->settings = TR_NEW(binding->arena, int64_t, 1);
    TR_TRY(tr_expect_options(binding, 0, 1, err));
    TR_TRY(tr_option_integer(binding, 0, "the lookahead", 1, INT64_MAX, binding->settings, err));
    return bind_pairs(binding, err);
}

/* Each tuple with each of the `reach` after it. */
static tr_status pair_up(tr_call *call, tr_value bag, uint64_t reach, tr_value *out) {
    if (reach > bag.size) reach = bag.size;
    uint64_t count = reach * bag.size - reach * (reach + 1) / 2;
    TR_TRY(tr_check_bag_size(call, count));
    tr_value *rows = tr_new_values(call->arena, count), *row = rows;
    tr_value *pair = tr_new_values(call->arena, 2 * count);
    for (size_t i = 0; i < bag.size; i++)
        for (size_t j = i + 1; j < bag.size && j - i <= reach; j++, pair += 2) {
            pair[0] = bag.items[i];
            pair[1] = bag.items[j];
            *row++ = tr_tuple(pair, 2);
        }
    *out = tr_bag(rows, count);
    return TR_OK;
}

static tr_status all_pairs(tr_call *call, const tr_value *args, tr_value *out) {
    return pair_up(call, args[0], args[0].size, out);
}

static tr_status markov_pairs(tr_call *call, const tr_value *args, tr_value *out) {
    const int64_t *lookahead = call->binding->settings;
    return pair_up(call, args[0], (uint64_t)*lookahead, out);
}

static tr_status refuse_repeated_name(const tr_binding *binding, const tr_type *row,
                                      tr_error *err) {
    for (size_t i = 0; i < row->field_count; i++)
        for (size_t j = 0; j < i && row->fields[i].name; j++) {
            if (!row->fields[j].name || strcmp(row->fields[i].name, row->fields[j].name) != 0)
                continue;
            tr_error_set(err, "%s: two of the bags have a field '%s'", binding->name,
                         row->fields[i].name);
            tr_error_hint(err, "rename one of them first");
            return TR_INVALID;
        }
    return TR_OK;
}

static tr_status bind_zip(tr_binding *binding, tr_error *err) {
    const tr_type *row = tr_rows_side_by_side(binding);
    tr_give_bag_of(binding, row);
    return refuse_repeated_name(binding, row, err);
}

static tr_status zip(tr_call *call, const tr_value *args, tr_value *out) {
    size_t count = args[0].size;
    tr_value *rows = tr_arena_copy(call->arena, args[0].items, count * sizeof *rows);
    for (size_t arg = 1; arg < call->binding->arg_count; arg++) {
        if (args[arg].size < count) {
            tr_error_set(call->err, "the first bag has %zu tuples, but bag %zu only %u", count,
                         arg + 1, args[arg].size);
            tr_error_hint(call->err, "put the shortest bag first");
            return TR_INVALID;
        }
        for (size_t i = 0; i < count; i++)
            rows[i] = tr_tuple_append(call->arena, rows[i], args[arg].items[i].items,
                                      args[arg].items[i].size);
    }
    *out = tr_bag(rows, count);
    return TR_OK;
}

static const tr_function rows[] = {
    {.names = {"datafu.pig.bags.Enumerate"},
     .summary = "Adds a field i to each tuple, counting up from the start.",
     .options = "['start'], by default 0",
     .signatures = {"(items:bag) -> bag"},
     .example = {"'1'", "F({('a'), ('b')})", "{(a,1),(b,2)}"},
     .bind = bind_enumerate,
     .call = enumerate,
     .never_fails = true},
    {.names = {"datafu.pig.bags.ReverseEnumerate"},
     .summary = "Adds a field i to each tuple, counting down so that the last has the start.",
     .options = "['start'], by default 0",
     .signatures = {"(items:bag) -> bag"},
     .example = {"'1'", "F({('a'), ('b')})", "{(a,2),(b,1)}"},
     .bind = bind_enumerate,
     .call = enumerate,
     .variant = DOWNWARDS,
     .never_fails = true},
    {.names = {"datafu.pig.bags.BagSplit"},
     .summary = "Cuts a bag into consecutive bags named data, of a given size.",
     .options = "['true'], to add each piece's index",
     .signatures = {"(size:int, items:bag) -> bag"},
     .example = {"'true'", "F(2, {(7), (8), (9)})", "{({(7),(8)},0),({(9)},1)}"},
     .bind = bind_split,
     .call = split,
     .never_fails = true},
    {.names = {"datafu.pig.bags.UnorderedPairs"},
     .summary = "Each tuple, as elem1, with each later one, as elem2.",
     .signatures = {"(items:bag) -> bag"},
     .example = {"", "F({(1), (2), (3)})", "{((1),(2)),((1),(3)),((2),(3))}"},
     .bind = bind_pairs,
     .call = all_pairs,
     .sees_nulls = true},
    {.names = {"datafu.pig.stats.MarkovPairs"},
     .summary = "Each tuple, as elem1, with each of the next few, as elem2.",
     .options = "['lookahead'], by default 1",
     .signatures = {"(items:bag) -> bag"},
     .example = {"", "F({(1), (2), (3)})", "{((1),(2)),((2),(3))}"},
     .bind = bind_markov,
     .call = markov_pairs},
    {.names = {"datafu.pig.bags.ZipBags"},
     .summary = "Joins the tuples at each position, for as many as the first bag has.",
     .signatures = {"(bags:bag...) -> zipped:bag"},
     .example = {"", "F({(1), (2)}, {('a'), ('b')})", "{(1,a),(2,b)}"},
     .bind = bind_zip,
     .call = zip,
     .sees_nulls = true},
};

const tr_family tr_bag_position_family = {"DataFu: positions in bags", rows, TR_COUNT(rows)};
