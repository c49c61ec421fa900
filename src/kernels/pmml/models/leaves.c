/* The score and the ScoreDistributions of a tree's node or of a rule. */
#include "kernels/pmml/models/tree.h"
#include "kernels/pmml/xml/arrays.h"

static size_t class_of(pmml_loader *loader, pmml_prediction *prediction, const pmml_xml *entry) {
    return pmml_class(loader, prediction, pmml_required(loader, entry, "value"));
}

static const char *score_of(const pmml_xml *leaf) {
    return pmml_attribute(leaf, pmml_is(leaf, "RuleSet") ? "defaultScore" : "score");
}

void pmml_add_leaf_classes(pmml_loader *loader, pmml_prediction *prediction, pmml_elements leaves) {
    if (prediction->function == PMML_REGRESSION) return;
    TR_EACH (leaf, leaves) {
        PMML_EACH (entry, *leaf, "ScoreDistribution") class_of(loader, prediction, entry);
        if (score_of(*leaf)) pmml_class(loader, prediction, score_of(*leaf));
    }
}

static const char *likeliest_value(pmml_loader *loader, const pmml_xml *leaf) {
    const pmml_xml *best = pmml_required_child(loader, leaf, "ScoreDistribution");
    const char *measure = pmml_attribute(best, "probability") ? "probability" : "recordCount";
    PMML_EACH (entry, leaf, "ScoreDistribution")
        if (pmml_number(loader, entry, measure) > pmml_number(loader, best, measure)) best = entry;
    return pmml_required(loader, best, "value");
}

double pmml_leaf_score(pmml_loader *loader, pmml_prediction *prediction, const pmml_xml *leaf) {
    const char *score = score_of(leaf);
    if (!score && prediction->function == PMML_REGRESSION && pmml_embedded_model(leaf)) return NAN;
    if (!score) score = likeliest_value(loader, leaf);
    if (prediction->function != PMML_REGRESSION)
        return (double)pmml_class(loader, prediction, score);
    double number = pmml_literal(loader, leaf, tr_text_of(score),
                                 loader->float_math ? PMML_FLOAT : PMML_DOUBLE);
    if (isnan(number)) pmml_refuse(loader, leaf, "%s has a score of NaN", pmml_name(leaf));
    return number;
}

void pmml_leaf_shares(pmml_loader *loader, pmml_prediction *prediction, const pmml_xml *leaf,
                      const char *attribute, double *out) {
    const pmml_xml *first = pmml_child(leaf, "ScoreDistribution");
    if (first && !pmml_attribute(first, attribute)) attribute = "probability";
    bool by_count = first && !pmml_attribute(first, attribute);
    double total = 0;
    PMML_EACH (entry, leaf, "ScoreDistribution") {
        double amount = pmml_number(loader, entry, by_count ? "recordCount" : attribute);
        out[class_of(loader, prediction, entry)] += amount;
        total += amount;
    }
    if (total == 0) out[(size_t)pmml_leaf_score(loader, prediction, leaf)] = 1;
    else if (by_count)
        for (size_t i = 0; i < prediction->classes.keys.count; i++) out[i] /= total;
}

pmml_value pmml_score_at(pmml_loader *loader, pmml_prediction *prediction, pmml_elements leaves,
                         pmml_value position) {
    bool is_number = prediction->function == PMML_REGRESSION;
    double *scores = TR_NEW_ARRAY(loader->keep, double, leaves.count);
    for (size_t i = 0; i < leaves.count; i++) {
        double score = pmml_leaf_score(loader, prediction, leaves.items[i]);
        scores[i] = is_number ? score : prediction->classes.keys.items[(size_t)score];
    }
    pmml_type number = loader->float_math ? PMML_FLOAT : PMML_DOUBLE;
    return pmml_lookup(loader, position, scores, 1, is_number ? number : PMML_STRING);
}

pmml_value *pmml_shares_at(pmml_loader *loader, pmml_prediction *prediction, pmml_elements leaves,
                           const char *attribute, pmml_value position) {
    size_t width = prediction->classes.keys.count;
    pmml_value *columns = TR_NEW_ARRAY(loader->scratch, pmml_value, width);
    if (!leaves.count) return columns;
    double *table = pmml_new_table(loader, leaves.items[0], leaves.count, width);
    for (size_t i = 0; i < leaves.count; i++)
        pmml_leaf_shares(loader, prediction, leaves.items[i], attribute, table + i * width);
    for (size_t i = 0; i < width; i++)
        columns[i] =
            pmml_rounded(loader, pmml_lookup(loader, position, table + i, width, PMML_DOUBLE));
    return columns;
}
