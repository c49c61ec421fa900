/* Typed expressions. Names are resolved, every conversion is written out, and nodes are immutable,
 * so that one node may have several parents. */
#ifndef TR_PIG_PLAN_EXPR_H
#define TR_PIG_PLAN_EXPR_H

#include "catalog/function.h"
#include "pig/syntax/ast.h"

/** Stands for a relation's current row, or for a bag's current tuple. It is its address. */
typedef struct tr_variable {
    const tr_type *type;
    size_t number; /**< Tells variables apart in print. */
} tr_variable;

typedef enum tr_expr_kind {
    TR_EXPR_CONSTANT,
    TR_EXPR_VARIABLE,
    TR_EXPR_SCALAR, /**< The only row of `relation`; null if it has none. */
    TR_EXPR_FIELD,  /**< Field `index` of a tuple. */
    TR_EXPR_TUPLE,
    TR_EXPR_CONCAT, /**< An open tuple of the fields of all the arguments, which are tuples. */
    TR_EXPR_SLICE,  /**< An open tuple's fields from `index` on. */
    TR_EXPR_LOOKUP, /**< A map and a key. */
    TR_EXPR_CAST,
    TR_EXPR_EXACT_CAST, /**< Of an untyped value to an integer; it fails where a cast would cut. */
    /** Operands have one type, except that an untyped value may be compared with an integer. */
    TR_EXPR_OPERATOR,
    TR_EXPR_CASE, /**< As TR_AST_CASE. A null condition ends it with null. */
    TR_EXPR_CALL,
    TR_EXPR_ASSERT, /**< True if the condition is; otherwise it fails with the message. */
    /** The rows that FLATTEN makes of a map or of a value with no static type, or that TOBAG makes
     *  of an open tuple's fields. */
    TR_EXPR_TO_BAG,
    TR_EXPR_OR_EMPTY, /**< The bag, or an empty one for null. */

    /* The first argument is a bag, and null gives null. The others see `variable`. */
    TR_EXPR_MAP,      /**< To a tuple. */
    TR_EXPR_FLAT_MAP, /**< To a bag. */
    TR_EXPR_FILTER,
    TR_EXPR_ORDER, /**< Stable, by the keys that follow the bag. */
    TR_EXPR_LIMIT,
    TR_EXPR_DISTINCT,
} tr_expr_kind;

typedef struct tr_expr tr_expr;
typedef TR_LIST(const tr_expr *) tr_exprs;

struct tr_expr {
    tr_expr_kind kind;
    const tr_type *type;
    tr_span span;
    const tr_expr *const *args;
    size_t arg_count;

    tr_value value;
    const tr_variable *variable;
    const tr_variable *counter; /**< Beside `variable`: its tuple's place in the bag, or NULL. */
    const struct tr_relation *relation;
    const tr_binding *binding;
    const bool *descending; /**< One for each key. */
    size_t index;
    tr_operator op;

    /* tr_expr_new() works these out, for the node with all that is beneath it. */
    bool can_fail;
    bool random;
    bool impure;
    size_t depth;
    size_t size; /**< The count of nodes if none were shared; it stops growing when huge. */
};

/** A node like `model`, with a copy of its arguments. */
const tr_expr *tr_expr_new(tr_arena *arena, const tr_expr *model);

/** A node like `model`, but with other arguments. */
const tr_expr *tr_expr_with_args(tr_arena *arena, const tr_expr *model, const tr_expr *const *args,
                                 size_t count);

/** Initialises `args` and `arg_count` in place. */
#define TR_ARGS(...)                               \
    .args = (const tr_expr *const[]){__VA_ARGS__}, \
    .arg_count = sizeof((const tr_expr *const[]){__VA_ARGS__}) / sizeof(const tr_expr *)

/** TR_EXPR(arena, kind, type, span, ...) is a new node. */
#define TR_EXPR(arena, ...) tr_expr_new(arena, &(tr_expr){.kind = __VA_ARGS__})

const tr_expr *tr_expr_constant(tr_arena *arena, tr_value value, const tr_type *type);
const tr_expr *tr_expr_variable(tr_arena *arena, const tr_variable *variable);

/** Of a TR_EXPR_TUPLE, this is the argument itself. */
const tr_expr *tr_expr_field(tr_arena *arena, const tr_expr *tuple, size_t index);

/** A tuple with unnamed fields; there is at least one. */
const tr_expr *tr_expr_tuple(tr_arena *arena, const tr_expr *const *fields, size_t count);

/** A comparison or a logical operator. `b` is NULL for one that takes a single operand. */
const tr_expr *tr_expr_test(tr_arena *arena, tr_operator op, const tr_expr *a, const tr_expr *b);

/** A constant, cast. NULL for any other node, and where the cast would lose the value: that is left
 *  to the run, which warns of it. */
const tr_expr *tr_expr_fold_cast(tr_arena *arena, const tr_expr *expr, const tr_type *type);

/** The same values under a type that differs only in its names. */
const tr_expr *tr_expr_relabel(tr_arena *arena, const tr_expr *expr, const tr_type *type);

static inline bool tr_is_comparison(tr_operator op) {
    return op >= TR_EQUAL && op <= TR_GREATER_EQUAL;
}

/** The operator as Pig spells it. */
const char *tr_operator_text(tr_operator op);

#endif
