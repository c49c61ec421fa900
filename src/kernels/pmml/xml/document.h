/* A PMML document as one run of bytes, smaller than its text without the indentation. Expat
 * streams into it, and what merely documents the model is dropped on the way. */
#ifndef TR_PMML_XML_DOCUMENT_H
#define TR_PMML_XML_DOCUMENT_H

#include "base/error.h"
#include "base/text.h"

#include <stdint.h>

/** An element. Its head is its name, its attributes' names and values, an empty name and its text,
 *  each ending in a zero. Its children follow. Names have no namespace prefix. */
typedef struct pmml_xml {
    uint32_t line;
    uint32_t head_size; /**< Bytes up to the first child. */
    uint32_t size;      /**< Bytes up to the next sibling. */
    char head[];
} pmml_xml;

/** The names and values that most of a large model consists of are each stored as one byte, of
 *  those that cannot start a character in UTF-8. This gives it, or 0 for any other word. */
char pmml_code_of(const char *word);

/** Reads the file at `path` or, if that is NULL, `xml`. The caller frees the root with tr_free. */
tr_status pmml_read_document(const char *path, tr_text xml, pmml_xml **root, tr_error *err);

const char *pmml_name(const pmml_xml *element);
bool pmml_is(const pmml_xml *element, const char *name);

/** The attribute's value, or NULL. */
const char *pmml_attribute(const pmml_xml *element, const char *name);
const char *pmml_content(const pmml_xml *element);

/** The first child that follows `after` (if not NULL) and has this name (if not NULL). A NULL
 *  parent has no children. */
const pmml_xml *pmml_next(const pmml_xml *parent, const pmml_xml *after, const char *name);

static inline const pmml_xml *pmml_child(const pmml_xml *parent, const char *name) {
    return pmml_next(parent, NULL, name);
}

size_t pmml_count(const pmml_xml *parent, const char *name);

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares a name */
#define PMML_EACH(child, parent, name)                            \
    for (const pmml_xml *child = pmml_child(parent, name); child; \
         child = pmml_next(parent, child, name))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
