/* What every kind of model compiles to, and what the kinds share. */
#ifndef TR_PMML_MODEL_H
#define TR_PMML_MODEL_H

#include "kernels/pmml/fields/scope.h"

typedef enum pmml_function {
    PMML_CLASSIFICATION,
    PMML_REGRESSION,
    PMML_CLUSTERING,
    PMML_ASSOCIATION,
    PMML_MIXED,
} pmml_function;

typedef struct pmml_target {
    const char *name; /**< NULL if the model names none. */
    pmml_type type;
    bool continuous, ordinal;
    const pmml_xml *declaration; /**< The DataField, which a segment may take from its parent. */
    const pmml_xml *settings;    /**< The Target. */
} pmml_target;

typedef enum pmml_feature {
    PMML_PREDICTED_VALUE,
    PMML_DISPLAY_VALUE,
    PMML_TRANSFORMED_VALUE,
    PMML_DECISION,
    PMML_PROBABILITY,
    PMML_RESIDUAL,
    PMML_WARNING,
    PMML_CONFIDENCE,
    PMML_ENTITY_ID,
    PMML_AFFINITY,
    PMML_REASON_CODE,
    PMML_RULE_VALUE, /**< Or any other feature of an association rule. */
} pmml_feature;

/** What an OutputField asks for. */
typedef struct pmml_request {
    const pmml_xml *field;
    pmml_feature feature;
    const char *value; /**< The class or entity, if it names one. */
    size_t rank;
    pmml_order order; /**< Of probabilities. */
} pmml_request;

typedef struct pmml_prediction pmml_prediction;

/** Gives a feature that is particular to a kind of model; false if it has no such thing. */
typedef bool pmml_answer(pmml_loader *loader, const pmml_prediction *prediction,
                         const pmml_request *request, pmml_value *out);

struct pmml_prediction {
    const pmml_target *target;
    pmml_function function;
    /** A regression's number, or else a label, which is a string whatever the target's type. */
    pmml_value value;
    pmml_index classes;        /**< Every label that it may be, in the loader's `keep`. */
    pmml_value *probabilities; /**< One for each class; NULL if there are none. */
    pmml_answer *answer;
    const void *details; /**< For `answer`. */
};

typedef struct pmml_output {
    const char *name;
    pmml_value value;
    bool is_final, type_inferred;
} pmml_output;

typedef struct pmml_model pmml_model;

typedef struct pmml_segment {
    const pmml_xml *element;
    const char *id;
    pmml_value applies; /**< 1 or 0. */
    const pmml_model *model;
} pmml_segment;

struct pmml_model {
    const pmml_xml *element;
    pmml_function function;
    TR_LIST(pmml_target) targets; /**< At least one; the first is the one meant by default. */
    TR_LIST(pmml_prediction *) predictions; /**< Likewise. */
    TR_LIST(pmml_output *) outputs;
    pmml_names output_names;
    TR_LIST(pmml_segment) segments;
};

/** `parent` is NULL for the outermost model. */
const pmml_model *pmml_compile_model(pmml_loader *loader, const pmml_xml *element,
                                     const pmml_model *parent);

/** Starts a prediction for a target. */
pmml_prediction *pmml_predict(pmml_loader *loader, pmml_model *model, const pmml_target *target,
                              pmml_function function);

/** The one prediction of a model that must be a classification or a regression. */
pmml_prediction *pmml_predict_supervised(pmml_loader *loader, pmml_model *model);

/** NULL if the model predicts no target of this name. */
const pmml_prediction *pmml_prediction_for(const pmml_model *model, const char *target);

/** NULL if the model has no target of this name. */
const pmml_target *pmml_target_named(const pmml_model *model, const char *name);

/* Targets and classes (targets.c). */

void pmml_read_targets(pmml_loader *loader, pmml_model *model, const pmml_model *parent);

/** Applies the Target's bounds, scale and rounding, or its defaults and priors. */
void pmml_apply_target(pmml_loader *loader, pmml_prediction *prediction);

/** A class's label, spelt the one way in which the target's type spells it. */
double pmml_label(pmml_loader *loader, const pmml_target *target, const char *text);

/** The position of a class, which is added if it is new. */
size_t pmml_class(pmml_loader *loader, pmml_prediction *prediction, const char *text);

/** Adds the classes that the target's DataField lists. */
void pmml_add_declared_classes(pmml_loader *loader, pmml_prediction *prediction);

/** The label of the class at each row's position. */
pmml_value pmml_label_at(pmml_loader *loader, const pmml_prediction *prediction,
                         pmml_value position);

/** Sets the probabilities, and predicts the likeliest class; on a tie, the first. */
void pmml_predict_likeliest(pmml_loader *loader, pmml_prediction *prediction,
                            pmml_value *probabilities);

/** The probability of a label, which is 1 or 0 if the prediction has no probabilities. */
pmml_value pmml_probability_of(pmml_loader *loader, const pmml_prediction *prediction,
                               double label);

/** The predicted value in the target's type. */
pmml_value pmml_typed_prediction(pmml_loader *loader, const pmml_prediction *prediction);

/* Output (output.c). */

void pmml_compile_outputs(pmml_loader *loader, pmml_model *model);

/** Adds an output, in place of any earlier one of its name. */
void pmml_add_output(pmml_loader *loader, pmml_model *model, pmml_output output);

/** NULL if there is none of this name. */
pmml_output *pmml_output_named(const pmml_model *model, const char *name);

/** Of one column for each class: that of the class which the request names, or else of the
 *  predicted one. */
pmml_value pmml_of_class(pmml_loader *loader, const pmml_prediction *prediction,
                         const pmml_request *request, const pmml_value *columns);

/** An attribute, as a string, of the element at each row's position. */
pmml_value pmml_attribute_at(pmml_loader *loader, pmml_elements elements, const char *attribute,
                             pmml_value position);

/* The kinds, each in its file under models/. Each adds its predictions to the model. */

typedef void pmml_kind(pmml_loader *loader, pmml_model *model);
pmml_kind pmml_anomaly_model, pmml_association_model, pmml_clustering_model,
    pmml_general_regression_model, pmml_mining_model, pmml_naive_bayes_model,
    pmml_nearest_neighbor_model, pmml_neural_network, pmml_regression_model, pmml_rule_set_model,
    pmml_scorecard, pmml_support_vector_model, pmml_tree_model;

#endif
