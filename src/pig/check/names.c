/* Names, positions and ranges to the fields that they mean. */
#include "pig/check/checker.h"

enum { MOST_FIELDS_LISTED = 12, MOST_HINTS = 100, WIDEST_RANGE = 100000 };

const tr_alias *tr_scope_find(const tr_scope *scope, const char *name) {
    if (strcmp(name, "@") == 0) return scope->aliases;
    for (const tr_alias *alias = scope->aliases; alias; alias = alias->older)
        if (alias->name && strcmp(alias->name, name) == 0) return alias;
    return NULL;
}

const tr_variable *tr_new_variable(tr_checker *checker, const tr_type *type) {
    return TR_NEW(checker->arena, tr_variable, type, ++checker->variable_count);
}

static void list_fields(tr_buffer *out, const tr_type *tuple) {
    size_t count = tuple->field_count,
           shown = count > MOST_FIELDS_LISTED ? MOST_FIELDS_LISTED : count;
    tr_buffer_puts(out, count == 1 ? "The only field is " : "The fields are ");
    for (size_t i = 0; i < shown; i++) {
        if (i) tr_buffer_puts(out, i + 1 == count ? " and " : ", ");
        if (tuple->fields[i].name) tr_buffer_puts(out, tuple->fields[i].name);
        else tr_buffer_printf(out, "$%zu", i);
    }
    if (shown < count) tr_buffer_printf(out, " and %zu more", count - shown);
    tr_buffer_put(out, '.');
}

static const char *path_through_bag(tr_checker *checker, const tr_type *tuple, const char *name) {
    for (size_t i = 0; i < tuple->field_count; i++) {
        const tr_field *field = &tuple->fields[i];
        const tr_type *inner = field->type->kind == TR_BAG ? field->type->element : field->type;
        if (field->name && tr_find_field(inner, name) >= 0)
            return tr_arena_printf(checker->arena, "%s.%s", field->name, name);
    }
    return NULL;
}

static const char *missing_field_hint(tr_checker *checker, const tr_frame *frame,
                                      const char *name) {
    const tr_type *tuple = frame->row->type;
    if (tr_is_open_tuple(tuple))
        return "it has no schema: use a position such as $0, or name the fields with AS";
    if (checker->diagnostics->error_count >= MOST_HINTS) return NULL; /* each is a search */
    tr_near_miss search = {.wanted = name};
    for (size_t i = 0; i < tuple->field_count; i++) {
        if (!tuple->fields[i].name) continue;
        tr_near_miss_offer(&search, tuple->fields[i].name);
        tr_near_miss_offer(&search, tr_unprefixed(tuple->fields[i].name));
    }
    TR_EACH (local, frame->locals) tr_near_miss_offer(&search, local->alias);
    const char *meant = path_through_bag(checker, tuple, name);
    tr_buffer hint = {.arena = checker->arena};
    if (meant || search.best)
        tr_buffer_printf(&hint, "%s ", tr_did_you_mean(checker, meant ? meant : search.best));
    list_fields(&hint, tuple);
    return tr_buffer_string(&hint);
}

static const char *ambiguity_hint(tr_checker *checker, const tr_type *tuple, const char *name) {
    tr_buffer hint = {.arena = checker->arena};
    for (size_t i = 0; i < tuple->field_count; i++) {
        const char *full = tuple->fields[i].name;
        if (full && (strcmp(full, name) == 0 || tr_is_prefixed(full, name)))
            tr_buffer_printf(&hint, "%s%s ($%zu)", hint.size ? " or " : "write ", full, i);
    }
    return tr_buffer_string(&hint);
}

/* The position that a name or a position means in the frame's row; negative after a mistake. */
static ptrdiff_t find_position(tr_checker *checker, const tr_frame *frame, const tr_ast_expr *ast) {
    if (!frame->row) {
        tr_reject(checker, ast->span, "use a constant, or a field of a one-row relation: total.n",
                  "there is no row here to take a field from");
        return -1;
    }
    const tr_type *tuple = frame->row->type;
    if (tr_is_unknown(tuple)) return -1;
    if (ast->kind == TR_AST_POSITION) {
        if (tr_is_open_tuple(tuple) || ast->position < tuple->field_count)
            return (ptrdiff_t)ast->position;
        tr_buffer hint = {.arena = checker->arena};
        tr_buffer_puts(&hint, "positions count from $0. ");
        list_fields(&hint, tuple);
        tr_reject(checker, ast->span, tr_buffer_string(&hint), "%s has no field $%zu", frame->owner,
                  ast->position);
        return -1;
    }
    ptrdiff_t position = tr_find_field(tuple, ast->name);
    if (position == TR_AMBIGUOUS_FIELD)
        tr_reject(checker, ast->span, ambiguity_hint(checker, tuple, ast->name),
                  "%s has more than one field called '%s'", frame->owner, ast->name);
    else if (position == TR_NO_FIELD)
        tr_reject(checker, ast->span, missing_field_hint(checker, frame, ast->name),
                  "%s has no field '%s'", frame->owner, ast->name);
    return position;
}

tr_named tr_check_field(tr_checker *checker, const tr_frame *frame, const tr_ast_expr *reference) {
    ptrdiff_t position = find_position(checker, frame, reference);
    if (position < 0) return (tr_named){.expr = tr_unknown_expr(checker), .name = reference->name};
    return tr_field_at(checker, frame->row, (size_t)position, reference->span);
}

static const tr_named *find_local(const tr_frame *frame, const char *name) {
    return tr_name_find(&frame->latest_locals, tr_text_of(name));
}

static bool has_field(const tr_frame *frame, const char *name) {
    return frame->row && (tr_is_unknown(frame->row->type) ||
                          tr_find_field(frame->row->type, name) != TR_NO_FIELD);
}

static const tr_frame *frame_with(const tr_frame *frame, const char *name) {
    while (frame && !find_local(frame, name) && !has_field(frame, name)) frame = frame->outer;
    return frame;
}

tr_named tr_check_name(tr_checker *checker, const tr_frame *frame, const tr_ast_expr *name) {
    /* As in Pig, an alias of a plain value hides a field of a nested operator's bag. */
    const tr_named *local = frame->outer ? find_local(frame->outer, name->name) : NULL;
    if (local && local->expr->type->kind != TR_BAG) return *local;

    const tr_frame *home = frame_with(frame, name->name);
    if (home && (local = find_local(home, name->name))) return *local;
    if (home || !tr_scope_find(&checker->scope, name->name))
        return tr_check_field(checker, home ? home : frame, name);
    const char *hint = tr_arena_printf(
        checker->arena, "GROUP it to get a bag; or, if it has one row, name a field: %s.$0",
        name->name);
    return (tr_named){.expr = tr_reject(checker, name->span, hint,
                                        "'%s' is a relation, and not a field here", name->name)};
}

const tr_expr *tr_check_scalar(tr_checker *checker, const tr_frame *frame,
                               const tr_ast_expr *name) {
    if (name->kind != TR_AST_NAME || frame_with(frame, name->name)) return NULL;
    const tr_alias *alias = tr_scope_find(&checker->scope, name->name);
    if (!alias) return NULL;
    TR_PUSH(checker->arena, &checker->scalars, alias->relation);
    return TR_EXPR(checker->arena, TR_EXPR_SCALAR, alias->relation->type, name->span,
                   .relation = alias->relation);
}

void tr_check_range(tr_checker *checker, const tr_frame *frame, const tr_ast_expr *range,
                    tr_named_list *out) {
    const tr_ast_expr *from = range->kind == TR_AST_RANGE ? range->args.items[0] : NULL;
    const tr_ast_expr *to = range->kind == TR_AST_RANGE ? range->args.items[1] : NULL;
    const tr_ast_expr start = {TR_AST_POSITION, range->span, .position = 0};
    ptrdiff_t first = find_position(checker, frame, from ? from : &start);
    ptrdiff_t last = to && first >= 0 ? find_position(checker, frame, to) : first;
    if (last >= 0 && (last < first || last - first >= WIDEST_RANGE)) {
        tr_reject(checker, range->span, NULL,
                  last < first ? "the range ends before it starts"
                               : "the range is wider than the limit of 100,000 fields");
        last = -1;
    }
    if (last < 0) {
        TR_PUSH(checker->arena, out, (tr_named){.expr = tr_unknown_expr(checker), .spread = true});
    } else if (!to && tr_is_open_tuple(frame->row->type)) {
        const tr_expr *rest = TR_EXPR(checker->arena, TR_EXPR_SLICE, frame->row->type, range->span,
                                      TR_ARGS(frame->row), .index = (size_t)first);
        TR_PUSH(checker->arena, out, (tr_named){.expr = first ? rest : frame->row, .spread = true});
    } else {
        size_t end = to ? (size_t)last + 1 : frame->row->type->field_count;
        for (size_t i = (size_t)first; i < end; i++)
            TR_PUSH(checker->arena, out, tr_field_at(checker, frame->row, i, range->span));
    }
}
