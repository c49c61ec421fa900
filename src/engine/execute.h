/* Running one query of a program. */
#ifndef TR_ENGINE_EXECUTE_H
#define TR_ENGINE_EXECUTE_H

#include "engine/bridge/port.h"

/** What a function said of some of its rows, at one place in the script. */
typedef struct tr_warning {
    tr_span span;
    uint64_t count;
    const char *message;
} tr_warning;

typedef struct tr_executor {
    tr_database *database;
    tr_arena *arena; /**< The program's. */
    tr_failure failure;
    tr_held_bags bags; /**< Those of the latest query. */
    TR_LIST(tr_warning) warnings;

    /* What the running query holds. */
    TR_LIST(tr_port *) ports;
    tr_spill spill;
    tr_result_cursor cursor;
    duckdb_data_chunk chunk;
    tr_writer *writer;
    tr_arena chunk_arena, row_arena;
} tr_executor;

/** Runs the query to its end. A FETCH gives its rows to `taker`. */
tr_status tr_execute(tr_executor *executor, tr_query *query, tr_row_taker taker);

/** Frees what a query still holds if the arena ran out beneath it. */
void tr_executor_release(tr_executor *executor);

#endif
