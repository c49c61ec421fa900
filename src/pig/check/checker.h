/* What the checker's files share.
 *
 * A mistake is reported once. What it spoils gets an unknown type, which fits everywhere, so that
 * checking goes on and finds the script's other mistakes without echoes of the first. */
#ifndef TR_PIG_CHECK_CHECKER_H
#define TR_PIG_CHECK_CHECKER_H

#include "base/name_table.h"
#include "pig/check/check.h"

/* mistakes.c */

extern const tr_type tr_unknown_type, tr_unknown_row;

static inline bool tr_is_unknown(const tr_type *type) {
    return type == &tr_unknown_type || type == &tr_unknown_row;
}

const tr_expr *tr_unknown_expr(tr_checker *checker);

/** Reports an error, with a hint unless that is NULL, and gives an expression of unknown type. */
const tr_expr *tr_reject(tr_checker *checker, tr_span span, const char *hint, const char *format,
                         ...) TR_PRINTF(4);
const tr_expr *tr_reject_with(tr_checker *checker, tr_span span, const tr_error *err);

/** "did you mean 'name'?", or NULL for NULL. */
const char *tr_did_you_mean(tr_checker *checker, const char *name);

/** Such as "an int", or "a bag {(x: int)}". */
const char *tr_a_type(tr_checker *checker, const tr_type *type);

/* names.c */

/** An expression with the name that it would have as a field. */
typedef struct tr_named {
    const tr_expr *expr;
    const char *name;
    bool spread;    /**< It is an open tuple that stands for all of its fields. */
    bool weak_name; /**< The name gives way to another field's. */
} tr_named;

typedef TR_LIST(tr_named) tr_named_list;

typedef struct tr_local {
    const char *alias;
    tr_named value;
} tr_local;

/** Where an expression's names are looked up. */
typedef struct tr_frame {
    const struct tr_frame *outer;
    const tr_expr *row; /**< NULL where there is none, as in LIMIT's count. */
    const char *owner;  /**< For messages: "relation 'a'" or "bag 'b'". */
    TR_LIST(tr_local) locals;
    tr_name_table latest_locals; /**< The tr_named that each alias stands for now. */
} tr_frame;

const tr_variable *tr_new_variable(tr_checker *checker, const tr_type *type);
tr_named tr_check_name(tr_checker *checker, const tr_frame *frame, const tr_ast_expr *name);

/** A field of the frame's row by name or position. */
tr_named tr_check_field(tr_checker *checker, const tr_frame *frame, const tr_ast_expr *reference);

/** The relation that a name means, as a tuple, if the name is no field or nested alias. */
const tr_expr *tr_check_scalar(tr_checker *checker, const tr_frame *frame, const tr_ast_expr *name);

/** Appends the fields that a star or a range covers. */
void tr_check_range(tr_checker *checker, const tr_frame *frame, const tr_ast_expr *range,
                    tr_named_list *out);

/* rows.c */

tr_named tr_field_at(tr_checker *checker, const tr_expr *tuple, size_t index, tr_span span);

/** Appends a tuple's fields, under `prefix::` unless that is NULL. */
void tr_add_fields(tr_checker *checker, const tr_expr *tuple, const char *prefix,
                   tr_named_list *out);

/** One tuple of the fields; open if any is spread. */
const tr_expr *tr_make_row(tr_checker *checker, tr_named_list fields);

const tr_expr *tr_without_last_field(tr_checker *checker, const tr_expr *tuple);

/* surplus.c */

/** Whether an AS clause says anything but names. */
bool tr_has_types(const tr_type *said);

/** Rows with no schema, under an AS of plain names. */
tr_relation *tr_name_positions(tr_checker *checker, const tr_relation *open, const tr_type *as);

/** The relation that a script sees, given one whose last field is the whole row. */
tr_relation *tr_narrow(tr_checker *checker, tr_relation *wide);

/** Makes the operand that of its relation's wide rows, if it has them. */
struct tr_operand;
bool tr_widen(tr_checker *checker, struct tr_operand *operand);

/** The relation as DUMP shows it. */
const tr_relation *tr_whole_rows(tr_checker *checker, const tr_relation *relation);

/* expr.c */

tr_named tr_check_named(tr_checker *checker, const tr_frame *frame, const tr_ast_expr *ast);
const tr_expr *tr_check_expr(tr_checker *checker, const tr_frame *frame, const tr_ast_expr *ast);

/** Appends the expression, or the fields that it covers if it is a star or a range. */
void tr_check_into(tr_checker *checker, const tr_frame *frame, const tr_ast_expr *ast,
                   tr_named_list *out);

/** An expression of this kind, to which an untyped one or a narrower number is converted. */
const tr_expr *tr_check_as(tr_checker *checker, const tr_frame *frame, const tr_ast_expr *ast,
                           tr_kind kind);

/* convert.c */

const tr_type *tr_type_of_literal(tr_arena *arena, tr_value value);

/** The field of a one-field tuple; any other expression as it is. */
const tr_expr *tr_unwrap(tr_checker *checker, const tr_expr *expr);

/** Converts as a written cast or a declared type does. The types are known to allow it. */
const tr_expr *tr_convert(tr_checker *checker, const tr_expr *expr, const tr_type *type);

/** Converts where the script did not ask for it, and so never cuts a fraction. */
const tr_expr *tr_promote(tr_checker *checker, const tr_expr *expr, const tr_type *type);

/** Converts, or reports that Pig has no such cast. */
const tr_expr *tr_check_cast(tr_checker *checker, tr_span span, const tr_expr *expr,
                             const tr_type *type);

/** Each tuple of `bag`, called `element`, replaced by `tuple`. */
const tr_expr *tr_map_bag(tr_checker *checker, const tr_expr *bag, const tr_variable *element,
                          const tr_expr *tuple);

/* operator.c */

const tr_expr *tr_check_operator(tr_checker *checker, const tr_frame *frame,
                                 const tr_ast_expr *ast);
tr_named tr_check_case(tr_checker *checker, const tr_frame *frame, const tr_ast_expr *ast);

/* call.c */

tr_named tr_check_call(tr_checker *checker, const tr_frame *frame, const tr_ast_expr *ast);

/** A call of one of Pig's own functions, whatever the script has DEFINEd. */
const tr_expr *tr_call_builtin(tr_checker *checker, tr_span span, const char *name,
                               tr_named_list args);

/* classes.c */

/** The latest DEFINE of this name, or NULL. */
const tr_ast_statement *tr_find_definition(const tr_checker *checker, const char *name);

/** The value of the latest SET of this key; empty if there is none. */
const char *tr_find_setting(const tr_checker *checker, const char *key);

/** Each follows DEFINEs and import lists, and changes `class` to what it finds. They report a
 *  class that does not exist, and give NULL. */
const tr_function *tr_resolve_function(tr_checker *checker, tr_ast_class *class);
const tr_format *tr_resolve_format(tr_checker *checker, tr_ast_class *class);

/* user_code.c */

typedef struct tr_user_code {
    const tr_udf *udf;
    bool settled;     /**< It was found, has to wait for a file, or has had a mistake reported. */
    const char *near; /**< A scripted function that may have been meant. */
} tr_user_code;

tr_user_code tr_find_scripted(tr_checker *checker, const tr_ast_class *class);
tr_user_code tr_find_in_jars(tr_checker *checker, tr_span span, tr_path_list names);

/* dataset.c */

void tr_check_load(tr_checker *checker, const tr_ast_relation *ast, tr_relation *out);
void tr_check_stream(tr_checker *checker, const tr_ast_relation *ast, tr_relation *out);

/** Sets the action's target, and its relation to the rows that are written. */
void tr_check_store(tr_checker *checker, tr_action *action);

/* generate.c, nested.c */

typedef struct tr_generated {
    const tr_expr *row;
    const tr_expr *whole; /**< The row with the fields that its schema omits, if it may have any. */
} tr_generated;

/** The row that the items make. Their FLATTENs are added to `generators`. */
tr_generated tr_check_generate(tr_checker *checker, const tr_frame *frame,
                               const tr_ast_relation *ast, tr_generators *generators);

/** Adds the block's aliases to the frame. */
void tr_check_block(tr_checker *checker, tr_frame *frame, const tr_ast_relation *ast);

/* relation.c */

/** A checked input, with the name that prefixes its fields and the frame of its rows. */
typedef struct tr_operand {
    tr_plan_input input;
    const char *name;
    tr_frame frame;
} tr_operand;

tr_operand tr_operand_of(tr_checker *checker, const tr_relation *relation, const char *name);
tr_operand tr_check_operand(tr_checker *checker, const tr_ast_input *input);
tr_relation *tr_check_relation(tr_checker *checker, const tr_ast_relation *ast);

/** Numbers a relation whose members are set, and gives it the scalars read since the last one. */
tr_relation *tr_finish_relation(tr_checker *checker, const tr_relation *model);

tr_relation *tr_unknown_relation(tr_checker *checker);
tr_relation *tr_filter_relation(tr_checker *checker, const tr_operand *operand,
                                const tr_expr *condition);
tr_relation *tr_foreach_relation(tr_checker *checker, const tr_operand *operand,
                                 tr_generators generators, const tr_expr *row);

/** Appends the keys, with stars and ranges expanded, and gives their directions. */
const bool *tr_check_sort_keys(tr_checker *checker, const tr_frame *frame,
                               const tr_ast_relation *ast, tr_exprs *keys);

/* keyed.c, cube.c, union.c. `operands` has one for each of the statement's inputs. */

tr_relation *tr_check_group(tr_checker *checker, const tr_ast_relation *ast, tr_operand *operands);
tr_relation *tr_check_join(tr_checker *checker, const tr_ast_relation *ast, tr_operand *operands);
tr_relation *tr_check_cube(tr_checker *checker, const tr_ast_relation *ast, tr_operand *operand);
tr_relation *tr_check_union(tr_checker *checker, const tr_ast_relation *ast, tr_operand *operands);

/** GROUP of operands whose keys are set; `key` is the type of the field `group`. */
tr_relation *tr_group_relation(tr_checker *checker, const tr_operand *operands, size_t count,
                               const tr_type *key);

#endif
