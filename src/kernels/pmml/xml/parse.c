#include "base/memory.h"
#include "kernels/pmml/xml/document.h"
#include "kernels/pmml/xml/grammar.h"
#include "kernels/pmml/xml/source.h"

#define XML_DTD /* declares the limits on entity expansion */
#include <expat.h>
#include <iconv.h>
#include <stdalign.h>

enum { LEAST_GROWTH = 1 << 16, DEEPEST = 2000, FREE_EXPANSION = 1 << 20, MOST_EXPANSION = 10 };
static const size_t largest_document = (size_t)2 << 30;

typedef struct open_element {
    uint32_t start, text_start;
    const char *children; /* NULL in a table's row, whose cells may have any name */
} open_element;

typedef struct parser {
    XML_Parser expat;
    char *bytes;
    size_t size, capacity;
    size_t depth, skipping;
    tr_status status;
    tr_error *err;
    open_element open[DEEPEST];
} parser;

static unsigned long current_line(const parser *p) { return XML_GetCurrentLineNumber(p->expat); }

static void stop(parser *p, tr_status status) {
    p->status = status;
    tr_error_prefix(p->err, "line %lu: ", current_line(p));
    XML_StopParser(p->expat, XML_FALSE);
}

static tr_status too_large(tr_error *err) {
    return tr_fail(err, TR_UNSUPPORTED, "the model is larger than the limit of 2 GiB");
}

static void append(parser *p, const void *data, size_t size) {
    if (p->status != TR_OK) return;
    if (size > p->capacity - p->size) {
        size_t capacity = p->size + p->size / 8 + size + LEAST_GROWTH;
        if (p->size + size > largest_document) {
            stop(p, too_large(p->err));
            return;
        }
        char *grown = tr_realloc(p->bytes, capacity, 1);
        if (!grown) {
            stop(p, tr_no_memory(p->err));
            return;
        }
        p->bytes = grown;
        p->capacity = capacity;
    }
    memcpy(p->bytes + p->size, data, size);
    p->size += size;
}

static void append_word(parser *p, const char *word) {
    const char code[] = {pmml_code_of(word), '\0'};
    if (*code) word = code;
    append(p, word, strlen(word) + 1);
}

static pmml_xml *innermost(const parser *p) {
    return (void *)(p->bytes + p->open[p->depth - 1].start);
}

static void end_head(parser *p) {
    static const char zeros[alignof(pmml_xml)];
    append(p, zeros, sizeof zeros - p->size % sizeof zeros);
    innermost(p)->head_size = (uint32_t)(p->size - p->open[p->depth - 1].start);
}

static void append_attributes(parser *p, const char *element, const char **attributes) {
    for (; *attributes && p->status == TR_OK; attributes += 2) {
        const char *name = attributes[0];
        if (name[0] == 'x' && name[1] == '-') {
            name += 2;
            if (!pmml_is_known_extension(name))
                stop(p, tr_fail(p->err, TR_UNSUPPORTED, "the attribute x-%s of %s is not supported",
                                name, element));
        }
        append_word(p, name);
        append_word(p, attributes[1]);
    }
    append_word(p, "");
}

/* Whether to keep an element that starts here. */
static bool admit(parser *p, const char *name) {
    if (p->depth == 0) {
        if (strcmp(name, "PMML") == 0) return true;
        stop(p, tr_fail(p->err, TR_CORRUPT, "this is not PMML: its root element is %s", name));
    } else if (p->depth == DEEPEST) {
        stop(p,
             tr_fail(p->err, TR_UNSUPPORTED, "elements nest deeper than the limit of %d", DEEPEST));
    } else {
        const char *children = p->open[p->depth - 1].children;
        if (!children || pmml_allows(children, name)) return true;
        if (pmml_is_commentary(name)) p->skipping = 1;
        else
            stop(p, tr_fail(p->err, TR_UNSUPPORTED, "the element %s is not supported in %s", name,
                            pmml_name(innermost(p))));
    }
    return false;
}

static void on_start(void *context, const char *name, const char **attributes) {
    parser *p = context;
    if (p->status != TR_OK) return;
    if (p->skipping) {
        if (++p->skipping > DEEPEST)
            stop(p,
                 tr_fail(p->err, TR_UNSUPPORTED, "%s nests past the limit of %d", name, DEEPEST));
        return;
    }
    const char *colon = strchr(name, ':');
    if (colon && colon[1]) name = colon + 1;
    if (!admit(p, name)) return;
    if (p->depth && !innermost(p)->head_size) {
        p->size = p->open[p->depth - 1].text_start; /* it was indentation */
        end_head(p);
    }
    size_t start = p->size;
    append(p, &(pmml_xml){.line = (uint32_t)current_line(p)}, sizeof(pmml_xml));
    append_word(p, name);
    append_attributes(p, name, attributes);
    const char *children = strcmp(name, "row") == 0 ? NULL : pmml_children_of(name);
    p->open[p->depth++] = (open_element){(uint32_t)start, (uint32_t)p->size, children};
}

static void on_end(void *context, const char *name) {
    (void)name;
    parser *p = context;
    if (p->status != TR_OK) return;
    if (p->skipping) {
        p->skipping--;
        return;
    }
    if (!innermost(p)->head_size) end_head(p);
    innermost(p)->size = (uint32_t)(p->size - p->open[p->depth - 1].start);
    p->depth--;
}

static void on_text(void *context, const char *text, int size) {
    parser *p = context;
    if (p->status == TR_OK && !p->skipping && !innermost(p)->head_size)
        append(p, text, (size_t)size);
}

static void refuse_entity(parser *p, const char *name) {
    stop(p,
         tr_fail(p->err, TR_UNSUPPORTED, "the entity '%s' is external, and is never read", name));
}

static int on_external_entity(XML_Parser expat, const char *context, const char *base,
                              const char *system_id, const char *public_id) {
    (void)context, (void)base, (void)public_id;
    refuse_entity(XML_GetUserData(expat), system_id);
    return XML_STATUS_ERROR;
}

static void on_skipped_entity(void *context, const char *name, int is_parameter) {
    (void)is_parameter;
    refuse_entity(context, name);
}

/* Expat asks for the table of any one-byte encoding but Latin-1, such as SAS's windows-1252. */
static int on_unknown_encoding(void *context, const char *name, XML_Encoding *encoding) {
    (void)context;
    iconv_t converter = iconv_open("WCHAR_T", name);
    if ((intptr_t)converter == -1) return XML_STATUS_ERROR;
    for (int i = 0; i < 256; i++) {
        char byte = (char)i, *in = &byte;
        wchar_t wide = 0;
        char *out = (char *)&wide;
        size_t in_left = 1, out_left = sizeof wide;
        bool known = iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1;
        encoding->map[i] = known ? (int)wide : -1;
    }
    iconv_close(converter);
    return XML_STATUS_OK;
}

static tr_status feed(parser *p, const char *data, size_t size) {
    if (XML_Parse(p->expat, data, (int)size, size == 0) == XML_STATUS_OK) return TR_OK;
    if (p->status != TR_OK) return p->status;
    enum XML_Error code = XML_GetErrorCode(p->expat);
    if (code == XML_ERROR_NO_MEMORY) return tr_no_memory(p->err);
    if (code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH)
        return tr_fail(p->err, TR_UNSUPPORTED,
                       "line %lu: entities expand past the limit of %d times the file's size",
                       current_line(p), MOST_EXPANSION);
    if (size == 0 && p->depth)
        return tr_fail(p->err, TR_CORRUPT, "line %lu: the file is truncated: it ends inside %s",
                       current_line(p), pmml_name(innermost(p)));
    return tr_fail(p->err, TR_CORRUPT, "line %lu: this is not well-formed XML: %s", current_line(p),
                   XML_ErrorString(code));
}

static tr_status feed_all(parser *p, const char *path, tr_text xml) {
    pmml_source *source;
    TR_TRY(pmml_source_open(path, xml, &source, p->err));
    tr_status status;
    tr_text piece = {0};
    size_t total = 0;
    do {
        status = pmml_source_read(source, &piece, p->err);
        total += piece.size;
        if (status == TR_OK)
            status = total > largest_document ? too_large(p->err) : feed(p, piece.data, piece.size);
    } while (status == TR_OK && piece.size);
    pmml_source_close(source);
    return status;
}

static void *expat_alloc(size_t size) { return tr_alloc(size, 1); }
static void *expat_realloc(void *block, size_t size) { return tr_realloc(block, size, 1); }

tr_status pmml_read_document(const char *path, tr_text xml, pmml_xml **root, tr_error *err) {
    static const XML_Memory_Handling_Suite memory = {expat_alloc, expat_realloc, tr_free};
    parser p = {.expat = XML_ParserCreate_MM(NULL, &memory, NULL), .err = err};
    if (!p.expat) return tr_no_memory(err);
    XML_SetUserData(p.expat, &p);
    XML_SetElementHandler(p.expat, on_start, on_end);
    XML_SetCharacterDataHandler(p.expat, on_text);
    XML_SetExternalEntityRefHandler(p.expat, on_external_entity);
    XML_SetSkippedEntityHandler(p.expat, on_skipped_entity);
    XML_SetUnknownEncodingHandler(p.expat, on_unknown_encoding, NULL);
    XML_SetBillionLaughsAttackProtectionActivationThreshold(p.expat, FREE_EXPANSION);
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(p.expat, MOST_EXPANSION);
    tr_status status = feed_all(&p, path, xml);
    XML_ParserFree(p.expat);
    if (status == TR_OK) *root = (void *)p.bytes;
    else tr_free(p.bytes);
    return status;
}
