/* What Tab offers: paths where a path belongs, and otherwise the names that the session knows. */
#include "catalog/catalog.h"
#include "cli/shell/shell.h"
#include "engine/inspect.h"
#include "pig/syntax/outline.h"
#include "storage/folder.h"
#include "storage/glob.h"

#include <ctype.h>
#include <stdlib.h>

static const char *const keywords[] = {
    "ASSERT",   "COGROUP", "CROSS", "CUBE",    "DEFINE", "DISTINCT", "ELSE",  "END",
    "FILTER",   "FOREACH", "GROUP", "IMPORT",  "IN",     "JOIN",     "LIMIT", "LOAD",
    "ONSCHEMA", "ORDER",   "RANK",  "RETURNS", "ROLLUP", "SAMPLE",   "SHIP",  "SPLIT",
    "STORE",    "STREAM",  "THEN",  "UNION",   "WHEN",   NULL,
};

typedef struct search {
    tr_arena *arena;
    const tr_scope *scope;
    const char *prefix;
    tr_strings found;
} search;

static void offer(search *in, const char *word) {
    if (word && strncmp(word, in->prefix, strlen(in->prefix)) == 0)
        TR_PUSH(in->arena, &in->found, word);
}

/* Keywords follow the case in which they were begun. */
static void offer_keywords(search *in, const char *const *words) {
    for (; *words && *in->prefix; words++) {
        char *word = tr_arena_printf(in->arena, "%s", *words);
        for (char *c = word;
             *c && islower((unsigned char)*in->prefix) && isupper((unsigned char)**words); c++)
            *c = (char)tolower((unsigned char)*c);
        offer(in, word);
    }
}

static void offer_fields(search *in, const tr_type *type) {
    if (type->kind == TR_BAG) type = type->element;
    for (size_t i = 0; i < type->field_count; i++) {
        const char *name = type->fields[i].name;
        offer(in, name);
        if (name) offer(in, tr_unprefixed(name));
        offer_fields(in, type->fields[i].type);
    }
}

/* Only the fields of the relations that the statement names can be meant. */
static void offer_named_relations(search *in, tr_text statement) {
    for (tr_token token = tr_lex(statement, 0); token.kind != TR_TOKEN_END;
         token = tr_lex(statement, token.end)) {
        const char *name =
            tr_arena_string(in->arena, statement.data + token.start, token.end - token.start);
        const tr_alias *alias = tr_scope_find(in->scope, name);
        if (alias) offer_fields(in, alias->relation->type);
    }
}

static void offer_functions(search *in) {
    const tr_family *family;
    for (size_t i = 0; *in->prefix && (family = tr_catalog_family(i)); i++)
        for (size_t row = 0; row < family->count; row++)
            offer(in, tr_short_name(family->rows[row].names[0]));
    for (const tr_declaration *made = in->scope->declarations; made; made = made->older)
        if (made->statement->kind == TR_AST_DEFINE) offer(in, made->statement->alias);
}

static void offer_names(search *in, tr_text statement, bool first_word) {
    for (const tr_alias *alias = in->scope->aliases; alias; alias = alias->older)
        offer(in, alias->name);
    offer_keywords(in, keywords);
    if (first_word) {
        offer_keywords(in, tr_grunt_commands);
        offer_keywords(in, tr_shell_commands);
        return;
    }
    offer_keywords(in, tr_reserved_words);
    for (tr_kind kind = TR_BOOLEAN; kind <= TR_MAP && *in->prefix; kind++)
        offer(in, tr_kind_name(kind));
    for (size_t i = 0; *in->prefix && tr_format_name(i); i++) offer(in, tr_format_name(i));
    offer_named_relations(in, statement);
    offer_functions(in);
}

static void offer_paths(search *in) {
    const char *name = basename(in->prefix), *local;
    const char *folder = tr_arena_printf(in->arena, "%.*s.", (int)(name - in->prefix), in->prefix);
    tr_path_list entries = {0};
    if (tr_path_locate(&in->scope->paths, in->arena, folder, &local, NULL) == TR_OK)
        tr_list_folder(in->arena, local, &entries, NULL);
    in->prefix = name;
    TR_EACH (entry, entries)
        if (*basename(*entry) != '.' || *name == '.')
            offer(in, tr_arena_printf(in->arena, "%s%s", basename(*entry),
                                      tr_is_folder(*entry) ? "/" : ""));
}

/* Where the path that is being typed starts, or NULL: in an open quote, or after a file command. */
static const char *path_start(tr_text statement) {
    static const char *const take_aliases[] = {"DUMP", "DESCRIBE", "EXPLAIN", "\\d",
                                               "\\de", "\\e",      NULL};
    tr_token first = tr_lex(statement, 0);
    const char *space = strrchr(statement.data + first.end, ' ');
    if (space && tr_starts_command(statement, first) &&
        !tr_token_among(statement, first, take_aliases))
        return space + 1 + (space[1] == '\'');
    for (tr_token token = first; token.kind != TR_TOKEN_END; token = tr_lex(statement, token.end))
        if (token.kind == TR_TOKEN_UNCLOSED) return statement.data + token.start + 1;
    return NULL;
}

static size_t word_start(tr_text statement, const char *also) {
    size_t start = statement.size;
    while (start > 0 && (isalnum((unsigned char)statement.data[start - 1]) ||
                         strchr(also, statement.data[start - 1])))
        start--;
    return start;
}

/* The word may be `org.apache.pi` or `a::b` as a whole, or the last part of `bag.fi` or `n:in`. */
static void offer_words(search *in, tr_text statement) {
    static const char *const extents[] = {"_.:", "_:", "_"};
    for (size_t i = 0; i < TR_COUNT(extents) && in->found.count == 0; i++) {
        size_t start = word_start(statement, extents[i]);
        in->prefix = statement.data + start;
        offer_names(in, statement, tr_lex(statement, 0).start >= start);
    }
}

static int alphabetically(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

tr_completions tr_complete(const tr_runner *runner, tr_arena *arena, const char *statement) {
    tr_text text = tr_text_of(statement);
    search in = {arena, tr_session_scope(runner->session), .prefix = path_start(text)};
    if (in.prefix) offer_paths(&in);
    else offer_words(&in, text);
    tr_completions result = {.typed = strlen(in.prefix)};
    if (in.found.count > 0)
        qsort((void *)in.found.items, in.found.count, sizeof(char *), alphabetically);
    TR_EACH (word, in.found)
        if (word == in.found.items || strcmp(word[0], word[-1]) != 0)
            TR_PUSH(arena, &result.words, *word);
    return result;
}
