/* trotter score: the flags, and the order of the work. */
#include "cli/console.h"
#include "cli/score/score.h"
#include "cli/subcommand.h"

static const char synopsis[] =
    "Usage: trotter score [options] MODEL [FILE]\n"
    "\n"
    "Scores each row of FILE (CSV, Parquet or JSON lines; - is standard input) with a PMML model,\n"
    "and writes the results in the same order. Without FILE, describes the model.\n";

/* False if the command should end with `*exit_status`. */
static bool read_request(tr_arena *arena, char **arguments, score_request *request,
                         int *exit_status) {
    const tr_option options[] = {
        {"-o, --output", "FILE", "Write to FILE: .csv, .tsv, .parquet or .jsonl",
         .value = &request->output_path},
        {"--keep", "COLUMNS", "Carry input columns along: names with commas between, or '*'",
         .values = &request->keep},
        {"--probabilities", NULL, "Add each class's probability, even if the model declares none",
         .flag = &request->probabilities},
        tr_decimal_option(&request->input.mark),
        {0},
    };
    tr_strings operands = {0};
    if (!tr_read_options(arena, (tr_usage){synopsis, NULL, options, &request->resources}, arguments,
                         &operands, exit_status))
        return false;
    if (operands.count < 1 || operands.count > 2) {
        *exit_status = tr_usage_error("see 'trotter score --help'",
                                      "score takes a model, and at most one file");
    } else if (operands.count == 1 && (request->output_path || request->keep.count)) {
        *exit_status = tr_usage_error("name it after the model; - is standard input",
                                      "there is no file to score");
    } else {
        request->model_path = operands.items[0];
        request->input.path = operands.count > 1 ? operands.items[1] : NULL;
        return true;
    }
    return false;
}

static tr_status open_table(scoring *job, tr_error *err) {
    tr_table_options *options = tr_arena_copy(job->arena, &job->request->input, sizeof *options);
    const char **names = TR_NEW_ARRAY(job->arena, const char *, job->info->input_count);
    for (size_t i = 0; i < job->info->input_count; i++) {
        const tr_pmml_input *input = &job->info->inputs[i];
        if (input->usage != TR_PMML_OPTIONAL) names[options->expected_count++] = input->name;
    }
    options->expected_names = names;
    options->keeps_empty_rows = true;
    options->many_passes = job->info->reads_other_rows;
    return tr_table_open(options, &job->table, err);
}

static tr_status score_file(scoring *job, tr_error *err) {
    job->workers = TR_NEW_ARRAY(job->arena, score_worker, job->request->resources.threads);
    for (size_t i = 0; i < job->request->resources.threads; i++) {
        job->workers[i].tallies = TR_NEW_ARRAY(job->arena, fault_tally, job->info->fault_count);
        TR_TRY(tr_pmml_scorer_open(job->model, &job->workers[i].scorer, err));
    }
    TR_TRY(open_table(job, err));
    TR_TRY(tr_score_find_columns(job, err));
    TR_TRY(tr_score_open_output(job, err));
    TR_TRY(tr_score_table(job, err));
    TR_TRY(tr_score_report(job, err));
    return tr_table_output_commit(job->output, err);
}

static tr_status run(void *context, tr_error *err) {
    scoring *job = context;
    TR_TRY(tr_pmml_load(job->request->model_path, &job->model, err));
    job->info = tr_pmml_describe(job->model);
    const char *path = job->request->model_path, *failure = job->info->verification_failure;
    if (!job->request->input.path) {
        tr_score_describe(job->arena, job->info, job->request->probabilities);
        return failure ? tr_fail(err, TR_CORRUPT, "%s: %s", path, failure) : TR_OK;
    }
    if (failure) fprintf(stderr, "trotter: warning: %s: %s\n", path, failure);
    return score_file(job, err);
}

int tr_score_subcommand(tr_arena *arena, char **arguments) {
    score_request request = {0};
    int exit_status = TR_EXIT_OK;
    if (!read_request(arena, arguments, &request, &exit_status)) return exit_status;
    scoring job = {.arena = arena, .request = &request};
    tr_error error;
    tr_status status = tr_run_table_command(arena, &request.resources, run, &job, &error);
    if (job.output) tr_table_output_close(job.output);
    if (job.table) tr_table_close(job.table);
    for (size_t i = 0; job.workers && i < request.resources.threads; i++)
        tr_pmml_scorer_close(job.workers[i].scorer);
    tr_pmml_free(job.model);
    return status == TR_OK ? TR_EXIT_OK : tr_print_error(&error);
}
