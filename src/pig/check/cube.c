/* CUBE and ROLLUP, written as the operators that they stand for: each row is repeated for every
 * combination of dimensions, with null in the others, and then grouped. The combination's number
 * is a hidden key, so that a null in the data stays apart from a dimension that was left out. */
#include "pig/check/checker.h"

enum { MOST_COMBINATIONS = 1 << 16 };

typedef struct layout {
    tr_named_list dimensions;
    TR_LIST(uint64_t) combinations; /* bit i is set if dimension i is kept */
} layout;

/* Crosses the combinations so far with those of one CUBE(...) or ROLLUP(...). */
static bool add_combinations(tr_checker *checker, layout *cube, size_t first, bool rollup) {
    size_t width = cube->dimensions.count - first, before = cube->combinations.count;
    if (cube->dimensions.count >= 64) return false;
    uint64_t choices = rollup ? width + 1 : (uint64_t)1 << width;
    if (choices > MOST_COMBINATIONS / before) return false;
    for (uint64_t choice = 1; choice < choices; choice++) {
        uint64_t kept = rollup ? ((uint64_t)1 << choice) - 1 : choice;
        for (size_t i = 0; i < before; i++) {
            uint64_t combination = cube->combinations.items[i] | kept << first;
            TR_PUSH(checker->arena, &cube->combinations, combination);
        }
    }
    return true;
}

static bool check_dimensions(tr_checker *checker, const tr_ast_relation *ast, const tr_frame *frame,
                             layout *cube) {
    TR_PUSH(checker->arena, &cube->combinations, 0);
    TR_EACH (part, ast->dimensions) {
        size_t first = cube->dimensions.count;
        TR_EACH (key, part->keys) tr_check_into(checker, frame, *key, &cube->dimensions);
        if (add_combinations(checker, cube, first, part->rollup)) continue;
        tr_reject(checker, ast->span, "use ROLLUP, or fewer dimensions",
                  "this has more combinations of dimensions than the limit of %d",
                  MOST_COMBINATIONS);
        return false;
    }
    TR_EACH (dimension, cube->dimensions) {
        if (tr_is_unknown(dimension->expr->type)) return false;
        if (!dimension->spread) continue;
        tr_reject(checker, ast->inputs.items[0].span, "name its fields with AS, or list positions",
                  "this has no schema, so the count of dimensions is not known");
        return false;
    }
    return true;
}

/* A constant bag with a tuple for each combination: a flag for each dimension, and a number. */
static const tr_expr *combinations_bag(tr_arena *arena, const layout *cube) {
    size_t width = cube->dimensions.count, count = cube->combinations.count;
    tr_value *tuples = tr_new_values(arena, count);
    for (size_t i = 0; i < count; i++) {
        tr_value *fields = tr_new_values(arena, width + 1);
        for (size_t j = 0; j < width; j++)
            fields[j] = tr_boolean(cube->combinations.items[i] >> j & 1);
        fields[width] = tr_int((int32_t)i);
        tuples[i] = tr_tuple(fields, width + 1);
    }
    const tr_type *type = tr_bag_type(arena, tr_type_of_literal(arena, tuples[0]));
    return tr_expr_constant(arena, tr_bag(tuples, count), type);
}

static const tr_expr *masked(tr_checker *checker, const tr_expr *value, const tr_expr *kept) {
    tr_arena *arena = checker->arena;
    const tr_type *type = value->type;
    if (type->kind == TR_CHARARRAY || tr_is_untyped(type->kind)) {
        tr_kind kind = type->kind == TR_CHARARRAY ? TR_CHARARRAY : TR_BYTEARRAY;
        const tr_expr *unknown =
            tr_expr_constant(arena, tr_bytes_value(kind, tr_text_of("unknown")), type);
        value = TR_EXPR(arena, TR_EXPR_CASE, type,
                        TR_ARGS(tr_expr_test(arena, TR_IS_NULL, value, NULL), unknown, value));
    }
    return TR_EXPR(arena, TR_EXPR_CASE, type,
                   TR_ARGS(kept, value, tr_expr_constant(arena, tr_null(), type)));
}

static bool is_dimension(const layout *cube, const tr_expr *field) {
    TR_EACH (dimension, cube->dimensions) {
        const tr_expr *expr = dimension->expr;
        if (expr->kind == TR_EXPR_FIELD && expr->args[0] == field->args[0] &&
            expr->index == field->index)
            return true;
    }
    return false;
}

/* Rows of the dimensions, the input's other fields, and the combination's number. As in Pig, an
 * input with no schema has no other fields. */
static const tr_relation *repeat_rows(tr_checker *checker, const tr_operand *operand,
                                      const layout *cube) {
    tr_arena *arena = checker->arena;
    const tr_expr *bag = combinations_bag(arena, cube);
    tr_generators generators = {0};
    TR_PUSH(arena, &generators, (tr_generator){tr_new_variable(checker, bag->type->element), bag});
    const tr_expr *flags = tr_expr_variable(arena, generators.items[0].variable);

    tr_named_list fields = {0}, others = {0};
    TR_EACH (dimension, cube->dimensions) {
        const tr_expr *kept = tr_expr_field(arena, flags, fields.count);
        tr_named field = {.expr = masked(checker, dimension->expr, kept), .name = dimension->name};
        TR_PUSH(arena, &fields, field);
    }
    tr_add_fields(checker, operand->frame.row, NULL, &others);
    TR_EACH (other, others)
        if (!other->spread && !is_dimension(cube, other->expr)) TR_PUSH(arena, &fields, *other);
    TR_PUSH(arena, &fields,
            (tr_named){.expr = tr_expr_field(arena, flags, cube->dimensions.count)});
    return tr_foreach_relation(checker, operand, generators, tr_make_row(checker, fields));
}

static const tr_relation *group_rows(tr_checker *checker, const tr_relation *rows, size_t width) {
    tr_operand operand = tr_operand_of(checker, rows, "cube");
    tr_named_list fields = {0};
    tr_add_fields(checker, operand.frame.row, NULL, &fields);
    fields.items[width] = fields.items[fields.count - 1];
    fields.count = width + 1;
    TR_EACH (key, fields) TR_PUSH(checker->arena, &operand.input.keys, key->expr);
    return tr_group_relation(checker, &operand, 1, tr_make_row(checker, fields)->type);
}

tr_relation *tr_check_cube(tr_checker *checker, const tr_ast_relation *ast, tr_operand *operand) {
    tr_arena *arena = checker->arena;
    layout cube = {0};
    if (!check_dimensions(checker, ast, &operand->frame, &cube))
        return tr_unknown_relation(checker);
    const tr_relation *rows = repeat_rows(checker, operand, &cube);
    tr_operand groups =
        tr_operand_of(checker, group_rows(checker, rows, cube.dimensions.count), NULL);

    const tr_variable *element = tr_new_variable(checker, rows->type);
    const tr_expr *key = tr_without_last_field(checker, tr_expr_field(arena, groups.frame.row, 0));
    const tr_expr *bag =
        tr_map_bag(checker, tr_expr_field(arena, groups.frame.row, 1), element,
                   tr_without_last_field(checker, tr_expr_variable(arena, element)));
    tr_named fields[] = {{.expr = tr_unwrap(checker, key), .name = "group"},
                         {.expr = bag, .name = "cube"}};
    return tr_foreach_relation(checker, &groups, (tr_generators){0},
                               tr_make_row(checker, (tr_named_list){fields, 2, 2}));
}
