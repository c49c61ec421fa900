#include "storage/delimited/batch.h"
#include "storage/delimited/digits.h"
#include "storage/delimited/words.h"
#include "value/text_form.h"

/* Quotes come and go anywhere in a field; between them, two stand for one. */
static tr_text rewrite_quoted(tr_arena *arena, tr_text cell) {
    char *out = tr_arena_alloc_zeroed(arena, 1, cell.size + TR_WORD_PADDING);
    size_t size = 0;
    bool inside = false, quoted = cell.data[0] == '"';
    for (size_t i = 0; i < cell.size; i++) {
        char byte = cell.data[i], next = i + 1 < cell.size ? cell.data[i + 1] : '\0';
        if (byte == '"' && next == '"' && (inside || !quoted)) out[size++] = cell.data[i++];
        else if (byte == '"') inside = !inside;
        else if (byte != '\r') out[size++] = byte;
        else if (next != '\n') out[size++] = '\n';
    }
    return (tr_text){out, size};
}

static inline bool holds(tr_text cell, char byte) {
    if (cell.size > 2 * TR_WORD_PADDING) return memchr(cell.data, byte, cell.size);
    size_t head = cell.size < TR_WORD_PADDING ? cell.size : TR_WORD_PADDING;
    return head && (tr_word_holds(cell.data, head, byte) ||
                    tr_word_holds(cell.data + cell.size - head, head, byte));
}

static inline tr_text unquoted(const tr_batch *rows, tr_text cell) {
    if (!cell.data) return cell;
    size_t wrapped = cell.size >= 2 && cell.data[0] == '"' && cell.data[cell.size - 1] == '"';
    tr_text inner = {cell.data + wrapped, cell.size - 2 * wrapped};
    bool plain = !holds(inner, '"') && !(rows->index->has_returns && holds(inner, '\r'));
    return plain ? inner : rewrite_quoted(rows->reading->batch, cell);
}

static void gather(const tr_batch *rows, size_t field) {
    const tr_separators index = *rows->index;
    const char *text = rows->text;
    tr_text *cells = rows->cells;
    if (rows->tag.data && field-- == 0) {
        for (size_t row = 0; row < index.rows; row++) cells[row] = rows->tag;
        return;
    }
    for (size_t row = 0; row < index.rows; row++) {
        size_t at = index.firsts[row] + field;
        cells[row] = at < index.firsts[row + 1] ? tr_between(text, index.ends, at) : (tr_text){0};
    }
    for (size_t row = 0; field == 0 && index.has_returns && row < index.rows; row++)
        cells[row] = tr_without_feed(cells[row]);
    if (index.has_quotes)
        for (size_t row = 0; row < index.rows; row++) cells[row] = unquoted(rows, cells[row]);
}

static tr_value as_text(const tr_batch *rows, tr_kind kind, tr_text cell) {
    bool null = rows->dialect->empty_is_text ? !cell.data : cell.size == 0;
    return null ? tr_null() : tr_bytes_value(kind, cell);
}

static void fill_text(const tr_batch *rows, const tr_column *column, tr_kind kind) {
    tr_value *values = column->values;
    bool suspect = kind == TR_CHARARRAY && (rows->index->beyond_ascii || rows->tag.data);
    for (size_t row = 0, count = rows->index->rows; row < count; row++) {
        tr_text cell = rows->cells[row];
        if (cell.size == 0) tr_column_set(column, row, as_text(rows, kind, cell));
        else if (suspect) values[row] = tr_value_parse(rows->reading->batch, cell, column->type);
        else values[row] = tr_bytes_value(kind, cell);
    }
}

/* The whole of the rules, for one cell. Returns whether it got a value. */
static bool convert(const tr_batch *rows, const tr_column *column, tr_tally *tally, size_t row) {
    tr_text cell = rows->cells[row];
    tr_value value =
        cell.size ? tr_value_parse(rows->reading->batch, cell, column->type) : tr_null();
    tr_column_set(column, row, value);
    if (tr_is_null(value) && cell.size) tr_count_row(rows, tally, row, cell);
    return !tr_is_null(value);
}

static inline bool quick_int(tr_text cell, int32_t *out) {
    int64_t n;
    if (!tr_word_integer(cell, &n) || n > INT32_MAX) return cell.size && tr_read_int(cell, out);
    *out = (int32_t)n;
    return true;
}

static inline __attribute__((always_inline)) bool quick_number(tr_kind kind, tr_text cell,
                                                               void *values, size_t row) {
    switch (kind) {
    case TR_INT: return quick_int(cell, (int32_t *)values + row);
    case TR_LONG:
        return tr_word_integer(cell, (int64_t *)values + row) ||
               (cell.size && tr_read_long(cell, (int64_t *)values + row));
    case TR_FLOAT: return cell.size && tr_read_float(cell, (float *)values + row);
    case TR_DOUBLE:
        return tr_word_decimal(cell, (double *)values + row) ||
               (cell.size && tr_read_double(cell, (double *)values + row));
    default: return false;
    }
}

/* Inlined, so that each kind has a loop of its own. */
static inline __attribute__((always_inline)) void
fill_converted(const tr_batch *rows, const tr_column *column, tr_tally *tally, tr_kind kind) {
    const tr_text *cells = rows->cells;
    void *values = column->values;
    size_t count = rows->index->rows, nulls = 0;
    for (size_t row = 0; row < count;) {
        size_t run = 0, width = tr_fixed_width(kind);
        if (tr_is_integer(kind))
            run = tr_read_digit_run(cells + row, count - row, kind, (char *)values + row * width);
        row += run;
        for (size_t stop = row + tr_digit_pause(run); row < stop && row < count; row++)
            if (!quick_number(kind, cells[row], values, row))
                nulls += !convert(rows, column, tally, row);
    }
    tally->any_good |= nulls < count;
}

static void fill_column(const tr_batch *rows, const tr_column *column, tr_tally *tally) {
    switch (column->type->kind) {
    case TR_INT: fill_converted(rows, column, tally, TR_INT); break;
    case TR_LONG: fill_converted(rows, column, tally, TR_LONG); break;
    case TR_FLOAT: fill_converted(rows, column, tally, TR_FLOAT); break;
    case TR_DOUBLE: fill_converted(rows, column, tally, TR_DOUBLE); break;
    case TR_CHARARRAY: fill_text(rows, column, TR_CHARARRAY); break;
    case TR_BYTEARRAY:
    case TR_ANY: fill_text(rows, column, TR_BYTEARRAY); break;
    default: fill_converted(rows, column, tally, TR_ANY);
    }
}

static void fill_whole_rows(const tr_batch *rows, const tr_column *column) {
    const tr_separators *index = rows->index;
    tr_value *next = tr_new_values(rows->reading->batch, index->firsts[index->rows] + index->rows);
    for (size_t row = 0; row < index->rows; row++) {
        const tr_value *fields = next;
        if (rows->tag.data) *next++ = tr_bytearray(rows->tag);
        for (size_t at = index->firsts[row]; at < index->firsts[row + 1]; at++) {
            tr_text cell = tr_without_feed(tr_between(rows->text, index->ends, at));
            *next++ = as_text(rows, TR_BYTEARRAY, index->has_quotes ? unquoted(rows, cell) : cell);
        }
        tr_column_set(column, row, tr_tuple(fields, (size_t)(next - fields)));
    }
}

static void fill_widths(const tr_batch *rows, int32_t *widths) {
    const tr_separators *index = rows->index;
    for (size_t row = 0; row < index->rows; row++)
        widths[row] =
            (int32_t)(index->firsts[row + 1] - index->firsts[row]) + (rows->tag.data != NULL);
}

void tr_batch_fill(tr_batch *rows, const tr_column *columns) {
    const tr_reading *reading = rows->reading;
    rows->cells = tr_arena_alloc(reading->batch, rows->index->rows, sizeof *rows->cells);
    for (size_t i = 0; i < reading->request_count; i++) {
        size_t field = reading->requests[i].field;
        if (field == TR_WHOLE_ROW) {
            fill_whole_rows(rows, &columns[i]);
        } else if (field == TR_ROW_WIDTH) {
            fill_widths(rows, columns[i].values);
        } else {
            gather(rows, field);
            fill_column(rows, &columns[i], &reading->tallies[i]);
        }
    }
}
