/* `trotter anomalies FILE` */
#include "cli/anomalies/results.h"
#include "cli/console.h"
#include "cli/subcommand.h"
#include "storage/staged_file.h"

#include <unistd.h>

typedef struct run {
    tr_analysis analysis;
    tr_table_options reading;
    tr_table_output *rows;
    tr_staged_file report;
} run;

static tr_status write_report(run *self, tr_error *err) {
    const tr_text page = tr_report_page(&self->analysis);
    TR_TRY(tr_write_all(self->report.descriptor, self->report.name, page, err));
    return tr_staged_commit(&self->report, err);
}

/** A terminal gets the summary in place of thousands of rows. */
static tr_status present(run *self, tr_error *err) {
    tr_analysis *analysis = &self->analysis;
    const tr_anomaly_request *request = &analysis->request;
    const bool on_terminal = isatty(STDOUT_FILENO), writes_rows = request->output || !on_terminal;
    if (writes_rows && !self->rows) TR_TRY(tr_open_results(analysis, &self->rows, err));
    if (request->report) TR_TRY(write_report(self, err));
    if (writes_rows) TR_TRY(tr_write_results(analysis, self->rows, err));
    tr_print_findings(analysis);
    if (on_terminal) tr_print_ranking(analysis, stdout);
    else if (request->summary || isatty(STDERR_FILENO)) tr_print_ranking(analysis, stderr);
    if (!writes_rows) puts("\nFor every row's expected value and score, add -o FILE or a pipe.");
    return TR_OK;
}

/** Files are opened early, so that a bad path costs no waiting. */
static tr_status analyse(void *context, tr_error *err) {
    run *self = context;
    tr_analysis *analysis = &self->analysis;
    const tr_anomaly_request *request = &analysis->request;
    self->reading =
        (tr_table_options){.path = request->path, .mark = request->mark, .many_passes = true};
    TR_TRY(tr_table_open(&self->reading, &analysis->table, err));
    TR_TRY(tr_choose_roles(analysis, err));
    if (request->report) TR_TRY(tr_staged_open(&self->report, request->report, request->path, err));
    if (request->output) TR_TRY(tr_open_results(analysis, &self->rows, err));
    TR_TRY(tr_load_rows(analysis, err));
    TR_TRY(tr_judge_series(analysis, err));
    tr_rank_series(analysis);
    return present(self, err);
}

/** A nightly job must not take a run that judged nothing for a clean one. */
static int exit_status_of(const tr_analysis *analysis) {
    if (!analysis->request.fails_on_anomaly) return TR_EXIT_OK;
    return analysis->anomalies      ? TR_EXIT_ANOMALY
           : analysis->ranked.count ? TR_EXIT_OK
                                    : TR_EXIT_FAILED;
}

int tr_anomalies_subcommand(tr_arena *arena, char **arguments) {
    run self = {.analysis.arena = arena, .report.descriptor = -1};
    int exit_status;
    if (!tr_read_anomaly_request(arena, arguments, &self.analysis.request, &exit_status))
        return exit_status;
    tr_error err;
    const tr_status status =
        tr_run_table_command(arena, &self.analysis.request.resources, analyse, &self, &err);
    tr_staged_close(&self.report);
    tr_table_output_close(self.rows);
    tr_table_close(self.analysis.table);
    return status == TR_OK ? exit_status_of(&self.analysis) : tr_print_error(&err);
}
