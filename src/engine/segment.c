#include "engine/segment.h"

#include "engine/largest_group.h"
#include "engine/parquet/parquet.h"
#include "engine/stream.h"
#include "storage/folder.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct segment {
    tr_engine *engine;
    tr_arena arena;
    tr_program program;
    tr_executor executor;
    tr_row_taker taker;
    bool quiet;
    TR_LIST(const char *) stream_folders;
    TR_LIST(const char *) drops; /* the SQL that removes the tables */
} segment;

static tr_error *blame(segment *self, tr_span span) {
    self->executor.failure.span = span;
    return &self->executor.failure.error;
}

static tr_status open_inputs(segment *self) {
    enum { BAG_BYTES_PER_BYTE = 8 };      /* generous, for a file may be compressed */
    enum { BYTES_PER_ROW_BYTE = 400000 }; /* that a thread of DuckDB's sort or hash table holds */
    tr_program *program = &self->program;
    uint64_t bytes = 0, row_bytes = 0, memory = tr_database_own_memory(&self->engine->database);
    TR_EACH (at, program->origins) {
        tr_origin *origin = *at;
        if (origin->relation->kind == TR_STREAM) continue;
        TR_TRY(tr_input_open(origin->dataset, self->engine->split_bytes, &origin->input,
                             blame(self, origin->relation->span)));
        origin->split_count = tr_input_split_count(origin->input);
        bytes += tr_input_bytes(origin->input);
        row_bytes += tr_input_bytes(origin->input) / tr_input_estimate_rows(origin->input);
    }
    program->frugal = bytes > memory / BAG_BYTES_PER_BYTE;
    program->long_rows =
        program->frugal && row_bytes > memory / program->threads / BYTES_PER_ROW_BYTE;
    return TR_OK;
}

static tr_status open_outputs(segment *self) {
    TR_EACH (goal, self->program.goals)
        if (goal->target)
            TR_TRY(tr_output_open(goal->target,
                                  goal->query->shuffled ? TR_REDUCE_PARTS : TR_MAP_PARTS,
                                  &goal->query->output, blame(self, goal->span)));
    return TR_OK;
}

static void close_output(tr_query *query) {
    tr_output_close(query->output);
    query->output = NULL;
}

static tr_status for_outputs(segment *self, tr_status (*step)(tr_output *, tr_error *)) {
    TR_EACH (goal, self->program.goals)
        if (goal->query->output) TR_TRY(step(goal->query->output, blame(self, goal->span)));
    return TR_OK;
}

/* All appear or none does, so that a failed run can simply be run again. */
static tr_status commit_outputs(segment *self) {
    const tr_database *database = &self->engine->database;
    if (!database->interrupted) TR_TRY(for_outputs(self, tr_output_seal));
    if (database->interrupted) return TR_INTERRUPTED;
    tr_status status = for_outputs(self, tr_output_commit);
    TR_EACH (goal, self->program.goals) {
        if (status != TR_OK && goal->query->output) tr_output_retract(goal->query->output);
        close_output(goal->query);
    }
    return status;
}

static uint64_t bytes_to_read(const tr_query *query) {
    uint64_t bytes = 0;
    TR_EACH (site, query->sites) {
        const tr_origin *origin = (*site)->kind == TR_SITE_SCAN ? (*site)->step->origin : NULL;
        if (origin && !origin->feed) bytes += tr_input_bytes(origin->input);
        if ((*site)->kind == TR_SITE_SORTED_SCAN) bytes += bytes_to_read((*site)->query);
    }
    return bytes;
}

static void publish_progress(segment *self, const tr_goal *goal) {
    tr_progress progress = {0};
    if (goal) {
        const char *alias = goal->relation->alias;
        snprintf(progress.task, sizeof progress.task, "%s %s", goal->target ? "STORE" : "DUMP",
                 alias ? alias : "");
        TR_EACH (query, self->program.queries) progress.bytes_total += bytes_to_read(*query);
    }
    pthread_mutex_lock(&self->engine->progress_lock);
    self->engine->running = goal ? &self->program : NULL;
    self->engine->progress = progress;
    pthread_mutex_unlock(&self->engine->progress_lock);
}

tr_progress tr_engine_progress(tr_engine *engine) {
    pthread_mutex_lock(&engine->progress_lock);
    tr_progress progress = engine->progress;
    if (engine->running)
        TR_EACH (origin, engine->running->origins)
            if (!(*origin)->feed) progress.bytes_read += tr_input_bytes_read((*origin)->input);
    pthread_mutex_unlock(&engine->progress_lock);
    return progress;
}

static tr_status run_stream(segment *self, tr_query *feed) {
    tr_origin *origin = feed->fed;
    tr_database *database = &self->engine->database;
    tr_error *err = blame(self, feed->span);
    tr_stream_files files;
    TR_TRY(tr_database_prepare(database, err));
    TR_TRY(tr_stream_prepare(&self->arena, database->scratch.folder, feed->number, &files, err));
    TR_PUSH(&self->arena, &self->stream_folders, files.folder);
    TR_TRY(tr_output_open_file(feed->target, files.input, &feed->output, err));
    TR_TRY(tr_execute(&self->executor, feed, (tr_row_taker){0}));
    close_output(feed);
    TR_TRY(tr_stream_run(&self->arena, &origin->relation->stream, &files, err));
    /* One split, as the plan has had to assume. */
    return tr_input_open_file(origin->dataset, files.output, INT64_MAX, &origin->input, err);
}

static tr_status run_preliminaries(segment *self) {
    TR_EACH (at, self->program.queries) {
        tr_query *query = *at;
        if (!query->wanted || query->kind == TR_QUERY_STORE || query->kind == TR_QUERY_FETCH)
            continue;
        if (query->kind == TR_QUERY_TABLE)
            TR_PUSH(&self->arena, &self->drops,
                    tr_arena_printf(&self->arena, "DROP TABLE IF EXISTS t%zu", query->number));
        if (query->fed) TR_TRY(run_stream(self, query));
        else TR_TRY(tr_execute(&self->executor, query, (tr_row_taker){0}));
    }
    return TR_OK;
}

typedef struct input_report {
    tr_engine *engine;
    tr_span span;
} input_report;

static void report_input_warning(void *context, const tr_error *warning) {
    const input_report *self = context;
    const tr_diagnostic diagnostic = {TR_WARNING, self->span, warning->message, warning->hint};
    self->engine->report(self->engine->context, &diagnostic);
}

static void report_warnings(segment *self) {
    TR_EACH (origin, self->program.origins)
        if ((*origin)->input)
            tr_input_report((*origin)->input, report_input_warning,
                            &(input_report){self->engine, (*origin)->relation->span});
    TR_EACH (warning, self->executor.warnings) {
        tr_diagnostic diagnostic = {TR_WARNING, warning->span, warning->message, NULL};
        if (warning->count > 1)
            diagnostic.message = tr_arena_printf(&self->arena, "%s (and %" PRIu64 " more like it)",
                                                 warning->message, warning->count - 1);
        self->engine->report(self->engine->context, &diagnostic);
    }
}

static tr_status run(segment *self) {
    tr_goals *goals = &self->program.goals;
    tr_program_survey(&self->program);
    TR_TRY(open_inputs(self));
    tr_program_lower(&self->program);
    tr_program_emit(&self->program);
    TR_TRY(open_outputs(self));

    publish_progress(self, goals->items);
    TR_TRY(run_preliminaries(self));
    TR_EACH (goal, *goals) {
        publish_progress(self, goal);
        if (!goal->target) TR_TRY(commit_outputs(self));
        if (goal->query->step) TR_TRY(tr_execute(&self->executor, goal->query, self->taker));
    }
    TR_TRY(commit_outputs(self));
    publish_progress(self, NULL);
    if (!self->quiet) report_warnings(self);
    return TR_OK;
}

static tr_status run_and_explain(void *context, tr_error *err) {
    (void)err;
    segment *self = context;
    tr_status status = run(self);
    if (self->executor.failure.unexplained)
        tr_parquet_find_culprit(&self->program, &self->executor.failure);
    return status;
}

static void release(segment *self) {
    publish_progress(self, NULL);
    tr_executor_release(&self->executor);
    TR_EACH (query, self->program.queries)
        for (tr_query *store = *query; store; store = store->companion) close_output(store);
    TR_EACH (origin, self->program.origins) tr_input_close((*origin)->input);
    TR_EACH (folder, self->stream_folders) tr_remove_tree(*folder, NULL);
    if (self->engine->database.main.handle)
        TR_EACH (drop, self->drops)
            tr_database_execute(&self->engine->database, *drop, &(tr_failure){0});
    tr_arena_release(&self->arena);
}

tr_status tr_engine_fail(tr_engine *engine, tr_status status, tr_span span, const tr_error *err) {
    if (engine->database.interrupted) status = TR_INTERRUPTED;
    tr_diagnostic diagnostic = {TR_ERROR, span, err->message, err->hint};
    if (status == TR_INTERRUPTED) diagnostic = (tr_diagnostic){TR_ERROR, .message = "interrupted"};
    engine->report(engine->context, &diagnostic);
    return status;
}

static tr_status run_segment(segment *self, tr_goals goals) {
    tr_engine *engine = self->engine;
    self->program =
        (tr_program){&self->arena, &engine->database.names, goals, .literal = engine->literal};
    self->program.threads = tr_database_threads(&engine->database);
    self->executor = (tr_executor){&engine->database, .arena = &self->arena};
    tr_status status =
        tr_arena_guard(&self->arena, run_and_explain, self, &self->executor.failure.error);
    release(self);
    return status;
}

tr_status tr_run_quietly(tr_engine *engine, tr_goals goals, tr_row_taker taker) {
    return run_segment(&(segment){engine, .taker = taker, .quiet = true}, goals);
}

tr_status tr_run_segment(tr_engine *engine, tr_goals goals, tr_row_taker taker) {
    segment self = {.engine = engine, .taker = taker};
    tr_status status = run_segment(&self, goals);
    if (status == TR_OK) return TR_OK;
    tr_failure *failure = &self.executor.failure;
    /* Counting runs the plan again, and a STREAM's command must run only once. */
    if (status == TR_NO_MEMORY && self.executor.bags.group && !self.stream_folders.count)
        tr_blame_largest_group(engine, self.executor.bags, failure);
    return tr_engine_fail(engine, status, failure->span, &failure->error);
}

void tr_explain_segment(const tr_engine *engine, tr_buffer *out, tr_goals goals) {
    size_t names = 0;
    goals.items = tr_arena_copy(out->arena, goals.items, goals.count * sizeof *goals.items);
    tr_program program = {out->arena, &names, goals, .literal = engine->literal};
    tr_program_survey(&program);
    tr_program_lower(&program);
    tr_program_emit(&program);
    tr_buffer_puts(out, "# Plan\n\n");
    tr_plan_print(out, program.relations);
    tr_buffer_puts(out, "\n# SQL\n");
    tr_program_print(out, &program);
}
