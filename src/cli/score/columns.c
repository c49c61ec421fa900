/* Which columns are read and written. */
#include "cli/score/score.h"

static tr_status find_inputs(scoring *job, tr_error *err) {
    tr_indices numeric = {0};
    job->sources = TR_NEW_ARRAY(job->arena, size_t, job->info->input_count);
    for (size_t i = 0; i < job->info->input_count; i++) {
        const tr_pmml_input *input = &job->info->inputs[i];
        tr_status status = tr_table_find(job->table, input->name, &job->sources[i], err);
        if (status != TR_OK && input->usage != TR_PMML_OPTIONAL) return status;
        if (status != TR_OK) job->sources[i] = TR_NO_COLUMN;
        else if (tr_score_is_numeric(input->type)) TR_PUSH(job->arena, &numeric, job->sources[i]);
    }
    return tr_table_settle_marks(job->table, numeric.items, numeric.count, err);
}

static void keep_column(scoring *job, size_t column) {
    TR_EACH (earlier, job->kept)
        if (*earlier == column) return;
    TR_PUSH(job->arena, &job->kept, column);
}

static tr_status keep_named(scoring *job, const char *names, tr_error *err) {
    tr_indices named = {0};
    if (strcmp(names, "*") != 0)
        TR_TRY(tr_find_columns(job->arena, job->table, names, &named, err));
    else
        for (size_t i = 0; i < job->table->column_count; i++) TR_PUSH(job->arena, &named, i);
    TR_EACH (column, named) keep_column(job, *column);
    return TR_OK;
}

/* A column is needed as text if it is carried along, or if an input of another type reads it. */
static void skip_text_of_doubles(scoring *job) {
    for (size_t column = 0; column < job->table->column_count; column++) {
        tr_table_column *each = &job->table->columns[column];
        each->as_doubles = each->type && strcmp(each->type, "DOUBLE") == 0;
    }
    for (size_t i = 0; i < job->info->input_count; i++)
        if (job->sources[i] != TR_NO_COLUMN && !tr_score_is_numeric(job->info->inputs[i].type))
            job->table->columns[job->sources[i]].as_doubles = false;
    TR_EACH (column, job->kept) job->table->columns[*column].as_doubles = false;
}

tr_status tr_score_find_columns(scoring *job, tr_error *err) {
    TR_TRY(find_inputs(job, err));
    TR_EACH (names, job->request->keep) TR_TRY(keep_named(job, *names, err));
    skip_text_of_doubles(job);
    return TR_OK;
}

static bool is_output_field(const tr_pmml_info *info, const char *name) {
    for (size_t i = 0; i < info->output_count; i++)
        if (info->outputs[i].role == TR_PMML_OUTPUT_FIELD &&
            strcmp(info->outputs[i].name, name) == 0)
            return true;
    return false;
}

bool tr_score_writes(tr_arena *arena, const tr_pmml_info *info, size_t output, bool probabilities,
                     const char **name) {
    const tr_pmml_output *column = &info->outputs[output];
    bool is_probability = column->role == TR_PMML_PROBABILITY;
    *name = is_probability ? tr_arena_printf(arena, "probability(%s)", column->name) : column->name;
    if (column->role == TR_PMML_OUTPUT_FIELD) return true;
    return (probabilities || !is_probability) && !is_output_field(info, *name);
}

static bool has_name(const tr_table_column *columns, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (columns[i].name && strcmp(columns[i].name, name) == 0) return true;
    return false;
}

tr_status tr_score_open_output(scoring *job, tr_error *err) {
    static const char *const sql_types[TR_PMML_TEMPORAL + 1] = {[TR_PMML_INTEGER] = "BIGINT",
                                                                [TR_PMML_FLOAT] = "DOUBLE",
                                                                [TR_PMML_DOUBLE] = "DOUBLE",
                                                                [TR_PMML_BOOLEAN] = "BOOLEAN"};
    size_t count = job->kept.count;
    tr_table_column *columns =
        TR_NEW_ARRAY(job->arena, tr_table_column, count + job->info->output_count);
    for (size_t i = 0; i < job->info->output_count; i++) {
        const char *name;
        if (!tr_score_writes(job->arena, job->info, i, job->request->probabilities, &name))
            continue;
        columns[count++] = (tr_table_column){name, .type = sql_types[job->info->outputs[i].type]};
        TR_PUSH(job->arena, &job->written, i);
    }
    for (size_t i = 0; i < job->kept.count; i++) {
        tr_table_column kept = job->table->columns[job->kept.items[i]];
        while (has_name(columns, count, kept.name))
            kept.name = tr_arena_printf(job->arena, "%s_input", kept.name);
        columns[i] = kept;
    }
    return tr_table_output_open(job->request->output_path, job->request->input.path, columns, count,
                                &job->output, err);
}
