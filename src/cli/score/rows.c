/* From a batch of cells, through the model, to rows of results. */
#include "base/decimal.h"
#include "base/utf8.h"
#include "cli/score/score.h"

#include <math.h>
#include <stdio.h>

enum { PART_ROWS = 512 }; /* a part's cells and columns stay in the cache */

static tr_batch part_of(const tr_batch *batch, size_t first, size_t most) {
    tr_batch part = *batch;
    part.rows = batch->rows - first < most ? batch->rows - first : most;
    part.cells += first * batch->width;
    part.places += first;
    return part;
}

/* Room for one input's values. */
typedef struct staging {
    double *numbers;
    tr_pmml_text *texts;
} staging;

typedef struct stage {
    staging *room;
    tr_pmml_column *columns;
} stage;

static stage make_stage(tr_arena *arena, const scoring *job, size_t rows) {
    size_t count = job->info->input_count;
    stage made = {TR_NEW_ARRAY(arena, staging, count), TR_NEW_ARRAY(arena, tr_pmml_column, count)};
    double *numbers = tr_arena_alloc(arena, count * rows, sizeof *numbers);
    tr_pmml_text *texts = tr_arena_alloc(arena, count * rows, sizeof *texts);
    for (size_t i = 0; i < count; i++)
        made.room[i] = (staging){numbers + i * rows, texts + i * rows};
    return made;
}

static tr_status refuse_ambiguous(const scoring *job, const tr_batch *batch, size_t row,
                                  size_t column, tr_error *err) {
    tr_error_set(err, "%s, %s %llu: '%.*s' in column '%s' may have a decimal or a thousands mark",
                 job->table->name, job->table->unit, (unsigned long long)batch->places[row],
                 TR_TEXT_ARGS(tr_batch_cell(batch, row, column)), job->table->columns[column].name);
    tr_error_hint(err, "say which with --decimal point or --decimal comma");
    return TR_INVALID;
}

static double double_in(tr_text cell) {
    double number = NAN;
    if (cell.data) memcpy(&number, cell.data, sizeof number);
    return number;
}

/* What is no number goes to the model as text, since it may know the word. */
static tr_status read_numbers(const scoring *job, const tr_batch *batch, size_t column,
                              staging room, tr_pmml_column *out, tr_error *err) {
    tr_decimal_mark mark = job->table->columns[column].mark;
    *out = (tr_pmml_column){.numbers = room.numbers};
    if (job->table->columns[column].as_doubles) {
        for (size_t row = 0; row < batch->rows; row++)
            room.numbers[row] = double_in(tr_batch_cell(batch, row, column));
        return TR_OK;
    }
    for (size_t row = 0; row < batch->rows; row++) {
        tr_text cell = tr_batch_cell(batch, row, column);
        tr_cell_reading reading = tr_cell_number(cell, mark, &room.numbers[row]);
        if (reading <= TR_CELL_MISSING) continue;
        if (reading == TR_CELL_AMBIGUOUS) return refuse_ambiguous(job, batch, row, column, err);
        if (!out->texts) out->texts = memset(room.texts, 0, batch->rows * sizeof *room.texts);
        room.texts[row] = (tr_pmml_text){cell.data, cell.size};
    }
    return TR_OK;
}

static tr_status score_part(const scoring *job, score_worker *worker, const tr_batch *part,
                            stage at, tr_pmml_scores *scores, tr_error *err) {
    for (size_t i = 0; i < job->info->input_count; i++) {
        size_t column = job->sources[i];
        if (column == TR_NO_COLUMN) continue;
        if (tr_score_is_numeric(job->info->inputs[i].type)) {
            TR_TRY(read_numbers(job, part, column, at.room[i], &at.columns[i], err));
            continue;
        }
        for (size_t row = 0; row < part->rows; row++) {
            tr_text cell = tr_batch_cell(part, row, column);
            at.room[i].texts[row] = (tr_pmml_text){cell.data, cell.size};
        }
        at.columns[i].texts = at.room[i].texts;
    }
    return tr_pmml_score(worker->scorer, at.columns, part->rows, scores, err);
}

static void count_fault(const scoring *job, score_worker *worker, const tr_batch *batch, size_t row,
                        size_t fault) {
    fault_tally *tally = &worker->tallies[fault];
    ptrdiff_t input = job->info->faults[fault].input;
    if (tally->count++) return;
    tally->first_place = batch->places[row];
    if (input < 0 || job->sources[input] == TR_NO_COLUMN) return;
    tr_text cell = tr_batch_cell(batch, row, job->sources[input]);
    if (!cell.data) return;
    if (job->table->columns[job->sources[input]].as_doubles)
        *tr_print_double(tally->first_value, double_in(cell)) = '\0';
    else
        snprintf(tally->first_value, sizeof tally->first_value, "%.*s",
                 TR_TEXT_ARGS(tr_excerpt(cell)));
}

static void write_result(tr_rows *out, tr_pmml_type type, tr_pmml_column column, size_t row) {
    if (column.texts) tr_rows_text(out, (tr_text){column.texts[row].data, column.texts[row].size});
    else if (type == TR_PMML_FLOAT) tr_rows_float(out, (float)column.numbers[row]);
    else if (type != TR_PMML_BOOLEAN || isnan(column.numbers[row]))
        tr_rows_number(out, column.numbers[row]);
    else tr_rows_boolean(out, column.numbers[row] != 0);
}

/* The batch's scores start at `first`. */
static void write_rows(const scoring *job, score_worker *worker, const tr_batch *batch,
                       tr_pmml_scores scores, size_t first, tr_rows *out) {
    for (size_t row = 0; row < batch->rows; row++) {
        if (scores.faults[first + row])
            count_fault(job, worker, batch, row, scores.faults[first + row] - 1);
        TR_EACH (column, job->kept) tr_rows_text(out, tr_batch_cell(batch, row, *column));
        TR_EACH (output, job->written)
            write_result(out, job->info->outputs[*output].type, scores.columns[*output],
                         first + row);
        tr_rows_end(out);
    }
    worker->rows += batch->rows;
}

static tr_status score_batch(void *context, size_t thread, const tr_batch *batch, tr_rows *out,
                             tr_error *err) {
    const scoring *job = context;
    stage at = make_stage(out->text.arena, job, batch->rows < PART_ROWS ? batch->rows : PART_ROWS);
    for (size_t first = 0; first < batch->rows; first += PART_ROWS) {
        tr_batch part = part_of(batch, first, PART_ROWS);
        tr_pmml_scores scores;
        TR_TRY(score_part(job, &job->workers[thread], &part, at, &scores, err));
        write_rows(job, &job->workers[thread], &part, scores, 0, out);
    }
    return TR_OK;
}

/* For a model that reads other rows, which may lie anywhere in the table. */
typedef struct whole_table {
    scoring *job;
    const tr_batch *latest;
    TR_LIST(tr_text) cells;
    TR_LIST(uint64_t) places;
    tr_pmml_scores scores;
} whole_table;

static tr_status copy_batch(void *context, tr_error *err) {
    (void)err;
    whole_table *all = context;
    tr_arena *arena = all->job->arena;
    for (size_t i = 0; i < all->latest->rows * all->latest->width; i++) {
        tr_text cell = all->latest->cells[i];
        if (cell.data) cell.data = tr_arena_copy(arena, cell.data, cell.size);
        TR_PUSH(arena, &all->cells, cell);
    }
    for (size_t row = 0; row < all->latest->rows; row++)
        TR_PUSH(arena, &all->places, all->latest->places[row]);
    return TR_OK;
}

static tr_status collect_batch(void *context, size_t thread, const tr_batch *batch, tr_rows *out,
                               tr_error *err) {
    (void)thread, (void)out;
    whole_table *all = context;
    all->latest = batch;
    return tr_arena_guard(all->job->arena, copy_batch, all, err);
}

static tr_status write_batch(void *context, size_t thread, const tr_batch *batch, tr_rows *out,
                             tr_error *err) {
    whole_table *all = context;
    score_worker *worker = &all->job->workers[thread];
    if (worker->rows + batch->rows > all->places.count)
        return tr_fail(err, TR_IO, "%s grew while it was read", all->job->table->name);
    write_rows(all->job, worker, batch, all->scores, worker->rows, out);
    return TR_OK;
}

static tr_status score_at_once(scoring *job, tr_error *err) {
    whole_table all = {.job = job};
    TR_TRY(tr_table_run(job->table, &(tr_table_job){1, collect_batch, &all, NULL}, err));
    tr_batch rows = {0, all.places.count, all.cells.items, job->table->column_count,
                     all.places.items};
    TR_TRY(score_part(job, job->workers, &rows, make_stage(job->arena, job, rows.rows), &all.scores,
                      err));
    return tr_table_run(
        job->table, &(tr_table_job){1, write_batch, &all, tr_table_output_sink(job->output)}, err);
}

tr_status tr_score_table(scoring *job, tr_error *err) {
    if (job->info->reads_other_rows) return score_at_once(job, err);
    tr_table_job pass = {job->request->resources.threads, score_batch, job,
                         tr_table_output_sink(job->output)};
    return tr_table_run(job->table, &pass, err);
}
