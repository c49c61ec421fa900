/* URLs as java.net.URL reads them. */
#ifndef TR_CATALOG_URL_H
#define TR_CATALOG_URL_H

#include "base/text.h"

/** The parts of protocol:[//[user@]host[:port]]path[?query][#fragment], within its text. */
typedef struct tr_url {
    const char *protocol; /**< In lower case. */
    tr_text host, path;
    tr_text domain, query; /**< Their `data` is NULL if there is none. */
    int port;              /**< Negative if there is none. */
} tr_url;

/** False for a protocol that Java does not know, and for a port that is not a number. */
bool tr_url_parse(tr_text text, tr_url *out);

/** Takes pieces off the front of a query up to the next one like key=value; false at its end. */
bool tr_url_next_parameter(tr_text *query, tr_text *key, tr_text *value);

#endif
