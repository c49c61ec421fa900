/* What the files that lower a typed plan to steps share. */
#ifndef TR_ENGINE_LOWER_LOWER_H
#define TR_ENGINE_LOWER_LOWER_H

#include "base/pointer_map.h"
#include "engine/lower/program.h"

/** A relation on its way up through the steps. */
typedef struct tr_flow {
    tr_step *step;
    const tr_expr *row; /**< A tuple, and cheap: see tr_is_cheap(). */

    /** The order in which Pig would have the rows. No two rows tie, so it also tells them apart.
     *  Nothing is sorted until something depends on that. */
    tr_order order;
    bool loose;    /**< Nobody relies on that order in a stored file. */
    bool shuffled; /**< Pig would have needed a reducer. */

    /** Above 0 while each split is on one thread and in order. The first key is the position. */
    size_t split_count;
    tr_step *reader; /**< The step that, if made serial, brings all rows in order; or NULL. */
} tr_flow;

typedef struct tr_node {
    size_t consumers;
    size_t uses;        /**< How often it would be computed if it were not kept. */
    size_t flattenings; /**< Of a GROUP: the uses that take its rows, and not its groups. */
    bool costly, kept, scalar;
    tr_origin *origin;
    tr_query *table, *scalar_query;
    tr_flow stored; /**< What the table holds. */
    const tr_expr *scalar_row;
} tr_node;

static inline tr_node *tr_node_of(const tr_program *program, const tr_relation *relation) {
    return &program->nodes[tr_plan_position(program->relations, relation)];
}

/* survey.c, bundle.c */

bool tr_calls_kernel(const tr_expr *expr);
void tr_choose_tables(tr_program *program);

/** Sets the goals' trunks and leaders. */
void tr_find_bundles(tr_program *program);

/** What some FILTERs and FOREACHs make of a row; `condition` is NULL if they keep every row. */
typedef struct tr_branch {
    const tr_expr *row, *condition;
} tr_branch;

tr_branch tr_lower_branch(tr_program *program, tr_flow *trunk_flow, const tr_relation *trunk,
                          const tr_relation *relation);

/* steps.c */

tr_slot *tr_new_slot(tr_program *program, tr_step *origin, const tr_type *type);
tr_step *tr_new_step(tr_program *program, tr_step_kind kind, tr_step *input);
void tr_add_input(tr_program *program, tr_step *step, tr_step *input);

/** A new column that a SCAN or a SORTED_SCAN reads. */
const tr_expr *tr_scan_column(tr_program *program, tr_step *scan, size_t field,
                              const tr_type *type);

/** A new column of the step. */
const tr_expr *tr_define(tr_program *program, tr_step *step, const tr_expr *definition);

/** Whether the expression may be repeated wherever it is needed, and so waits until then. */
bool tr_is_cheap(const tr_expr *expr);

/** Computes the expression in a column of the flow, unless it is a column already. */
const tr_expr *tr_pin(tr_program *program, tr_flow *flow, const tr_expr *expr);

/** Pins the parts of the expression that are not cheap. */
const tr_expr *tr_settle(tr_program *program, tr_flow *flow, const tr_expr *expr);

void tr_add_filter(tr_program *program, tr_flow *flow, const tr_expr *condition);

/** A column of a UNION step, given its value in each input. */
const tr_expr *tr_carry(tr_program *program, tr_step *step, const tr_expr *const *values);

/** The same for rows, field by field. */
const tr_expr *tr_carry_row(tr_program *program, tr_step *step, const tr_expr *const *rows);

/** Makes every field and sort key a column, as a table and an outer join's padding need. */
tr_flow tr_seal(tr_program *program, tr_flow flow);

/** The same for a GROUP, but its bags stay views: each reader may still ask it for aggregates. */
tr_flow tr_seal_groups(tr_program *program, tr_flow flow);

/** An expression on a table's stored columns, as the TABLE step reads it. */
const tr_expr *tr_read_stored(tr_program *program, tr_step *step, const tr_expr *expr);

/* values.c: expressions, simplified as they are made */

/** A fragment of SQL that needs no parentheses; {0} is the first argument. */
const tr_expr *tr_sql(tr_program *program, const tr_type *type, const char *sql,
                      const tr_expr *const *args, size_t count);
#define TR_SQL(program, type, sql, ...)                               \
    tr_sql(program, type, sql, (const tr_expr *const[]){__VA_ARGS__}, \
           TR_COUNT(((const tr_expr *const[]){__VA_ARGS__})))

const tr_expr *tr_field_of(tr_program *program, const tr_expr *tuple, size_t index);
const tr_expr *tr_cast_of(tr_program *program, const tr_expr *value, const tr_type *type,
                          tr_span span);

/** The fields of the tuples side by side, as a tuple of this type. */
const tr_expr *tr_concat_of(tr_program *program, const tr_type *type, const tr_expr *const *tuples,
                            size_t count);
const tr_expr *tr_coalesce(tr_program *program, const tr_expr *value, const tr_expr *otherwise);
const tr_expr *tr_empty_bag(tr_program *program, const tr_type *type);
const tr_expr *tr_long_constant(tr_program *program, int64_t number);

/* keys.c */

/** Whether DuckDB compares values of this type as Pig does. */
bool tr_is_native(const tr_type *type);

/** Unboxes the values if that leaves them all of one type. */
void tr_unbox_alike(const tr_expr **values, size_t count);

/** A native value that compares as this one does with others of its type. */
const tr_expr *tr_key_of(tr_program *program, const tr_expr *value);

/** Whether this is a call whose text result sorts as its argument, an instant, does. */
bool tr_spells_instant(const tr_expr *value);

/** The argument of a call that gives each argument a different result; or else `value`. */
const tr_expr *tr_beneath_label(const tr_expr *value);

void tr_add_sort_key(tr_program *program, tr_order *order, const tr_expr *value, bool descending);

/** The order in which Pig's shuffle leaves rows with these keys. */
tr_order tr_shuffle_order(tr_program *program, tr_exprs keys);

tr_order tr_order_then(tr_program *program, tr_order first, tr_order second);

/** A value that no other row of the flow has, nor another tuple of the enclosing lambdas. */
const tr_expr *tr_identity_of(tr_program *program, const tr_flow *flow, tr_exprs indexes);

/** One value that sorts as all the keys do. */
const tr_expr *tr_order_key(tr_program *program, tr_order order);

/* ranks.c */

typedef enum tr_ranking { TR_ROW_NUMBER, TR_SPARSE_RANK, TR_DENSE_RANK } tr_ranking;

/** Each row's place in the order, as a new column of the flow. Only row numbers have a partition.
 */
const tr_expr *tr_add_rank(tr_program *program, tr_flow *flow, tr_ranking ranking,
                           tr_exprs partition, tr_order order, tr_span span);

/* sorting.c */

/** The call's tr_scan is told where any of the first `key_count` keys of the order changes. */
tr_step *tr_new_sorted_scan(tr_program *program, tr_step *input, const tr_expr *call,
                            tr_order order, size_t key_count);

/** A call for a sorted scan that reads nothing of the rows. */
const tr_expr *tr_call_on_zero(tr_program *program, const tr_binding *binding, tr_span span);

/** The rows of a sorted scan, in the order in which it gives them. */
tr_flow tr_sorted_flow(tr_program *program, tr_step *scan, const tr_expr *row);

/** Makes the rows come in their order, on one thread. */
void tr_bring_in_order(tr_program *program, tr_flow *flow, tr_span span);

/** Does so for the input of a FOREACH or a FILTER after an ORDER, if that calls an impure function,
 *  which may number the rows or keep a running sum. */
void tr_order_for_impure(tr_program *program, tr_flow *flow, const tr_relation *relation);

/** DISTINCT for rows too long for a hash table. `whole` is the row as one value. */
tr_flow tr_sort_distinct(tr_program *program, tr_flow rows, const tr_expr *whole, tr_span span);

/* wide.c */

/** A wide row of the step `top` as an open tuple that takes few columns; NULL for any other row. */
const tr_expr *tr_gather(tr_program *program, const tr_step *top, const tr_expr *row);

/** The value, gathered if it is a wide tuple or a view of such. Only C may read it. */
const tr_expr *tr_gather_value(tr_program *program, const tr_step *top, const tr_expr *value);

/* rewrite.c */

/** Lowers the expressions of one operator. Those with several parents become columns. */
typedef struct tr_rewriter {
    tr_program *program;
    tr_flow *flow;                /**< NULL when the expressions are lowered already. */
    tr_pointer_map known;         /**< From nodes and variables to what they became. */
    tr_pointer_map parents;       /**< From nodes to whether they have one parent or several. */
    tr_exprs indexes;             /**< Of the enclosing lambdas. */
    TR_LIST(struct tr_held) held; /**< The impure nodes of the enclosing branches and lambdas. */
    size_t lambda_depth;
    bool conditional; /**< Pig would not evaluate this for every row. */
} tr_rewriter;

/** Call this for all of an operator's expressions before rewriting any. */
void tr_count_parents(tr_rewriter *rewriter, const tr_expr *expr);

/** Makes a variable or a node stand for `value`. */
void tr_let(tr_rewriter *rewriter, const void *variable_or_node, const tr_expr *value);
const tr_expr *tr_rewrite(tr_rewriter *rewriter, const tr_expr *expr);

/** Lowers one expression, in which `row` is the flow's row. */
const tr_expr *tr_lower_expr(tr_program *program, tr_flow *flow, const tr_variable *row,
                             const tr_expr *expr);

/** A lowered expression with `value` in place of the variable. */
const tr_expr *tr_replace_variable(tr_program *program, const tr_expr *expr,
                                   const tr_variable *variable, const tr_expr *value);

/* views.c, aggregates.c */

/** One input of a GROUP. */
typedef struct tr_grouping {
    const tr_relation *relation;
    size_t input;
    tr_flow rows;
    const tr_expr *key; /**< The field `group`, for a row. */
    tr_step *aggregate;
    tr_step *complete;      /**< The last step that is sure to have every group. */
    const tr_expr *present; /**< In a COGROUP: null where this input has no rows. */
} tr_grouping;

/** A bag that is told by the rows of a group, so that it may never have to exist. */
typedef struct tr_view {
    const tr_grouping *grouping;
    const tr_expr *element;
    const tr_expr *condition; /**< NULL to take all rows. */
    tr_order order, tie_break;
    bool distinct;
    const tr_expr *limit;    /**< A constant above 0, or NULL. */
    tr_step *reader;         /**< If the groups are kept in a table, the step that reads it. */
    const tr_expr *bag;      /**< Once something has read it. */
    const tr_expr *gathered; /**< The same view of open tuples, once C has asked for it. */
} tr_view;

const tr_expr *tr_new_view(tr_program *program, tr_view view);

/** NULL if the expression is no view. */
const tr_view *tr_view_of(const tr_expr *expr);

/** Whether work that can fail may move beneath the view's aggregate: no group has been dropped. */
bool tr_view_is_complete(const tr_view *view, const tr_flow *flow);

/** A lowered operation on a bag: another view if it can be one. */
const tr_expr *tr_lower_bag_operation(tr_program *program, const tr_flow *flow,
                                      const tr_expr *expr);

/** An expression on the aggregate's columns, as those who hold the view can read it. */
const tr_expr *tr_view_export(tr_program *program, const tr_view *view, const tr_expr *value);

/** The value for a row that the view takes, and null for any other. */
const tr_expr *tr_view_guard(tr_program *program, const tr_view *view, const tr_expr *value);

/** The aggregate call, for only the rows that the view takes. */
const tr_expr *tr_view_restrict(tr_program *program, const tr_view *view, const tr_expr *aggregate);

/** A lowered call, as an aggregate of a view's rows if it can be one. */
const tr_expr *tr_lower_call(tr_program *program, const tr_flow *flow, const tr_expr *call);

/* One function for each relational operator. */

tr_flow tr_lower(tr_program *program, const tr_relation *relation);
tr_flow tr_lower_foreach(tr_program *program, const tr_relation *relation);

/** Whether the FOREACH may be able to take its GROUP's rows, with no grouping. */
bool tr_only_flattens_group(const tr_relation *foreach);

tr_flow tr_lower_group(tr_program *program, const tr_relation *relation);

/** Groups a view's rows again, by their group's key and by the fields that the call names. Gives
 *  the call's tuples, and replaces `key` by the outer key for them. */
tr_flow tr_regroup(tr_program *program, const tr_view *view, tr_flow rows, const tr_expr *call,
                   const tr_expr **key);

tr_flow tr_lower_distinct(tr_program *program, const tr_relation *relation);
tr_flow tr_lower_join(tr_program *program, const tr_relation *relation);
tr_flow tr_lower_union(tr_program *program, const tr_relation *relation);

/** Lowers each input and its keys. Key k of input i is at [k * inputs + i]. */
const tr_expr **tr_lower_keyed_inputs(tr_program *program, const tr_relation *relation,
                                      tr_flow *flows);

/** Joins `right` to `left` on keys that are columns; with none, every pair matches. */
tr_step *tr_join_steps(tr_program *program, tr_step *left, tr_step *right, tr_join_kind kind,
                       tr_exprs left_keys, tr_exprs right_keys);

/** A field of a relation's only row, or all of it for TR_WHOLE_ROW. */
const tr_expr *tr_scalar_of(tr_program *program, const tr_expr *scalar, size_t field);

#endif
