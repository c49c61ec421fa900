#include "kernels/pmml/fields/scope.h"

#include "kernels/pmml/expressions/expression.h"
#include "kernels/pmml/fields/domain.h"
#include "kernels/pmml/fields/input.h"
#include "kernels/pmml/xml/grammar.h"

typedef struct binding {
    pmml_value value;
    const pmml_xml *pending; /* the DerivedField or MiningField, until it is first named */
    bool compiling;
} binding;

static void file_by_name(pmml_loader *loader, pmml_names *names, const pmml_xml *element,
                         const void *thing) {
    const char *name = pmml_required(loader, element, "name");
    if (pmml_names_get(names, tr_text_of(name)))
        pmml_refuse(loader, element, "%s '%s' is declared twice", pmml_name(element), name);
    pmml_names_put(loader->scratch, names, tr_text_of(name), thing);
}

void pmml_read_dictionaries(pmml_loader *loader, const pmml_xml *root) {
    const pmml_xml *data = pmml_required_child(loader, root, "DataDictionary");
    const pmml_xml *transformations = pmml_child(root, "TransformationDictionary");
    PMML_EACH (field, data, "DataField") file_by_name(loader, &loader->data_fields, field, field);
    PMML_EACH (field, transformations, "DerivedField")
        file_by_name(loader, &loader->global_fields, field, field);
    PMML_EACH (function, transformations, "DefineFunction")
        file_by_name(loader, &loader->functions, function, function);
}

pmml_scope *pmml_enter(pmml_loader *loader) {
    loader->scope =
        TR_NEW(loader->scratch, pmml_scope, .parent = loader->scope, .overrides = !loader->scope);
    return loader->scope;
}

void pmml_leave(pmml_loader *loader) { loader->scope = loader->scope->parent; }

void pmml_bind(pmml_loader *loader, const char *name, pmml_value value) {
    pmml_names_put(loader->scratch, &loader->scope->fields, tr_text_of(name),
                   TR_NEW(loader->scratch, binding, .value = value));
}

static void declare(pmml_loader *loader, const pmml_xml *field) {
    file_by_name(loader, &loader->scope->fields, field,
                 TR_NEW(loader->scratch, binding, .pending = field));
}

void pmml_declare_local_fields(pmml_loader *loader, const pmml_xml *model) {
    const pmml_xml *transformations = pmml_child(model, "LocalTransformations");
    PMML_EACH (field, transformations, "DerivedField") declare(loader, field);
}

pmml_usage pmml_usage_of(pmml_loader *loader, const pmml_xml *mining_field) {
    int usage = pmml_choice(loader, mining_field, "usageType",
                            "predicted active target group supplementary order frequencyWeight "
                            "analysisWeight",
                            1);
    return usage == 0 ? PMML_TARGET : usage > PMML_OTHER_USAGE ? PMML_OTHER_USAGE : usage - 1;
}

static const pmml_xml *data_field_of(pmml_loader *loader, const pmml_xml *mining_field) {
    const char *name = pmml_required(loader, mining_field, "name");
    return pmml_names_get(&loader->data_fields, tr_text_of(name));
}

static void treat_inherited(pmml_loader *loader, const pmml_xml *field) {
    if (!pmml_has_treatment(field) || pmml_usage_of(loader, field) != PMML_ACTIVE) return;
    pmml_value value = pmml_field(loader, field, "name");
    pmml_bind(loader, pmml_attribute(field, "name"), pmml_treat(loader, field, value));
}

static void declare_input(pmml_loader *loader, const pmml_xml *field) {
    const pmml_xml *data_field = data_field_of(loader, field);
    if (!data_field) return;
    declare(loader, field);
    pmml_usage usage = pmml_usage_of(loader, field);
    if (usage != PMML_ACTIVE && usage != PMML_GROUP) return;
    tr_pmml_usage public_usage = usage == PMML_GROUP ? TR_PMML_GROUP : TR_PMML_ACTIVE;
    pmml_bind(loader, pmml_attribute(field, "name"),
              pmml_add_input(loader, data_field, field, public_usage));
}

static void enter_outermost(pmml_loader *loader, const pmml_xml *model, const pmml_xml *schema) {
    PMML_EACH (field, schema, "MiningField") declare_input(loader, field);
    pmml_declare_local_fields(loader, model);
    PMML_EACH (field, schema, "MiningField") {
        if (data_field_of(loader, field) || pmml_usage_of(loader, field) != PMML_ACTIVE) continue;
        pmml_field(loader, field, "name"); /* some producers list derived fields too */
        treat_inherited(loader, field);
    }
}

void pmml_enter_model(pmml_loader *loader, const pmml_xml *model) {
    const pmml_xml *schema = pmml_is_embedded(pmml_name(model))
                                 ? NULL
                                 : pmml_required_child(loader, model, "MiningSchema");
    pmml_scope *scope = pmml_enter(loader);
    if (!scope->parent) {
        enter_outermost(loader, model, schema);
        return;
    }
    PMML_EACH (field, schema, "MiningField") treat_inherited(loader, field);
    scope->overrides = scope->fields.things.count > 0;
    pmml_declare_local_fields(loader, model);
}

pmml_value pmml_derive(pmml_loader *loader, const pmml_xml *derived_field) {
    const char *outer = loader->field, *name = pmml_attribute(derived_field, "name");
    if (name) loader->field = name;
    pmml_value value = pmml_expression_in(loader, derived_field,
                                          pmml_data_type_or(loader, derived_field, PMML_UNTYPED));
    const pmml_domain *domain = pmml_read_domain(loader, derived_field, value.type);
    if (domain) value.domain = domain;
    loader->field = outer;
    return value;
}

static pmml_value resolve(pmml_loader *loader, pmml_scope *home, binding *field) {
    const pmml_xml *element = field->pending;
    if (!element) return field->value;
    if (field->compiling)
        pmml_refuse(loader, element, "the field '%s' is derived from itself",
                    pmml_attribute(element, "name"));
    field->compiling = true;
    pmml_scope *current = loader->scope;
    loader->scope = home;
    field->value =
        pmml_is(element, "MiningField")
            ? pmml_add_input(loader, data_field_of(loader, element), element, TR_PMML_OPTIONAL)
            : pmml_derive(loader, element);
    field->pending = NULL;
    loader->scope = current;
    return field->value;
}

static _Noreturn void refuse_name(pmml_loader *loader, const pmml_xml *at, const char *name) {
    if (pmml_names_get(&loader->data_fields, tr_text_of(name)))
        pmml_refuse(loader, at, "%s names the field '%s', which is not in the MiningSchema",
                    pmml_name(at), name);
    tr_near_miss search = {.wanted = name};
    TR_EACH (key, loader->data_fields.dictionary.keys) tr_near_miss_offer(&search, key->data);
    pmml_refuse(loader, at, "%s names the field '%s', which is not defined%s", pmml_name(at), name,
                search.best ? tr_arena_printf(loader->scratch, "; is it '%s'?", search.best) : "");
}

pmml_value pmml_field_named(pmml_loader *loader, const pmml_xml *at, const char *name) {
    tr_text key = tr_text_of(name);
    pmml_scope *home = NULL; /* of the TransformationDictionary's fields */
    for (pmml_scope *scope = loader->scope; scope; scope = scope->parent) {
        binding *field = pmml_names_get(&scope->fields, key);
        if (field) return resolve(loader, scope, field);
        if (!home && scope->overrides) home = scope;
    }
    const pmml_xml *global = pmml_names_get(&loader->global_fields, key);
    if (!global || !home) refuse_name(loader, at, name);
    binding *field = pmml_names_get(&home->globals, key);
    if (!field) {
        field = TR_NEW(loader->scratch, binding, .pending = global);
        pmml_names_put(loader->scratch, &home->globals, key, field);
    }
    return resolve(loader, home, field);
}

pmml_value pmml_field(pmml_loader *loader, const pmml_xml *element, const char *attribute) {
    return pmml_field_named(loader, element, pmml_required(loader, element, attribute));
}
