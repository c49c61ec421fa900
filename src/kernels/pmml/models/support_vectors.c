/* SupportVectorMachineModel. Each vector's kernel is worked out once, for all machines. */
#include "kernels/pmml/expressions/expression.h"
#include "kernels/pmml/model.h"
#include "kernels/pmml/numeric/linear.h"
#include "kernels/pmml/numeric/tally.h"
#include "kernels/pmml/xml/arrays.h"

typedef enum kernel_kind { LINEAR, POLYNOMIAL, RADIAL_BASIS, SIGMOID } kernel_kind;

typedef struct use {
    size_t machine;
    double coefficient;
} use;

typedef struct vector {
    const double *coordinates;
    TR_LIST(use) uses;
} vector;

typedef struct machines {
    kernel_kind kind;
    double gamma, offset, degree;
    vector *vectors;
    size_t vector_count;
    double *intercepts;
} machines;

static void compare_with(const pmml_block *block, const double *point, double *restrict out) {
    const machines *model = block->config;
    size_t rows = block->rows;
    pmml_fill(out, rows, 0);
    for (size_t i = 0; i < block->in_count; i++) {
        const double *in = block->in[i], y = point[i];
        if (model->kind == RADIAL_BASIS)
            for (size_t row = 0; row < rows; row++) out[row] += (in[row] - y) * (in[row] - y);
        else
            for (size_t row = 0; row < rows; row++) out[row] += in[row] * y;
    }
    for (size_t row = 0; model->kind != LINEAR && row < rows; row++) {
        double scaled = model->gamma * out[row];
        out[row] = model->kind == RADIAL_BASIS ? exp(-scaled)
                   : model->kind == SIGMOID    ? tanh(scaled + model->offset)
                                               : pow(scaled + model->offset, model->degree);
    }
}

static void run_machines(const pmml_block *block) {
    const machines *model = block->config;
    double *similarities = TR_NEW_ARRAY(block->work->arena, double, block->rows);
    for (size_t i = 0; i < block->out_count; i++) pmml_fill(block->out[i], block->rows, 0);
    for (const vector *at = model->vectors; at < model->vectors + model->vector_count; at++) {
        if (at->uses.count) compare_with(block, at->coordinates, similarities);
        TR_EACH (term, at->uses) {
            double *sums = block->out[term->machine], coefficient = term->coefficient;
            for (size_t row = 0; row < block->rows; row++)
                sums[row] += coefficient * similarities[row];
        }
    }
    for (size_t i = 0; i < block->out_count; i++)
        for (size_t row = 0; row < block->rows; row++) block->out[i][row] += model->intercepts[i];
}

static machines read_kernel(pmml_loader *loader, const pmml_xml *model) {
    static const char *const names[] = {"LinearKernelType", "PolynomialKernelType",
                                        "RadialBasisKernelType", "SigmoidKernelType"};
    for (size_t kind = 0; kind < TR_COUNT(names); kind++) {
        const pmml_xml *kernel = pmml_child(model, names[kind]);
        if (kernel)
            return (machines){(kernel_kind)kind, pmml_number_or(loader, kernel, "gamma", 1),
                              pmml_number_or(loader, kernel, "coef0", 1),
                              .degree = pmml_number_or(loader, kernel, "degree", 1)};
    }
    pmml_refuse(loader, model, "%s has no kernel type", pmml_name(model));
}

static pmml_values read_fields(pmml_loader *loader, const pmml_xml *dictionary) {
    const pmml_xml *fields = pmml_required_child(loader, dictionary, "VectorFields");
    pmml_values columns = {0};
    PMML_EACH (field, fields, NULL) {
        pmml_value value;
        if (pmml_is(field, "FieldRef")) {
            value = pmml_numeric(loader, pmml_expression(loader, field, PMML_UNTYPED));
        } else {
            value = pmml_field(loader, field, "name");
            tr_text category = tr_text_of(pmml_required(loader, field, "value"));
            value = pmml_indicator(loader, value, pmml_literal(loader, field, category, value.type),
                                   NAN);
            value =
                pmml_arithmetic(loader, '*', value,
                                pmml_real(loader, pmml_number_or(loader, field, "coefficient", 1)));
        }
        TR_PUSH(loader->scratch, &columns, value);
    }
    return columns;
}

static pmml_names read_vectors(pmml_loader *loader, const pmml_xml *dictionary, size_t width,
                               machines *model) {
    size_t count = pmml_count(dictionary, "VectorInstance");
    double *coordinates = pmml_new_table(loader, dictionary, count, width);
    pmml_names by_id = {0};
    model->vectors = TR_NEW_ARRAY(loader->keep, vector, count);
    PMML_EACH (instance, dictionary, "VectorInstance") {
        vector *next = &model->vectors[model->vector_count++];
        next->coordinates = coordinates;
        pmml_read_vector(loader, instance, coordinates, width);
        coordinates += width;
        pmml_names_put(loader->scratch, &by_id, tr_text_of(pmml_required(loader, instance, "id")),
                       next);
    }
    return by_id;
}

static const pmml_xml *coefficients_of(pmml_loader *loader, const pmml_xml *machine,
                                       size_t needed) {
    const pmml_xml *list = pmml_required_child(loader, machine, "Coefficients");
    if (pmml_count(list, NULL) != needed)
        pmml_refuse(loader, list, "there are %zu Coefficients, where %zu are needed",
                    pmml_count(list, NULL), needed);
    return list;
}

static pmml_value *by_support_vectors(pmml_loader *loader, const pmml_xml *element,
                                      const pmml_xml *dictionary, pmml_values fields,
                                      pmml_elements list) {
    machines model = read_kernel(loader, element);
    pmml_names vectors = read_vectors(loader, dictionary, fields.count, &model);
    model.intercepts = TR_NEW_ARRAY(loader->keep, double, list.count);
    for (size_t i = 0; i < list.count; i++) {
        const pmml_xml *references = pmml_required_child(loader, list.items[i], "SupportVectors");
        const pmml_xml *coefficients =
            coefficients_of(loader, list.items[i], pmml_count(references, NULL));
        const pmml_xml *coefficient = NULL;
        model.intercepts[i] = pmml_number_or(loader, coefficients, "absoluteValue", 0);
        PMML_EACH (reference, references, NULL) {
            const char *id = pmml_required(loader, reference, "vectorId");
            vector *found = pmml_names_get(&vectors, tr_text_of(id));
            if (!found) pmml_refuse(loader, reference, "no VectorInstance has the id '%s'", id);
            coefficient = pmml_next(coefficients, coefficient, NULL);
            TR_PUSH(loader->keep, &found->uses,
                    (use){i, pmml_number_or(loader, coefficient, "value", 0)});
        }
    }
    pmml_call call = {run_machines, &model, sizeof model, fields.items,
                      .input_count = fields.count};
    return pmml_outputs(loader, pmml_emit(loader, call, list.count), list.count);
}

static pmml_value *by_coefficients(pmml_loader *loader, pmml_values fields, pmml_elements list) {
    pmml_value *values = TR_NEW_ARRAY(loader->scratch, pmml_value, list.count);
    pmml_sum sum = {0};
    for (size_t i = 0; i < list.count; i++) {
        const pmml_xml *coefficients = coefficients_of(loader, list.items[i], fields.count);
        sum.bias = pmml_number_or(loader, coefficients, "absoluteValue", 0);
        const pmml_xml *coefficient = NULL;
        TR_EACH (field, fields) {
            coefficient = pmml_next(coefficients, coefficient, NULL);
            pmml_add_term(loader, &sum, *field, pmml_number_or(loader, coefficient, "value", 0));
        }
        values[i] = pmml_total(loader, &sum);
    }
    return values;
}

static double is_below(double a, double b) { return a < b; }

static const char *alternative_of(const pmml_xml *model, const pmml_xml *machine) {
    const char *own = pmml_attribute(machine, "alternateTargetCategory");
    return own ? own : pmml_attribute(model, "alternateBinaryTargetCategory");
}

/* 1 where the machine votes for its own class, and 0 for the alternative. */
static pmml_value verdict(pmml_loader *loader, const pmml_xml *element, const pmml_xml *machine,
                          pmml_value value) {
    /* In PMML 3 a machine aims at 1 for its own class, and at 0 for the model's alternative. */
    if (!pmml_attribute(machine, "alternateTargetCategory"))
        return pmml_binary(loader, is_below, pmml_real(loader, nextafter(0.5, 0)), value);
    double shared = pmml_number_or(loader, element, "threshold", 0);
    pmml_value threshold = pmml_real(loader, pmml_number_or(loader, machine, "threshold", shared));
    return pmml_flag_or(loader, element, "maxWins", false)
               ? pmml_binary(loader, is_below, threshold, value)
               : pmml_binary(loader, is_below, value, threshold);
}

static void one_against_one(pmml_loader *loader, const pmml_xml *element,
                            pmml_prediction *prediction, pmml_elements list,
                            const pmml_value *values) {
    pmml_values votes = {0};
    pmml_add_declared_classes(loader, prediction);
    for (size_t i = 0; i < list.count; i++) {
        const pmml_xml *machine = list.items[i];
        const char *own = pmml_required(loader, machine, "targetCategory");
        const char *other = alternative_of(element, machine);
        if (!other) other = pmml_required(loader, machine, "alternateTargetCategory");
        double *ballots = TR_NEW_ARRAY(loader->keep, double, 2);
        ballots[1] = (double)pmml_class(loader, prediction, own);
        ballots[0] = (double)pmml_class(loader, prediction, other);
        pmml_value wins = verdict(loader, element, machine, values[i]);
        TR_PUSH(loader->scratch, &votes, pmml_real(loader, 1));
        TR_PUSH(loader->scratch, &votes, pmml_lookup(loader, wins, ballots, 1, PMML_INTEGER));
    }
    pmml_tally tally = pmml_add_votes(loader, votes, prediction->classes.keys.count);
    pmml_predict_likeliest(loader, prediction,
                           pmml_settle(loader, tally, (pmml_tally_rules){.average = true}));
}

static void one_against_all(pmml_loader *loader, const pmml_xml *element,
                            pmml_prediction *prediction, pmml_elements list,
                            const pmml_value *values) {
    for (size_t i = 0; i < list.count; i++)
        if (pmml_class(loader, prediction,
                       pmml_required(loader, list.items[i], "targetCategory")) != i)
            pmml_refuse(loader, list.items[i], "two machines are for this class");
    pmml_order order =
        pmml_flag_or(loader, element, "maxWins", false) ? PMML_LARGEST_FIRST : PMML_SMALLEST_FIRST;
    prediction->value =
        pmml_label_at(loader, prediction, pmml_ranked(loader, values, list.count, 1, order));
}

void pmml_support_vector_model(pmml_loader *loader, pmml_model *model) {
    const pmml_xml *element = model->element;
    pmml_prediction *prediction = pmml_predict_supervised(loader, model);
    const pmml_xml *dictionary = pmml_required_child(loader, element, "VectorDictionary");
    const pmml_xml *first = pmml_required_child(loader, element, "SupportVectorMachine");
    pmml_elements list = pmml_children(loader, element, "SupportVectorMachine");
    pmml_values fields = read_fields(loader, dictionary);
    pmml_value *values =
        pmml_choice(loader, element, "svmRepresentation", "SupportVectors Coefficients", 0)
            ? by_coefficients(loader, fields, list)
            : by_support_vectors(loader, element, dictionary, fields, list);
    bool has_pairs = alternative_of(element, first);
    if (model->function == PMML_REGRESSION) {
        if (list.count > 1) pmml_refuse(loader, list.items[1], "a regression has only one machine");
        prediction->value = pmml_rounded(loader, values[0]);
    } else if (pmml_choice(loader, element, "classificationMethod", "OneAgainstAll OneAgainstOne",
                           has_pairs) ||
               list.count == 1) {
        one_against_one(loader, element, prediction, list, values);
    } else {
        one_against_all(loader, element, prediction, list, values);
    }
}
