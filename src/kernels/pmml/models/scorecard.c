/* Scorecard, with reason codes. */
#include "kernels/pmml/expressions/expression.h"
#include "kernels/pmml/model.h"
#include "kernels/pmml/numeric/linear.h"
#include "kernels/pmml/trees/graph.h"

typedef struct characteristic {
    const pmml_xml *element;
    pmml_elements attributes;
    pmml_value position, points; /* of the attribute that matches */
} characteristic;

typedef struct card {
    const pmml_xml *element;
    TR_LIST(characteristic) characteristics;
} card;

static pmml_value first_match(pmml_loader *loader, const characteristic *part) {
    pmml_builder builder = {.loader = loader};
    pmml_link rest = PMML_NO_RESULT;
    for (size_t i = part->attributes.count; i-- > 0;)
        rest = pmml_add_predicate(&builder, pmml_predicate_of(loader, part->attributes.items[i]),
                                  pmml_exit_to(i), rest, rest);
    pmml_value position = pmml_outcome(&builder, pmml_finish_graph(&builder, rest));
    const char *outer = loader->field, *name = pmml_attribute(part->element, "name");
    pmml_value always = pmml_real(loader, 0);
    loader->field = name ? name : pmml_name(part->element);
    position =
        pmml_invalid_if_lost(loader, position, &always, 1, "matches no Attribute of the scorecard");
    loader->field = outer;
    return position;
}

static pmml_value points_of(pmml_loader *loader, const characteristic *part) {
    double *fixed = TR_NEW_ARRAY(loader->keep, double, part->attributes.count);
    for (size_t i = 0; i < part->attributes.count; i++)
        if (!pmml_child(part->attributes.items[i], "ComplexPartialScore"))
            fixed[i] = pmml_number(loader, part->attributes.items[i], "partialScore");
    pmml_value points = pmml_lookup(loader, part->position, fixed, 1, PMML_DOUBLE);
    for (size_t i = 0; i < part->attributes.count; i++) {
        const pmml_xml *formula = pmml_child(part->attributes.items[i], "ComplexPartialScore");
        if (formula)
            points = pmml_select(loader, pmml_indicator(loader, part->position, (double)i, 0),
                                 pmml_expression_in(loader, formula, PMML_DOUBLE), points);
    }
    return points;
}

/* The inputs are pairs of a code's position and its points. A code that no pair names, or whose
 * points are below zero, is no reason. */
static void add_reasons(const pmml_block *block) {
    for (size_t i = 0; i < block->out_count; i++) pmml_fill(block->out[i], block->rows, NAN);
    for (size_t row = 0; row < block->rows; row++) {
        if (pmml_any_missing(block, row)) continue;
        for (size_t i = 0; i < block->in_count; i += 2) {
            double *sum = &block->out[(size_t)block->in[i][row]][row];
            *sum = (isnan(*sum) ? 0 : *sum) + block->in[i + 1][row];
        }
        for (size_t i = 0; i < block->out_count; i++)
            if (block->out[i][row] < 0) block->out[i][row] = NAN;
    }
}

static pmml_value code_of(pmml_loader *loader, const characteristic *part, pmml_index *codes) {
    double *positions = TR_NEW_ARRAY(loader->keep, double, part->attributes.count);
    for (size_t i = 0; i < part->attributes.count; i++) {
        const char *code = pmml_attribute(part->attributes.items[i], "reasonCode");
        if (!code) code = pmml_required(loader, part->element, "reasonCode");
        positions[i] = (double)pmml_index_add(loader->keep, codes, pmml_text_value(loader, code));
    }
    return pmml_lookup(loader, part->position, positions, 1, PMML_INTEGER);
}

static bool answer(pmml_loader *loader, const pmml_prediction *prediction,
                   const pmml_request *request, pmml_value *out) {
    const card *model = prediction->details;
    if (request->feature != PMML_REASON_CODE) return false;
    *out = (pmml_value){.type = PMML_STRING};
    if (!pmml_flag_or(loader, model->element, "useReasonCodes", true)) return true;
    bool above =
        pmml_choice(loader, model->element, "reasonCodeAlgorithm", "pointsBelow pointsAbove", 0);
    pmml_index codes = {0};
    pmml_values pairs = {0};
    TR_EACH (part, model->characteristics) {
        const pmml_xml *owner =
            pmml_attribute(part->element, "baselineScore") ? part->element : model->element;
        pmml_value baseline = pmml_real(loader, pmml_number(loader, owner, "baselineScore"));
        TR_PUSH(loader->scratch, &pairs, code_of(loader, part, &codes));
        TR_PUSH(loader->scratch, &pairs,
                pmml_arithmetic(loader, '-', above ? part->points : baseline,
                                above ? baseline : part->points));
    }
    size_t count = codes.keys.count;
    pmml_call call = {add_reasons, .inputs = pairs.items, .input_count = pairs.count};
    const pmml_value *points = pmml_outputs(loader, pmml_emit(loader, call, count), count);
    *out =
        pmml_lookup(loader, pmml_ranked(loader, points, count, request->rank, PMML_LARGEST_FIRST),
                    codes.keys.items, 1, PMML_STRING);
    return true;
}

void pmml_scorecard(pmml_loader *loader, pmml_model *model) {
    const pmml_xml *list = pmml_required_child(loader, model->element, "Characteristics");
    card *details = TR_NEW(loader->scratch, card, .element = model->element);
    pmml_sum sum = {.bias = pmml_number_or(loader, model->element, "initialScore", 0)};
    PMML_EACH (element, list, NULL) {
        characteristic part = {element, .attributes = pmml_children(loader, element, NULL)};
        part.position = first_match(loader, &part);
        part.points = points_of(loader, &part);
        pmml_add_term(loader, &sum, part.points, 1);
        TR_PUSH(loader->scratch, &details->characteristics, part);
    }
    pmml_prediction *prediction =
        pmml_predict(loader, model, model->targets.items, PMML_REGRESSION);
    prediction->value = pmml_total(loader, &sum);
    prediction->answer = answer;
    prediction->details = details;
}
