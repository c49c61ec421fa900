/* A site's function while its query runs: how DuckDB's threads call into C. */
#ifndef TR_ENGINE_BRIDGE_PORT_H
#define TR_ENGINE_BRIDGE_PORT_H

#include "base/spill.h"
#include "engine/database.h"
#include "engine/sql/sql.h"
#include "engine/vector.h"
#include "storage/output.h"

/** What one thread keeps for one port. A table function has one for each of its tasks instead,
 *  since DuckDB may move a task to another thread while it holds rows. */
typedef struct tr_worker {
    struct tr_worker *next;
    struct tr_port *port;
    pthread_t thread;
    bool of_task;
    tr_arena chunk_arena; /**< Reset after each task. */
    tr_arena row_arena;   /**< The call's; reset as often as the port likes. */
    tr_call call;
    tr_error error;

    tr_reader *reader;
    tr_writer *writer;
    uint64_t position; /**< Of the next row to read, or of the last one written. */
    bool within_split;
    void *share; /**< Of the port's stream. */
} tr_worker;

typedef struct tr_port {
    const tr_site *site;
    tr_database *database;
    tr_spill *spill;
    _Atomic(tr_worker *) workers;

    const tr_request *requests; /**< SCAN */
    size_t request_count;
    atomic_size_t next_split;
    atomic_bool *started;   /**< WRITE: for each split, whether its part has been begun. */
    uint64_t expected_rows; /**< Of a table function; 0 if there is no telling. */
    void *stream;           /**< SORTED_SCAN */
    void (*close_stream)(struct tr_port *port);
} tr_port;

typedef tr_status tr_port_task(tr_worker *worker, void *context);

/** Runs the task with the calling thread's worker and its arenas guarded. If this is false, the
 *  failure is recorded, and the caller gives DuckDB the error TR_RECORDED_FAILURE. */
bool tr_port_run(tr_port *port, tr_port_task *task, void *context);

/** The same with a given worker. */
bool tr_worker_run(tr_worker *worker, tr_port_task *task, void *context);

/** Serves a call of a sink by running the task on its input. */
void tr_port_sink(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output,
                  tr_port_task *task);

/** Gives rows the positions from the worker's on, and moves that past them. */
void tr_number_rows(tr_worker *worker, uint64_t *positions, size_t count);

tr_vector *tr_open_chunk(tr_arena *arena, duckdb_data_chunk chunk, tr_exprs columns);

/** The vectors of the site's arguments. */
tr_vector *tr_port_arguments(tr_worker *worker, duckdb_data_chunk chunk);

/** Seeds a random call from its last argument, which tells its row from every other. */
void tr_seed_for_row(tr_call *call, tr_value identity);

/** Stops the query that a SORTED_SCAN reads, and frees its rows. */
void tr_port_close_stream(tr_port *port);

/** Tells its function, on each thread that called it, that the query has succeeded. */
tr_status tr_port_finish(tr_port *port, tr_failure *failure);

/** Ends the port once its query has ended, in any way. Gives the count of its function's warnings,
 *  and one of them. */
uint64_t tr_port_close(tr_port *port, tr_error *warning);

/* Each registers the port's function with the database. The arena outlives the query. */
tr_status tr_register_call(tr_port *port, tr_arena *arena, tr_error *err);
tr_status tr_register_aggregate(tr_port *port, tr_arena *arena, tr_error *err);
tr_status tr_register_scan(tr_port *port, tr_arena *arena, tr_error *err);
tr_status tr_register_write(tr_port *port, tr_arena *arena, tr_error *err);

/* These also start the query that they read, whose own functions must be registered. */
tr_status tr_register_sorted_scan(tr_port *port, tr_arena *arena, tr_failure *failure);
tr_status tr_register_packed_scan(tr_port *port, tr_arena *arena, tr_failure *failure);

tr_row_taker tr_writing_taker(tr_writer *writer);

/** Finishes the parts that a WRITE port's threads left open, and adds those of empty splits. */
tr_status tr_finish_write(tr_port *port, tr_error *err);

/* For the functions above. */
tr_status tr_register_scalar_function(tr_port *port, tr_arena *arena, const tr_type *result,
                                      duckdb_scalar_function_t body, tr_error *err);

/** A sink is a volatile function that takes rows on the threads that make them, and gives zeros. */
tr_status tr_register_sink(tr_port *port, tr_arena *arena, duckdb_scalar_function_t body,
                           tr_error *err);

/** The body's local data is its worker. */
tr_status tr_register_table_function(tr_port *port, uint64_t expected_rows,
                                     duckdb_table_function_t body, tr_error *err);
tr_status tr_registration_status(const tr_port *port, duckdb_state state, tr_error *err);

#endif
