#include "kernels/pmml/numeric/measure.h"

typedef enum formula {
    EUCLIDEAN,
    SQUARED_EUCLIDEAN,
    CHEBYCHEV,
    CITY_BLOCK,
    MINKOWSKI,
    SIMPLE_MATCHING, /* this and the rest are binary */
    JACCARD,
    TANIMOTO,
    BINARY_SIMILARITY,
} formula;

typedef enum comparison { ABS_DIFF, GAUSS_SIM, DELTA, EQUAL } comparison;

typedef struct pmml_dimension {
    comparison comparison;
    double weight, scale;
} dimension;

static void read_formula(pmml_loader *loader, const pmml_xml *element, pmml_measure *measure) {
    static const struct {
        const char *name;
        double above[4], below[4];
    } formulas[] = {{.name = "euclidean"},
                    {.name = "squaredEuclidean"},
                    {.name = "chebychev"},
                    {.name = "cityBlock"},
                    {.name = "minkowski"},
                    {"simpleMatching", {1, 0, 0, 1}, {1, 1, 1, 1}},
                    {"jaccard", {0, 0, 0, 1}, {0, 1, 1, 1}},
                    {"tanimoto", {1, 0, 0, 1}, {1, 2, 2, 1}},
                    {.name = "binarySimilarity"}};
    while (!pmml_is(element, formulas[measure->formula].name)) measure->formula++;
    memcpy(measure->above, formulas[measure->formula].above, sizeof measure->above);
    memcpy(measure->below, formulas[measure->formula].below, sizeof measure->below);
    if (measure->formula == MINKOWSKI) measure->power = pmml_number(loader, element, "p-parameter");
    for (int i = 0; measure->formula == BINARY_SIMILARITY && i < 4; i++) {
        const char *cell = tr_arena_printf(loader->scratch, "%d%d-parameter", i / 2, i % 2);
        measure->above[i] =
            pmml_number(loader, element, tr_arena_printf(loader->scratch, "c%s", cell));
        measure->below[i] =
            pmml_number(loader, element, tr_arena_printf(loader->scratch, "d%s", cell));
    }
}

static comparison read_comparison(pmml_loader *loader, const pmml_xml *element, int fallback) {
    return pmml_choice(loader, element, "compareFunction", "absDiff gaussSim delta equal",
                       fallback);
}

pmml_measure pmml_read_measure(pmml_loader *loader, const pmml_xml *model, pmml_elements fields) {
    const pmml_xml *element = pmml_required_child(loader, model, "ComparisonMeasure");
    bool similarity = pmml_choice(loader, element, "kind", "distance similarity", PMML_REQUIRED);
    dimension *dimensions = TR_NEW_ARRAY(loader->keep, dimension, fields.count);
    pmml_measure measure = {similarity ? PMML_LARGEST_FIRST : PMML_SMALLEST_FIRST,
                            .dimensions = dimensions, .count = fields.count};
    read_formula(loader, pmml_required_child(loader, element, NULL), &measure);
    if (!fields.count) pmml_refuse(loader, model, "%s has no fields to compare", pmml_name(model));
    for (size_t i = 0; i < fields.count; i++) {
        const pmml_xml *field = fields.items[i];
        dimensions[i].comparison =
            read_comparison(loader, field, read_comparison(loader, element, 0));
        dimensions[i].weight = pmml_number_or(loader, field, "fieldWeight", 1);
        if (dimensions[i].comparison == GAUSS_SIM)
            dimensions[i].scale = pmml_number(loader, field, "similarityScale");
    }
    return measure;
}

pmml_value pmml_coordinate(pmml_loader *loader, const pmml_measure *measure, size_t position,
                           pmml_value value) {
    bool by_equality =
        measure->formula < SIMPLE_MATCHING && measure->dimensions[position].comparison >= DELTA;
    return by_equality ? value : pmml_numeric(loader, value);
}

const double *pmml_adjustments(const pmml_block *block, const double *weights) {
    double *factors = TR_NEW_ARRAY(block->work->arena, double, block->rows), total = 0;
    for (size_t i = 0; i < block->in_count; i++) {
        double weight = weights ? weights[i] : 1;
        total += weight;
        for (size_t row = 0; row < block->rows; row++)
            factors[row] += isnan(block->in[i][row]) ? 0 : weight;
    }
    for (size_t row = 0; row < block->rows; row++)
        factors[row] = factors[row] != 0 ? total / factors[row] : NAN;
    return factors;
}

static double compare(const dimension *field, double x, double y) {
    switch (field->comparison) {
    case ABS_DIFF: return fabs(x - y);
    case GAUSS_SIM: return exp2(-(x - y) * (x - y) / (field->scale * field->scale));
    case DELTA: return x != y;
    default: return x == y;
    }
}

static void add_squares(const double *in, size_t rows, double y, double weight, double *out) {
    for (size_t row = 0; row < rows; row++) {
        double term = weight * ((in[row] - y) * (in[row] - y));
        out[row] += isnan(term) ? 0 : term;
    }
}

static void add_dimension(const pmml_measure *measure, const dimension *field, const double *in,
                          size_t rows, double y, double *out) {
    for (size_t row = 0; row < rows; row++) {
        if (isunordered(in[row], y)) continue;
        double gap = compare(field, in[row], y);
        if (measure->formula <= SQUARED_EUCLIDEAN) gap *= gap;
        if (measure->formula == MINKOWSKI) gap = pow(gap, measure->power);
        gap *= field->weight;
        out[row] = measure->formula == CHEBYCHEV ? fmax(out[row], gap) : out[row] + gap;
    }
}

static double match_bits(const pmml_measure *measure, const pmml_block *block, size_t row,
                         const double *point) {
    double above = 0, below = 0;
    for (size_t i = 0; i < measure->count; i++) {
        if (isunordered(block->in[i][row], point[i])) continue;
        int cell = 2 * (block->in[i][row] != 0) + (point[i] != 0);
        above += measure->above[cell];
        below += measure->below[cell];
    }
    return above / below;
}

void pmml_measure_rows(const pmml_measure *measure, const pmml_block *block,
                       const double *adjustments, const double *point, double *out) {
    size_t rows = block->rows;
    if (measure->formula >= SIMPLE_MATCHING) {
        for (size_t row = 0; row < rows; row++) out[row] = match_bits(measure, block, row, point);
        return;
    }
    pmml_fill(out, rows, 0);
    for (size_t i = 0; i < measure->count; i++) {
        const dimension *field = &measure->dimensions[i];
        if (measure->formula <= SQUARED_EUCLIDEAN && field->comparison == ABS_DIFF)
            add_squares(block->in[i], rows, point[i], field->weight, out);
        else add_dimension(measure, field, block->in[i], rows, point[i], out);
    }
    for (size_t row = 0; row < rows; row++) out[row] *= adjustments[row];
    for (size_t row = 0; measure->formula == EUCLIDEAN && row < rows; row++)
        out[row] = sqrt(out[row]);
    for (size_t row = 0; measure->formula == MINKOWSKI && row < rows; row++)
        out[row] = pow(out[row], 1 / measure->power);
}
