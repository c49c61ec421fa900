/* A routine is a function that SQL calls. It is declared once, as a row that knows no engine, and
 * each host (the DuckDB extension, the jar) binds all rows in the same way, through host.h.
 *
 * SQL's types are Pig's, with lists of any element:
 *     BOOLEAN, BIGINT, DOUBLE, VARCHAR, BLOB   boolean, long, double, chararray, bytearray
 *     TIMESTAMP, INTERVAL                      a long of microseconds; see the two types below
 *     T[], STRUCT(a T, ...), MAP(VARCHAR, T)   a bag whose items are Ts, a tuple, a map
 * and two for parameters alone:
 *     ANY      a column of any of these, in which dates and times come as ISO 8601 text
 *     RECORD   a struct of any fields. Its column's `values` are a tr_column for each field, as
 *              for ANY; a field that the host cannot convert has the kind TR_NULL. All the batches
 *              of one call have the same fields. */
#ifndef TR_CATALOG_SQL_ROUTINE_H
#define TR_CATALOG_SQL_ROUTINE_H

#include "catalog/sql/results.h"
#include "value/column.h"

/** Of the kind TR_LONG, and told from BIGINT by their addresses. */
extern const tr_type tr_timestamp_type, tr_interval_type;

typedef struct tr_routine tr_routine;

enum { TR_MOST_PARAMETERS = 6, TR_MOST_OVERLOADS = 6 };

/** One signature of a routine, parsed. A call may leave out the parameters after the required. */
typedef struct tr_overload {
    const tr_routine *routine;
    size_t count, required;
    tr_field parameters[TR_MOST_PARAMETERS]; /**< RECORD is an open tuple, and ANY is TR_ANY. */
    tr_value defaults[TR_MOST_PARAMETERS];
    const tr_type *result;
    const tr_type *saved; /**< An aggregate's settings, and then what it saves. */
} tr_overload;

/** Only the first parameter is ever a TIMESTAMP, or a list of them. */
static inline bool tr_takes_timestamps(const tr_overload *overload) {
    const tr_type *times = overload->parameters[0].type;
    return times == &tr_timestamp_type || times->element == &tr_timestamp_type;
}

/** One thread's use of an overload. */
typedef struct tr_routine_call {
    const tr_overload *overload;
    tr_arena *arena; /**< Guarded. It holds the results, and is reset once they have been taken. */
    tr_error *err;
    void *cache; /**< A scalar routine's own: it starts NULL and goes to `close`. */
    /** Reads a whole file into the arena, by the host's rules of access. */
    tr_status (*read_file)(struct tr_routine_call *call, const char *path, tr_text *out);
    void *host;
} tr_routine_call;

/** A column for each argument that was given. A null among tr_values is tr_null() too. */
typedef struct tr_arguments {
    const tr_column *columns;
    size_t count, rows;
} tr_arguments;

/** An aggregate. Its first parameters vary by row; the rest are settings, which a group shares. */
typedef struct tr_reducer {
    size_t inputs;
    size_t state_size; /**< A state starts as zeros, and may be moved. */
    /** Checks the settings, before anything else is done with the state. */
    tr_status (*start)(tr_routine_call *call, void *state, const tr_value *settings);
    /** Sees nulls. */
    tr_status (*add)(tr_routine_call *call, void *state, const tr_arguments *args, size_t first,
                     size_t count);
    tr_status (*finish)(tr_routine_call *call, void *state, const tr_value *settings,
                        tr_value *out);
    void (*release)(void *state);

    const char *saved; /**< The type of what `save` gives, in which nothing is null. */
    tr_value (*save)(tr_arena *arena, const void *state);
    /** Adds a saved state. It has the right type, but may hold anything. */
    tr_status (*load)(tr_routine_call *call, void *state, tr_value saved);
    /** Optional: a faster way to save `other` and load it. */
    tr_status (*merge)(tr_routine_call *call, void *state, const void *other);
} tr_reducer;

struct tr_routine {
    const char *name;
    const char *summary;
    /** Each is like "(value DOUBLE, width BIGINT = 16384) -> BLOB". */
    const char *signatures[TR_MOST_OVERLOADS];
    /** A query for DuckDB, and its one value as text. A test runs them all. */
    struct {
        const char *query, *result;
    } example;

    /* One of four implementations. A result that is left unset is null. */

    /** Gets every parameter's value, and no row in which a given argument is null. */
    tr_status (*call)(tr_routine_call *call, const tr_value *args, tr_value *out);
    /** Gets many rows at once, and sees nulls. */
    tr_status (*call_batch)(tr_routine_call *call, const tr_arguments *args, tr_value *out);
    /** The same, but it puts every row's result in the sink. */
    tr_status (*call_columns)(tr_routine_call *call, const tr_arguments *args, tr_result_sink sink);
    const tr_reducer *reducer;

    void (*close)(void *cache);
    int variant; /**< Tells apart the rows that share an implementation. */
    bool random; /**< The same rows may give another result. */
    bool counts; /**< An aggregate that gives 0 for no rows, and not null. */
};

typedef struct tr_routine_family {
    const char *title;
    const tr_routine *rows;
    size_t count;
} tr_routine_family;

#endif
