#include "catalog/sql/scores.h"

#include "base/utf8.h"
#include "base/wire.h"
#include "value/text_form.h"

#include <math.h>

enum { RECENT_BITS = 8 };

/* Rows repeat a few texts, so each is made once, and found again by a key. The key 0 is null. */
typedef struct palette {
    tr_arena *arena;
    TR_LIST(tr_value) texts;
    struct recent {
        uint64_t key;
        uint32_t choice;
    } recent[1 << RECENT_BITS];
} palette;

typedef uint64_t key_finder(const tr_scored *run, size_t output, size_t row);
typedef tr_value text_maker(const tr_scored *run, size_t output, size_t row);

static uint32_t add_text(palette *made, tr_value text) {
    if (tr_is_null(text)) return 0;
    TR_PUSH(made->arena, &made->texts, text);
    return (uint32_t)made->texts.count;
}

__attribute__((always_inline)) static inline tr_results
choose_texts(const tr_scored *run, size_t output, key_finder *key_at, text_maker *text_at) {
    palette made = {.arena = run->arena};
    uint32_t *choices = tr_arena_alloc(run->arena, run->rows, sizeof *choices);
    for (size_t row = 0; row < run->rows; row++) {
        uint64_t key = key_at(run, output, row);
        struct recent *slot = &made.recent[key * 0x9e3779b97f4a7c15 >> (64 - RECENT_BITS)];
        if (slot->key != key)
            *slot = (struct recent){key, add_text(&made, text_at(run, output, row))};
        choices[row] = slot->choice;
    }
    return (tr_results){.choices = choices, .texts = made.texts.items, .count = made.texts.count};
}

/* An empty text may start where another does. */
static uint64_t address_at(const tr_scored *run, size_t output, size_t row) {
    tr_pmml_text text = run->scores.columns[output].texts[row];
    return (uintptr_t)text.data << 1 | (text.size != 0);
}

static tr_value repaired_text_at(const tr_scored *run, size_t output, size_t row) {
    tr_pmml_text text = run->scores.columns[output].texts[row];
    if (!text.data) return tr_null();
    return tr_chararray(tr_utf8_repair(run->arena, (tr_text){text.data, text.size}));
}

/* Inverted, so that 0 stands for a NaN. */
static uint64_t bits_at(const tr_scored *run, size_t output, size_t row) {
    return ~tr_bits_of(run->scores.columns[output].numbers[row]);
}

static tr_value printed_number_at(const tr_scored *run, size_t output, size_t row) {
    double number = run->scores.columns[output].numbers[row];
    if (isnan(number)) return tr_null();
    tr_pmml_type type = run->info->outputs[output].type;
    tr_value value = type == TR_PMML_BOOLEAN                            ? tr_boolean(number != 0)
                     : type == TR_PMML_INTEGER && fabs(number) < 0x1p63 ? tr_long((int64_t)number)
                                                                        : tr_double(number);
    return tr_chararray(tr_value_to_text(run->arena, value));
}

tr_results tr_output_texts(const tr_scored *run, size_t output) {
    return run->scores.columns[output].texts
               ? choose_texts(run, output, address_at, repaired_text_at)
               : choose_texts(run, output, bits_at, printed_number_at);
}

static uint64_t fault_at(const tr_scored *run, size_t output, size_t row) {
    (void)output;
    return run->scores.faults[row];
}

static tr_value fault_text_at(const tr_scored *run, size_t output, size_t row) {
    if (!fault_at(run, output, row)) return tr_null();
    const tr_pmml_fault *fault = &run->info->faults[run->scores.faults[row] - 1];
    return tr_chararray(tr_text_of(
        tr_arena_printf(run->arena, "the value of '%s' %s", fault->field, fault->reason)));
}

static bool has_faults(const tr_scored *run) {
    const uint32_t *faults = run->scores.faults;
    return faults[0] || memcmp(faults, faults + 1, (run->rows - 1) * sizeof *faults) != 0;
}

/* Of the outputs with this role that are texts, or else of those that are numbers. */
static tr_results maps_of(const tr_scored *run, tr_pmml_role role, bool of_texts) {
    TR_LIST(tr_value) keys = {0};
    TR_LIST(tr_results) values = {0};
    for (size_t i = 0; i < run->info->output_count; i++) {
        const tr_pmml_output *output = &run->info->outputs[i];
        bool is_further_target = output->role == TR_PMML_TARGET && i > 0;
        if ((is_further_target ? TR_PMML_OUTPUT_FIELD : output->role) != role ||
            of_texts != (run->scores.columns[i].texts != NULL))
            continue;
        TR_PUSH(run->arena, &keys, tr_chararray(tr_text_of(output->name)));
        TR_PUSH(run->arena, &values,
                of_texts ? tr_output_texts(run, i) : tr_output_numbers(run, i));
    }
    return (tr_results){.texts = keys.items, .parts = values.items, .count = keys.count};
}

tr_results tr_whole_scores(const tr_scored *run) {
    enum { LABEL, VALUE, PROBABILITIES, OUTPUTS, TEXT_OUTPUTS, ERROR, WIDTH };
    tr_results *fields = TR_NEW_ARRAY(run->arena, tr_results, WIDTH);
    if (tr_has_prediction(run->info)) {
        fields[VALUE] = tr_output_numbers(run, 0);
        if (run->scores.columns[0].texts || strcmp(run->info->function, "regression") != 0)
            fields[LABEL] = tr_output_texts(run, 0);
    }
    fields[PROBABILITIES] = maps_of(run, TR_PMML_PROBABILITY, false);
    fields[OUTPUTS] = maps_of(run, TR_PMML_OUTPUT_FIELD, false);
    fields[TEXT_OUTPUTS] = maps_of(run, TR_PMML_OUTPUT_FIELD, true);
    if (has_faults(run)) {
        fields[ERROR] = choose_texts(run, 0, fault_at, fault_text_at);
        for (size_t i = PROBABILITIES; i <= TEXT_OUTPUTS; i++)
            fields[i].absent = run->scores.faults;
    }
    return (tr_results){.parts = fields, .count = WIDTH};
}
