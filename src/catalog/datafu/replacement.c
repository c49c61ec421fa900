/* Sampling with replacement, in two rounds: every tuple votes, and each position elects one. */
#include "catalog/datafu/keys.h"
#include "catalog/datafu/numbers.h"
#include "catalog/datafu/shapes.h"

#include <trotter/sampling.h>

enum { POSITION, SCORE, CANDIDATE, VOTE_FIELDS };

static tr_status bind_vote(tr_binding *binding, tr_error *err) {
    (void)err;
    tr_field fields[] = {{"position", tr_type_of(TR_INT)},
                         {"score", tr_type_of(TR_DOUBLE)},
                         {"candidate", tr_row_type(binding, 0)}};
    tr_give_bag_with(binding, fields, TR_COUNT(fields));
    return TR_OK;
}

/* Jumping from one vote to the next takes time by the votes, not by the positions. */
static double next_position(tr_call *call, double after, double chance) {
    return after + 1 + tr_failures_before_success(tr_random_next(&call->random), chance);
}

static tr_status vote(tr_call *call, const tr_value *args, tr_value *out) {
    int64_t size = args[1].integer, population = args[2].integer;
    if (size < 0 || size > INT32_MAX || population < 1)
        return tr_fail(call->err, TR_INVALID,
                       "the size must be from 0 to %d, and the population at least 1", INT32_MAX);
    double chance = tr_vote_chance((uint64_t)size, (uint64_t)population);
    TR_LIST(tr_value) votes = {0};
    for (size_t i = 0; i < args[0].size && size; i++) {
        double at = -1;
        while ((at = next_position(call, at, chance)) < (double)size) {
            tr_value fields[] = {tr_int((int32_t)at), tr_double(tr_random_uniform(&call->random)),
                                 args[0].items[i]};
            TR_PUSH(call->arena, &votes,
                    tr_tuple(tr_arena_copy(call->arena, fields, sizeof fields), TR_COUNT(fields)));
        }
        TR_TRY(tr_check_bag_size(call, votes.count));
    }
    *out = tr_bag(votes.items, votes.count);
    return TR_OK;
}

static tr_status bind_elect(tr_binding *binding, tr_error *err) {
    const tr_type *row = tr_row_type(binding, 0);
    if (row->field_count != VOTE_FIELDS || row->fields[CANDIDATE].type->kind != TR_TUPLE)
        return tr_fail(err, TR_INVALID,
                       "%s takes votes of (position, score, candidate:tuple), not %s",
                       binding->name, tr_type_name(binding->arena, row));
    tr_give_bag_of(binding, row->fields[CANDIDATE].type);
    return tr_expect_number(binding, "the score", row->fields[SCORE].type, err);
}

static tr_status elect(tr_call *call, const tr_value *args, tr_value *out) {
    size_t count = args[0].size, elected = 0;
    tr_value *values = tr_new_values(call->arena, count);
    for (size_t i = 0; i < count; i++) values[i] = tr_value_field(args[0].items[i], POSITION);
    tr_numbered_bags positions = tr_number_keys(call->arena, values, &count, 1);
    tr_value *winners = TR_NEW_ARRAY(call->arena, tr_value, positions.key_count);
    double *lowest = TR_NEW_ARRAY(call->arena, double, positions.key_count), score;
    for (size_t i = 0; i < count; i++) {
        tr_value candidate = tr_value_field(args[0].items[i], CANDIDATE);
        uint32_t at = positions.numbers[i];
        if (!tr_number_of(call->arena, tr_value_field(args[0].items[i], SCORE), &score) ||
            tr_is_null(candidate) || (!tr_is_null(winners[at]) && score >= lowest[at]))
            continue;
        winners[at] = candidate;
        lowest[at] = score;
    }
    for (size_t i = 0; i < positions.key_count; i++)
        if (!tr_is_null(winners[i])) winners[elected++] = winners[i];
    *out = tr_bag(winners, elected);
    return TR_OK;
}

static const tr_function rows[] = {
    {.names = {"datafu.pig.sampling.SimpleRandomSampleWithReplacementVote"},
     .summary = "Has each tuple stand for some positions of a sample with replacement, as "
                "(position, score, candidate).",
     .signatures = {"(items:bag, size:long, least_population:long) -> bag"},
     .example = {"", "F({('a')}, 2, 1)", NULL},
     .bind = bind_vote,
     .call = vote,
     .random = true},
    {.names = {"datafu.pig.sampling.SimpleRandomSampleWithReplacementElect"},
     .summary = "For each position among the votes, the candidate with the lowest score.",
     .signatures = {"(votes:bag) -> bag"},
     .example = {"", "F({(0, 0.7, ('a', 1)), (0, 0.2, ('b', 2))})", "{(b,2)}"},
     .bind = bind_elect,
     .call = elect,
     .never_fails = true},
};

const tr_family tr_replacement_family = {"DataFu: sampling with replacement", rows, TR_COUNT(rows)};
