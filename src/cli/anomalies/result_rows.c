/* Writes each input row with its expected value, score and verdict. */
#include "cli/anomalies/results.h"

#include <math.h>

typedef TR_LIST(tr_table_column) column_list;

static void add_result_column(tr_arena *arena, column_list *columns, const char *name,
                              const char *type) {
    TR_EACH (other, *columns)
        if (tr_cell_alike(tr_text_of(other->name), tr_text_of(name)))
            other->name = tr_arena_printf(arena, "input_%s", other->name);
    TR_PUSH(arena, columns, (tr_table_column){.name = name, .type = type});
}

tr_status tr_open_results(const tr_analysis *analysis, tr_table_output **out, tr_error *err) {
    tr_arena *arena = analysis->arena;
    const tr_table *table = analysis->table;
    const bool several = analysis->roles.values.count > 1;
    column_list columns = {0};
    for (size_t i = 0; i < table->column_count; i++) TR_PUSH(arena, &columns, table->columns[i]);
    TR_EACH (value, analysis->roles.values) {
        const tr_text name = tr_cell_trim(tr_text_of(table->columns[*value].name));
        const char *prefix = several ? tr_arena_printf(arena, "%.*s_", TR_TEXT_ARGS(name)) : "";
        add_result_column(arena, &columns, tr_arena_printf(arena, "%sexpected", prefix), "DOUBLE");
        add_result_column(arena, &columns, tr_arena_printf(arena, "%sscore", prefix), "DOUBLE");
        add_result_column(arena, &columns, tr_arena_printf(arena, "%sanomaly", prefix), "BOOLEAN");
    }
    if (several) add_result_column(arena, &columns, "anomaly", "BOOLEAN");
    return tr_table_output_open(analysis->request.output, analysis->request.path, columns.items,
                                columns.count, out, err);
}

/** What was not judged is not known to be clean. */
static void add_verdict(tr_rows *out, bool anomaly, bool judged) {
    if (anomaly || judged) tr_rows_boolean(out, anomaly);
    else tr_rows_null(out);
}

static void add_results(const tr_analysis *analysis, size_t row, tr_rows *out) {
    bool any_anomaly = false, all_judged = true;
    for (size_t i = 0; i < analysis->roles.values.count; i++) {
        const double expected = analysis->measures[i].expected[row],
                     score = analysis->measures[i].scores[row];
        tr_rows_number(out, expected);
        tr_rows_number(out, score);
        add_verdict(out, tr_is_anomaly(score), !isnan(expected));
        any_anomaly |= tr_is_anomaly(score);
        all_judged &= !isnan(expected);
    }
    if (analysis->roles.values.count > 1) add_verdict(out, any_anomaly, all_judged);
}

static tr_status write_batch(void *context, size_t thread, const tr_batch *batch, tr_rows *out,
                             tr_error *err) {
    (void)thread;
    const tr_analysis *analysis = context;
    size_t first;
    TR_TRY(tr_first_row_of(analysis, batch, &first, err));
    for (size_t row = 0; row < batch->rows; row++) {
        if (!tr_is_reported(analysis, first + row)) continue;
        for (size_t column = 0; column < batch->width; column++)
            tr_rows_text(out, tr_batch_cell(batch, row, column));
        add_results(analysis, first + row, out);
        tr_rows_end(out);
    }
    return TR_OK;
}

tr_status tr_write_results(tr_analysis *analysis, tr_table_output *output, tr_error *err) {
    const tr_table_job job = {analysis->request.resources.threads, write_batch, analysis,
                              tr_table_output_sink(output)};
    TR_TRY(tr_table_run(analysis->table, &job, err));
    return tr_table_output_commit(output, err);
}
