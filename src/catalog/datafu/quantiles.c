#include "base/decimal.h"
#include "catalog/datafu/numbers.h"
#include "catalog/datafu/saving.h"
#include "kernels/stats/spilling.h"
#include "value/text_form.h"

enum { MOST_QUANTILES = 10001, SKETCH_SEED = 1 };

typedef struct wanted {
    tr_fraction *fractions;
    tr_field *fields;
    size_t count;
    tr_quantile_rule rule;
    uint64_t sketch_width;
} wanted;

static wanted *new_wanted(tr_arena *arena, size_t count) {
    return TR_NEW(arena, wanted, .fractions = TR_NEW_ARRAY(arena, tr_fraction, count),
                  .fields = TR_NEW_ARRAY(arena, tr_field, count), .count = count);
}

static wanted *evenly_spaced(tr_arena *arena, size_t count) {
    wanted *all = new_wanted(arena, count);
    for (size_t i = 0; i < count; i++) {
        all->fractions[i] = (tr_fraction){i, count - 1};
        all->fields[i] =
            (tr_field){tr_arena_printf(arena, "quantile_%zu", i), tr_type_of(TR_DOUBLE)};
    }
    return all;
}

static tr_field field_for(tr_arena *arena, double fraction) {
    tr_text number = tr_value_to_text(arena, tr_double(fraction));
    char *name = tr_arena_printf(arena, "quantile_%.*s", TR_TEXT_ARGS(number));
    *strchr(name, '.') = '_';
    return (tr_field){name, tr_type_of(TR_DOUBLE)};
}

static tr_status refuse_fraction(const tr_binding *binding, const char *text, tr_error *err) {
    tr_error_set(err, "%s: '%s' is not a fraction from 0 to 1", binding->name, text);
    tr_error_hint(err,
                  "write the 95th percentile as '0.95', or give one whole number from 2 to %d "
                  "for that many evenly spaced quantiles",
                  MOST_QUANTILES);
    return TR_INVALID;
}

static tr_status read_fractions(tr_binding *binding, const char *const *texts, size_t count,
                                tr_error *err) {
    wanted *all = binding->settings = new_wanted(binding->arena, count);
    for (size_t i = 0; i < count; i++) {
        const char *start = texts[i] + strspn(texts[i], " \t");
        size_t size = strlen(start);
        while (size && strchr(" \t", start[size - 1])) size--;
        const char *text = tr_arena_string(binding->arena, start, size);
        double number;
        if (!tr_parse_double(tr_text_of(text), &number)) return refuse_fraction(binding, text, err);
        if (tr_fraction_parse(text, &all->fractions[i]))
            all->fields[i] = field_for(binding->arena, number);
        else if (count == 1 && number >= 2 && number <= MOST_QUANTILES && number == (int)number)
            binding->settings = evenly_spaced(binding->arena, (size_t)number);
        else return refuse_fraction(binding, text, err);
    }
    return TR_OK;
}

static tr_status bind_fractions(tr_binding *binding, tr_error *err) {
    static const char *const median[] = {"0.5"};
    if (binding->function->options) {
        TR_TRY(tr_expect_options(binding, 1, MOST_QUANTILES, err));
        TR_TRY(read_fractions(binding, binding->options, binding->option_count, err));
    } else TR_TRY(read_fractions(binding, median, 1, err));
    wanted *all = binding->settings;
    all->rule = (tr_quantile_rule)binding->function->variant;
    all->sketch_width = tr_sketch_width_for(all->fractions, all->count);
    binding->result.type = tr_tuple_type(binding->arena, all->fields, all->count);
    return TR_OK;
}

static tr_value tuple_of(tr_arena *arena, const double *numbers, size_t count) {
    tr_value *fields = tr_new_values(arena, count);
    for (size_t i = 0; i < count; i++) fields[i] = tr_double(numbers[i]);
    return tr_tuple(fields, count);
}

static tr_status take_exact(void *set, const double *numbers, size_t count, tr_error *err) {
    return tr_quantiles_add(set, numbers, count, err);
}

static tr_status add_exact(tr_call *call, void *state, const tr_value *values, size_t count) {
    tr_spilling_set *set = state;
    TR_TRY(tr_feed_numbers(call, values, count, take_exact, &set->held));
    return tr_spilling_relieve(set, call->spill, call->err);
}

static tr_status merge_exact(tr_call *call, void *set, void *other) {
    return tr_spilling_merge(set, other, call->spill, call->err);
}

static tr_status finish_exact(tr_call *call, void *state, tr_value *out) {
    const wanted *all = call->binding->settings;
    tr_spilling_set *set = state;
    *out = tr_null();
    if (!set->held.count && !set->spilled) return TR_OK;
    double *numbers = tr_arena_alloc(call->arena, all->count, sizeof *numbers);
    TR_TRY(tr_spilling_get(set, call->spill, all->rule, all->fractions, all->count, numbers,
                           call->err));
    *out = tuple_of(call->arena, numbers, all->count);
    return TR_OK;
}

static void release_exact(void *set) { tr_quantiles_release(&((tr_spilling_set *)set)->held); }

static const tr_aggregate exact = {sizeof(tr_spilling_set), add_exact, merge_exact, finish_exact,
                                   release_exact};

static tr_sketch *started(const tr_call *call, tr_sketch *sketch) {
    const wanted *all = call->binding->settings;
    if (!sketch->width) *sketch = tr_sketch_start(all->sketch_width, SKETCH_SEED);
    return sketch;
}

static tr_status take_estimated(void *sketch, const double *numbers, size_t count, tr_error *err) {
    return tr_sketch_add(sketch, numbers, count, err);
}

static tr_status add_estimated(tr_call *call, void *sketch, const tr_value *values, size_t count) {
    return tr_feed_numbers(call, values, count, take_estimated, started(call, sketch));
}

static tr_status merge_estimated(tr_call *call, void *sketch, void *other) {
    return tr_sketch_merge(started(call, sketch), started(call, other), call->err);
}

static tr_status finish_estimated(tr_call *call, void *state, tr_value *out) {
    const wanted *all = call->binding->settings;
    tr_sketch *sketch = state;
    *out = tr_null();
    if (!sketch->count) return TR_OK;
    double *numbers = tr_arena_alloc(call->arena, all->count, sizeof *numbers);
    TR_TRY(tr_sketch_get(sketch, all->fractions, all->count, numbers, call->err));
    *out = tuple_of(call->arena, numbers, all->count);
    return TR_OK;
}

static void release_estimated(void *sketch) { tr_sketch_release(sketch); }

static const tr_aggregate estimated = {sizeof(tr_sketch), add_estimated, merge_estimated,
                                       finish_estimated, release_estimated};

static tr_status bind_apply(tr_binding *binding, tr_error *err) {
    TR_TRY(bind_fractions(binding, err));
    const wanted *all = binding->settings;
    const tr_type *cuts = binding->args[1].type, *row = binding->args[0].type;
    if (cuts->field_count && cuts->field_count != all->count)
        return tr_fail(err, TR_INVALID, "%s has %zu fractions, but is given %zu quantiles",
                       binding->name, all->count, cuts->field_count);
    if (!tr_is_open_tuple(row)) {
        TR_TRY(tr_expect_number(binding, "the tuple's first field", row->fields[0].type, err));
        row = tr_with_field_type(binding->arena, row, 0, tr_type_of(TR_DOUBLE));
    }
    binding->result.type = row;
    return TR_OK;
}

static tr_status apply(tr_call *call, const tr_value *args, tr_value *out) {
    const wanted *all = call->binding->settings;
    if (args[1].size != all->count)
        return tr_fail(call->err, TR_INVALID, "there are %zu fractions, but %u quantiles",
                       all->count, args[1].size);
    *out = args[0];
    if (!args[0].size) return TR_OK;
    tr_value *fields = tr_arena_copy(call->arena, args[0].items, args[0].size * sizeof *fields);
    *out = tr_tuple(fields, args[0].size);
    double value, cut;
    bool known = tr_number_of(call->arena, fields[0], &value);
    size_t reached = 0;
    for (size_t i = 0; known && i < all->count; i++) {
        known = tr_number_of(call->arena, args[1].items[i], &cut);
        if (known && i == 0 && value <= cut) break;
        if (known && cut <= value) reached = i;
    }
    tr_fraction fraction = all->fractions[reached];
    fields[0] =
        known ? tr_double((double)fraction.numerator / (double)fraction.denominator) : tr_null();
    return TR_OK;
}

#define FRACTIONS "'fraction', ... in 0..1, or one 'count' of evenly spaced ones"

static const tr_function rows[] = {
    {.names = {"datafu.pig.stats.Quantile", TR_JAR "Quantile"},
     .summary = "Exact quantiles, a field for each; between two values, their mean (rule R-2).",
     .options = FRACTIONS,
     .signatures = {"(values:{(double)}) -> tuple"},
     .example = {"'0.25', '0.5'", "F({(4), (1), (9), (2)})", "(1.5,3.0)"},
     .bind = bind_fractions,
     .aggregate = &exact,
     .never_fails = true},
    {.names = {"datafu.pig.stats.Median", TR_JAR "Median"},
     .summary = "The exact median; of an even count, the mean of the two middle values.",
     .signatures = {"(values:{(double)}) -> (quantile_0_5:double)"},
     .example = {"", "F({(4), (1), (9), (2)})", "(3.0)"},
     .bind = bind_fractions,
     .aggregate = &exact,
     .never_fails = true},
    {.names = {"datafu.pig.stats.StreamingQuantile", TR_JAR "StreamingQuantile"},
     .summary = "The input values at the nearest ranks: exact up to 16,384 values, and then within "
                "0.2% in rank.",
     .options = FRACTIONS,
     .signatures = {"(values:{(double)}) -> tuple"},
     .example = {"'0.25', '0.5'", "F({(4), (1), (9), (2)})", "(1.0,2.0)"},
     .variant = TR_QUANTILE_NEAREST,
     .bind = bind_fractions,
     .aggregate = &exact,
     .sketch = &estimated,
     .saving = &tr_sketch_saving,
     .never_fails = true},
    {.names = {"datafu.pig.stats.StreamingMedian", TR_JAR "StreamingMedian"},
     .summary = "StreamingQuantile('0.5'); of an even count, the lower middle value.",
     .signatures = {"(values:{(double)}) -> (quantile_0_5:double)"},
     .example = {"", "F({(4), (1), (9), (2)})", "(2.0)"},
     .variant = TR_QUANTILE_NEAREST,
     .bind = bind_fractions,
     .aggregate = &exact,
     .sketch = &estimated,
     .saving = &tr_sketch_saving,
     .never_fails = true},
    {.names = {"datafu.pig.stats.ApplyQuantile", "datafu.pig.stats.ApplyQuantiles"},
     .summary = "Replaces a tuple's first field by the fraction of the last quantile it reaches.",
     .options = FRACTIONS,
     .signatures = {"(row:tuple, quantiles:tuple) -> tuple"},
     .example = {"'0', '0.5', '1'", "F((7.0, 'ann'), (1.0, 5.0, 9.0))", "(0.5,ann)"},
     .bind = bind_apply,
     .call = apply},
};

const tr_family tr_quantile_family = {"DataFu: quantiles", rows, TR_COUNT(rows)};
