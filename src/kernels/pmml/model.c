#include "kernels/pmml/model.h"

#include "kernels/pmml/xml/grammar.h"

static const struct {
    const char *element;
    pmml_kind *compile;
} kinds[] = {
    {"TreeModel", pmml_tree_model},
    {"MiningModel", pmml_mining_model},
    {"RegressionModel", pmml_regression_model},
    {"GeneralRegressionModel", pmml_general_regression_model},
    {"NeuralNetwork", pmml_neural_network},
    {"SupportVectorMachineModel", pmml_support_vector_model},
    {"NaiveBayesModel", pmml_naive_bayes_model},
    {"ClusteringModel", pmml_clustering_model},
    {"NearestNeighborModel", pmml_nearest_neighbor_model},
    {"RuleSetModel", pmml_rule_set_model},
    {"Scorecard", pmml_scorecard},
    {"AssociationModel", pmml_association_model},
    {"AnomalyDetectionModel", pmml_anomaly_model},
    {"Regression", pmml_regression_model},
    {"DecisionTree", pmml_tree_model},
};

enum { DEEPEST = 100 };

const pmml_model *pmml_compile_model(pmml_loader *loader, const pmml_xml *element,
                                     const pmml_model *parent) {
    if (!pmml_flag_or(loader, element, "isScorable", true))
        pmml_unsupported(loader, element, "%s has isScorable=\"false\"", pmml_name(element));
    if (++loader->model_depth > DEEPEST)
        pmml_unsupported(loader, element, "models nest deeper than the limit of %d", DEEPEST);
    pmml_model *model = TR_NEW(loader->scratch, pmml_model, .element = element);
    model->function = pmml_choice(
        loader, element, "functionName",
        "classification regression clustering associationRules mixed",
        parent && pmml_is_embedded(pmml_name(element)) ? (int)parent->function : PMML_REQUIRED);
    bool outer_float_math = loader->float_math;
    loader->float_math = pmml_choice(loader, element, "mathContext", "double float", 0);
    pmml_enter_model(loader, element);
    pmml_read_targets(loader, model, parent);
    for (size_t i = 0; i < TR_COUNT(kinds); i++)
        if (pmml_is(element, kinds[i].element)) kinds[i].compile(loader, model);
    TR_EACH (prediction, model->predictions) pmml_apply_target(loader, *prediction);
    pmml_compile_outputs(loader, model);
    pmml_leave(loader);
    loader->float_math = outer_float_math;
    loader->model_depth--;
    return model;
}

pmml_prediction *pmml_predict(pmml_loader *loader, pmml_model *model, const pmml_target *target,
                              pmml_function function) {
    pmml_prediction *prediction =
        TR_NEW(loader->scratch, pmml_prediction, .target = target, .function = function);
    TR_PUSH(loader->scratch, &model->predictions, prediction);
    return prediction;
}

pmml_prediction *pmml_predict_supervised(pmml_loader *loader, pmml_model *model) {
    if (model->function > PMML_REGRESSION)
        pmml_unsupported(loader, model->element, "functionName=\"%s\" is not supported in %s",
                         pmml_attribute(model->element, "functionName"), pmml_name(model->element));
    return pmml_predict(loader, model, model->targets.items, model->function);
}

static bool is_named(const pmml_target *target, const char *name) {
    return target->name && strcmp(target->name, name) == 0;
}

const pmml_prediction *pmml_prediction_for(const pmml_model *model, const char *target) {
    TR_EACH (prediction, model->predictions)
        if (is_named((*prediction)->target, target)) return *prediction;
    return NULL;
}

const pmml_target *pmml_target_named(const pmml_model *model, const char *name) {
    TR_EACH (target, model->targets)
        if (is_named(target, name)) return target;
    return NULL;
}
