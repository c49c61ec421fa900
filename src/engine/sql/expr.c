/* Expressions as SQL. Each is written so that it needs no parentheses around it. */
#include "base/decimal.h"
#include "engine/operations/operations.h"
#include "engine/sql/emitter.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

static void put(tr_select *select, const char *sql) { tr_buffer_puts(&select->sql, sql); }

static const char *sql_type(tr_kind kind) {
    static const char *const names[TR_ANY + 1] = {
        [TR_BOOLEAN] = "BOOLEAN", [TR_INT] = "INTEGER",   [TR_LONG] = "BIGINT",
        [TR_FLOAT] = "FLOAT",     [TR_DOUBLE] = "DOUBLE", [TR_CHARARRAY] = "VARCHAR",
    };
    return names[kind];
}

void tr_emit_name(tr_select *select, const tr_slot *slot) {
    tr_buffer_printf(&select->sql, "%c%zu", slot->origin ? 'c' : 'v', slot->variable.number);
}

static void emit_variable(tr_select *select, tr_slot *slot) {
    if (slot->view) {
        tr_hold_bag(&select->query->bags, slot->view);
        tr_emit_expr(select, tr_view_bag(select->program, slot->view));
        return;
    }
    if (slot->origin) tr_need(select, slot);
    tr_emit_name(select, slot);
}

static void emit_joined(tr_select *select, const tr_expr *const *items, size_t count,
                        const char *separator) {
    for (size_t i = 0; i < count; i++) {
        if (i) put(select, separator);
        tr_emit_expr(select, items[i]);
    }
}

void tr_emit_list(tr_select *select, const tr_expr *const *items, size_t count) {
    emit_joined(select, items, count, ", ");
}

static void emit_template(tr_select *select, const char *sql, const tr_expr *expr) {
    for (const char *at = sql; *at; at++) {
        char *end = NULL;
        size_t index = *at == '{' && tr_is_digit(at[1]) ? strtoul(at + 1, &end, 10) : 0;
        if (end && *end == '}') {
            tr_emit_expr(select, expr->args[index]);
            at = end;
        } else {
            tr_buffer_put(&select->sql, *at);
        }
    }
}

static void emit_site(tr_select *select, const tr_expr *call) {
    tr_site site = {call->index == TR_PLAIN_CALL ? TR_SITE_CALL : TR_SITE_AGGREGATE,
                    .span = call->span, .call = call};
    for (size_t i = 0; i < call->arg_count; i++) {
        const tr_expr *arg = tr_unboxed(call->args[i]);
        if (arg->kind != TR_EXPR_CONSTANT || site.kind == TR_SITE_AGGREGATE)
            TR_PUSH(select->program->arena, &site.args, arg);
    }
    if (tr_scalar_query(call)) tr_scalar_query(call)->wanted = true;
    select->query->in_order |= call->index == TR_SKETCH_CALL;
    tr_buffer_printf(&select->sql, "%s(", tr_add_site(select, call->binding->name, site)->name);
    tr_emit_list(select, site.args.items, site.args.count);
    put(select, ")");
}

static void emit_operation(tr_select *select, const tr_expr *expr) {
    emit_site(select, tr_operation_for(select->program->arena, expr));
}

static void emit_call(tr_select *select, const tr_expr *call) {
    if (!call->binding->sql || call->index > TR_BARE_SQL) {
        emit_site(select, call);
    } else if (call->index == TR_BARE_SQL) {
        emit_template(select, call->binding->sql, call);
    } else {
        put(select, "(");
        emit_template(select, call->binding->sql, call);
        put(select, ")");
    }
}

static bool is_printable(tr_text text) {
    for (size_t i = 0; i < text.size; i++)
        if (!isprint((unsigned char)text.data[i])) return false;
    return true;
}

static void emit_text(tr_select *select, tr_text text) {
    put(select, "'");
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\'') put(select, "'");
        tr_buffer_put(&select->sql, text.data[i]);
    }
    put(select, "'");
}

static void emit_constant(tr_select *select, const tr_expr *constant) {
    const char *type = sql_type(constant->type->kind);
    tr_value value = constant->value;
    char digits[TR_NUMBER_ROOM];
    if (!type || (value.kind == TR_CHARARRAY && !is_printable(tr_value_text(value)))) {
        emit_operation(select, constant);
        return;
    }
    if (value.kind == TR_CHARARRAY) emit_text(select, tr_value_text(value));
    else if (tr_is_real(value.kind))
        emit_text(select,
                  (tr_text){digits, (size_t)(tr_print_double(digits, value.real) - digits)});
    else if (tr_is_integer(value.kind))
        tr_buffer_printf(&select->sql, value.integer < 0 ? "(%" PRId64 ")" : "%" PRId64,
                         value.integer);
    else put(select, tr_is_null(value) ? "NULL" : value.boolean ? "true" : "false");
    tr_buffer_printf(&select->sql, "::%s", type);
}

static void emit_tuple(tr_select *select, const tr_expr *tuple) {
    for (size_t i = 0; i < tuple->arg_count; i++) {
        tr_buffer_printf(&select->sql, "%sf%zu := ", i ? ", " : "struct_pack(", i);
        tr_emit_expr(select, tuple->args[i]);
    }
    put(select, ")");
}

/* DuckDB's own casts round, and fail where Pig's give null. Only widening is the same. */
static void emit_cast(tr_select *select, const tr_expr *cast) {
    tr_kind from = cast->args[0]->type->kind, to = cast->type->kind;
    if (from < TR_INT || from >= to || to > TR_DOUBLE) {
        emit_operation(select, cast);
        return;
    }
    emit_template(select, "CAST({0} AS ", cast);
    tr_buffer_printf(&select->sql, "%s)", sql_type(to));
}

static void emit_case(tr_select *select, const tr_expr *expr) {
    put(select, "CASE");
    for (size_t i = 0; i + 1 < expr->arg_count; i += 2) {
        const tr_expr *condition = expr->args[i];
        put(select, " WHEN ");
        tr_emit_expr(select, condition);
        put(select, " THEN ");
        tr_emit_expr(select, expr->args[i + 1]);
        if (condition->kind == TR_EXPR_OPERATOR && condition->op == TR_IS_NULL) continue;
        put(select, " WHEN ");
        tr_emit_expr(select, condition);
        put(select, " IS NULL THEN NULL");
    }
    put(select, " ELSE ");
    tr_emit_expr(select, expr->args[expr->arg_count - 1]);
    put(select, " END");
}

/* DuckDB evaluates the operands of AND and OR in any order, and only CASE holds one back. */
static bool needs_guards(const tr_expr *expr) {
    if (expr->kind != TR_EXPR_OPERATOR || (expr->op != TR_AND && expr->op != TR_OR)) return false;
    for (size_t i = 1; i < expr->arg_count; i++)
        if (expr->args[i]->can_fail) return true;
    return false;
}

void tr_emit_condition(tr_select *select, const tr_expr *expr) {
    if (!needs_guards(expr)) {
        tr_emit_expr(select, expr);
        return;
    }
    put(select, "CASE");
    for (size_t i = 0; i < expr->arg_count; i++) {
        put(select, " WHEN ");
        tr_emit_condition(select, expr->args[i]);
        put(select, expr->op == TR_AND ? " IS NOT TRUE THEN false" : " THEN true");
    }
    put(select, expr->op == TR_AND ? " ELSE true END" : " ELSE false END");
}

/* Each operand is spelt once, as the argument of a lambda, so that nesting does not multiply it. */
static void emit_guarded_logic(tr_select *select, const tr_expr *expr, size_t from, size_t to) {
    if (to - from == 1) {
        tr_emit_expr(select, expr->args[from]);
        return;
    }
    size_t middle = from + (to - from) / 2, name = ++select->program->slot_count;
    const char *decides = expr->op == TR_AND ? "false" : "true";
    put(select, "list_transform([");
    emit_guarded_logic(select, expr, from, middle);
    tr_buffer_printf(&select->sql, "], lambda v%zu: CASE WHEN v%zu = %s THEN %s ELSE v%zu %s ",
                     name, name, decides, decides, name, tr_operator_text(expr->op));
    emit_guarded_logic(select, expr, middle, to);
    put(select, " END)[1]");
}

static bool needs_c(const tr_expr *expr) {
    if (expr->op <= TR_NEGATE) return !tr_is_real(expr->type->kind);
    return tr_is_comparison(expr->op) && !tr_type_same(expr->args[0]->type, expr->args[1]->type);
}

static void emit_operator(tr_select *select, const tr_expr *expr) {
    static const char *const templates[TR_MATCHES + 1] = {
        [TR_DIVIDE] = "({0} / nullif({1}, 0))",
        [TR_NEGATE] = "(- {0})",
        [TR_EQUAL] = "({0} = {1})",
        [TR_NOT] = "(NOT {0})",
        [TR_IS_NULL] = "({0} IS NULL)",
    };
    if (needs_c(expr)) {
        emit_operation(select, expr);
    } else if (needs_guards(expr)) {
        emit_guarded_logic(select, expr, 0, expr->arg_count);
    } else if (templates[expr->op]) {
        emit_template(select, templates[expr->op], expr);
    } else if (expr->op == TR_IN) {
        emit_template(select, "({0} IN (", expr);
        tr_emit_list(select, expr->args + 1, expr->arg_count - 1);
        put(select, "))");
    } else {
        put(select, "(");
        emit_joined(select, expr->args, expr->arg_count,
                    tr_arena_printf(select->program->arena, " %s ", tr_operator_text(expr->op)));
        put(select, ")");
    }
}

static void emit_lambda(tr_select *select, const tr_expr *expr) {
    if (expr->kind == TR_EXPR_FLAT_MAP) put(select, "flatten(");
    emit_template(select,
                  expr->kind == TR_EXPR_FILTER ? "list_filter({0}, lambda "
                                               : "list_transform({0}, lambda ",
                  expr);
    tr_emit_name(select, tr_slot_of(expr->variable));
    if (expr->counter) {
        put(select, ", ");
        tr_emit_name(select, tr_slot_of(expr->counter));
    }
    put(select, ": ");
    if (expr->kind == TR_EXPR_FILTER) tr_emit_condition(select, expr->args[1]);
    else tr_emit_expr(select, expr->args[1]);
    put(select, expr->kind == TR_EXPR_FLAT_MAP ? "))" : ")");
}

static void emit_field(tr_select *select, const tr_expr *field) {
    if (tr_is_open_tuple(field->args[0]->type)) {
        emit_operation(select, field);
        return;
    }
    emit_template(select, "struct_extract({0}, ", field);
    tr_buffer_printf(&select->sql, "'f%zu')", field->index);
}

void tr_emit_expr(tr_select *select, const tr_expr *expr) {
    switch (expr->kind) {
    case TR_EXPR_CONSTANT: emit_constant(select, expr); break;
    case TR_EXPR_VARIABLE: emit_variable(select, tr_slot_of(expr->variable)); break;
    case TR_EXPR_FIELD: emit_field(select, expr); break;
    case TR_EXPR_TUPLE: emit_tuple(select, expr); break;
    case TR_EXPR_LOOKUP: emit_template(select, "map_extract_value({0}, {1})", expr); break;
    case TR_EXPR_CAST: emit_cast(select, expr); break;
    case TR_EXPR_OPERATOR: emit_operator(select, expr); break;
    case TR_EXPR_CASE: emit_case(select, expr); break;
    case TR_EXPR_CALL: emit_call(select, expr); break;
    case TR_EXPR_MAP:
    case TR_EXPR_FLAT_MAP:
    case TR_EXPR_FILTER: emit_lambda(select, expr); break;
    default: emit_operation(select, expr);
    }
}
