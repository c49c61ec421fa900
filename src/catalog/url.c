#include "catalog/url.h"

#include "base/decimal.h"
#include "base/error.h"
#include "value/number_text.h"

#include <strings.h>

static tr_text after(tr_text text, size_t count) {
    return (tr_text){text.data + count, text.size - count};
}

/* Shortens the text to what comes before the first `mark`, and gives what follows that; a text with
 * no `data` if there is no such mark. */
static tr_text cut_at(tr_text *text, char mark) {
    const char *found = memchr(text->data, mark, text->size);
    if (!found) return (tr_text){0};
    tr_text rest = after(*text, (size_t)(found + 1 - text->data));
    text->size -= rest.size + 1;
    return rest;
}

static const char *known_protocol(tr_text name) {
    static const char *const known[] = {"http", "https", "ftp", "file", "jar", "mailto"};
    for (size_t i = 0; i < TR_COUNT(known); i++)
        if (strlen(known[i]) == name.size && strncasecmp(known[i], name.data, name.size) == 0)
            return known[i];
    return NULL;
}

static tr_text last_two_labels(tr_text host) {
    const char *end = host.data + host.size, *last = memrchr(host.data, '.', host.size);
    if (!last || last + 1 == end) return (tr_text){0};
    const char *before = memrchr(host.data, '.', (size_t)(last - host.data));
    const char *start = before ? before + 1 : host.data;
    return start == last ? (tr_text){0} : (tr_text){start, (size_t)(end - start)};
}

static bool parse_authority(tr_text text, tr_url *out) {
    const char *at_sign = memrchr(text.data, '@', text.size);
    if (at_sign) text = after(text, (size_t)(at_sign + 1 - text.data));
    tr_text tail = text; /* the part in which a colon starts the port */
    if (text.size && text.data[0] == '[') {
        tail = cut_at(&tail, ']');
        if (!tail.data || (tail.size && tail.data[0] != ':')) return false;
    }
    tr_text port = cut_at(&tail, ':');
    out->host = (tr_text){text.data, (size_t)(tail.data + tail.size - text.data)};
    out->domain = last_two_labels(out->host);
    if (!port.size) return true;
    int64_t number;
    if (!tr_parse_long(port, &number) || number < 0 || number > INT32_MAX) return false;
    out->port = (int)number;
    return true;
}

bool tr_url_parse(tr_text text, tr_url *out) {
    if (!text.size) return false;
    tr_text protocol = tr_trimmed(text), rest = cut_at(&protocol, ':');
    *out = (tr_url){.protocol = known_protocol(protocol), .host = tr_text_of(""), .port = -1};
    if (!rest.data || !out->protocol) return false;
    cut_at(&rest, '#');
    out->query = cut_at(&rest, '?');
    out->path = rest;
    if (rest.size < 2 || memcmp(rest.data, "//", 2) != 0) return true;
    tr_text authority = after(rest, 2);
    cut_at(&authority, '/');
    out->path = after(rest, 2 + authority.size);
    return parse_authority(authority, out);
}

bool tr_url_next_parameter(tr_text *query, tr_text *key, tr_text *value) {
    while (query->size) {
        *key = *query;
        *query = cut_at(key, '&');
        while (key->size && key->data[key->size - 1] == '=') key->size--;
        *value = cut_at(key, '=');
        if (value->size && !memchr(value->data, '=', value->size)) return true;
    }
    return false;
}
