#include "unit.h"

#include "base/memory.h"
#include "base/random.h"
#include "storage/descriptor.h"
#include "storage/table/csv.h"
#include "storage/table/time_cell.h"
#include "value/datetime.h"

#include <math.h>
#include <unistd.h>

static void numbers_follow_their_mark(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double point, comma; /* NaN where it is invalid */
    } cases[] = {
        {" 12 ", 12, 12},
        {"1.5", 1.5, NAN},
        {"-1,5", NAN, -1.5},
        {"1,234", 1234, 1.234},
        {"1.234", 1.234, 1234},
        {"0.234", 0.234, NAN},
        {"1234,567", NAN, 1234.567},
        {"1,234.5", 1234.5, NAN},
        {"1.234.567", NAN, 1234567},
        {"1\u00a0234,5", NAN, 1234.5},
        {"12,34,567", 1234567, NAN},
        {"1,5e3", NAN, 1500},
        {"1,2,3", NAN, NAN},
        {"12 34", NAN, NAN},
        {"0x10", NAN, NAN},
        {"12d", NAN, NAN},
        {"-", NAN, NAN},
        {"-Inf", -INFINITY, -INFINITY},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        const tr_text cell = tr_text_of(cases[i].text);
        double point, comma, either;
        tr_cell_number(cell, TR_MARK_POINT, &point);
        tr_cell_number(cell, TR_MARK_COMMA, &comma);
        assert_true(isnan(point) ? isnan(cases[i].point) : point == cases[i].point);
        assert_true(isnan(comma) ? isnan(cases[i].comma) : comma == cases[i].comma);
        assert_int_equal(tr_cell_number(cell, TR_MARK_UNKNOWN, &either) == TR_CELL_AMBIGUOUS,
                         islessgreater(point, comma));
    }
}

static void dates_are_read_in_many_spellings(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"2031-05-16T07:08:09.5+02:00", "2031-05-16T05:08:09.500Z"},
        {"2031-05-16 07:08:09 UTC", "2031-05-16T07:08:09.000Z"},
        {"2031/5/16 7:08", "2031-05-16T07:08:00.000Z"},
        {"20310516T0708Z", "2031-05-16T07:08:00.000Z"},
        {"5/16/31 12:08 AM", "2031-05-16T00:08:00.000Z"},
        {"16.05.2031, 7:08 pm", "2031-05-16T19:08:00.000Z"},
        {"Fri, 16 May 2031 07:08:09 -0100", "2031-05-16T08:08:09.000Z"},
        {"Sept 6, 2031", "2031-09-06T00:00:00.000Z"},
        {"06-Sep-31", "2031-09-06T00:00:00.000Z"},
        {"May 2031", "2031-05-01T00:00:00.000Z"},
        {"2031-05", "2031-05-01T00:00:00.000Z"},
        {"2031-Q2", "2031-04-01T00:00:00.000Z"},
        {"2031-W20", "2031-05-12T00:00:00.000Z"},
        {"2031-02-29"},
        {"13/13/2031"},
        {"2031-05-16 25:00"},
        {"2031-05-16 later"},
        {"2031.5"},
        {"5.2031"},
        {"2031"},
        {"Total"},
        {""},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        tr_cell_time time;
        char text[TR_DATETIME_ROOM] = "";
        if (tr_cell_date(tr_text_of(cases[i][0]), TR_ANY_DATE_ORDER, &time))
            *tr_print_instant(text, time.local - time.offset, TR_UTC) = '\0';
        assert_string_equal(text, cases[i][1] ? cases[i][1] : "");
        assert_false(time.ambiguous);
    }
}

static void dates_say_which_orders_they_allow(void **state) {
    (void)state;
    tr_cell_time time;
    assert_int_equal(tr_cell_date(tr_text_of("01/02/03"), TR_ANY_DATE_ORDER, &time),
                     TR_DAY_FIRST | TR_MONTH_FIRST);
    assert_true(time.ambiguous);
    assert_int_equal(tr_cell_date(tr_text_of("24-01-31"), TR_ANY_DATE_ORDER, &time),
                     TR_DAY_FIRST | TR_YEAR_FIRST);
    assert_int_equal(tr_cell_date(tr_text_of("13/02/2031"), TR_MONTH_FIRST, &time), 0);
}

static tr_status copy_batch(void *context, size_t thread, const tr_batch *batch, tr_rows *out,
                            tr_error *err) {
    (void)context, (void)thread, (void)err;
    for (size_t row = 0; row < batch->rows; row++) {
        tr_rows_number(out, (double)batch->places[row]);
        for (size_t column = 1; column < batch->width; column++)
            tr_rows_text(out, tr_batch_cell(batch, row, column));
        tr_rows_end(out);
    }
    return TR_OK;
}

/** Copies the rows of CSV to `output`, with their line numbers in place of the first column. */
static tr_status copy_table(int input, int output, tr_error *err) {
    const tr_descriptor_path path = tr_path_of_descriptor(input);
    const tr_table_options options = {.path = path.text};
    tr_byte_source *source;
    tr_table *table;
    TR_TRY(tr_byte_source_open(options.path, &source, err));
    TR_TRY(tr_csv_open(source, &options, &table, err));
    tr_row_sink sink = {output, "the copy", {.separator = ','}};
    tr_status status = tr_table_run(table, &(tr_table_job){3, copy_batch, NULL, &sink}, err);
    tr_table_close(table);
    return status;
}

static int file_of(tr_text bytes) {
    int descriptor;
    assert_int_equal(tr_scratch_file(&descriptor, NULL), TR_OK);
    assert_int_equal(tr_write_all(descriptor, "", bytes, NULL), TR_OK);
    return descriptor;
}

/** Rows that start with their line number, and whose other cells need every kind of quoting. */
static void add_awkward_rows(tr_rows *rows, size_t bytes) {
    tr_random random = {1, 1};
    for (double line = 2; rows->text.size < bytes; line++) {
        tr_rows_number(rows, line);
        for (int column = 0; column < 2; column++) {
            char cell[12] = "x";
            const size_t size = tr_random_below(&random, sizeof cell);
            for (size_t i = 1; i < size; i++)
                line += (cell[i] = "abc ;,\"\r\n"[tr_random_below(&random, 9)]) == '\n';
            tr_rows_text(rows, (tr_text){size ? cell : NULL, size});
        }
        tr_rows_end(rows);
    }
}

static tr_status copy_awkward_rows(void *arena, tr_error *err) {
    static const char header[] = "line,a,b\n";
    tr_rows rows = {.text.arena = arena, .style.separator = ','};
    tr_buffer_puts(&rows.text, header);
    add_awkward_rows(&rows, 3 << 20);
    const int input = file_of(tr_buffer_text(&rows.text)), output = file_of((tr_text){0});
    assert_int_equal(copy_table(input, output, err), TR_OK);
    char *copy = tr_arena_alloc(arena, rows.text.size, 1);
    assert_int_equal(pread(output, copy, rows.text.size, 0), rows.text.size - strlen(header));
    assert_true(memcmp(copy, rows.text.data + strlen(header), rows.text.size - strlen(header)) ==
                0);
    close(input), close(output);
    return TR_OK;
}

static void threads_keep_rows_whole_and_in_order(void **state) {
    (void)state;
    tr_arena arena = {0};
    assert_int_equal(tr_arena_guard(&arena, copy_awkward_rows, &arena, NULL), TR_OK);
    tr_arena_release(&arena);
}

static void failed_allocations_leak_nothing(void **state) {
    (void)state;
    const int input = file_of(tr_text_of("a,b\n1,2\n")), output = file_of((tr_text){0});
    for (size_t nth = 1; nth < 40; nth++) {
        tr_memory_fail_at(nth);
        const tr_status status = copy_table(input, output, NULL);
        assert_true(status == TR_NO_MEMORY || (status == TR_OK && nth > 1));
        assert_int_equal(tr_memory_held(), 0);
    }
    tr_memory_fail_at(0);
    close(input), close(output);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_follow_their_mark),
        cmocka_unit_test(dates_are_read_in_many_spellings),
        cmocka_unit_test(dates_say_which_orders_they_allow),
        cmocka_unit_test(threads_keep_rows_whole_and_in_order),
        cmocka_unit_test(failed_allocations_leak_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
