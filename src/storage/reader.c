#include "base/memory.h"
#include "storage/splits.h"
#include "value/cast.h"
#include "value/text_form.h"

enum { LINE_TALLIES = 2, BATCH_BYTES = 1 << 22 };

struct tr_reader {
    tr_input *input;
    tr_reading reading;
    tr_arena batch, lasting;
    size_t split, next_piece, end_piece;
    bool in_piece;

    /* The call in progress. */
    const tr_column *columns;
    size_t capacity, rows;

    tr_tally tallies[];
};

void tr_reading_count(const tr_reading *reading, tr_tally *tally, uint64_t offset, tr_text sample) {
    tr_tally_add(tally, reading->lines.source.piece, offset, sample);
}

tr_status tr_reading_line(tr_reading *reading, tr_text *line, tr_error *err) {
    TR_TRY(tr_lines_next(&reading->lines, line, err));
    if (line->data) line->data = tr_arena_copy(reading->batch, line->data, line->size);
    return TR_OK;
}

/* An offset within the line that was last taken. */
static uint64_t last_offset(const tr_reading *reading) {
    return tr_source_offset(&reading->lines.source) - 1;
}

void tr_reading_odd_line(const tr_reading *reading, tr_text line) {
    tr_reading_count(reading, reading->odd_lines, last_offset(reading), line);
}

tr_status tr_reading_failed(const tr_reading *reading, tr_status status, tr_error *err) {
    tr_piece piece = reading->lines.source.piece;
    tr_error_prefix(err, "%s:%llu: ", piece.file->name,
                    (unsigned long long)tr_line_number(piece, last_offset(reading)));
    return status;
}

static void clear_tallies(tr_reader *reader) {
    const tr_reading *reading = &reader->reading;
    for (size_t i = 0; i < reading->request_count; i++)
        reading->tallies[i] =
            (tr_tally){.field = reading->requests[i].field, .type = reading->requests[i].type};
    *reading->odd_lines = (tr_tally){.trouble = TR_ODD_LINES};
    *reading->undivided_lines = (tr_tally){.trouble = TR_UNDIVIDED_LINES};
}

static tr_status hand_in_tallies(tr_reader *reader, tr_error *err) {
    tr_status status = tr_input_keep_tallies(reader->input, reader->split, reader->tallies,
                                             reader->reading.request_count + LINE_TALLIES, err);
    clear_tallies(reader);
    return status;
}

tr_status tr_reader_open(tr_input *input, const tr_request *requests, size_t count, tr_reader **out,
                         tr_error *err) {
    tr_reader *reader =
        tr_alloc_zeroed(1, sizeof *reader + (count + LINE_TALLIES) * sizeof(tr_tally));
    if (!reader) return tr_no_memory(err);
    reader->input = input;
    reader->reading = (tr_reading){.dataset = input->dataset,
                                   .lines.source.progress = &input->bytes_read,
                                   .batch = &reader->batch,
                                   .lasting = &reader->lasting,
                                   .requests = requests,
                                   .request_count = count,
                                   .tallies = reader->tallies,
                                   .odd_lines = reader->tallies + count,
                                   .undivided_lines = reader->tallies + count + 1};
    clear_tallies(reader);
    *out = reader;
    return TR_OK;
}

bool tr_reader_fills_batches(const tr_dataset *dataset) { return dataset->format->fills_batches; }

static void leave_piece(tr_reader *reader) {
    const tr_format *format = reader->input->dataset->format;
    if (reader->reading.state && format->stop) format->stop(reader->reading.state);
    reader->reading.state = NULL;
    reader->in_piece = false;
}

void tr_reader_close(tr_reader *reader) {
    if (!reader) return;
    leave_piece(reader);
    hand_in_tallies(reader, NULL);
    tr_source_release(&reader->reading.lines.source);
    tr_arena_release(&reader->batch);
    tr_arena_release(&reader->lasting);
    tr_free(reader);
}

tr_status tr_reader_start(tr_reader *reader, size_t split, tr_error *err) {
    leave_piece(reader);
    TR_TRY(hand_in_tallies(reader, err));
    reader->split = split;
    reader->next_piece = reader->input->splits.items[split].first_piece;
    reader->end_piece = reader->input->splits.items[split].end_piece;
    return TR_OK;
}

static tr_status enter_piece(tr_reader *reader, tr_error *err) {
    tr_reading *reading = &reader->reading;
    const tr_format *format = reading->dataset->format;
    tr_piece piece = reader->input->pieces.items[reader->next_piece++];
    if (format->binary) TR_TRY(tr_source_open(&reading->lines.source, piece, 0, err));
    else TR_TRY(tr_lines_open(&reading->lines, piece, err));
    tr_arena_reset(&reader->lasting);
    reading->state = tr_arena_alloc_zeroed(&reader->lasting, 1, format->state_size);
    reader->in_piece = true;
    reading->records = 0;
    return format->start ? format->start(reading, err) : TR_OK;
}

static bool is_blank(tr_value value) {
    return tr_is_null(value) ||
           ((value.kind == TR_BYTEARRAY || value.kind == TR_CHARARRAY) && value.size == 0);
}

tr_value tr_reading_convert(const tr_reading *reading, size_t request, uint64_t place,
                            tr_value value) {
    tr_tally *tally = &reading->tallies[request];
    tr_value converted = tr_value_cast(reading->batch, value, tally->type);
    if (is_blank(value)) return converted;
    if (!tr_is_null(converted)) {
        tally->any_good = true;
        return converted;
    }
    tr_buffer sample = {.arena = reading->batch};
    if (tally->count == 0) tr_value_print(&sample, value);

    tr_reading_count(reading, tally, place, tr_buffer_text(&sample));
    return converted;
}

void tr_reading_put_row(const tr_reading *reading, const tr_column *columns, size_t at,
                        uint64_t place, tr_value row) {
    for (size_t i = 0; i < reading->request_count; i++) {
        size_t field = reading->requests[i].field;
        tr_value value = field == TR_WHOLE_ROW ? row : tr_value_field(row, field);
        tr_column_set(&columns[i], at, tr_reading_convert(reading, i, place, value));
    }
}

static tr_status read_rows(tr_reader *reader, tr_error *err) {
    tr_reading *reading = &reader->reading;
    uint64_t enough = tr_source_offset(&reading->lines.source) + BATCH_BYTES;
    reading->ends_batch = false;
    while (reader->rows < reader->capacity && !reading->ends_batch &&
           tr_source_offset(&reading->lines.source) < enough) {
        tr_value row = tr_null();
        TR_TRY(reading->dataset->format->read_row(reading, &row, err));
        if (tr_is_null(row)) break;
        uint64_t place =
            reading->dataset->format->binary ? ++reading->records : last_offset(reading);
        tr_reading_put_row(reading, reader->columns, reader->rows++, place, row);
    }
    return TR_OK;
}

static tr_status read_batch(void *context, tr_error *err) {
    tr_reader *reader = context;
    const tr_format *format = reader->input->dataset->format;
    while (reader->in_piece || reader->next_piece < reader->end_piece) {
        tr_arena_reset(&reader->batch);
        if (!reader->in_piece) TR_TRY(enter_piece(reader, err));
        if (format->read_row) TR_TRY(read_rows(reader, err));
        else
            TR_TRY(format->read_columns(&reader->reading, reader->columns, reader->capacity,
                                        &reader->rows, err));
        if (reader->rows > 0) return TR_OK;
        leave_piece(reader);
    }
    return hand_in_tallies(reader, err);
}

static tr_status guard_batch(void *context, tr_error *err) {
    tr_reader *reader = context;
    return tr_arena_guard(&reader->batch, read_batch, reader, err);
}

tr_status tr_reader_read(tr_reader *reader, const tr_column *columns, size_t capacity, size_t *rows,
                         tr_error *err) {
    reader->columns = columns;
    reader->capacity = capacity;
    reader->rows = 0;
    tr_status status = tr_arena_guard(&reader->lasting, guard_batch, reader, err);
    *rows = status == TR_OK ? reader->rows : 0;
    return status;
}
