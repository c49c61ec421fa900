#include "kernels/pmml/xml/document.h"

enum { FIRST_CODE = 0x80, LAST_CODE = 0xbf };

static const char *const common_words[] = {
    "Node",     "SimplePredicate", "True",        "ScoreDistribution", "field",       "operator",
    "value",    "score",           "id",          "defaultChild",      "recordCount", "probability",
    "lessThan", "lessOrEqual",     "greaterThan", "greaterOrEqual",    "equal"};

static bool are_same(const char *a, const char *b) { return *a == *b && strcmp(a, b) == 0; }

char pmml_code_of(const char *word) {
    for (size_t i = 0; i < TR_COUNT(common_words); i++)
        if (are_same(common_words[i], word)) return (char)(FIRST_CODE + i);
    return 0;
}

static const char *word_at(const char *stored) {
    unsigned char first = (unsigned char)*stored;
    return first >= FIRST_CODE && first <= LAST_CODE ? common_words[first - FIRST_CODE] : stored;
}

static const char *skip(const char *string) { return string + strlen(string) + 1; }

const char *pmml_name(const pmml_xml *element) { return word_at(element->head); }

bool pmml_is(const pmml_xml *element, const char *name) {
    return are_same(pmml_name(element), name);
}

const char *pmml_attribute(const pmml_xml *element, const char *name) {
    for (const char *at = skip(element->head); *at; at = skip(skip(at)))
        if (are_same(word_at(at), name)) return word_at(skip(at));
    return NULL;
}

const char *pmml_content(const pmml_xml *element) {
    const char *at = skip(element->head);
    while (*at) at = skip(skip(at));
    return at + 1;
}

static const pmml_xml *at_offset(const pmml_xml *element, uint32_t offset) {
    return (const void *)((const char *)element + offset);
}

const pmml_xml *pmml_next(const pmml_xml *parent, const pmml_xml *after, const char *name) {
    if (!parent) return NULL;
    const pmml_xml *end = at_offset(parent, parent->size);
    const pmml_xml *at =
        after ? at_offset(after, after->size) : at_offset(parent, parent->head_size);
    while (at < end && name && !pmml_is(at, name)) at = at_offset(at, at->size);
    return at < end ? at : NULL;
}

size_t pmml_count(const pmml_xml *parent, const char *name) {
    size_t count = 0;
    PMML_EACH (child, parent, name) count++;
    return count;
}
