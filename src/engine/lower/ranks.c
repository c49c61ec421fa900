/* Numbering rows, for RANK and a nested LIMIT. DuckDB's windows hold the rows that they sort, so
 * long rows are numbered by a sorted scan instead. */
#include "engine/lower/lower.h"

typedef struct counts {
    int64_t rows, place;
} counts;

static tr_status number_rows(tr_call *call, void *state, const tr_value *firsts, const bool *starts,
                             size_t count, tr_value *out) {
    (void)firsts;
    const tr_ranking ranking = *(const tr_ranking *)call->binding->settings;
    counts *so_far = state;
    for (size_t i = 0; i < count; i++) {
        so_far->rows++;
        if (ranking == TR_ROW_NUMBER) so_far->place = starts[i] ? 1 : so_far->place + 1;
        else if (starts[i])
            so_far->place = ranking == TR_DENSE_RANK ? so_far->place + 1 : so_far->rows;
        out[i] = tr_long(so_far->place);
    }
    return TR_OK;
}

static const tr_expr *rank_by_scan(tr_program *program, tr_flow *flow, tr_ranking ranking,
                                   tr_exprs partition, tr_order order, tr_span span) {
    static const tr_scan scan = {.state_size = sizeof(counts), .step = number_rows};
    static const tr_function function = {.scan = &scan};
    const tr_binding *binding =
        TR_NEW(program->arena, tr_binding, .function = &function, .name = "rank",
               .settings = tr_arena_copy(program->arena, &ranking, sizeof ranking));
    tr_order whole = tr_order_then(program, tr_shuffle_order(program, partition), order);
    size_t key_count = ranking == TR_ROW_NUMBER ? partition.count : whole.count;
    flow->step = tr_new_sorted_scan(program, flow->step, tr_call_on_zero(program, binding, span),
                                    whole, key_count);
    return tr_scan_column(program, flow->step, 0, tr_type_of(TR_LONG));
}

static const tr_expr *rank_by_window(tr_program *program, tr_flow *flow, tr_ranking ranking,
                                     tr_exprs partition, tr_order order) {
    static const char *const functions[] = {
        [TR_ROW_NUMBER] = "row_number", [TR_SPARSE_RANK] = "rank", [TR_DENSE_RANK] = "dense_rank"};
    tr_buffer sql = {.arena = program->arena};
    tr_exprs args = {0};
    tr_buffer_printf(&sql, "%s() OVER (", functions[ranking]);
    TR_EACH (key, partition) {
        tr_buffer_printf(&sql, "%s{%zu}", args.count ? ", " : "PARTITION BY ", args.count);
        TR_PUSH(program->arena, &args, *key);
    }
    TR_EACH (key, order) {
        tr_buffer_printf(&sql, "%s{%zu} %s", key == order.items ? " ORDER BY " : ", ", args.count,
                         tr_direction_sql(key));
        TR_PUSH(program->arena, &args, key->key);
    }
    tr_buffer_put(&sql, ')');
    const tr_expr *column = tr_pin(
        program, flow,
        tr_sql(program, tr_type_of(TR_LONG), tr_buffer_string(&sql), args.items, args.count));
    tr_slot_of(column->variable)->computed = false; /* no filter passes a window */
    return column;
}

const tr_expr *tr_add_rank(tr_program *program, tr_flow *flow, tr_ranking ranking,
                           tr_exprs partition, tr_order order, tr_span span) {
    flow->split_count = 0;
    flow->reader = NULL;
    return program->long_rows ? rank_by_scan(program, flow, ranking, partition, order, span)
                              : rank_by_window(program, flow, ranking, partition, order);
}
