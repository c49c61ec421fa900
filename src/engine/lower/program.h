/* A segment of a script as DuckDB will run it: queries, each a tree of steps.
 *
 * Steps pass columns, which are variables in expressions. A column is visible in every step above
 * its origin, and is computed only if one of them reads it. So a rewrite may ask an earlier step
 * for a column at any time, and never has to take one back. */
#ifndef TR_ENGINE_LOWER_PROGRAM_H
#define TR_ENGINE_LOWER_PROGRAM_H

#include "pig/plan/plan.h"
#include "storage/input.h"

typedef struct tr_step tr_step;
typedef struct tr_query tr_query;

/** A row's position is its split's number, and then its own number in these lower bits. */
enum { TR_ROW_BITS = 40 };
#define TR_POSITION (TR_ROW_WIDTH - 1)

/** An open tuple of the fields that the column's `gathered` lists. */
#define TR_GATHERED (TR_ROW_WIDTH - 2)

typedef TR_LIST(struct tr_slot *) tr_slots;

/** The bags that a query has to hold, which are the first suspects when memory runs out. */
typedef struct tr_held_bags {
    const tr_relation *group; /**< NULL if there are none. */
    uint64_t inputs;          /**< A bit for each of its inputs, modulo 64. */
} tr_held_bags;

/** Every variable in a program is one of these: a column, or the parameter of a lambda. */
typedef struct tr_slot {
    tr_variable variable;
    tr_step *origin;           /**< NULL for a lambda's parameter. */
    const tr_expr *definition; /**< COMPUTE, UNNEST and AGGREGATE */
    tr_exprs branches;         /**< UNION: its value in each input. */
    struct tr_slot *stored;    /**< TABLE: the column that it reads. */
    size_t field; /**< SCAN, SORTED_SCAN: a field, TR_WHOLE_ROW or one of those above. */
    tr_slots gathered;
    struct tr_view *view; /**< Set for a group's bag, which exists only if it is read. */
    bool computed;        /**< DuckDB must not copy its definition into a filter. */

    TR_LIST(const tr_expr *) parts; /**< Of an open tuple: the fields that were read apart. */
    struct tr_slot *reader;         /**< Of a stored column: its latest reader. */
    bool wanted;                    /**< Of a stored column: some SQL reads it. */
    size_t mark;
} tr_slot;

static inline tr_slot *tr_slot_of(const tr_variable *variable) { return (tr_slot *)variable; }

/** Its expression is of a type that DuckDB orders as Pig does. Nulls come first, ascending. */
typedef struct tr_sort_key {
    const tr_expr *key;
    bool descending;
    bool nulls_last; /**< Ascending too, as Pig's shuffle leaves the keys of groups and joins. */
} tr_sort_key;

typedef TR_LIST(tr_sort_key) tr_order;

const char *tr_direction_sql(const tr_sort_key *key);

/** The files of one LOAD, or the output of one STREAM. */
typedef struct tr_origin {
    const tr_relation *relation;
    const tr_dataset *dataset;
    tr_input *input;
    size_t split_count;
    bool measured;
    size_t width;   /**< Once measured: the count of fields that every row has, or 0. */
    tr_query *feed; /**< STREAM: the query that runs its command. */
} tr_origin;

typedef enum tr_step_kind {
    TR_STEP_SCAN,
    TR_STEP_TABLE,
    TR_STEP_COMPUTE,
    TR_STEP_FILTER,
    TR_STEP_UNNEST,
    TR_STEP_AGGREGATE,
    TR_STEP_JOIN,
    TR_STEP_UNION, /**< With one input, it only draws a line under that input's expressions. */
    TR_STEP_LIMIT,
    TR_STEP_SORTED_SCAN, /**< Sorts its input, and passes it through a function's tr_scan. */
} tr_step_kind;

struct tr_step {
    tr_step_kind kind;
    TR_LIST(tr_step *) inputs;
    tr_step *parent;
    const tr_expr *expr; /**< A condition, LIMIT's count, or the call of a SORTED_SCAN. */
    tr_exprs keys;       /**< AGGREGATE, SORTED_SCAN; for JOIN, a left and a right key in turn. */
    tr_order order;      /**< LIMIT; for SORTED_SCAN, it starts with the keys. */
    tr_order tie_break;  /**< SORTED_SCAN */
    tr_join_kind join;
    tr_slot *counter; /**< UNNEST's index, or the position in a SCAN or a SORTED_SCAN. */
    tr_origin *origin;
    tr_query *table;
    bool serial; /**< SCAN, SORTED_SCAN: one thread reads, so that all rows stay in order. */
    TR_LIST(struct tr_gathering) gatherings; /**< Its runs of columns that also travel as one. */
};

typedef enum tr_query_kind {
    TR_QUERY_TABLE,  /**< Keeps rows that several steps read. */
    TR_QUERY_SCALAR, /**< Keeps a relation's only row. */
    TR_QUERY_FEED,   /**< Gives its rows to a STREAM's command. */
    TR_QUERY_STORE,
    TR_QUERY_FETCH,  /**< Gives its rows to the caller, as DUMP needs. */
    TR_QUERY_SORTED, /**< The input of a SORTED_SCAN. */
} tr_query_kind;

struct tr_query {
    tr_query_kind kind;
    size_t number;
    const tr_relation *relation;
    tr_span span;
    tr_step *step;
    tr_exprs outputs;
    tr_order order; /**< It is sorted by these, if any. */
    bool wanted;    /**< An output is; any other query, once a wanted one reads it. */
    bool in_order;  /**< It relies on rows keeping the order in which a thread read them. */
    bool long_rows; /**< Batches of its rows must not be joined into larger ones. */

    /* STORE and FEED. Unless there is an order, the engine's threads write the rows. */
    const tr_dataset *target;
    const tr_expr *position; /**< Set if each split has a part of its own. */
    size_t split_count;
    bool shuffled;
    bool copied; /**< DuckDB writes the file. */
    tr_origin *fed;
    struct tr_output *output; /**< Set when it is about to run. */
    const tr_expr *condition; /**< Which rows it writes; NULL for all. */
    tr_query *companion;      /**< Another STORE that this one's SQL writes; it has no step. */

    bool packed;    /**< SORTED: it has only numbers, and gives them unsorted to a sorter in C. */
    size_t stashed; /**< SORTED: if above 0, its last output is a ticket for this many columns. */

    /* SCALAR, once it has run. */
    tr_value *values;
    size_t row_count;

    const char *sql;
    tr_held_bags bags;
    size_t step_count;
    TR_LIST(struct tr_site *) sites;
};

/** Whether the query writes its own rows, or else gives them to the thread that runs it. */
static inline bool tr_writes_in_place(const tr_query *query) {
    return query->target && !query->copied && query->order.count == 0;
}

/** How a lowered TR_EXPR_CALL is made; it is kept in the node's `index`. */
enum {
    TR_PLAIN_CALL,
    TR_BARE_SQL,
    TR_AGGREGATE_CALL,
    TR_SKETCH_CALL, /**< Of a value and its row's position. */
    TR_SAMPLE_CALL, /**< A random sketch, of a value and its row's identity. */
};

typedef struct tr_goal {
    const tr_relation *relation;
    const tr_dataset *target; /**< NULL to fetch the rows. */
    tr_span span;

    /* Set by lowering. */
    tr_query *query;
    const tr_relation *trunk; /**< Where it parts from the STOREs that are written with it. */
    struct tr_goal *leader;   /**< The first of those. */
} tr_goal;

typedef TR_LIST(tr_goal) tr_goals;

typedef struct tr_program {
    tr_arena *arena; /**< Guarded. */
    size_t *names;   /**< Counts tables and functions, whose names must not repeat in a database. */
    tr_goals goals;
    bool frugal; /**< The input may not fit in memory, so bags are made in a way that can spill. */
    bool long_rows; /**< Its rows are also too long for DuckDB to hold many thousands at once. */
    bool literal; /**< Every bag and row is built as the script has it, to check the rewrites by. */
    tr_relations relations;
    struct tr_node *nodes; /**< One for each relation. */
    TR_LIST(tr_origin *) origins;
    TR_LIST(tr_query *) queries; /**< In the order in which they run. */
    size_t threads;
    size_t slot_count, select_count;
} tr_program;

/** Finds the relations that the goals need, and their origins. */
void tr_program_survey(tr_program *program);

/** Makes the queries. The origins of LOADs are open by now, if the program is to run. */
void tr_program_lower(tr_program *program);

/** The value of a slot that has a view. */
const tr_expr *tr_view_bag(tr_program *program, struct tr_view *view);

void tr_hold_bag(tr_held_bags *bags, const struct tr_view *view);

/** Whether `step` is `ancestor` or lies beneath it. */
bool tr_step_within(const tr_step *step, const tr_step *ancestor);

/** Whether the expression has a variable that passes the test; lambdas' own parameters aside. */
bool tr_expr_reads(const tr_expr *expr, bool (*test)(const tr_variable *, const void *),
                   const void *context);

/** Whether these columns may make rows too long for DuckDB to sort within its memory. */
bool tr_may_be_long(const tr_program *program, tr_exprs columns);

/** Whether they are one node, or one variable. */
bool tr_same_value(const tr_expr *a, const tr_expr *b);

/** Where the same value first stands in the list; its count if nowhere. */
size_t tr_find_value(tr_exprs values, const tr_expr *value);

/** Without a cast that only forgets the static type. C functions take the same value either way. */
const tr_expr *tr_unboxed(const tr_expr *expr);

#endif
