#include "kernels/pmml/expressions/expression.h"

#include "base/decimal.h"
#include "kernels/pmml/xml/grammar.h"

enum { DEEPEST = 1000 };

static pmml_value untyped_constant(pmml_loader *loader, const char *literal) {
    tr_text text = tr_trimmed(tr_text_of(literal));
    bool is_infinity = strcmp(literal, "INF") == 0 || strcmp(literal, "-INF") == 0;
    if (strcmp(literal, "NaN") == 0) return (pmml_value){0};
    pmml_type type = tr_parse_long(text, &(int64_t){0})                   ? PMML_INTEGER
                     : is_infinity || tr_parse_double(text, &(double){0}) ? PMML_DOUBLE
                                                                          : PMML_STRING;
    double value = type == PMML_STRING ? pmml_text_value(loader, literal) : pmml_parse(text, type);
    pmml_value result = pmml_constant(loader, value, type);
    result.literal = literal;
    return result;
}

static pmml_value constant(pmml_loader *loader, const pmml_xml *element) {
    const char *text = pmml_content(element);
    pmml_type type = pmml_data_type_or(loader, element, PMML_UNTYPED);
    if (pmml_flag_or(loader, element, "missing", false) || (!*text && type != PMML_STRING))
        return (pmml_value){.type = type};
    if (type)
        return pmml_constant(loader, pmml_literal(loader, element, tr_text_of(text), type), type);
    /* SAS writes a function's parameter as a Constant. */
    if (loader->scope->is_function && pmml_names_get(&loader->scope->fields, tr_text_of(text)))
        return pmml_field_named(loader, element, text);
    return untyped_constant(loader, text);
}

pmml_value pmml_replace_missing(pmml_loader *loader, const pmml_xml *element, const char *attribute,
                                pmml_value source, pmml_value value) {
    const char *text = pmml_attribute(element, attribute);
    if (!text) return value;
    pmml_value replacement = untyped_constant(loader, text);
    double converted = value.type == PMML_STRING ? NAN : pmml_parse(tr_text_of(text), value.type);
    if (value.type && !isnan(converted)) replacement = pmml_constant(loader, converted, value.type);
    return pmml_select(loader, pmml_any_is_missing(loader, &source, 1), replacement, value);
}

static pmml_value field_ref(pmml_loader *loader, const pmml_xml *element) {
    pmml_value value = pmml_field(loader, element, "field");
    return pmml_replace_missing(loader, element, "mapMissingTo", value, value);
}

static pmml_value norm_discrete(pmml_loader *loader, const pmml_xml *element) {
    pmml_choice(loader, element, "method", "indicator", 0);
    pmml_value value = pmml_field(loader, element, "field");
    tr_text category = tr_text_of(pmml_required(loader, element, "value"));
    return pmml_indicator(loader, value, pmml_literal(loader, element, category, value.type),
                          pmml_number_or(loader, element, "mapMissingTo", NAN));
}

static pmml_value dispatch(pmml_loader *loader, const pmml_xml *element, pmml_type type) {
    if (pmml_is(element, "FieldRef")) return field_ref(loader, element);
    if (pmml_is(element, "Constant")) return constant(loader, element);
    if (pmml_is(element, "Apply")) return pmml_apply(loader, element, type);
    if (pmml_is(element, "NormDiscrete")) return norm_discrete(loader, element);
    if (pmml_is(element, "NormContinuous")) return pmml_norm_continuous(loader, element);
    if (pmml_is(element, "Discretize")) return pmml_discretize(loader, element, type);
    if (pmml_is(element, "MapValues")) return pmml_map_values(loader, element, type);
    if (pmml_is(element, "Lag")) return pmml_lag(loader, element);
    if (pmml_is(element, "Aggregate")) return pmml_aggregate(loader, element);
    return pmml_text_index(loader, element);
}

pmml_value pmml_expression(pmml_loader *loader, const pmml_xml *element, pmml_type type) {
    if (++loader->depth > DEEPEST)
        pmml_unsupported(loader, element,
                         "expressions, derived fields and functions nest past the limit of %d",
                         DEEPEST);
    pmml_spend(loader, element, 4);
    pmml_value value = dispatch(loader, element, type);
    loader->depth--;
    return value;
}

pmml_value pmml_expression_in(pmml_loader *loader, const pmml_xml *parent, pmml_type type) {
    const pmml_xml *element = pmml_child_of_kind(loader, parent, pmml_is_expression, "expression");
    pmml_value value = pmml_cast(loader, pmml_expression(loader, element, type), type);
    value.literal = NULL;
    return value;
}
