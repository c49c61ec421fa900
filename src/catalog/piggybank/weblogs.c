/* Parts of the URLs in web server logs. */
#include "base/utf8.h"
#include "catalog/row.h"
#include "catalog/url.h"
#include "catalog/utf16.h"

#include <ctype.h>
#include <stdlib.h>

static tr_status extract_host(tr_call *call, const tr_value *args, tr_value *out) {
    tr_text text = tr_value_text(args[0]);
    tr_url url;
    if (tr_url_parse(text, &url)) *out = tr_chararray(tr_change_case(call->arena, url.host, false));
    else tr_call_warn(call, "'%.*s' is no URL", TR_TEXT_ARGS(tr_excerpt(text)));
    return TR_OK;
}

static const char *find_query(const char *url) {
    for (const char *at = url; (at = strpbrk(at, "?&"));) {
        at += strncmp(at + 1, "as_", 3) == 0 ? 4 : 1;
        if ((*at == 'p' || *at == 'q') && at[1] == '=') return at + 2;
    }
    return NULL;
}

static char decode_byte(const char **at) {
    const char *start = (*at)++;
    if (*start == '+') return ' ';
    if (*start != '%' || !isxdigit((unsigned char)start[1]) || !isxdigit((unsigned char)start[2]))
        return *start;
    *at += 2;
    return (char)strtol((const char[]){start[1], start[2], '\0'}, NULL, 16);
}

static tr_text plain_words(tr_arena *arena, const char *query) {
    tr_buffer words = {.arena = arena};
    bool after_space = false;
    for (const char *at = query, *end = at + strcspn(at, "&\""); at < end;) {
        char byte = decode_byte(&at);
        if (isascii(byte) && ispunct(byte)) continue;
        bool is_space = isascii(byte) && byte <= ' ';
        if (!is_space && after_space && words.size) tr_buffer_put(&words, ' ');
        if (!is_space) tr_buffer_put(&words, byte);
        after_space = is_space;
    }
    return tr_utf8_repair(arena, tr_buffer_text(&words));
}

static tr_status search_query(tr_call *call, const tr_value *args, tr_value *out) {
    enum { LONGEST_QUERY = 80 };
    tr_text url = tr_change_case(call->arena, tr_value_text(args[0]), false);
    const char *query =
        url.size ? find_query(tr_arena_string(call->arena, url.data, url.size)) : "";
    if (!query) return TR_OK;
    tr_text words = plain_words(call->arena, query);
    words.size = tr_utf16_offset(words, LONGEST_QUERY);
    *out = tr_chararray(words);
    return TR_OK;
}

static const tr_function rows[] = {
    {.names = {TR_PIGGYBANK "util.apachelogparser.HostExtractor"},
     .summary = "A URL's host in lower case; null if the text is no URL.",
     .signatures = {"(url:chararray) -> chararray"},
     .example = {"", "F('https://Shop.Example.org:8443/a')", "shop.example.org"},
     .call = extract_host,
     .never_fails = true},
    {.names = {TR_PIGGYBANK "util.SearchQuery"},
     .summary = "The first 80 characters of a URL's `q` or `p` parameter, decoded and without "
                "punctuation; null if it has none.",
     .signatures = {"(url:chararray) -> query:chararray"},
     .example = {"", "F('http://example.org/find?q=Pig+Latin%21&n=5')", "pig latin"},
     .call = search_query,
     .never_fails = true},
};

const tr_family tr_weblog_family = {"Web logs", rows, TR_COUNT(rows)};
