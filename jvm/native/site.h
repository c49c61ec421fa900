/* A site is one call in a script or a query, as one thread of the JVM uses it. Java sends it
 * requests and gets replies, each of which is one value in the tagged encoding. */
#ifndef TR_JVM_SITE_H
#define TR_JVM_SITE_H

#include "value/value.h"

/** In the order of Site.Operation. A batch is (saved states, count of rows, their values). */
typedef enum tr_operation {
    TR_BIND,   /**< The first request to a site; the reply is the result's field. */
    TR_CALL,   /**< Gives a bag of one result for each row of the batch. */
    TR_ADD,    /**< Adds the batch to the site's group. */
    TR_SAVE,   /**< Adds the batch, gives the group as bytes, and empties it. */
    TR_FINISH, /**< Adds the batch, gives the group's result, and empties it. */
} tr_operation;

typedef struct tr_batch_of_rows {
    const tr_value *states;
    size_t state_count, rows;
    tr_value *values; /**< One row after another. */
} tr_batch_of_rows;

typedef struct tr_site tr_site;

/** What differs between Pig's functions and SQL's. All but the last two run under a guard of both
 *  of the site's arenas. */
typedef struct tr_dialect {
    size_t site_size;
    tr_status (*bind)(tr_site *site, tr_value request, tr_field *result);
    tr_status (*call)(tr_site *site, const tr_batch_of_rows *batch, tr_value *results);
    tr_status (*load)(tr_site *site, tr_text saved);
    tr_status (*add)(tr_site *site, const tr_batch_of_rows *batch);
    tr_text (*save)(tr_site *site);
    tr_status (*finish)(tr_site *site, tr_value *out);
    void (*reset)(tr_site *site);
    void (*close)(tr_site *site);
} tr_dialect;

extern const tr_dialect tr_pig_dialect, tr_sql_dialect;

/** Java's answer to a path: for Pig the name of a local copy, and for SQL the file's contents. */
typedef tr_status tr_fetcher(tr_site *site, const char *path, tr_arena *arena, tr_text *out);

/** The first member of each dialect's own site. */
struct tr_site {
    const tr_dialect *dialect;
    tr_arena lasting; /**< Until the site is closed. */
    tr_arena scratch; /**< For one request. */
    tr_error err;
    const char *warning; /**< If it is set, the reply ends with it. */
    tr_fetcher *fetch;
    void *host;
};

/** NULL if memory runs out. */
tr_site *tr_site_open(const tr_dialect *dialect);

/** The request and the reply are in `scratch`. A failure empties the group, and sets `err`. */
tr_status tr_site_perform(tr_site *site, tr_operation operation, tr_text request, tr_text *reply);

void tr_site_close(tr_site *site);

#endif
