/* Tokens are cut on demand, from any offset: Pig Latin proper is made of tokens, but Grunt's
 * commands are made of words, and schemas have a reader of their own. */
#ifndef TR_PIG_SYNTAX_LEXER_H
#define TR_PIG_SYNTAX_LEXER_H

#include "base/text.h"

typedef enum tr_token_kind {
    TR_TOKEN_END,
    TR_TOKEN_NAME,      /**< Keywords too. It may hold `::`. */
    TR_TOKEN_POSITION,  /**< $0 */
    TR_TOKEN_PARAMETER, /**< $name or ${name} */
    TR_TOKEN_NUMBER,    /**< With any letters that follow it. */
    TR_TOKEN_STRING,
    TR_TOKEN_BACKQUOTED,
    TR_TOKEN_SYMBOL,
    TR_TOKEN_UNCLOSED, /**< A quote or comment that does not end. */
    TR_TOKEN_WORD,
} tr_token_kind;

typedef struct tr_token {
    tr_token_kind kind;
    size_t start, end;
} tr_token;

static inline tr_text tr_token_text(tr_text text, tr_token token) {
    return (tr_text){text.data + token.start, token.end - token.start};
}

/** The first token at or after `at`, past white space and comments. */
tr_token tr_lex(tr_text text, size_t at);

/** The next word of a command; TR_TOKEN_END at a semicolon or the end of the line. */
tr_token tr_lex_word(tr_text text, size_t at);

/** The end of the quotation that opens at `at`, or 0 if it does not close. */
size_t tr_quotation_end(tr_text text, size_t at, bool within_line);

/** The end of the parameter's name that starts at `at`; `at` itself if there is none. */
size_t tr_parameter_name_end(tr_text text, size_t at);

/** The end of the `$name` or `${name}` at `at`; `at` itself if there is none. */
size_t tr_parameter_end(tr_text text, size_t at);

bool tr_starts_line(tr_text text, size_t at);
size_t tr_line_end(tr_text text, size_t at);

/* Letter case counts for nothing in these two. The list ends with NULL. */
bool tr_token_is(tr_text text, tr_token token, const char *word);
bool tr_token_among(tr_text text, tr_token token, const char *const *words);

/** Words that can name neither an alias nor a field. Pig reserves more. */
extern const char *const tr_reserved_words[];

#endif
