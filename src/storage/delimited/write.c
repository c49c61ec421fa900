#include "storage/delimited/delimited.h"
#include "storage/delimited/digits.h"
#include "storage/delimited/words.h"
#include "value/text_form.h"

static bool needs_quotes(tr_text text, char delimiter) {
    bool needed = false;
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.data[i];
        needed |= (byte == delimiter) | (byte == '"') | (byte == '\n') | (byte == '\r');
    }
    return needed;
}

static void write_quoted(tr_buffer *bytes, tr_text text, tr_line_breaks breaks) {
    char *out = tr_buffer_room(bytes, 2 * text.size + 2);
    *out++ = '"';
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.data[i];
        if (byte == '"') *out++ = '"';
        if (byte == '\n' && breaks != TR_UNCHANGED_BREAKS) out -= out[-1] == '\r';
        if (byte == '\n' && breaks == TR_CRLF_BREAKS) *out++ = '\r';
        *out++ = byte;
    }
    *out++ = '"';
    bytes->size = (size_t)(out - bytes->data);
}

static void write_value(tr_sink *sink, const tr_dialect *dialect, tr_value value) {
    bool quoting = dialect->quoting != TR_NO_QUOTES;
    if (!tr_holds_bytes(value.kind) && (!quoting || tr_is_null(value))) {
        tr_value_print(&sink->bytes, value);
        return;
    }
    tr_text text =
        tr_holds_bytes(value.kind) ? tr_value_text(value) : tr_value_to_text(sink->scratch, value);
    if (quoting && needs_quotes(text, dialect->delimiter))
        write_quoted(&sink->bytes, text, dialect->breaks);
    else tr_buffer_add(&sink->bytes, text.data, text.size);
}

tr_status tr_delimited_write_row(tr_sink *sink, tr_value row, tr_error *err) {
    (void)err;
    const tr_dialect *dialect = sink->dataset->settings;
    for (size_t i = 0; i < row.size; i++) {
        if (i > 0) tr_buffer_put(&sink->bytes, dialect->delimiter);
        write_value(sink, dialect, row.items[i]);
    }
    if (dialect->breaks == TR_CRLF_BREAKS) tr_buffer_put(&sink->bytes, '\r');
    tr_buffer_put(&sink->bytes, '\n');
    return TR_OK;
}

/* Numbers are printed a column at a time into slots, where no digit waits for the length of the
 * number before it. Rows are then put together by copying whole slots. */
static inline __attribute__((always_inline)) char *print_number(char *out, tr_kind kind,
                                                                const void *values, size_t row) {
    switch (kind) {
    case TR_INT: return tr_word_print_long(out, ((const int32_t *)values)[row]);
    case TR_LONG: return tr_word_print_long(out, ((const int64_t *)values)[row]);
    case TR_FLOAT: return tr_print_float(out, ((const float *)values)[row]);
    default: return tr_word_print_double(out, ((const double *)values)[row]);
    }
}

/* Inlined, so that each kind has a loop of its own. */
static inline __attribute__((always_inline)) void
print_all(tr_slot *slots, tr_column column, tr_kind kind, size_t first, size_t count) {
    size_t width = tr_fixed_width(kind);
    const char *values = (const char *)column.values + first * width;
    for (size_t i = 0; i < count;) {
        size_t run = kind == TR_FLOAT
                         ? 0
                         : tr_print_digit_run(values + i * width, count - i, kind, slots + i);
        i += run;
        for (size_t stop = i + tr_digit_pause(run); i < stop && i < count; i++) {
            char *text = (char *)&slots[i];
            if (tr_is_valid(column.valid, first + i))
                slots[i].size = (unsigned char)(print_number(text, kind, values, i) - text);
        }
    }
    for (size_t i = 0; column.valid && i < count; i++) {
        if (i % 64 == 0 && column.valid[(first + i) / 64] == UINT64_MAX) i += 63;
        else if (!tr_is_valid(column.valid, first + i)) slots[i].size = 0;
    }
}

static void print_column(tr_slot *slots, tr_column column, size_t first, size_t count) {
    switch (column.type->kind) {
    case TR_INT: print_all(slots, column, TR_INT, first, count); break;
    case TR_LONG: print_all(slots, column, TR_LONG, first, count); break;
    case TR_FLOAT: print_all(slots, column, TR_FLOAT, first, count); break;
    default: print_all(slots, column, TR_DOUBLE, first, count);
    }
}

enum { SLOTS = 128 }; /* for each column, so that all stay in the first-level cache */

/* Kept apart from the loop below, which then has nothing to save across a call. */
static __attribute__((noinline)) char *write_cell(tr_sink *sink, char *out, const tr_column *column,
                                                  size_t row, size_t room) {
    sink->bytes.size = (size_t)(out - sink->bytes.data);
    if (!tr_is_valid(column->valid, row)) return out;
    write_value(sink, sink->dataset->settings, tr_column_get(column, row));
    return tr_buffer_room(&sink->bytes, room);
}

static void join_rows(tr_sink *sink, const tr_column *columns, tr_slot *const *slots, size_t first,
                      size_t count) {
    const tr_dialect *dialect = sink->dataset->settings;
    const char delimiter = dialect->delimiter;
    const bool crlf = dialect->breaks == TR_CRLF_BREAKS;
    const size_t width = sink->dataset->schema->field_count,
                 room = count * (width + 1) * sizeof(tr_slot);
    char *out = tr_buffer_room(&sink->bytes, room);
    for (size_t i = 0; i < count; i++) {
        for (size_t field = 0; field < width; field++) {
            if (slots[field]) {
                const tr_slot *slot = &slots[field][i];
                size_t size = slot->size;
                memcpy(out, slot, sizeof *slot / 2);
                if (size > sizeof *slot / 2) memcpy(out, slot, sizeof *slot);
                out += size;
            } else {
                out = write_cell(sink, out, &columns[field], first + i, room);
            }
            *out++ = delimiter;
        }
        if (crlf) out++ [-1] = '\r';
        out[-1] = '\n';
    }
    sink->bytes.size = (size_t)(out - sink->bytes.data);
}

tr_status tr_delimited_write(tr_sink *sink, const tr_column *columns, size_t rows, tr_error *err) {
    const tr_dialect *dialect = sink->dataset->settings;
    size_t width = sink->dataset->schema->field_count;
    if (width == 0) {
        for (size_t row = 0; row < rows; row++)
            TR_TRY(tr_delimited_write_row(sink, tr_sink_row(sink, columns, row), err));
        return TR_OK;
    }
    bool numbers_need_quotes = dialect->quoting != TR_NO_QUOTES && strchr(".-", dialect->delimiter);
    tr_slot **slots = TR_NEW_ARRAY(sink->scratch, tr_slot *, width);
    for (size_t field = 0; field < width && !numbers_need_quotes; field++) {
        tr_kind kind = columns[field].type->kind;
        if (tr_is_integer(kind) || tr_is_real(kind))
            slots[field] = tr_arena_alloc(sink->scratch, SLOTS, sizeof(tr_slot));
    }
    for (size_t first = 0; first < rows; first += SLOTS) {
        size_t count = rows - first < SLOTS ? rows - first : SLOTS;
        for (size_t field = 0; field < width; field++)
            if (slots[field]) print_column(slots[field], columns[field], first, count);
        join_rows(sink, columns, slots, first, count);
    }
    return TR_OK;
}
