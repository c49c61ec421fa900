/* XPath 1.0 on a field that holds an XML document. */
#include "base/memory.h"
#include "catalog/row.h"

#include <ctype.h>
#include <libxml/parser.h>
#include <libxml/xpathInternals.h>

enum { DOCUMENT, PATH, CACHE, IGNORE_NAMESPACES };

/* What libxml2 holds for a call stays here, where it is freed even if the arena jumps. */
typedef struct {
    xmlChar *path;
    xmlXPathCompExpr *compiled;
    void *allowance;
    xmlDoc *document;
    xmlXPathContext *context;
    xmlXPathObject *result;
    xmlChar *string;
} query;

static void forget_document(query *state) {
    xmlFree(state->string);
    xmlXPathFreeObject(state->result);
    xmlXPathFreeContext(state->context);
    xmlFreeDoc(state->document);
    tr_free(state->allowance);
    *state = (query){.path = state->path, .compiled = state->compiled};
}

static void forget_path(query *state) {
    xmlFree(state->path);
    xmlXPathFreeCompExpr(state->compiled);
}

static void close_query(void *state) {
    forget_document(state);
    forget_path(state);
    tr_free(state);
}

static void stay_silent(void *context, const char *format, ...) { (void)context, (void)format; }

static xmlXPathCompExpr *compile(const char *path) {
    xmlSetGenericErrorFunc(NULL, stay_silent);
    return xmlXPathCompile(BAD_CAST path);
}

static tr_status bind_path(tr_binding *binding, tr_error *err) {
    xmlInitParser();
    const tr_value *path = binding->args[PATH].constant;
    if (!path || path->kind != TR_CHARARRAY) return TR_OK;
    xmlXPathCompExpr *compiled = compile(tr_arena_string(binding->arena, path->bytes, path->size));
    if (!compiled)
        return tr_fail(err, TR_INVALID, "'%.*s' is not an XPath expression",
                       TR_TEXT_ARGS(tr_value_text(*path)));
    xmlXPathFreeCompExpr(compiled);
    return TR_OK;
}

static void drop_prefix(xmlNode *node) {
    const xmlChar *colon = xmlStrchr(node->name, ':'); /* left in the name if it was undeclared */
    if (colon) xmlNodeSetName(node, colon + 1);
    xmlSetNs(node, NULL);
}

/* The parser refuses documents over 256 levels deep. */
static void drop_namespaces(xmlNode *element) {
    drop_prefix(element);
    for (xmlAttr *attribute = element->properties; attribute; attribute = attribute->next)
        drop_prefix((xmlNode *)attribute);
    for (xmlNode *child = element->children; child; child = child->next)
        if (child->type == XML_ELEMENT_NODE) drop_namespaces(child);
}

static bool is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || strchr("_-.", byte) || byte & 0x80;
}

static const char *without_prefixes(tr_arena *arena, const char *path) {
    tr_buffer out = {.arena = arena};
    char quote = '\0';
    for (const char *at = path; *at; at++) {
        if (*at == quote) quote = '\0';
        else if (!quote && (*at == '"' || *at == '\'')) quote = *at;
        bool ends_prefix = !quote && *at == ':' && at[1] != ':' && at > path && at[-1] != ':';
        if (!ends_prefix) tr_buffer_put(&out, *at);
        while (ends_prefix && out.size > 0 && is_name_byte(out.data[out.size - 1])) out.size--;
    }
    return tr_buffer_string(&out);
}

/* libxml2's allocator can be replaced only for the whole process, and a failure in it can lose
 * nodes silently. So about what the tree will take is held against the limit, and never touched. */
static void *allow_for_tree(tr_value xml) {
    enum { TEXT_COPIES = 2, BYTES_PER_MARK = 200 };
    size_t marks = 0;
    for (size_t i = 0; i < xml.size; i++) marks += xml.bytes[i] == '<' || xml.bytes[i] == '=';
    return tr_alloc(TEXT_COPIES * (size_t)xml.size + BYTES_PER_MARK * marks, 1);
}

/* It loads no DTD and no external entity. */
static bool parse(query *state, tr_value xml, bool ignores_namespaces) {
    const int options =
        XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_IGNORE_ENC;
    state->document = xmlReadMemory(xml.bytes, (int)xml.size, NULL, "UTF-8", options);
    xmlNode *root = xmlDocGetRootElement(state->document);
    if (root) state->context = xmlXPathNewContext(state->document);
    if (!root || !state->context) return false;
    state->context->node = (xmlNode *)state->document;
    if (ignores_namespaces) drop_namespaces(root);
    for (const xmlNs *space = root->nsDef; space; space = space->next)
        if (space->prefix) xmlXPathRegisterNs(state->context, space->prefix, space->href);
    return true;
}

/* NULL, with a warning, if the document or the path is not valid. */
static xmlXPathObject *evaluate(tr_call *call, const tr_value *args) {
    if (!call->state) call->state = tr_alloc_zeroed(1, sizeof(query));
    if (!call->state) tr_arena_exhausted(call->arena);
    query *state = call->state;
    bool ignores = call->binding->arg_count <= IGNORE_NAMESPACES || args[IGNORE_NAMESPACES].boolean;
    const char *path = tr_arena_string(call->arena, args[PATH].bytes, args[PATH].size);
    if (ignores) path = without_prefixes(call->arena, path);
    forget_document(state);
    xmlSetGenericErrorFunc(NULL, stay_silent);
    if (!xmlStrEqual(state->path, BAD_CAST path)) {
        forget_path(state);
        *state = (query){.path = xmlStrdup(BAD_CAST path), .compiled = compile(path)};
    }
    state->allowance = allow_for_tree(args[DOCUMENT]);
    if (!state->allowance) tr_arena_exhausted(call->arena);
    if (!parse(state, args[DOCUMENT], ignores)) {
        tr_call_warn(call, "the XML is not well formed, and gave null");
        return NULL;
    }
    if (state->compiled) state->result = xmlXPathCompiledEval(state->compiled, state->context);
    if (!state->result) tr_call_warn(call, "'%s' cannot be evaluated, and gave null", path);
    return state->result;
}

static tr_status first_match(tr_call *call, const tr_value *args, tr_value *out) {
    xmlXPathObject *result = evaluate(call, args);
    if (!result) return TR_OK;
    query *state = call->state;
    state->string = xmlXPathCastToString(result);
    if (!state->string) return tr_no_memory(call->err);
    *out = tr_value_copy(call->arena, tr_chararray(tr_text_of((const char *)state->string)));
    return TR_OK;
}

/* A text's own content, or that with which an element starts; NULL for all else. */
static const xmlChar *direct_text(const xmlNode *node) {
    if (node->type == XML_ELEMENT_NODE && node->children)
        return node->children->content ? node->children->content : BAD_CAST "";
    return node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE ? node->content
                                                                               : NULL;
}

static tr_value children_text(tr_arena *arena, const xmlNode *node) {
    if (node->type == XML_NAMESPACE_DECL) return tr_null();
    tr_buffer text = {.arena = arena};
    size_t count = 0;
    bool is_text = node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE;
    for (const xmlNode *part = is_text ? node : node->children; part;
         part = is_text ? NULL : part->next)
        if (direct_text(part))
            tr_buffer_printf(&text, "%s%s", count++ ? ", " : "", direct_text(part));
    return count ? tr_chararray(tr_buffer_text(&text)) : tr_null();
}

static tr_status all_matches(tr_call *call, const tr_value *args, tr_value *out) {
    const xmlXPathObject *result = evaluate(call, args);
    if (result && result->type != XPATH_NODESET)
        tr_call_warn(call, "the path selects no nodes, and gave null");
    if (!result || result->type != XPATH_NODESET) return TR_OK;
    size_t count = (size_t)xmlXPathNodeSetGetLength(result->nodesetval);
    tr_value *fields = tr_new_values(call->arena, count);
    for (size_t i = 0; i < count; i++)
        fields[i] = children_text(call->arena, result->nodesetval->nodeTab[i]);
    *out = tr_tuple(fields, count);
    return TR_OK;
}

#define ARGUMENTS "(xml:chararray, path:chararray, cache:boolean?, ignore_namespaces:boolean?)"

static const tr_function rows[] = {
    {.names = {TR_PIGGYBANK "xml.XPath"},
     .summary = "The text of the first node that an XPath 1.0 expression selects, or '' if none.",
     .signatures = {ARGUMENTS " -> chararray"},
     .example = {.define = "",
                 .call = "F('<tree><name>Yew</name></tree>', 'tree/name')",
                 .result = "Yew"},
     .bind = bind_path,
     .call = first_match,
     .close = close_query},
    {.names = {TR_PIGGYBANK "xml.XPathAll"},
     .summary = "A field for each node that an XPath 1.0 expression selects, with its children's "
                "texts joined by commas.",
     .signatures = {ARGUMENTS " -> tuple"},
     .example = {.define = "",
                 .call = "F('<wood><tree>Ash</tree><tree>Elm</tree></wood>', 'wood/tree')",
                 .result = "(Ash,Elm)"},
     .bind = bind_path,
     .call = all_matches,
     .close = close_query},
};

const tr_family tr_xpath_family = {"XML", rows, TR_COUNT(rows)};
