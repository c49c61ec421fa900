#include "value/schema_text.h"

#include "base/name_table.h"

#include <strings.h>

enum { MOST_FIELDS = 20000 };

typedef struct parser {
    tr_arena *arena;
    tr_text text;
    size_t *at;
    size_t depth;
    tr_error *err;
} parser;

static tr_status parse_type(parser *p, const tr_type **out);

static bool has_pair(const parser *p, size_t at, const char *pair) {
    return tr_char_at(p->text, at) == pair[0] && tr_char_at(p->text, at + 1) == pair[1];
}

static size_t after_comment(const parser *p, size_t at) {
    if (has_pair(p, at, "--")) {
        while (!strchr("\r\n", tr_char_at(p->text, at))) at++;
        return at;
    }
    const char *end = memmem(p->text.data + at + 2, p->text.size - at - 2, "*/", 2);
    return end ? (size_t)(end - p->text.data) + 2 : p->text.size;
}

static size_t after_space(const parser *p, size_t at) {
    for (;;) {
        char c = tr_char_at(p->text, at);
        if (c && strchr(" \t\r\n\f", c)) at++;
        else if (has_pair(p, at, "--") || has_pair(p, at, "/*")) at = after_comment(p, at);
        else return at;
    }
}

static char peek(const parser *p) { return tr_char_at(p->text, after_space(p, *p->at)); }

static bool accept(parser *p, char wanted) {
    if (peek(p) != wanted) return false;
    *p->at = after_space(p, *p->at) + 1;
    return true;
}

/* word = letter {letter | digit | '_'} ['::' word]. Moves to its start; empty if there is none. */
static tr_text next_word(parser *p) {
    size_t start = *p->at = after_space(p, *p->at), end = start;
    while (tr_is_letter(tr_char_at(p->text, end))) {
        while (tr_is_name_part(tr_char_at(p->text, end))) end++;
        if (has_pair(p, end, "::") && tr_is_letter(tr_char_at(p->text, end + 2))) end += 2;
    }
    return (tr_text){p->text.data + start, end - start};
}

static bool is_keyword(tr_text word, const char *keyword) {
    return word.size == strlen(keyword) && strncasecmp(word.data, keyword, word.size) == 0;
}

static tr_kind kind_named(tr_text word) {
    for (tr_kind kind = TR_BOOLEAN; kind <= TR_MAP; kind++)
        if (is_keyword(word, tr_kind_name(kind))) return kind;
    return TR_NULL;
}

static tr_kind kind_opened_by(char bracket) {
    return bracket == '(' ? TR_TUPLE : bracket == '{' ? TR_BAG : bracket == '[' ? TR_MAP : TR_NULL;
}

static tr_status expected(parser *p, const char *what) {
    tr_text found = next_word(p);
    char first = tr_char_at(p->text, *p->at);
    if (!found.size) found.size = first > ' ' && first <= '~';
    if (!found.size) return tr_fail(p->err, TR_INVALID, "expected %s in the schema", what);
    return tr_fail(p->err, TR_INVALID, "expected %s in the schema, found '%.*s'", what,
                   TR_TEXT_ARGS(found));
}

static const char *likely_type(parser *p, tr_text word) {
    static const char *const foreign[][2] = {
        {"string", "chararray"}, {"str", "chararray"},      {"text", "chararray"},
        {"char", "chararray"},   {"varchar", "chararray"},  {"integer", "int"},
        {"bigint", "long"},      {"decimal", "bigdecimal"}, {"bool", "boolean"},
        {"date", "datetime"},    {"timestamp", "datetime"},
    };
    for (size_t i = 0; i < TR_COUNT(foreign); i++)
        if (is_keyword(word, foreign[i][0])) return foreign[i][1];
    tr_near_miss search = {.wanted = tr_arena_string(p->arena, word.data, word.size)};
    for (tr_kind kind = TR_BOOLEAN; kind <= TR_MAP; kind++)
        tr_near_miss_offer(&search, tr_kind_name(kind));
    return search.best;
}

static tr_status unknown_type(parser *p, tr_text word) {
    if (!word.size) return expected(p, "a type");
    const char *likely = likely_type(p, word);
    tr_error_set(p->err, "unknown type '%.*s'", TR_TEXT_ARGS(word));
    if (likely) tr_error_hint(p->err, "did you mean '%s'?", likely);
    else
        tr_error_hint(p->err, "the types are boolean, int, long, float, double, biginteger, "
                              "bigdecimal, datetime, chararray, bytearray, tuple, bag and map");
    return TR_INVALID;
}

/* label = name ':'. Gives NULL if there is none. */
static const char *accept_label(parser *p) {
    tr_text word = next_word(p);
    size_t colon = after_space(p, *p->at + word.size);
    if (!word.size || tr_char_at(p->text, colon) != ':') return NULL;
    *p->at = colon + 1;
    return tr_arena_string(p->arena, word.data, word.size);
}

static tr_status parse_field(parser *p, tr_field *out) {
    *out = (tr_field){.name = accept_label(p)};
    tr_text word = next_word(p);
    if (out->name || kind_named(word) || kind_opened_by(peek(p))) return parse_type(p, &out->type);
    if (!word.size) return expected(p, "a field's name or type");
    *p->at += word.size;
    *out = (tr_field){tr_arena_string(p->arena, word.data, word.size), tr_type_of(TR_BYTEARRAY)};
    return TR_OK;
}

static tr_status claim_name(parser *p, tr_name_table *taken, const char *name) {
    if (tr_name_find(taken, tr_text_of(name))) {
        tr_error_set(p->err, "duplicate field name '%s' in the schema", name);
        tr_error_hint(p->err, "give each field a name of its own");
        return TR_INVALID;
    }
    tr_name_put(p->arena, taken, name, taken);
    return TR_OK;
}

static tr_status parse_fields(parser *p, const tr_type **out) {
    TR_LIST(tr_field) fields = {0};
    tr_name_table taken = {0};
    do {
        if (fields.count == MOST_FIELDS)
            return tr_fail(p->err, TR_UNSUPPORTED, "a schema may have at most %d fields",
                           MOST_FIELDS);
        size_t start = after_space(p, *p->at);
        tr_field field;
        TR_TRY(parse_field(p, &field));
        if (field.name && claim_name(p, &taken, field.name) != TR_OK) {
            *p->at = start;
            return TR_INVALID;
        }
        TR_PUSH(p->arena, &fields, field);
    } while (accept(p, ','));
    *out = tr_tuple_type(p->arena, fields.items, fields.count);
    return TR_OK;
}

/* tuple = '(' [fields] ')' */
static tr_status parse_tuple(parser *p, const tr_type **out) {
    if (peek(p) != ')') TR_TRY(parse_fields(p, out));
    return accept(p, ')') ? TR_OK : expected(p, "',' or ')'");
}

/* bag = '{' [[label] ['tuple'] tuple] '}' */
static tr_status parse_bag(parser *p, const tr_type **out) {
    const char *name = accept_label(p);
    if (name && strcasecmp(name, "null") == 0) name = NULL;
    const tr_type *tuple = tr_type_of(TR_TUPLE);
    if (peek(p) == '(' || kind_named(next_word(p)) == TR_TUPLE) {
        TR_TRY(parse_type(p, &tuple));
    } else if (name || peek(p) != '}') {
        tr_status status = expected(p, "a tuple");
        tr_error_hint(p->err, "a bag holds tuples, as in {(name:chararray, n:int)}");
        return status;
    }
    *out = TR_NEW(p->arena, tr_type, .kind = TR_BAG, .element = tuple, .element_name = name);
    return accept(p, '}') ? TR_OK : expected(p, "'}'");
}

/* map = '[' [[label] type] ']' */
static tr_status parse_map(parser *p, const tr_type **out) {
    if (accept_label(p) || peek(p) != ']') {
        const tr_type *value;
        TR_TRY(parse_type(p, &value));
        *out = tr_map_type(p->arena, value);
    }
    return accept(p, ']') ? TR_OK : expected(p, "']'");
}

static tr_status parse_type(parser *p, const tr_type **out) {
    tr_text word = next_word(p);
    tr_kind kind = word.size ? kind_named(word) : kind_opened_by(peek(p));
    if (kind == TR_NULL) return unknown_type(p, word);
    *p->at += word.size;
    *out = tr_type_of(kind);
    if (kind_opened_by(peek(p)) != kind) return TR_OK;
    if (p->depth == TR_MOST_NESTING)
        return tr_fail(p->err, TR_UNSUPPORTED, "a schema may nest at most %d levels deep",
                       TR_MOST_NESTING);
    parser inner = *p;
    inner.depth++;
    accept(p, peek(p));
    if (kind == TR_TUPLE) return parse_tuple(&inner, out);
    return kind == TR_BAG ? parse_bag(&inner, out) : parse_map(&inner, out);
}

tr_status tr_parse_type(tr_arena *arena, tr_text text, size_t *at, const tr_type **out,
                        tr_error *err) {
    return parse_type(&(parser){arena, text, at, .err = err}, out);
}

tr_status tr_parse_field(tr_arena *arena, tr_text text, size_t *at, tr_field *out, tr_error *err) {
    return parse_field(&(parser){arena, text, at, .err = err}, out);
}

tr_status tr_parse_fields(tr_arena *arena, tr_text text, size_t *at, const tr_type **out,
                          tr_error *err) {
    return parse_fields(&(parser){arena, text, at, .err = err}, out);
}

const tr_type *tr_with_default_names(tr_arena *arena, const tr_type *type) {
    if (!tr_is_complex(type->kind)) return type;
    if (type->element)
        return TR_NEW(arena, tr_type, type->kind,
                      .element = tr_with_default_names(arena, type->element),
                      .element_name = type->element_name);
    tr_field *fields = tr_arena_copy(arena, type->fields, type->field_count * sizeof *fields);
    unsigned counts[TR_ANY] = {0};
    for (size_t i = 0; i < type->field_count; i++) {
        fields[i].type = tr_with_default_names(arena, fields[i].type);
        if (fields[i].name) continue;
        tr_kind series = tr_is_complex(fields[i].type->kind) ? fields[i].type->kind : TR_NULL;
        fields[i].name = tr_arena_printf(arena, "%s_%u", series ? tr_kind_name(series) : "val",
                                         counts[series]++);
    }
    return tr_tuple_type(arena, fields, type->field_count);
}
