#include "kernels/pmml/loader.h"

static _Noreturn void leave(pmml_loader *loader, tr_status status, const pmml_xml *at,
                            const char *message) {
    loader->status = tr_fail(loader->err, status, "line %u: %s", (unsigned)at->line, message);
    longjmp(loader->refusal, 1);
}

void pmml_refuse(pmml_loader *loader, const pmml_xml *at, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *message = tr_arena_vprintf(loader->scratch, format, args);
    va_end(args);
    leave(loader, TR_CORRUPT, at, message);
}

void pmml_unsupported(pmml_loader *loader, const pmml_xml *at, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *message = tr_arena_vprintf(loader->scratch, format, args);
    va_end(args);
    leave(loader, TR_UNSUPPORTED, at, message);
}

void pmml_spend(pmml_loader *loader, const pmml_xml *at, size_t effort) {
    if (effort > loader->effort_left)
        pmml_unsupported(loader, at, "%s expands past the limit for a model of this size",
                         pmml_name(at));
    loader->effort_left -= effort;
}

const pmml_xml *pmml_required_child(pmml_loader *loader, const pmml_xml *parent, const char *name) {
    const pmml_xml *child = pmml_child(parent, name);
    if (!child)
        pmml_refuse(loader, parent, "%s has no %s", pmml_name(parent), name ? name : "content");
    return child;
}

const pmml_xml *pmml_child_of_kind(pmml_loader *loader, const pmml_xml *parent,
                                   bool is_kind(const char *), const char *kind) {
    PMML_EACH (child, parent, NULL)
        if (is_kind(pmml_name(child))) return child;
    pmml_refuse(loader, parent, "%s has no %s", pmml_name(parent), kind);
}

pmml_elements pmml_children(pmml_loader *loader, const pmml_xml *parent, const char *name) {
    pmml_elements list = {.capacity = pmml_count(parent, name)};
    list.items = TR_NEW_ARRAY(loader->scratch, const pmml_xml *, list.capacity);
    PMML_EACH (child, parent, name) list.items[list.count++] = child;
    return list;
}

const char *pmml_required(pmml_loader *loader, const pmml_xml *element, const char *name) {
    const char *value = pmml_attribute(element, name);
    if (!value) pmml_refuse(loader, element, "%s has no attribute %s", pmml_name(element), name);
    return value;
}

static double read_attribute(pmml_loader *loader, const pmml_xml *element, const char *name,
                             const char *text, pmml_type type) {
    double value = pmml_parse(tr_text_of(text), type);
    if (isnan(value))
        pmml_refuse(loader, element, "%s has %s=\"%s\", which is not a %s", pmml_name(element),
                    name, text, type == PMML_BOOLEAN ? "boolean" : "number");
    return value;
}

double pmml_number(pmml_loader *loader, const pmml_xml *element, const char *name) {
    return read_attribute(loader, element, name, pmml_required(loader, element, name), PMML_DOUBLE);
}

double pmml_number_or(pmml_loader *loader, const pmml_xml *element, const char *name,
                      double fallback) {
    const char *text = pmml_attribute(element, name);
    return text ? read_attribute(loader, element, name, text, PMML_DOUBLE) : fallback;
}

size_t pmml_size_or(pmml_loader *loader, const pmml_xml *element, const char *name,
                    size_t fallback) {
    double size = pmml_number_or(loader, element, name, NAN);
    if (isnan(size)) return fallback;
    if (size < 0 || size > INT32_MAX || size != trunc(size))
        pmml_refuse(loader, element, "%s has %s=\"%s\", which is not a count", pmml_name(element),
                    name, pmml_attribute(element, name));
    return (size_t)size;
}

bool pmml_flag_or(pmml_loader *loader, const pmml_xml *element, const char *name, bool fallback) {
    const char *text = pmml_attribute(element, name);
    return text ? read_attribute(loader, element, name, text, PMML_BOOLEAN) != 0 : fallback;
}

pmml_type pmml_data_type_or(pmml_loader *loader, const pmml_xml *element, pmml_type fallback) {
    const char *name = pmml_attribute(element, "dataType");
    if (!name) return fallback;
    pmml_type type = pmml_type_named(name);
    if (!type) pmml_unsupported(loader, element, "dataType=\"%s\" is not supported", name);
    return type;
}

int pmml_choice(pmml_loader *loader, const pmml_xml *element, const char *name, const char *choices,
                int fallback) {
    const char *value = fallback == PMML_REQUIRED ? pmml_required(loader, element, name)
                                                  : pmml_attribute(element, name);
    if (!value) return fallback;
    /* Vendors put x- before a value until the standard adopts it. */
    tr_text wanted = tr_text_of(strncmp(value, "x-", 2) == 0 ? value + 2 : value);
    int position = 0;
    for (const char *at = choices; *at; position++) {
        size_t size = strcspn(at, " ");
        if (tr_text_equal(wanted, (tr_text){at, size})) return position;
        at += size + (at[size] == ' ');
    }
    pmml_unsupported(loader, element, "%s=\"%s\" is not supported in %s; it may be one of: %s",
                     name, value, pmml_name(element), choices);
}

double pmml_literal(pmml_loader *loader, const pmml_xml *at, tr_text text, pmml_type type) {
    if (type == PMML_STRING) return pmml_intern(&loader->work, text);
    double value = pmml_parse(text, type);
    if (isnan(value) && !tr_text_equal(text, tr_text_of("NaN")))
        pmml_refuse(loader, at, "'%.*s' in %s is not of type %s", TR_TEXT_ARGS(text), pmml_name(at),
                    pmml_type_name(type));
    return value;
}

double pmml_literal_attribute(pmml_loader *loader, const pmml_xml *element, const char *name,
                              pmml_type type) {
    const char *text = pmml_attribute(element, name);
    return text ? pmml_literal(loader, element, tr_text_of(text), type) : NAN;
}

double pmml_text_value(pmml_loader *loader, const char *string) {
    return string ? pmml_intern(&loader->work, tr_text_of(string)) : NAN;
}

const char *pmml_keep_string(pmml_loader *loader, const char *string) {
    return tr_arena_string(loader->keep, string, strlen(string));
}

void *pmml_recall(pmml_loader *loader, pmml_memo kind, const void *key, size_t size) {
    return pmml_names_get(&loader->memos[kind], (tr_text){key, size});
}

void pmml_remember(pmml_loader *loader, pmml_memo kind, const void *key, size_t size,
                   const void *thing) {
    tr_text copy = {tr_arena_copy(loader->scratch, key, size), size};
    pmml_names_put(loader->scratch, &loader->memos[kind], copy, thing);
}
