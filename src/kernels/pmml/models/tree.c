/* TreeModel. */
#include "kernels/pmml/models/tree.h"

pmml_strategies pmml_read_strategies(pmml_loader *loader, const pmml_xml *tree_model) {
    return (pmml_strategies){
        pmml_choice(loader, tree_model, "missingValueStrategy",
                    "none lastPrediction nullPrediction defaultChild weightedConfidence "
                    "aggregateNodes",
                    PMML_TREAT_AS_FALSE),
        pmml_choice(loader, tree_model, "noTrueChildStrategy",
                    "returnNullPrediction returnLastPrediction", 0),
        pmml_number_or(loader, tree_model, "missingValuePenalty", 1)};
}

size_t pmml_default_child(pmml_loader *loader, const pmml_xml *node, pmml_elements children) {
    const char *wanted = pmml_attribute(node, "defaultChild");
    if (!wanted || !children.count) return PMML_ABSENT;
    for (size_t i = 0; i < children.count; i++) {
        const char *id = pmml_attribute(children.items[i], "id");
        if (id && strcmp(id, wanted) == 0) return i;
    }
    pmml_refuse(loader, node, "defaultChild=\"%s\" is not the id of a child of this Node", wanted);
}

/* While a tree is read, a node's outcome is its offset in the model, so no list need be kept. */
typedef struct reader {
    pmml_builder *builder;
    const pmml_xml *tree_model;
    pmml_strategies strategies;
    pmml_elements children;     /* of all the nodes being read, as a stack */
    TR_LIST(pmml_link) entries; /* beside those */
} reader;

static pmml_link exit_at(const reader *tree, const pmml_xml *node) {
    if (!pmml_has_result(node)) return PMML_NO_RESULT;
    return pmml_exit_to((size_t)((const char *)node - (const char *)tree->tree_model));
}

static pmml_link way_if_unknown(const reader *tree, const pmml_xml *node, size_t first) {
    if (tree->strategies.on_missing == PMML_LAST_PREDICTION) return exit_at(tree, node);
    if (tree->strategies.on_missing != PMML_DEFAULT_CHILD) return PMML_NO_RESULT;
    pmml_elements children = {tree->children.items + first, .count = tree->children.count - first};
    size_t position = pmml_default_child(tree->builder->loader, node, children);
    return position == PMML_ABSENT ? PMML_NO_RESULT : tree->entries.items[first + position];
}

/* Where a row goes once it has reached the node. */
static pmml_link read_node(reader *tree, const pmml_xml *node) {
    pmml_loader *loader = tree->builder->loader;
    size_t first = tree->children.count;
    PMML_EACH (child, node, "Node") {
        pmml_link entry = read_node(tree, child);
        TR_PUSH(loader->scratch, &tree->children, child);
        TR_PUSH(loader->scratch, &tree->entries, entry);
    }
    if (tree->children.count == first) return exit_at(tree, node);
    pmml_link unknown = way_if_unknown(tree, node, first);
    pmml_link rest = tree->strategies.returns_last ? exit_at(tree, node) : PMML_NO_RESULT;
    while (tree->children.count > first) {
        const pmml_xml *child = tree->children.items[--tree->children.count];
        if (tree->strategies.on_missing == PMML_TREAT_AS_FALSE) unknown = rest;
        rest = pmml_add_predicate(tree->builder, pmml_predicate_of(loader, child),
                                  tree->entries.items[--tree->entries.count], rest, unknown);
    }
    return rest;
}

/* Numbers the outcomes of one test from 0. A leaf that several tests lead to is listed for each. */
static void renumber(const reader *tree, pmml_link *links, size_t count, pmml_elements *leaves) {
    pmml_link offsets[PMML_UNKNOWN + 1];
    for (size_t i = 0; i < count; i++) {
        offsets[i] = links[i];
        if (links[i] <= PMML_NO_RESULT) continue;
        size_t same = 0;
        while (offsets[same] != offsets[i]) same++;
        links[i] = same < i ? links[same] : pmml_exit_to(leaves->count);
        const void *node = (const char *)tree->tree_model + (offsets[i] - pmml_exit_to(0));
        if (same == i) TR_PUSH(tree->builder->loader->scratch, leaves, node);
    }
}

enum { NODE_BYTES = 64 }; /* about the least that a Node and its test take in a document */

pmml_graph pmml_read_tree(pmml_builder *builder, const pmml_xml *tree_model,
                          pmml_elements *leaves) {
    pmml_loader *loader = builder->loader;
    reader tree = {builder, tree_model, .strategies = pmml_read_strategies(loader, tree_model)};
    const pmml_xml *root = pmml_required_child(loader, tree_model, "Node");
    pmml_expect_tests(builder, root->size / NODE_BYTES);
    pmml_link entry = pmml_add_predicate(builder, pmml_predicate_of(loader, root),
                                         read_node(&tree, root), PMML_NO_RESULT, PMML_NO_RESULT);
    pmml_graph graph = pmml_finish_graph(builder, entry);
    *leaves = (pmml_elements){TR_NEW_ARRAY(loader->scratch, const pmml_xml *, graph.count + 1), 0,
                              graph.count + 1};
    renumber(&tree, &graph.root, 1, leaves);
    for (size_t i = 0; i < graph.count; i++)
        renumber(&tree, graph.tests[i].next, PMML_UNKNOWN + 1, leaves);
    return graph;
}

typedef struct tree_details {
    const pmml_xml *element;
    pmml_elements leaves;
    pmml_value position, penalty;
    const pmml_value *blend; /* each class's share, where several nodes count; or NULL */
} tree_details;

static pmml_value *shares_of(pmml_loader *loader, pmml_prediction *prediction,
                             const char *attribute, pmml_value factor) {
    const tree_details *tree = prediction->details;
    pmml_value *shares =
        pmml_shares_at(loader, prediction, tree->leaves, attribute, tree->position);
    for (size_t i = 0; tree->blend && i < prediction->classes.keys.count; i++) {
        shares[i] = pmml_coalesce(loader, shares[i], tree->blend[i]);
        shares[i] = pmml_arithmetic(loader, '*', shares[i], factor);
    }
    return shares;
}

static void list_nodes(pmml_loader *loader, const pmml_xml *parent, pmml_index *addresses) {
    PMML_EACH (node, parent, "Node") {
        pmml_index_add(loader->scratch, addresses, (double)(uintptr_t)node);
        list_nodes(loader, node, addresses);
    }
}

/* A node with no id is known by its place in the file, from 1. */
static pmml_value node_ids(pmml_loader *loader, const tree_details *tree) {
    pmml_index all = {0};
    list_nodes(loader, tree->element, &all);
    double *ids = TR_NEW_ARRAY(loader->keep, double, tree->leaves.count);
    for (size_t i = 0; i < tree->leaves.count; i++) {
        const char *id = pmml_attribute(tree->leaves.items[i], "id");
        size_t place = pmml_index_find(&all, (double)(uintptr_t)tree->leaves.items[i]) + 1;
        ids[i] = pmml_text_value(loader, id ? id : tr_arena_printf(loader->scratch, "%zu", place));
    }
    return pmml_lookup(loader, tree->position, ids, 1, PMML_STRING);
}

static bool answer(pmml_loader *loader, const pmml_prediction *prediction,
                   const pmml_request *request, pmml_value *out) {
    const tree_details *tree = prediction->details;
    if (request->feature == PMML_ENTITY_ID) {
        *out = node_ids(loader, tree);
        return true;
    }
    if (request->feature != PMML_CONFIDENCE || prediction->function == PMML_REGRESSION)
        return false;
    pmml_prediction copy = *prediction;
    *out = pmml_of_class(loader, prediction, request,
                         shares_of(loader, &copy, "confidence", tree->penalty));
    return true;
}

void pmml_tree_model(pmml_loader *loader, pmml_model *model) {
    pmml_prediction *prediction =
        model->function == PMML_CLUSTERING
            ? pmml_predict(loader, model, model->targets.items, PMML_CLUSTERING)
            : pmml_predict_supervised(loader, model);
    tree_details *tree = TR_NEW(loader->scratch, tree_details, .element = model->element);
    prediction->answer = answer;
    prediction->details = tree;
    if (pmml_follows_one_path(pmml_read_strategies(loader, model->element))) {
        pmml_builder builder = {.loader = loader};
        pmml_graph graph = pmml_read_tree(&builder, model->element, &tree->leaves);
        tree->position = pmml_outcome(&builder, graph);
        pmml_add_leaf_classes(loader, prediction, tree->leaves);
    } else {
        tree->position = pmml_blend_tree(loader, model->element, prediction, &tree->leaves);
        tree->penalty = pmml_output_at(tree->position, 1);
        tree->blend =
            pmml_outputs(loader, pmml_output_at(tree->position, 2), prediction->classes.keys.count);
    }
    pmml_value score = pmml_score_at(loader, prediction, tree->leaves, tree->position);
    if (prediction->function != PMML_REGRESSION)
        pmml_predict_likeliest(loader, prediction,
                               shares_of(loader, prediction, "probability", pmml_real(loader, 1)));
    prediction->value = tree->blend ? pmml_coalesce(loader, score, prediction->value) : score;
    pmml_refine_leaves(loader, model, tree->leaves, tree->position);
}
