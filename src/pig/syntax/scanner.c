#include "pig/syntax/grammar.h"
#include "pig/syntax/literal.h"

enum { LONGEST_QUOTED = 40 };

void tr_seek(tr_scanner *s, size_t offset) {
    if (s->failed) return;
    s->previous_end = offset;
    s->token = tr_lex(s->text, offset);
}

tr_span tr_advance(tr_scanner *s) {
    tr_span left = tr_here(s);
    tr_seek(s, s->token.end);
    return left;
}

tr_token tr_peek(const tr_scanner *s) { return tr_lex(s->text, s->token.end); }

tr_span tr_since(const tr_scanner *s, tr_span first) {
    if (s->previous_end > first.start) first.end = (uint32_t)s->previous_end;
    return first;
}

const char *tr_span_string(const tr_scanner *s, tr_span span) {
    tr_text text = tr_span_text(span);
    return tr_arena_string(s->arena, text.data, text.size);
}

bool tr_at(const tr_scanner *s, const char *word) { return tr_token_is(s->text, s->token, word); }

bool tr_next_is(const tr_scanner *s, const char *word) {
    return tr_token_is(s->text, tr_peek(s), word);
}

bool tr_accept(tr_scanner *s, const char *word) {
    if (!tr_at(s, word)) return false;
    tr_advance(s);
    return true;
}

void tr_expect(tr_scanner *s, const char *word) {
    if (tr_accept(s, word)) return;
    tr_expected(s, tr_arena_printf(s->arena, word[1] ? "%s" : "'%s'", word),
                tr_suggest(s, tr_here(s), (const char *[]){word, NULL}, NULL));
}

void tr_expect_close(tr_scanner *s, const char *bracket) {
    if (!tr_accept(s, bracket))
        tr_expected(s, tr_arena_printf(s->arena, "',' or '%s'", bracket), NULL);
}

bool tr_at_name(const tr_scanner *s) {
    return s->token.kind == TR_TOKEN_NAME && !tr_token_among(s->text, s->token, tr_reserved_words);
}

static bool is_unknown(tr_span span) {
    const tr_parameter *parameter = tr_span_parameter(span);
    return parameter && !parameter->value;
}

bool tr_at_unknown(const tr_scanner *s) {
    return s->token.kind == TR_TOKEN_PARAMETER && is_unknown(tr_here(s));
}

tr_span tr_expect_name(tr_scanner *s, const char *what) {
    if (!tr_at_name(s))
        tr_expected(s, what, s->token.kind == TR_TOKEN_NAME ? "that word is reserved" : NULL);
    return tr_advance(s);
}

const char *tr_string_at(tr_scanner *s, tr_span token) {
    tr_text value;
    tr_error error;
    if (tr_string_value(s->arena, tr_span_text(token), &value, &error) != TR_OK) {
        tr_mistake(s, token, error.hint, "%s", error.message);
        return "";
    }
    if (strlen(value.data) == value.size) return value.data;
    return tr_span_string(s, (tr_span){token.source, token.start + 1, token.end - 1});
}

const char *tr_expect_string(tr_scanner *s, const char *what) {
    if (s->token.kind == TR_TOKEN_STRING) return tr_string_at(s, tr_advance(s));
    tr_expected(s, what, tr_at(s, ";") ? NULL : "put it in single quotes");
    return "";
}

void tr_give_up(tr_scanner *s) {
    if (s->failed) return;
    s->failed = true;
    s->mistake = s->token.start;
    s->token = (tr_token){TR_TOKEN_END, s->text.size, s->text.size};
}

/* What stumbles on a parameter with no value is no further mistake. */
static bool next_to_unknown(const tr_scanner *s) {
    return tr_at_unknown(s) || is_unknown(tr_span_of(s->source, s->token.end, s->token.end));
}

void tr_mistake(tr_scanner *s, tr_span span, const char *hint, const char *format, ...) {
    if (!s->failed && !next_to_unknown(s)) {
        va_list args;
        va_start(args, format);
        const char *message = tr_arena_vprintf(s->arena, format, args);
        va_end(args);
        if (hint) hint = tr_arena_string(s->arena, hint, strlen(hint));
        tr_diagnose(s->parser->diagnostics, TR_ERROR, span, "%s", message)->hint = hint;
    }
    tr_give_up(s);
}

/* Habits from other languages, and what word processors do to a script. */
static const char *hint_for_token(const tr_scanner *s) {
    static const char *const hints[][2] = {
        {"=", "compare with =="},
        {"<>", "write != for 'not equal'"},
        {"&&", "write AND"},
        {"||", "write OR, or join text with CONCAT"},
        {"!", "write NOT"},
        {"//", "a comment starts with --"},
        {"LIKE", "write MATCHES and a regular expression"},
        {"\"", "strings take single quotes"},
        {"\u2018", "strings take plain single quotes: '"},
        {"\u2019", "strings take plain single quotes: '"},
        {"\u201c", "strings take plain single quotes: '"},
        {"\u00a0", "this is a no-break space: replace it with a plain one"},
    };
    tr_token token = s->token;
    if (tr_char_at(s->text, token.start) == '"') token.end = token.start + 1;
    for (size_t i = 0; i < TR_COUNT(hints); i++)
        if (tr_token_is(s->text, token, hints[i][0])) return hints[i][1];
    bool before_no_break = tr_token_is(s->text, tr_lex(s->text, s->token.end), "\u00a0");
    return before_no_break ? "a no-break space follows: replace it with a plain one" : NULL;
}

static const char *token_description(const tr_scanner *s) {
    tr_text found = tr_span_text(tr_here(s));
    if (s->token.kind == TR_TOKEN_END) return s->expansion ? "the macro's end" : "the script's end";
    bool string = s->token.kind == TR_TOKEN_STRING;
    if (found.size > LONGEST_QUOTED) return string ? "a string" : "something else";
    return tr_arena_printf(s->arena, string ? "the string %.*s" : "'%.*s'", TR_TEXT_ARGS(found));
}

void tr_expected(tr_scanner *s, const char *what, const char *hint) {
    if (s->failed) return;
    tr_span place = tr_here(s);
    if (s->token.kind == TR_TOKEN_UNCLOSED) {
        tr_mistake(s, place, NULL, "this %s is never closed",
                   s->text.data[place.start] == '/' ? "comment" : "quotation");
        return;
    }
    if (s->token.kind == TR_TOKEN_END)
        place = tr_span_of(s->source, s->previous_end, s->previous_end);
    const char *habit = hint_for_token(s);
    tr_mistake(s, place, habit ? habit : hint, "expected %s, found %s", what, token_description(s));
}

const char *tr_suggest(const tr_scanner *s, tr_span written, const char *const *words,
                       const char *otherwise) {
    tr_near_miss search = {.wanted = tr_span_string(s, written)};
    while (*words && strlen(search.wanted) > 1) tr_near_miss_offer(&search, *words++);
    return search.best ? tr_arena_printf(s->arena, "did you mean %s?", search.best) : otherwise;
}

void tr_descend(tr_scanner *s) {
    if (++s->nesting > TR_MOST_DEPTH)
        tr_mistake(s, tr_here(s), "split it over several statements",
                   "this is nested more than %d levels deep", TR_MOST_DEPTH);
}
