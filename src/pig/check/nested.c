/* The block of a FOREACH. Its operators become expressions on bags. */
#include "pig/check/checker.h"

/* A nested operator's input, with the frame of its tuples. */
typedef struct nested_input {
    tr_named bag;
    const tr_variable *element;
    tr_frame frame;
} nested_input;

static const tr_expr *check_operator(tr_checker *checker, const tr_frame *frame,
                                     const tr_ast_relation *ast);

static const tr_expr *or_empty(tr_checker *checker, const tr_expr *bag) {
    if (bag->type->kind != TR_BAG) return bag;
    return TR_EXPR(checker->arena, TR_EXPR_OR_EMPTY, bag->type, bag->span, TR_ARGS(bag));
}

static tr_named check_bag(tr_checker *checker, const tr_frame *frame, const tr_ast_input *input) {
    if (input->relation) return (tr_named){.expr = check_operator(checker, frame, input->relation)};
    const tr_ast_expr name = {TR_AST_NAME, input->span, .name = input->alias};
    tr_named bag = tr_check_named(checker, frame, input->bag ? input->bag : &name);
    const tr_type *type = bag.expr->type;
    if (tr_is_untyped(type->kind)) bag.expr = tr_convert(checker, bag.expr, tr_type_of(TR_BAG));
    else if (type->kind != TR_BAG)
        bag.expr = tr_reject(checker, input->span, NULL, "a nested operator takes a bag, not %s",
                             tr_a_type(checker, type));
    bag.expr = or_empty(checker, bag.expr);
    return bag;
}

static nested_input check_input(tr_checker *checker, const tr_frame *frame,
                                const tr_ast_input *input) {
    tr_named bag = check_bag(checker, frame, input);
    const tr_type *tuple = bag.expr->type->element ? bag.expr->type->element : &tr_unknown_row;
    const tr_variable *element = tr_new_variable(checker, tuple);
    const char *owner =
        tr_arena_printf(checker->arena, "bag '%.*s'", TR_TEXT_ARGS(tr_span_text(input->span)));
    return (nested_input){
        bag, element, {frame, tr_expr_variable(checker->arena, element), .owner = owner}};
}

/* The bag of `tuple` for each combination of the generators' tuples. */
static const tr_expr *combine(tr_checker *checker, tr_generators generators, const tr_expr *tuple) {
    const tr_expr *result = tuple;
    for (size_t i = generators.count; i-- > 0;) {
        const tr_generator *at = &generators.items[i];
        result = result == tuple
                     ? tr_map_bag(checker, at->bag, at->variable, tuple)
                     : TR_EXPR(checker->arena, TR_EXPR_FLAT_MAP, result->type, at->bag->span,
                               TR_ARGS(at->bag, result), .variable = at->variable);
    }
    return result;
}

static const tr_expr *check_cross(tr_checker *checker, const tr_frame *frame,
                                  const tr_ast_relation *ast) {
    tr_generators generators = {0};
    tr_named_list fields = {0};
    TR_EACH (written, ast->inputs) {
        nested_input input = check_input(checker, frame, written);
        TR_PUSH(checker->arena, &generators, (tr_generator){input.element, input.bag.expr});
        tr_add_fields(checker, input.frame.row, input.bag.name, &fields);
    }
    return combine(checker, generators, tr_make_row(checker, fields));
}

/* FLATTEN makes one row of nulls of a null bag. */
static const tr_expr *or_null_row(tr_checker *checker, const tr_expr *bag) {
    tr_arena *arena = checker->arena;
    size_t width = bag->type->element->field_count ? bag->type->element->field_count : 1;
    tr_value row = tr_tuple(TR_NEW_ARRAY(arena, tr_value, width), width);
    const tr_expr *nulls =
        tr_expr_constant(arena, tr_bag(tr_arena_copy(arena, &row, sizeof row), 1), bag->type);
    const tr_expr *is_null = tr_expr_test(arena, TR_IS_NULL, bag, NULL);
    return TR_EXPR(arena, TR_EXPR_CASE, bag->type, bag->span, TR_ARGS(is_null, nulls, bag));
}

static const tr_expr *check_foreach(tr_checker *checker, nested_input *input,
                                    const tr_ast_relation *ast) {
    tr_generators generators = {0};
    TR_PUSH(checker->arena, &generators, (tr_generator){input->element, input->bag.expr});
    tr_check_block(checker, &input->frame, ast);
    const tr_expr *tuple = tr_check_generate(checker, &input->frame, ast, &generators).row;
    for (size_t i = 1; i < generators.count; i++)
        generators.items[i].bag = or_null_row(checker, generators.items[i].bag);
    return combine(checker, generators, tuple);
}

static const tr_expr *check_operator(tr_checker *checker, const tr_frame *frame,
                                     const tr_ast_relation *ast) {
    if (ast->kind == TR_AST_CROSS) return check_cross(checker, frame, ast);
    nested_input input = check_input(checker, frame, &ast->inputs.items[0]);
    if (ast->kind == TR_AST_FOREACH) return check_foreach(checker, &input, ast);

    tr_expr result = {.type = input.bag.expr->type, .span = ast->span};
    tr_exprs args = {0};
    TR_PUSH(checker->arena, &args, input.bag.expr);
    if (ast->kind == TR_AST_FILTER) {
        result.kind = TR_EXPR_FILTER;
        result.variable = input.element;
        TR_PUSH(checker->arena, &args,
                tr_check_as(checker, &input.frame, ast->argument, TR_BOOLEAN));
    } else if (ast->kind == TR_AST_ORDER) {
        result.kind = TR_EXPR_ORDER;
        result.variable = input.element;
        result.descending = tr_check_sort_keys(checker, &input.frame, ast, &args);
    } else if (ast->kind == TR_AST_LIMIT) {
        result.kind = TR_EXPR_LIMIT;
        TR_PUSH(checker->arena, &args, tr_check_as(checker, frame, ast->argument, TR_LONG));
    } else if (ast->kind == TR_AST_DISTINCT) {
        result.kind = TR_EXPR_DISTINCT;
    } else {
        return input.bag.expr;
    }
    return tr_expr_with_args(checker->arena, &result, args.items, args.count);
}

static tr_named check_assignment(tr_checker *checker, const tr_frame *frame,
                                 const tr_ast_nested *nested) {
    if (nested->relation)
        return (tr_named){.expr = check_operator(checker, frame, nested->relation),
                          .name = nested->alias};
    tr_named value = tr_check_named(checker, frame, nested->value);
    value.weak_name = true;
    /* To Pig, `alias = bag.field` is an operator like the others. */
    if (nested->value->kind == TR_AST_PROJECT && value.expr->type->kind == TR_BAG)
        return (tr_named){.expr = or_empty(checker, value.expr), .name = nested->alias};
    return value;
}

void tr_check_block(tr_checker *checker, tr_frame *frame, const tr_ast_relation *ast) {
    TR_EACH (nested, ast->block) {
        tr_named value = check_assignment(checker, frame, nested);
        TR_PUSH(checker->arena, &frame->locals, (tr_local){nested->alias, value});
        tr_name_put(checker->arena, &frame->latest_locals, nested->alias,
                    tr_arena_copy(checker->arena, &value, sizeof value));
    }
}
