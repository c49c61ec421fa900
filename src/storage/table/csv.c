#include "storage/table/csv.h"

#include "base/memory.h"
#include "base/utf8.h"
#include "storage/table/csv_layout.h"
#include "storage/table/format.h"

#include <inttypes.h>

enum { BATCH_BYTES = 1 << 18, LONGEST_ROW_MIB = 16 };

typedef struct csv_table {
    tr_table table;
    const tr_table_options *options;
    tr_byte_source *source;
    tr_arena arena;
    tr_csv_layout layout;
    uint64_t line;
    char *rest; /**< The unfinished row at the end of the last batch. */
    size_t rest_size;
} csv_table;

static tr_status rewind_csv(tr_table *table, bool peek, tr_error *err) {
    csv_table *csv = (csv_table *)table;
    csv->line = csv->layout.body_line;
    csv->rest_size = 0;
    return tr_byte_source_seek(csv->source, csv->layout.body_offset, peek, err);
}

static tr_status bad_row(const tr_table *table, uint64_t line, const char *hint, tr_error *err) {
    tr_error_prefix(err, "%s, line %" PRIu64 ": ", table->name, line);
    tr_error_hint(err, "%s", hint);
    return TR_INVALID;
}

/** Reads until `text` starts with a whole row or holds all that is left. */
static tr_status read_rows(csv_table *csv, tr_buffer *text, size_t *whole, tr_error *err) {
    for (*whole = 0; *whole == 0;) {
        if (text->size > (size_t)LONGEST_ROW_MIB << 20) {
            tr_error_set(err, "the row is longer than the limit of %d MiB", LONGEST_ROW_MIB);
            return bad_row(&csv->table, csv->line, "look for a quote that is never closed", err);
        }
        size_t got;
        char *room = tr_buffer_room(text, BATCH_BYTES);
        TR_TRY(tr_byte_source_read(csv->source, room, BATCH_BYTES, &got, err));
        text->size += got;
        if (text->size == 0) return TR_EMPTY;
        if (got < BATCH_BYTES) *whole = text->size;
        else *whole = tr_csv_whole_records(tr_buffer_text(text), csv->layout.dialect.separator);
    }
    return TR_OK;
}

static tr_status take_csv(tr_table *table, tr_table_piece *piece, tr_error *err) {
    csv_table *csv = (csv_table *)table;
    tr_buffer *text = &piece->text;
    tr_buffer_add(text, csv->rest, csv->rest_size);
    size_t whole;
    TR_TRY(read_rows(csv, text, &whole, err));
    csv->rest_size = text->size - whole;
    memcpy(csv->rest, text->data + whole, csv->rest_size);
    text->size = whole;
    piece->first_place = csv->line;
    csv->line += tr_csv_count_lines(tr_buffer_text(text));
    return TR_OK;
}

static tr_status wrong_width(const tr_table *table, uint64_t line, tr_csv_record record,
                             tr_error *err) {
    bool too_many = record.extent > table->column_count;
    size_t count = too_many ? record.extent : record.count;
    tr_error_set(err, "the row has %zu cell%s, but the header has %zu", count,
                 count == 1 ? "" : "s", table->column_count);
    return bad_row(table, line,
                   too_many ? "put quotes around a cell that holds the separator, such as a "
                              "number with a decimal comma"
                            : "is the file cut short, or is this a note and not a row? A missing "
                              "value needs its separator too",
                   err);
}

/* Text in another encoding would silently match none of a model's categories. */
static tr_status check_encoding(const tr_table *table, uint64_t line, const tr_text *cells,
                                tr_error *err) {
    for (size_t i = 0; i < table->column_count; i++) {
        if (tr_is_utf8(cells[i])) continue;
        tr_error_set(err, "cell %zu is not UTF-8 text", i + 1);
        return bad_row(table, line,
                       "save the file as 'CSV UTF-8', or convert it, as with "
                       "`iconv -f WINDOWS-1252 -t UTF-8`",
                       err);
    }
    return TR_OK;
}

static tr_status unpack_csv(const tr_table *table, tr_table_piece *piece, tr_error *err) {
    const csv_table *csv = (const csv_table *)table;
    const size_t width = table->column_count;
    const bool is_utf8 = tr_is_utf8(tr_buffer_text(&piece->text));
    tr_csv_cursor cursor = tr_csv_start(&piece->text, csv->layout.dialect, piece->first_place);
    while (cursor.at < cursor.end) {
        const uint64_t line = cursor.line;
        tr_text *cells = (tr_text *)tr_buffer_room(&piece->cells, width * sizeof *cells);
        tr_csv_record record;
        if (!tr_csv_read_record(&cursor, cells, width, &record)) {
            tr_error_set(err, "a quote is never closed");
            return bad_row(table, line, "inside quotes, write a quote twice", err);
        }
        bool counts_if_empty =
            width == 1 || (csv->options->keeps_empty_rows && record.count >= width);
        if (record.extent == 0 && !counts_if_empty) continue;
        if (record.count < width || record.extent > width)
            return wrong_width(table, line, record, err);
        if (!is_utf8) TR_TRY(check_encoding(table, line, cells, err));
        piece->cells.size += width * sizeof *cells;
        tr_buffer_add(&piece->places, &line, sizeof line);
    }
    return TR_OK;
}

static void close_csv(tr_table *table) {
    csv_table *csv = (csv_table *)table;
    tr_byte_source_close(csv->source);
    tr_arena_release(&csv->arena);
    tr_free(csv);
}

static const tr_table_format csv_format = {rewind_csv, take_csv, unpack_csv, close_csv};

static tr_status read_header(void *context, tr_error *err) {
    csv_table *csv = context;
    tr_table *table = &csv->table;
    tr_text head = tr_byte_source_head(csv->source);
    bool complete = head.size < TR_SOURCE_HEAD_BYTES;
    if (!tr_csv_find_layout(&csv->arena, head, complete, csv->options, &csv->layout))
        return tr_fail(err, TR_INVALID, "%s has no header row%s", table->name,
                       !head.size ? ": it is empty"
                       : complete ? ""
                                  : " within its first MiB");
    table->leans_to_point = csv->layout.dialect.separator == ',' || csv->layout.width == 1;
    table->column_count = csv->layout.width;
    TR_TRY(check_encoding(table, csv->layout.body_line - 1, csv->layout.names, err));
    table->columns = TR_NEW_ARRAY(&csv->arena, tr_table_column, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        tr_text name = csv->layout.names[i];
        table->columns[i].name = tr_arena_string(&csv->arena, name.data, name.size);
        table->columns[i].mark = csv->options->mark;
    }
    csv->rest = tr_arena_alloc(&csv->arena, BATCH_BYTES + 1, 1);
    return TR_OK;
}

tr_status tr_csv_open(tr_byte_source *source, const tr_table_options *options, tr_table **out,
                      tr_error *err) {
    csv_table *csv = tr_alloc(1, sizeof *csv);
    if (!csv) {
        tr_byte_source_close(source);
        return tr_no_memory(err);
    }
    const tr_table table = {.name = tr_byte_source_name(source),
                            .unit = "line",
                            .one_pass = tr_byte_source_is_pipe(source),
                            .format = &csv_format};
    *csv = (csv_table){.table = table, .options = options, .source = source};
    tr_status status = tr_arena_guard(&csv->arena, read_header, csv, err);
    if (status == TR_OK) *out = &csv->table;
    else close_csv(&csv->table);
    return status;
}
