#include "kernels/pmml/fields/input.h"

#include "kernels/pmml/fields/domain.h"

/* Text that is not of its field's type passes from reading to treatment as a NaN of its own. */
static const union {
    uint64_t bits;
    double value;
} unreadable = {0x7ff8000000000bad};

static bool is_unreadable(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits == unreadable.bits;
}

typedef struct reading {
    size_t input;
    pmml_type type;
    const pmml_domain *domain;
} reading;

static bool means_missing(const reading *field, tr_text text) {
    static const char *const words[] = {"", "NA", "NaN", "nan", "?"};
    if (field->domain && pmml_dictionary_find(&field->domain->missing_words, text) != PMML_ABSENT)
        return true;
    for (size_t i = 0; i < TR_COUNT(words); i++)
        if (tr_text_equal(tr_trimmed(text), tr_text_of(words[i]))) return true;
    return false;
}

static double read_text(const reading *field, pmml_workspace *work, tr_text text) {
    if (field->type == PMML_STRING) return pmml_intern(work, text);
    double value = pmml_parse(text, field->type);
    return !isnan(value) ? value : means_missing(field, text) ? NAN : unreadable.value;
}

static double read_number(const reading *field, pmml_workspace *work, double number) {
    char room[PMML_PRINT_ROOM];
    if (isnan(number)) return NAN;
    if (field->type == PMML_STRING)
        return pmml_intern(work, pmml_print(number, PMML_INTEGER, room));
    return number == 0 || number == 1 ? number : unreadable.value;
}

static void read_numbers(const pmml_block *block, const double *numbers) {
    const reading *field = block->config;
    double *out = block->out[0];
    if (field->type == PMML_STRING || field->type == PMML_BOOLEAN)
        for (size_t row = 0; row < block->rows; row++)
            out[row] = read_number(field, block->work, numbers[row]);
    else if (field->type == PMML_FLOAT)
        for (size_t row = 0; row < block->rows; row++) out[row] = (float)numbers[row];
    else memcpy(out, numbers, block->rows * sizeof *out);
}

static void read_input(const pmml_block *block) {
    const reading *field = block->config;
    tr_pmml_column column = block->work->inputs[field->input];
    double *out = block->out[0];
    if (column.numbers) read_numbers(block, column.numbers + block->work->first_row);
    else pmml_fill(out, block->rows, NAN);
    for (size_t row = 0; column.texts && row < block->rows; row++) {
        if (!isnan(out[row])) continue;
        tr_pmml_text text = column.texts[block->work->first_row + row];
        if (text.data) out[row] = read_text(field, block->work, (tr_text){text.data, text.size});
    }
}

typedef enum on_invalid { RETURN_INVALID, INVALID_AS_IS, AS_MISSING, AS_VALUE } on_invalid;
typedef enum on_outlier { OUTLIER_AS_IS, AS_MISSING_VALUES, AS_EXTREME_VALUES } on_outlier;

/* It has no padding, so that equal treatments are seen to be equal. */
typedef struct treatment {
    const pmml_domain *domain;
    double invalid_replacement, low, high, missing_replacement;
    on_invalid on_invalid;
    on_outlier on_outlier;
    uint32_t wrong_type, not_allowed, absent; /* faults; `absent` is 0 if a value may be missing */
    uint32_t whole_numbers;
} treatment;

static uint32_t find_fault(const treatment *rules, double value) {
    if (isnan(value)) return is_unreadable(value) ? rules->wrong_type : 0;
    if (rules->on_invalid == INVALID_AS_IS) return 0;
    if (rules->whole_numbers && !(fabs(value) <= 0x1p63 && value == trunc(value)))
        return rules->wrong_type;
    return !rules->domain || pmml_domain_allows(rules->domain, value) ? 0 : rules->not_allowed;
}

static double treat_value(const treatment *rules, double value, uint32_t *fault) {
    if (rules->domain && pmml_index_find(&rules->domain->missing, value) != PMML_ABSENT)
        value = NAN;
    *fault = find_fault(rules, value);
    if (*fault) {
        if (rules->on_invalid == RETURN_INVALID || rules->on_invalid == INVALID_AS_IS) return NAN;
        *fault = 0;
        value = rules->invalid_replacement;
    }
    if (value < rules->low) value = rules->on_outlier == AS_EXTREME_VALUES ? rules->low : NAN;
    if (value > rules->high) value = rules->on_outlier == AS_EXTREME_VALUES ? rules->high : NAN;
    if (!isnan(value)) return value;
    *fault = rules->absent;
    return rules->missing_replacement;
}

/* The values that need no closer look, which for a continuous field is nearly all of them. */
static pmml_interval plain_values(const treatment *rules) {
    static const pmml_interval none = {INFINITY, -INFINITY};
    const pmml_domain *domain = rules->domain;
    pmml_interval plain = {rules->low, rules->high};
    if (domain && domain->missing.keys.count) return none;
    if (rules->on_invalid == INVALID_AS_IS) return plain;
    if (rules->whole_numbers) return none;
    if (!domain) return plain;
    if (domain->invalid.keys.count || !domain->intervals.count) return none;
    pmml_interval first = domain->intervals.items[0];
    return (pmml_interval){fmax(plain.least, first.least), fmin(plain.most, first.most)};
}

static void treat(const pmml_block *block) {
    const double *in = block->in[0], *guard = block->in[1];
    double *out = block->out[0];
    pmml_interval plain = plain_values(block->config);
    for (size_t row = 0; row < block->rows; row++) {
        out[row] = in[row];
        if (in[row] >= plain.least && in[row] <= plain.most) continue;
        uint32_t fault;
        out[row] = treat_value(block->config, in[row], &fault);
        if (fault && guard[row] == 1) pmml_raise(block, row, fault);
    }
}

static void read_outlier_treatment(pmml_loader *loader, const pmml_xml *field, pmml_type type,
                                   treatment *rules) {
    rules->on_outlier =
        pmml_choice(loader, field, "outliers", "asIs asMissingValues asExtremeValues", 0);
    rules->low = -INFINITY, rules->high = INFINITY;
    if (rules->on_outlier == OUTLIER_AS_IS) return;
    if (type == PMML_STRING) pmml_refuse(loader, field, "a string field cannot have outliers");
    rules->low = fmax(pmml_literal_attribute(loader, field, "lowValue", type), -INFINITY);
    rules->high = fmin(pmml_literal_attribute(loader, field, "highValue", type), INFINITY);
    if (rules->low > rules->high) pmml_refuse(loader, field, "lowValue is above highValue");
}

static pmml_value add_treatment(pmml_loader *loader, const pmml_xml *field, pmml_value value,
                                ptrdiff_t input) {
    const char *name = pmml_required(loader, field, "name");
    bool is_input = input >= 0;
    treatment rules = {
        .domain = value.unchecked ? value.domain : NULL,
        .missing_replacement =
            pmml_literal_attribute(loader, field, "missingValueReplacement", value.type),
        .invalid_replacement = NAN,
        .on_invalid = pmml_choice(loader, field, "invalidValueTreatment",
                                  "returnInvalid asIs asMissing asValue",
                                  is_input ? RETURN_INVALID : INVALID_AS_IS),
        .wrong_type = pmml_fault(loader, name, "is not of the field's type", input),
        .not_allowed = pmml_fault(loader, name, "is not one that the model allows", input),
        .whole_numbers = is_input && pmml_public_type(value.type) == TR_PMML_INTEGER};
    if (rules.on_invalid == AS_VALUE) {
        tr_text text = tr_text_of(pmml_required(loader, field, "invalidValueReplacement"));
        rules.invalid_replacement = pmml_literal(loader, field, text, value.type);
    }
    if (pmml_choice(loader, field, "missingValueTreatment",
                    "returnInvalid asIs asMean asMode asMedian asValue", 1) == 0)
        rules.absent = pmml_fault(loader, name, "is missing, which the model forbids", input);
    read_outlier_treatment(loader, field, value.type, &rules);
    pmml_value inputs[] = {value, is_input ? pmml_real(loader, 1) : loader->guard};
    pmml_call call = {treat, &rules, sizeof rules, inputs, 2, value.type, .raises = true};
    pmml_value treated = pmml_emit(loader, call, 1);
    treated.domain = value.domain;
    treated.unchecked = value.unchecked && rules.on_invalid == INVALID_AS_IS;
    return treated;
}

pmml_value pmml_add_input(pmml_loader *loader, const pmml_xml *data_field,
                          const pmml_xml *mining_field, tr_pmml_usage usage) {
    reading field = {.input = loader->model->inputs.count,
                     .type = pmml_data_type_or(loader, data_field, PMML_UNTYPED)};
    if (!field.type) /* PMML 3 may leave it to the optype */
        field.type = pmml_choice(loader, data_field, "optype", "continuous categorical ordinal",
                                 PMML_REQUIRED)
                         ? PMML_STRING
                         : PMML_DOUBLE;
    field.domain = pmml_read_domain(loader, data_field, field.type);
    tr_pmml_input input = {pmml_keep_string(loader, pmml_required(loader, data_field, "name")),
                           pmml_public_type(field.type), pmml_type_name(field.type), usage,
                           pmml_describe_domain(loader, data_field)};
    TR_PUSH(loader->keep, &loader->model->inputs, input);
    pmml_value raw =
        pmml_emit(loader, (pmml_call){read_input, &field, sizeof field, .type = field.type}, 1);
    raw.domain = field.domain;
    raw.unchecked = true;
    return add_treatment(loader, mining_field, raw, (ptrdiff_t)field.input);
}

static bool differs_from(const pmml_xml *field, const char *attribute, const char *plain) {
    const char *value = pmml_attribute(field, attribute);
    return value && strcmp(value, plain) != 0;
}

/* A segment inherits its parent's verdict on invalid values, unless it replaces them. */
bool pmml_has_treatment(const pmml_xml *mining_field) {
    const char *on_missing = pmml_attribute(mining_field, "missingValueTreatment");
    return pmml_attribute(mining_field, "missingValueReplacement") ||
           (on_missing && strstr(on_missing, "returnInvalid")) ||
           differs_from(mining_field, "outliers", "asIs") ||
           (differs_from(mining_field, "invalidValueTreatment", "asIs") &&
            differs_from(mining_field, "invalidValueTreatment", "returnInvalid"));
}

pmml_value pmml_treat(pmml_loader *loader, const pmml_xml *mining_field, pmml_value value) {
    return add_treatment(loader, mining_field, value, -1);
}
