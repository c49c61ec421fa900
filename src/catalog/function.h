/* A function is declared once, as a row of the catalog. The checker, the planner, the help and the
 * reference page all read that row. An omitted member is zero, and zero is the safe default. */
#ifndef TR_CATALOG_FUNCTION_H
#define TR_CATALOG_FUNCTION_H

#include "base/random.h"
#include "value/value.h"

typedef struct tr_function tr_function;

/** What a run fixes for all of its calls. */
typedef struct tr_environment {
    uint64_t seed; /**< Fresh on each run, unless the script sets trotter.seed. */
    int64_t start_millis;
    /** Gives the local file that a script means by `path`. */
    tr_status (*locate)(const struct tr_environment *, tr_arena *, const char *path,
                        const char **local, tr_error *);
} tr_environment;

typedef struct tr_argument {
    const char *name;         /**< The field's name, if the argument has one. */
    const tr_type *type;      /**< Binding may change it; the checker then casts the argument. */
    const tr_value *constant; /**< The literal as written, if the argument is one. */
    bool spread;              /**< It is an open tuple that stands for all of its fields. */
} tr_argument;

/** One call in a script, checked. It is immutable once bound, and threads share it. */
typedef struct tr_binding {
    const tr_function *function;
    const char *name; /**< As the script calls it. */
    const tr_environment *environment;
    tr_arena *arena;            /**< Lives as long as the binding. For use while binding only. */
    const char *const *options; /**< The constructor's arguments, from DEFINE. */
    size_t option_count;
    tr_argument *args;
    size_t arg_count;       /**< `bind` may lower it, to drop arguments that only name things. */
    size_t overload;        /**< Which of the signatures matched. */
    bool reads_first_field; /**< That signature starts with a bag of one-field tuples. */
    tr_field result;
    void *settings;  /**< Whatever `bind` prepared for the calls. */
    const char *sql; /**< The row's template; `bind` may change it, or clear it to get `call`. */
    /** Set by `bind` if the call is a GROUP of its one bag by these fields, in any order. */
    const size_t *group_fields;
    size_t group_field_count;
    tr_random seed; /**< Fixed for this call site and run. */
} tr_binding;

/** One thread's use of a binding. */
typedef struct tr_call {
    const tr_binding *binding;
    tr_arena *arena;  /**< Guarded. It holds the result, and is reset once that has been taken. */
    void *state;      /**< The thread's own, such as a cache: starts NULL and goes to `close`. */
    tr_random random; /**< For a `random` function: seeded from the call site and the row. */
    tr_error *err;    /**< The host adds the function's name and its place in the script. */
    size_t threads;   /**< How many it may use; 0 for every core. */
    struct tr_spill *spill; /**< NULL if the host has none. */
    uint64_t warning_count;
    tr_error first_warning;
} tr_call;

/** Counts a row that got null or a fallback. The run ends with the count and the first message. */
void tr_call_warn(tr_call *call, const char *format, ...) TR_PRINTF(2);

/** A function of one bag that needs neither the bag whole nor its order. It is fed each tuple's
 *  first field if the signature's bag has exactly one field, and whole tuples otherwise. */
typedef struct tr_aggregate {
    size_t state_size; /**< A state starts as zeros, and may be moved. */
    tr_status (*add)(tr_call *call, void *state, const tr_value *values, size_t count);
    /** May take over what `other` holds, which is released afterwards. */
    tr_status (*merge)(tr_call *call, void *state, void *other);
    tr_status (*finish)(tr_call *call, void *state, tr_value *out);
    void (*release)(void *state);
} tr_aggregate;

/** An aggregate's state as bytes, so that parts of a group can be summarised in other processes. */
typedef struct tr_saving {
    tr_text (*save)(tr_call *call, const void *state);
    /** Fills a state of zeros. Any bytes are safe. */
    tr_status (*load)(tr_call *call, void *state, tr_text saved);
} tr_saving;

/** A function that gives back its bag's tuples, each with one more field that follows from the
 *  first fields so far. Its flattened call on a group runs over one sorted stream, with no bags. */
typedef struct tr_scan {
    size_t state_size; /**< One state serves the whole stream, and starts as zeros. */
    /** `starts[i]` marks the first tuple of a bag. Each result is a long or null. */
    tr_status (*step)(tr_call *call, void *state, const tr_value *firsts, const bool *starts,
                      size_t count, tr_value *out);
    /** Turns a step's long into the new field, one to one. NULL if the long is the field. */
    tr_status (*label)(tr_call *call, const tr_value *number, tr_value *out);
    bool reads_instant; /**< `step` takes milliseconds in place of the text that spells them. */
} tr_scan;

/** A row with a name in this package is also a class of trotter.jar. */
#define TR_JAR "trotter.pig."

enum { TR_MOST_NAMES = 12, TR_MOST_SIGNATURES = 10 };

struct tr_function {
    /** Full class names, the current one first. A script may leave out `org.apache.pig.builtin.` */
    const char *names[TR_MOST_NAMES];
    const char *summary;
    const char *options; /**< The constructor's arguments, for the help; NULL if it takes none. */

    /** Each is like "(text:chararray, start:int, stop:int?) -> chararray", in Pig's notation. `?`
     *  marks an optional parameter and `...` one that repeats. `any`, `tuple`, `bag` and `map`
     *  take every such type as it is, and `{(double)}` or `{(any)}` takes the first field of a
     *  bag's tuples. The best match wins, and the first on a tie. */
    const char *signatures[TR_MOST_SIGNATURES];

    /** `call` is an expression on literals. In it F is this function, with `define` as its
     *  constructor's arguments, if that is given. `result` is what DUMP prints for it, or NULL if
     *  that varies. A test runs them all. */
    struct {
        const char *define, *call, *result;
    } example;

    /** Runs after a signature has matched: checks options, and may refine types and the result. */
    tr_status (*bind)(tr_binding *binding, tr_error *err);
    void (*unbind)(tr_binding *binding); /**< Frees what `bind` keeps outside the arena. */

    /* Implementations. A result is null or conforms to the bound type. */

    /** Where DuckDB does the job with Pig's semantics and cannot fail; {0} is the first argument.
     *  Tuples are STRUCTs with fields f0, f1..., and bags are LISTs of them. */
    const char *sql;
    const char *sql_aggregate; /**< The SQL aggregate that does the job on a bag's first field. */
    tr_status (*call)(tr_call *call, const tr_value *args, tr_value *out);
    /** In place of `call`, for many rows at once; `args` holds one row after another. */
    tr_status (*call_batch)(tr_call *call, const tr_value *args, size_t rows, tr_value *out);
    /** For each thread that has a state, once all of its rows have been served with no failure. */
    tr_status (*finish)(tr_call *call);
    void (*close)(void *state);
    int variant;                   /**< Tells apart the rows that share one `call`. */
    const tr_aggregate *aggregate; /**< Also serves as `call` where that is omitted. */
    /** Smaller than `aggregate`, but its answer depends on the order of values and merges. It is
     *  used where that order is the same on every run. That of a `random` function is given one
     *  value at a time, with that row's `call->random`, and must not depend on order. */
    const tr_aggregate *sketch;
    const tr_saving *saving; /**< Of `sketch`, or else of `aggregate`. */
    const tr_scan *scan;     /**< Beside `call`, which serves a bag that exists. */

    /* Facts that the planner may use. */

    bool sees_nulls;  /**< Otherwise a null argument gives null, with no call. */
    bool never_fails; /**< No input makes it return an error. */
    bool random;      /**< It draws from `call->random`. */
    bool impure;      /**< It may keep state or have effects: a call is never folded or repeated. */
    bool ignores_order;  /**< Of its bags' tuples; implied by an aggregate. */
    bool spells_instant; /**< Its text result sorts and compares as its one long argument does. */
};

/** The rows of one file, under one heading of the reference. families.def lists them all. */
typedef struct tr_family {
    const char *title;
    const tr_function *rows;
    size_t count;
} tr_family;

#endif
