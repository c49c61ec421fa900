#include "pig/syntax/lexer.h"

#include <stdint.h>
#include <strings.h>

const char *const tr_reserved_words[] = {
    "ALL",       "AND",     "AS",      "ASC",      "BY",    "CASE",      "DENSE", "DESC",
    "FALSE",     "FLATTEN", "FULL",    "GENERATE", "IF",    "INNER",     "INTO",  "IS",
    "LEFT",      "MATCHES", "NOT",     "NULL",     "OR",    "OTHERWISE", "OUTER", "PARALLEL",
    "PARTITION", "RIGHT",   "THROUGH", "TRUE",     "USING", NULL,
};

static bool is_line_end(char c) { return c == '\n' || c == '\r'; }
static bool is_space(char c) { return c == ' ' || c == '\t' || c == '\f'; }

static bool has_pair(tr_text text, size_t at, const char *pair) {
    return tr_char_at(text, at) == pair[0] && tr_char_at(text, at + 1) == pair[1];
}

static size_t skip_while(tr_text text, size_t at, bool (*belongs)(char)) {
    while (at < text.size && belongs(text.data[at])) at++;
    return at;
}

size_t tr_line_end(tr_text text, size_t at) {
    while (at < text.size && !is_line_end(text.data[at])) at++;
    return at;
}

/* `at` itself if no complete comment starts there. */
static size_t comment_end(tr_text text, size_t at) {
    if (has_pair(text, at, "--") || has_pair(text, at, "#!")) return tr_line_end(text, at);
    if (!has_pair(text, at, "/*")) return at;
    const char *closer = memmem(text.data + at + 2, text.size - at - 2, "*/", 2);
    return closer ? (size_t)(closer - text.data) + 2 : at;
}

static size_t skip_blanks(tr_text text, size_t at, bool lines_too) {
    for (size_t before = SIZE_MAX; at != before;) {
        before = at;
        at = comment_end(text, skip_while(text, at, is_space));
        if (lines_too) at = skip_while(text, at, is_line_end);
    }
    return at;
}

size_t tr_quotation_end(tr_text text, size_t at, bool within_line) {
    char quote = text.data[at];
    for (at++; at < text.size && !(within_line && is_line_end(text.data[at])); at++) {
        if (text.data[at] == quote) return at + 1;
        at += text.data[at] == '\\' && quote != '`';
    }
    return 0;
}

/* Only a constructor's argument may span lines. Any other quote that does is a slip, best reported
 * on its own line. */
static size_t string_end(tr_text text, size_t at) {
    size_t end = tr_quotation_end(text, at, true);
    if (end) return end;
    size_t before = at;
    while (before > 0 && strchr(" \t\r\n", text.data[before - 1])) before--;
    if (before == 0 || !strchr("(,", text.data[before - 1])) return 0;
    end = tr_quotation_end(text, at, false);
    char after = tr_char_at(text, skip_blanks(text, end, true));
    return after == ',' || after == ')' ? end : 0;
}

static size_t name_end(tr_text text, size_t at) {
    at = skip_while(text, at, tr_is_name_part);
    while (has_pair(text, at, "::") && tr_is_letter(tr_char_at(text, at + 2)))
        at = skip_while(text, at + 2, tr_is_name_part);
    return at;
}

static size_t number_end(tr_text text, size_t at) {
    at = skip_while(text, at, tr_is_digit);
    if (tr_char_at(text, at) == '.' && tr_char_at(text, at + 1) != '.') at++;
    at = skip_while(text, at, tr_is_name_part);
    char sign = tr_char_at(text, at);
    bool exponent = strchr("eE", text.data[at - 1]) && (sign == '-' || sign == '+');
    return exponent ? skip_while(text, at + 1, tr_is_name_part) : at;
}

size_t tr_parameter_name_end(tr_text text, size_t at) {
    size_t letter = at;
    while (tr_char_at(text, letter) == '_') letter++;
    return tr_is_letter(tr_char_at(text, letter)) ? skip_while(text, letter, tr_is_name_part) : at;
}

size_t tr_parameter_end(tr_text text, size_t at) {
    if (tr_char_at(text, at) != '$') return at;
    bool braced = tr_char_at(text, at + 1) == '{';
    size_t start = at + 1 + braced, end = tr_parameter_name_end(text, start);
    return end > start && (!braced || tr_char_at(text, end) == '}') ? end + braced : at;
}

/* Some of the pairs are other languages', and are kept whole for the sake of a hint. */
static size_t symbol_end(tr_text text, size_t at) {
    static const char *const pairs[] = {"==", "!=", "<=", ">=",  "..", "=>",
                                        "<>", "&&", "||", "\\$", "//", NULL};
    for (const char *const *pair = pairs; *pair; pair++)
        if (has_pair(text, at, *pair)) return at + 2;
    if (text.data[at] == '\\') return skip_while(text, at + 1, tr_is_letter);
    do at++;
    while (tr_is_continuation(tr_char_at(text, at)));
    return at;
}

static tr_token quoted(tr_text text, size_t at, tr_token_kind kind, size_t end) {
    return end ? (tr_token){kind, at, end}
               : (tr_token){TR_TOKEN_UNCLOSED, at, tr_line_end(text, at)};
}

tr_token tr_lex(tr_text text, size_t at) {
    at = skip_blanks(text, at, true);
    if (at >= text.size) return (tr_token){TR_TOKEN_END, text.size, text.size};
    char first = text.data[at], second = tr_char_at(text, at + 1);
    if (tr_is_letter(first)) return (tr_token){TR_TOKEN_NAME, at, name_end(text, at)};
    if (tr_is_digit(first) || (first == '.' && tr_is_digit(second)))
        return (tr_token){TR_TOKEN_NUMBER, at, number_end(text, at)};
    if (first == '$' && tr_is_digit(second))
        return (tr_token){TR_TOKEN_POSITION, at, skip_while(text, at + 1, tr_is_digit)};
    if (tr_parameter_end(text, at) > at)
        return (tr_token){TR_TOKEN_PARAMETER, at, tr_parameter_end(text, at)};
    if (first == '\'') return quoted(text, at, TR_TOKEN_STRING, string_end(text, at));
    if (first == '"') return quoted(text, at, TR_TOKEN_SYMBOL, tr_quotation_end(text, at, true));
    if (first == '`')
        return quoted(text, at, TR_TOKEN_BACKQUOTED, tr_quotation_end(text, at, false));
    if (has_pair(text, at, "/*")) return (tr_token){TR_TOKEN_UNCLOSED, at, text.size};
    return (tr_token){TR_TOKEN_SYMBOL, at, symbol_end(text, at)};
}

static bool is_word_part(char c) { return !is_space(c) && !is_line_end(c) && c != ';'; }

tr_token tr_lex_word(tr_text text, size_t at) {
    at = skip_blanks(text, at, false);
    char first = tr_char_at(text, at);
    size_t closed = first == '\'' || first == '"' ? tr_quotation_end(text, at, true) : 0;
    size_t end = skip_while(text, closed ? closed : at, is_word_part);
    if (end == at) return (tr_token){TR_TOKEN_END, at, at};
    return (tr_token){first == '\'' && end == closed ? TR_TOKEN_STRING : TR_TOKEN_WORD, at, end};
}

bool tr_starts_line(tr_text text, size_t at) {
    while (at > 0 && is_space(text.data[at - 1])) at--;
    return at == 0 || is_line_end(text.data[at - 1]);
}

bool tr_token_is(tr_text text, tr_token token, const char *word) {
    size_t size = token.end - token.start;
    return size > 0 && (text.data[token.start] | ' ') == (*word | ' ') && size == strlen(word) &&
           strncasecmp(text.data + token.start, word, size) == 0;
}

bool tr_token_among(tr_text text, tr_token token, const char *const *words) {
    while (*words && !tr_token_is(text, token, *words)) words++;
    return *words != NULL;
}
