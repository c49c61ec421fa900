#include "engine/largest_group.h"

#include "catalog/catalog.h"
#include "value/text_form.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct search {
    tr_engine *engine;
    tr_held_bags bags;
    tr_arena arena;
    int64_t rows;
    size_t input;
    char key[100];
} search;

/* FOREACH group GENERATE $0, COUNT_STAR($1), COUNT_STAR($2)... */
static const tr_relation *sizes_of(tr_arena *arena, const tr_relation *group) {
    const tr_function *count = tr_catalog_find("COUNT_STAR");
    const tr_binding *binding =
        TR_NEW(arena, tr_binding, count, "COUNT_STAR", .arg_count = 1, .sql = count->sql);
    const tr_variable *row = TR_NEW(arena, tr_variable, .type = group->type);
    tr_exprs fields = {0};
    for (size_t i = 0; i < group->type->field_count; i++) {
        const tr_expr *field = tr_expr_field(arena, tr_expr_variable(arena, row), i);
        if (i)
            field = TR_EXPR(arena, TR_EXPR_CALL, tr_type_of(TR_LONG), TR_ARGS(field),
                            .binding = binding);
        TR_PUSH(arena, &fields, field);
    }
    tr_relation *sizes = TR_NEW(arena, tr_relation, TR_FOREACH, group->number + 1,
                                .expr = tr_expr_tuple(arena, fields.items, fields.count));
    sizes->type = sizes->expr->type;
    TR_PUSH(arena, &sizes->inputs, (tr_plan_input){group, .row = row});
    return sizes;
}

static tr_status take(void *context, tr_arena *scratch, const tr_column *columns, size_t count,
                      size_t rows, tr_error *err) {
    (void)err;
    search *self = context;
    for (size_t i = 1; i < count; i++) {
        bool is_held = (self->bags.inputs >> ((i - 1) % 64)) & 1;
        if (!is_held) continue;
        for (size_t row = 0; row < rows; row++) {
            int64_t size = tr_column_get(&columns[i], row).integer;
            if (size <= self->rows) continue;
            self->rows = size;
            self->input = i;
            tr_text key = tr_value_to_text(scratch, tr_column_get(columns, row));
            snprintf(self->key, sizeof self->key, "%.*s", TR_TEXT_ARGS(key));
        }
    }
    return TR_OK;
}

static tr_status count_bags(void *context, tr_error *err) {
    (void)err;
    search *self = context;
    tr_goal goal = {.relation = sizes_of(&self->arena, self->bags.group)};
    return tr_run_quietly(self->engine, (tr_goals){&goal, 1, 1}, (tr_row_taker){take, self});
}

void tr_blame_largest_group(tr_engine *engine, tr_held_bags bags, tr_failure *failure) {
    search self = {.engine = engine, .bags = bags};
    tr_status status = tr_arena_guard(&self.arena, count_bags, &self, NULL);
    tr_arena_release(&self.arena);
    if (status != TR_OK || self.rows <= 1) return;
    const tr_relation *group = bags.group;
    const char *bag = group->type->fields[self.input].name;
    failure->span = group->span;
    tr_error_set(&failure->error,
                 "the bags of '%s'%s%s%s do not fit in memory; the largest has %" PRId64
                 " tuples, for the key '%s'",
                 bag ? bag : "", group->alias ? " in '" : "", group->alias ? group->alias : "",
                 group->alias ? "'" : "", self.rows, self.key);
    tr_error_hint(&failure->error,
                  "up to 2,048 are made at once: project fewer fields, filter a huge key out, or "
                  "raise --memory-limit. COUNT, SUM and their kind need no bag");
}
