/* NeuralNetwork. Each neuron is a column. */
#include "kernels/pmml/expressions/expression.h"
#include "kernels/pmml/model.h"
#include "kernels/pmml/numeric/linear.h"
#include "kernels/pmml/xml/grammar.h"

typedef struct network {
    pmml_loader *loader;
    const pmml_xml *element;
    pmml_names neurons; /* values, by id */
    pmml_sum sum;       /* reused by each neuron */
} network;

static void define(network *net, const pmml_xml *element, const pmml_value *value) {
    const char *id = pmml_required(net->loader, element, "id");
    if (pmml_names_get(&net->neurons, tr_text_of(id)))
        pmml_refuse(net->loader, element, "two neurons have the id '%s'", id);
    pmml_names_put(net->loader->scratch, &net->neurons, tr_text_of(id), value);
}

static pmml_value neuron_named(const network *net, const pmml_xml *element, const char *attribute) {
    const char *id = pmml_required(net->loader, element, attribute);
    const pmml_value *value = pmml_names_get(&net->neurons, tr_text_of(id));
    if (!value) pmml_refuse(net->loader, element, "no earlier neuron has the id '%s'", id);
    return *value;
}

/* The innermost of a neuron, its layer and the network that has the attribute, or the network. */
static const pmml_xml *owner_of(const network *net, const pmml_xml *layer, const pmml_xml *neuron,
                                const char *name) {
    if (neuron && pmml_attribute(neuron, name)) return neuron;
    return pmml_attribute(layer, name) ? layer : net->element;
}

static double setting(const network *net, const pmml_xml *layer, const pmml_xml *neuron,
                      const char *name, double fallback) {
    return pmml_number_or(net->loader, owner_of(net, layer, neuron, name), name, fallback);
}

static double squared_gap(double a, double b) { return (a - b) * (a - b); }

static pmml_value radial_basis(network *net, const pmml_xml *layer, const pmml_xml *neuron) {
    pmml_loader *loader = net->loader;
    double width = pmml_number(loader, owner_of(net, layer, neuron, "width"), "width");
    net->sum.bias =
        (double)pmml_count(neuron, "Con") * log(setting(net, layer, neuron, "altitude", 1));
    PMML_EACH (link, neuron, "Con") {
        pmml_value centre = pmml_real(loader, pmml_number(loader, link, "weight"));
        pmml_add_term(loader, &net->sum,
                      pmml_binary(loader, squared_gap, neuron_named(net, link, "from"), centre),
                      -1 / (2 * width * width));
    }
    return pmml_unary(loader, exp, pmml_total(loader, &net->sum));
}

static void rectify(const pmml_block *block) {
    const double *in = block->in[0];
    double leakage = *(const double *)block->config, *out = block->out[0];
    for (size_t row = 0; row < block->rows; row++)
        out[row] = in[row] * (in[row] > 0 ? 1 : leakage) + 0.0;
}

static double reciprocal(double z) { return 1 / z; }
static double square(double z) { return z * z; }
static double gauss(double z) { return exp(-z * z); }
static double elliott(double z) { return z / (1 + fabs(z)); }
static double arctan(double z) { return 2 * atan(z) / M_PI; }
static double exceeds(double z, double threshold) { return z > threshold; }

enum { IDENTITY, LOGISTIC, RECTIFIER, THRESHOLD, RADIAL_BASIS, FIRST_SIMPLE };

static pmml_value activate(network *net, const pmml_xml *layer, const pmml_xml *neuron,
                           int activation) {
    static double (*const simple[])(double) = {tanh, exp, reciprocal, square, gauss,
                                               sin,  cos, elliott,    arctan};
    pmml_loader *loader = net->loader;
    if (activation == RADIAL_BASIS) return radial_basis(net, layer, neuron);
    net->sum.bias = pmml_number_or(loader, neuron, "bias", 0);
    PMML_EACH (link, neuron, "Con")
        pmml_add_term(loader, &net->sum, neuron_named(net, link, "from"),
                      pmml_number(loader, link, "weight"));
    pmml_value z = pmml_total(loader, &net->sum);
    double leakage = setting(net, layer, NULL, "leakage", 0);
    switch (activation) {
    case IDENTITY: return z;
    case LOGISTIC: return pmml_inverse_link(loader, PMML_LOGIT, z);
    case RECTIFIER:
        return pmml_map(loader,
                        (pmml_call){rectify, &leakage, sizeof leakage, &z, 1, .type = PMML_DOUBLE});
    case THRESHOLD:
        return pmml_binary(loader, exceeds, z,
                           pmml_real(loader, setting(net, layer, NULL, "threshold", 0)));
    default: return pmml_unary(loader, simple[activation - FIRST_SIMPLE], z);
    }
}

static void add_layer(network *net, const pmml_xml *layer) {
    enum { NONE, SIMPLEMAX, SOFTMAX };
    pmml_loader *loader = net->loader;
    int activation =
        pmml_choice(loader, owner_of(net, layer, NULL, "activationFunction"), "activationFunction",
                    "identity logistic rectifier threshold radialBasis tanh exponential "
                    "reciprocal square Gauss sine cosine Elliott arctan",
                    PMML_REQUIRED);
    int normalization = pmml_choice(loader, owner_of(net, layer, NULL, "normalizationMethod"),
                                    "normalizationMethod", "none simplemax softmax", NONE);
    pmml_elements neurons = pmml_children(loader, layer, "Neuron");
    pmml_value *values = TR_NEW_ARRAY(loader->scratch, pmml_value, neurons.count);
    for (size_t i = 0; i < neurons.count; i++)
        values[i] = pmml_rounded(loader, activate(net, layer, neurons.items[i], activation));
    if (normalization != NONE)
        values = (normalization == SOFTMAX ? pmml_softmax : pmml_simplemax)(loader, values,
                                                                            neurons.count);
    for (size_t i = 0; i < neurons.count; i++) define(net, neurons.items[i], &values[i]);
}

static const pmml_xml *definition_of(const network *net, const char *name) {
    const pmml_xml *local = pmml_child(net->element, "LocalTransformations");
    PMML_EACH (field, local, "DerivedField")
        if (strcmp(pmml_attribute(field, "name"), name) == 0) return field;
    return pmml_names_get(&net->loader->global_fields, tr_text_of(name));
}

/* An output says how the target was encoded, perhaps through other derived fields. */
typedef struct decoded {
    pmml_value value;
    const char *target, *category;
} decoded;

static decoded decode(const network *net, const pmml_xml *output) {
    pmml_loader *loader = net->loader;
    decoded result = {.value = neuron_named(net, output, "outputNeuron")};
    for (const pmml_xml *field = pmml_required_child(loader, output, "DerivedField"); field;
         field = definition_of(net, result.target)) {
        const pmml_xml *step = pmml_child_of_kind(loader, field, pmml_is_expression, "expression");
        pmml_spend(loader, step, 1024); /* so that a circle ends */
        if (pmml_is(step, "NormContinuous"))
            result.value = pmml_denormalize(loader, step, result.value);
        else if (pmml_is(step, "NormDiscrete"))
            result.category = pmml_required(loader, step, "value");
        else if (!pmml_is(step, "FieldRef"))
            pmml_unsupported(loader, step, "%s is not supported in a NeuralOutput",
                             pmml_name(step));
        result.target = pmml_required(loader, step, "field");
    }
    return result;
}

static bool answer(pmml_loader *loader, const pmml_prediction *prediction,
                   const pmml_request *request, pmml_value *out) {
    if (request->feature != PMML_ENTITY_ID) return false;
    *out = pmml_of_class(loader, prediction, request, prediction->details);
    return true;
}

static void predict(const network *net, pmml_model *model, const pmml_target *target) {
    pmml_loader *loader = net->loader;
    const pmml_xml *outputs = pmml_required_child(loader, net->element, "NeuralOutputs");
    pmml_prediction *prediction = pmml_predict(loader, model, target, PMML_REGRESSION);
    pmml_values probabilities = {0}, ids = {0};
    PMML_EACH (output, outputs, "NeuralOutput") {
        decoded result = decode(net, output);
        if (model->targets.count > 1 && pmml_target_named(model, result.target) != target) continue;
        prediction->value = pmml_rounded(loader, result.value);
        if (!result.category) continue;
        if (pmml_class(loader, prediction, result.category) != probabilities.count)
            pmml_refuse(loader, output, "the class '%s' has two NeuralOutputs", result.category);
        double id = pmml_text_value(loader, pmml_attribute(output, "outputNeuron"));
        TR_PUSH(loader->scratch, &probabilities, result.value);
        TR_PUSH(loader->scratch, &ids, pmml_constant(loader, id, PMML_STRING));
    }
    if (!prediction->value.type) pmml_refuse(loader, outputs, "a target has no NeuralOutput");
    if (!probabilities.count) return;
    prediction->function = PMML_CLASSIFICATION;
    prediction->answer = answer;
    prediction->details = ids.items;
    pmml_predict_likeliest(loader, prediction, probabilities.items);
}

void pmml_neural_network(pmml_loader *loader, pmml_model *model) {
    network net = {loader, .element = model->element};
    const pmml_xml *inputs = pmml_required_child(loader, model->element, "NeuralInputs");
    PMML_EACH (input, inputs, "NeuralInput") {
        pmml_value value = pmml_derive(loader, pmml_required_child(loader, input, "DerivedField"));
        define(&net, input, tr_arena_copy(loader->scratch, &value, sizeof value));
    }
    PMML_EACH (layer, model->element, "NeuralLayer") add_layer(&net, layer);
    TR_EACH (target, model->targets) predict(&net, model, target);
}
