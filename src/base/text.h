#ifndef TR_BASE_TEXT_H
#define TR_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/** Bytes that belong to someone else and need not end in a zero. */
typedef struct tr_text {
    const char *data;
    size_t size;
} tr_text;

/** The two arguments that printf's "%.*s" takes. */
#define TR_TEXT_ARGS(text) (int)(text).size, (text).data

static inline tr_text tr_text_of(const char *string) { return (tr_text){string, strlen(string)}; }

static inline bool tr_text_equal(tr_text a, tr_text b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/** Zero past the end. */
static inline char tr_char_at(tr_text text, size_t at) {
    return at < text.size ? text.data[at] : '\0';
}

static inline bool tr_is_digit(char c) { return (unsigned char)(c - '0') < 10; }
static inline bool tr_is_letter(char c) { return (unsigned char)((c | ' ') - 'a') < 26; }
static inline bool tr_is_name_part(char c) { return tr_is_letter(c) || tr_is_digit(c) || c == '_'; }

/** Whether a byte of UTF-8 is a character's second or later. */
static inline bool tr_is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

/** The text without the spaces and control characters around it, as Java trims it. */
tr_text tr_trimmed(tr_text text);

/** Finds the name that was probably meant: set `wanted`, offer each candidate and read `best`,
 *  which stays NULL if none is close. Letter case counts for nothing. */
typedef struct tr_near_miss {
    const char *wanted;
    const char *best;
    size_t distance;
} tr_near_miss;

void tr_near_miss_offer(tr_near_miss *search, const char *candidate);

#endif
