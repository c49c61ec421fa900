/* A program's queries as SQL, and the C functions that the SQL names. */
#ifndef TR_ENGINE_SQL_SQL_H
#define TR_ENGINE_SQL_SQL_H

#include "engine/lower/program.h"

typedef enum tr_site_kind {
    TR_SITE_CALL,
    TR_SITE_AGGREGATE,
    TR_SITE_SCAN,
    TR_SITE_SORTED_SCAN,
    TR_SITE_WRITE,
} tr_site_kind;

/** One place where the SQL calls C. Each has a function of its own, with exact types, since a
 *  function of DuckDB's C API cannot choose its result's type when it is bound. */
typedef struct tr_site {
    tr_site_kind kind;
    const char *name;
    tr_span span;
    const tr_expr *call; /**< CALL, AGGREGATE */
    tr_exprs args;       /**< Those that the SQL passes: a CALL's constants are left out. A packed
                          *   SORTED_SCAN has its sort keys, and then its query's other outputs. */
    const tr_step *step; /**< SCAN, SORTED_SCAN */
    tr_slots columns;    /**< What they give. */
    /** WRITE: its own. SORTED_SCAN: the one that it reads, whose outputs are the call's argument,
     *  the keys, and then the columns that pass through. */
    tr_query *query;
} tr_site;

/** Sets `sql` and `sites` in each query that is wanted. */
void tr_program_emit(tr_program *program);

/** Appends the SQL, in the order in which it runs. */
void tr_program_print(tr_buffer *out, const tr_program *program);

#endif
