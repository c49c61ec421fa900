#include "base/utf8.h"
#include "catalog/sql/record.h"
#include "catalog/sql/row.h"
#include "catalog/sql/scores.h"

enum { MODEL, RECORD, CLASS };
enum { WHOLE_SCORE, NUMBER, LABEL, PROBABILITY };

static tr_value text_value(const char *text) { return tr_chararray(tr_text_of(text)); }

static tr_status prediction(tr_routine_call *call, const tr_scored *run, tr_results *out) {
    bool as_text = call->overload->routine->variant == LABEL;
    bool predicts = tr_has_prediction(run->info);
    if (!predicts || (!as_text && run->scores.columns[0].texts)) {
        tr_error_set(call->err, predicts ? "the model predicts a label, not a number"
                                         : "the model has outputs, but no prediction");
        tr_error_hint(call->err, "use %s", predicts ? "pmml_classify or pmml_score" : "pmml_score");
        return TR_INVALID;
    }
    *out = as_text ? tr_output_texts(run, 0) : tr_output_numbers(run, 0);
    return TR_OK;
}

static tr_status probability(tr_routine_call *call, const tr_scored *run, tr_text wanted,
                             tr_results *out) {
    for (size_t i = 0; i < run->info->output_count; i++) {
        const tr_pmml_output *output = &run->info->outputs[i];
        if (output->role != TR_PMML_PROBABILITY || !tr_text_equal(tr_text_of(output->name), wanted))
            continue;
        *out = tr_output_numbers(run, i);
        return TR_OK;
    }
    tr_error_set(call->err, "the model has no probability for the class '%.*s'",
                 TR_TEXT_ARGS(tr_excerpt(wanted)));
    tr_error_hint(call->err, "pmml_describe(model).classes lists those that it has");
    return TR_INVALID;
}

static tr_status check_model(const tr_pmml_info *info, bool verify, tr_error *err) {
    if (info->reads_other_rows && strcmp(info->kind, "AssociationModel") != 0) {
        tr_error_set(
            err, "the model reads other rows, by a Lag or an Aggregate, and SQL passes each alone");
        tr_error_hint(err, "COPY the rows to a file, and use 'trotter score'");
        return TR_UNSUPPORTED;
    }
    if (!verify || !info->verification_failure) return TR_OK;
    tr_error_set(err, "%s", info->verification_failure);
    tr_error_hint(err, "to score with it anyway, pass false as one more argument");
    return TR_CORRUPT;
}

/* These rows differ in their records alone. `given` holds the other arguments. */
static tr_status score_run(tr_routine_call *call, const tr_value *given, const tr_column *records,
                           size_t first, size_t rows, tr_results *out) {
    tr_value verify = given[call->overload->count - 1];
    tr_model_use *use;
    TR_TRY(tr_model_use_of(call, given[MODEL], &use));
    TR_TRY(check_model(use->info, verify.boolean, call->err));
    const tr_pmml_column *inputs;
    tr_scored run = {.arena = call->arena, .info = use->info, .rows = rows};
    TR_TRY(tr_record_inputs(call, use, records, first, rows, &inputs));
    TR_TRY(tr_pmml_score(use->scorer, inputs, rows, &run.scores, call->err));
    switch (call->overload->routine->variant) {
    case WHOLE_SCORE: *out = tr_whole_scores(&run); return TR_OK;
    case PROBABILITY: return probability(call, &run, tr_value_text(given[CLASS]), out);
    default: return prediction(call, &run, out);
    }
}

static tr_status score(tr_routine_call *call, const tr_arguments *args, tr_result_sink sink) {
    const tr_column *records = &args->columns[RECORD];
    tr_column shared[TR_MOST_PARAMETERS] = {args->columns[MODEL]};
    for (size_t i = RECORD + 1; i < args->count; i++) shared[i - 1] = args->columns[i];
    tr_arguments settings = {shared, args->count - 1, args->rows};
    for (size_t row = 0, end; row < args->rows; row = end) {
        end = tr_end_of_run(&settings, row, 0, settings.count);
        tr_value given[TR_MOST_PARAMETERS] = {tr_argument_at(call, args, MODEL, row)};
        /* A record with no fields is a bare NULL. */
        bool is_null = tr_is_null(given[MODEL]) || !records->type->field_count ||
                       !tr_row_arguments(call, args, row, RECORD + 1, given);
        tr_results results;
        if (!is_null) TR_TRY(score_run(call, given, records, row, end - row, &results));
        sink.put(sink.target, row, end - row, is_null ? NULL : &results);
    }
    for (size_t row = 0; records->valid && row < args->rows; row++)
        if (!tr_is_valid(records->valid, row)) sink.put(sink.target, row, 1, NULL);
    return TR_OK;
}

static tr_value describe_inputs(tr_arena *arena, const tr_pmml_info *info) {
    tr_value list, *fields = tr_new_struct_list(arena, info->input_count, 3, &list);
    for (size_t i = 0; i < info->input_count; i++) {
        *fields++ = text_value(info->inputs[i].name);
        *fields++ = text_value(info->inputs[i].type_name);
        *fields++ = tr_boolean(info->inputs[i].usage == TR_PMML_ACTIVE);
    }
    return list;
}

static tr_value names_with_role(tr_arena *arena, const tr_pmml_info *info, tr_pmml_role role) {
    TR_LIST(tr_value) names = {0};
    for (size_t i = 0; i < info->output_count; i++)
        if (info->outputs[i].role == role)
            TR_PUSH(arena, &names, text_value(info->outputs[i].name));
    return tr_bag(names.items, names.count);
}

static tr_status describe(tr_routine_call *call, const tr_value *args, tr_value *out) {
    tr_model_use *use;
    TR_TRY(tr_model_use_of(call, args[MODEL], &use));
    const tr_pmml_info *info = use->info;
    tr_value fields[] = {text_value(info->kind),
                         text_value(info->function),
                         describe_inputs(call->arena, info),
                         names_with_role(call->arena, info, TR_PMML_TARGET),
                         names_with_role(call->arena, info, TR_PMML_PROBABILITY),
                         names_with_role(call->arena, info, TR_PMML_OUTPUT_FIELD)};
    *out = tr_value_copy(call->arena, tr_tuple(fields, TR_COUNT(fields)));
    return TR_OK;
}

#define SIGNATURES(REST) \
    { "(model VARCHAR" REST, "(model BLOB" REST }
#define OF_A_ROW ", row RECORD, verify BOOLEAN = true) -> "

static const tr_routine rows[] = {
    {.name = "pmml_score",
     .summary = "Scores a row with a PMML model, which is a file's path or its contents. The row's "
                "fields are matched to the model's inputs by name. A row with an invalid value "
                "gets NULLs and the reason in error. Unless verify is false, a model that fails "
                "its own ModelVerification is refused.",
     .signatures = SIGNATURES(OF_A_ROW TR_WHOLE_SCORE_TYPE),
     .example = {"SELECT pmml_score('churn.pmml', {calls: 5, plan: 'basic'}).probabilities['yes']",
                 "0.75"},
     .call_columns = score,
     .close = tr_close_model_uses},
    {.name = "pmml_predict",
     .summary = "The value alone, for a model that predicts a number.",
     .signatures = SIGNATURES(OF_A_ROW "DOUBLE"),
     .example = {"SELECT pmml_predict('fare.pmml', {miles: 4})", "13.0"},
     .call_columns = score,
     .close = tr_close_model_uses,
     .variant = NUMBER},
    {.name = "pmml_classify",
     .summary = "The label alone: the predicted class or cluster.",
     .signatures = SIGNATURES(OF_A_ROW "VARCHAR"),
     .example = {"SELECT pmml_classify('churn.pmml', {calls: 5, plan: 'basic'})", "yes"},
     .call_columns = score,
     .close = tr_close_model_uses,
     .variant = LABEL},
    {.name = "pmml_probability",
     .summary = "One class's probability alone.",
     .signatures = SIGNATURES(", row RECORD, class VARCHAR, verify BOOLEAN = true) -> DOUBLE"),
     .example = {"SELECT pmml_probability('churn.pmml', {calls: 1, plan: 'plus'}, 'yes')", "0.125"},
     .call_columns = score,
     .close = tr_close_model_uses,
     .variant = PROBABILITY},
    {.name = "pmml_describe",
     .summary = "What a model is, takes and gives.",
     .signatures = SIGNATURES(") -> STRUCT(kind VARCHAR, function VARCHAR, inputs STRUCT(name "
                              "VARCHAR, type VARCHAR, required BOOLEAN)[], targets VARCHAR[], "
                              "classes VARCHAR[], outputs VARCHAR[])"),
     .example = {"SELECT pmml_describe('churn.pmml').classes", "[no, yes]"},
     .call = describe,
     .close = tr_close_model_uses},
};

const tr_routine_family tr_pmml_routines = {"SQL: PMML", rows, TR_COUNT(rows)};
