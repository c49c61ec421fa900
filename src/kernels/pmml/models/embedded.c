#include "kernels/pmml/models/embedded.h"

#include "kernels/pmml/xml/grammar.h"

const pmml_xml *pmml_embedded_model(const pmml_xml *node) {
    PMML_EACH (child, node, NULL)
        if (pmml_is_embedded(pmml_name(child))) return child;
    return NULL;
}

bool pmml_embeds_models(const pmml_xml *node) {
    PMML_EACH (child, node, NULL)
        if (pmml_is(child, "Node") ? pmml_embeds_models(child) : pmml_is_embedded(pmml_name(child)))
            return true;
    return false;
}

void pmml_refine_leaves(pmml_loader *loader, pmml_model *tree, pmml_elements leaves,
                        pmml_value position) {
    pmml_prediction *whole = tree->predictions.items[0];
    pmml_value outer = loader->guard, refined = {0};
    for (size_t i = 0; i < leaves.count; i++) {
        const pmml_xml *element = pmml_embedded_model(leaves.items[i]);
        if (!element) continue;
        pmml_value reached = pmml_indicator(loader, position, (double)i, 0);
        loader->guard = pmml_select(loader, reached, outer, reached);
        const pmml_prediction *own =
            pmml_compile_model(loader, element, tree)->predictions.items[0];
        if (whole->function != PMML_REGRESSION || own->function != PMML_REGRESSION)
            pmml_unsupported(loader, element, "%s in a Node is supported only for regression",
                             pmml_name(element));
        refined = pmml_select(loader, reached, own->value, refined);
    }
    loader->guard = outer;
    if (refined.slot) whole->value = pmml_coalesce(loader, refined, whole->value);
}

void pmml_run_in_sequence(pmml_loader *loader, pmml_model *model) {
    const pmml_model *last = NULL;
    loader->scope->overrides = true;
    PMML_EACH (element, model->element, NULL) {
        if (!pmml_is_embedded(pmml_name(element))) continue;
        last = pmml_compile_model(loader, element, model);
        TR_EACH (output, last->outputs) pmml_bind(loader, (*output)->name, (*output)->value);
    }
    if (!last) pmml_refuse(loader, model->element, "MiningModel has no Segmentation");
    pmml_prediction *whole = pmml_predict(loader, model, model->targets.items, model->function);
    *whole = *last->predictions.items[0];
    whole->target = model->targets.items;
}
