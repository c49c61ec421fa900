/* UNION: its schema, and the conversion of each input to it. */
#include "pig/check/checker.h"

typedef TR_LIST(tr_field) field_list;

static const tr_type *merge_by_position(tr_checker *checker, const tr_operand *operands,
                                        size_t count) {
    const tr_type *type = operands[0].input.relation->type;
    for (size_t i = 1; i < count; i++)
        type = tr_type_merge(checker->arena, type, operands[i].input.relation->type);
    return type;
}

/* ONSCHEMA matches equal names, or else `a::x` with a plain `x` if there is only one such pair. */
static ptrdiff_t find_match(const tr_type *merged, const tr_type *input, const char *name) {
    ptrdiff_t found = tr_find_field(merged, name);
    if (found >= 0) {
        const char *match = merged->fields[found].name;
        bool taken = strcmp(match, name) != 0 && tr_find_field(input, match) >= 0;
        return taken ? TR_NO_FIELD : found;
    }
    for (const char *plain = strstr(name, "::"); plain; plain = strstr(plain, "::")) {
        plain += strlen("::");
        found = tr_find_field(merged, plain);
        ptrdiff_t owner = tr_find_field(input, plain);
        if (found >= 0 && strcmp(merged->fields[found].name, plain) == 0 && owner >= 0 &&
            input->fields[owner].name == name)
            return found;
    }
    return TR_NO_FIELD;
}

/* Adds an input's fields to `merged`, and notes in `places` where each went. */
static bool merge_by_name(tr_checker *checker, tr_span span, const tr_type *input,
                          field_list *merged, size_t *places) {
    const char *hint = "name every field with AS";
    if (tr_is_open_tuple(input))
        return !tr_reject(checker, span, hint, "UNION ONSCHEMA needs inputs with a schema");
    const tr_type *known = tr_tuple_type(checker->arena, merged->items, merged->count);
    for (size_t i = 0; i < input->field_count; i++) {
        const tr_field *field = &input->fields[i];
        if (!field->name)
            return !tr_reject(checker, span, hint, "field $%zu of this input has no name", i);
        ptrdiff_t match = merged->items ? find_match(known, input, field->name) : TR_NO_FIELD;
        places[i] = match < 0 ? merged->count : (size_t)match;
        if (match < 0) TR_PUSH(checker->arena, merged, *field);

        tr_field *into = &merged->items[places[i]];
        const tr_type *type = tr_type_merge(checker->arena, into->type, field->type);
        if (!type)
            return !tr_reject(checker, span, "cast it to the same type in each input",
                              "'%s' is %s here, and %s in an earlier input", field->name,
                              tr_a_type(checker, field->type), tr_a_type(checker, into->type));
        *into =
            (tr_field){strlen(field->name) < strlen(into->name) ? field->name : into->name, type};
    }
    return true;
}

/* The operand's row as `type`. Field i goes to `places[i]`, or stays where it is with none. */
static const tr_expr *convert_row(tr_checker *checker, const tr_expr *row, const tr_type *type,
                                  const size_t *places) {
    if (tr_is_open_tuple(type)) return tr_convert(checker, row, type);
    const tr_expr **fields = TR_NEW_ARRAY(checker->arena, const tr_expr *, type->field_count);
    for (size_t i = 0; i < row->type->field_count; i++) {
        size_t place = places ? places[i] : i;
        fields[place] =
            tr_promote(checker, tr_expr_field(checker->arena, row, i), type->fields[place].type);
    }
    for (size_t i = 0; i < type->field_count; i++)
        if (!fields[i])
            fields[i] = tr_expr_constant(checker->arena, tr_null(), type->fields[i].type);
    return TR_EXPR(checker->arena, TR_EXPR_TUPLE, type, row->span, fields, type->field_count);
}

tr_relation *tr_check_union(tr_checker *checker, const tr_ast_relation *ast, tr_operand *operands) {
    size_t count = ast->inputs.count;
    size_t **places = TR_NEW_ARRAY(checker->arena, size_t *, count);
    field_list merged = {0};
    for (size_t i = 0; i < count; i++) {
        const tr_type *input = operands[i].input.relation->type;
        if (tr_is_unknown(input)) return tr_unknown_relation(checker);
        if (!ast->on_schema) continue;
        places[i] = TR_NEW_ARRAY(checker->arena, size_t, input->field_count);
        if (!merge_by_name(checker, ast->inputs.items[i].span, input, &merged, places[i]))
            return tr_unknown_relation(checker);
    }
    tr_relation result = {.kind = TR_UNION};
    result.type = ast->on_schema ? tr_tuple_type(checker->arena, merged.items, merged.count)
                                 : merge_by_position(checker, operands, count);
    for (size_t i = 0; i < count; i++) {
        const tr_expr *row = TR_EXPR(checker->arena, TR_EXPR_VARIABLE, operands[i].frame.row->type,
                                     ast->inputs.items[i].span, .variable = operands[i].input.row);
        const tr_relation *input =
            tr_foreach_relation(checker, &operands[i], (tr_generators){0},
                                convert_row(checker, row, result.type, places[i]));
        TR_PUSH(checker->arena, &result.inputs, tr_operand_of(checker, input, NULL).input);
    }
    return tr_finish_relation(checker, &result);
}
