#include "unit.h"

#include "base/memory.h"
#include "base/random.h"
#include "kernels/sort/sorter.h"
#include "kernels/stats/spilling.h"

#include <stdlib.h>

enum { MOST = 20000, SHAPES = 6, THREADS = 3, RANGE_ROWS = 1000 };
static uint64_t rows[MOST * TR_MOST_SORTER_WORDS], sorted[MOST * TR_MOST_SORTER_WORDS];

static int compare_rows(const void *left, const void *right, void *width) {
    const uint64_t *a = left, *b = right;
    for (size_t i = 0; i < *(size_t *)width; i++)
        if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
    return 0;
}

static uint64_t draw(tr_random *random, size_t shape, size_t index) {
    uint64_t bits = tr_random_next(random);
    switch (shape) {
    case 0: return bits;
    case 1: return bits % 3;
    case 2: return bits >> tr_random_below(random, 64);
    case 3: return bits % 2 ? UINT64_MAX : bits % 100; /* one value makes half of all */
    case 4: return MOST - index;
    default: return 7;
    }
}

static void fill(size_t shape, size_t count, size_t width) {
    tr_random random = {shape, count};
    for (size_t i = 0; i < count * width; i++)
        sorted[i] = rows[i] = draw(&random, shape, i / width);
    qsort_r(sorted, count, width * sizeof *rows, compare_rows, &width);
}

static tr_status gather(tr_sorter *all, size_t count) {
    tr_status status = TR_OK;
    for (size_t thread = 0; thread < THREADS && status == TR_OK; thread++) {
        size_t first = count * thread / THREADS, end = count * (thread + 1) / THREADS;
        tr_sorter own = {all->width, all->run_rows, .spill = all->spill};
        status = tr_sorter_add(&own, rows + first * all->width, end - first, NULL);
        if (status == TR_OK) status = tr_sorter_merge(all, &own, NULL);
        tr_sorter_release(&own);
    }
    return status == TR_OK ? tr_sorter_divide(all, RANGE_ROWS, NULL) : status;
}

static tr_status expect_sorted(tr_sorter all, size_t count) {
    tr_row_buffer range = {0};
    size_t done = 0;
    tr_status status = gather(&all, count);
    for (size_t i = 0; status == TR_OK && i < all.range_count; i++, done += range.count) {
        if ((status = tr_sorter_read(&all, i, &range, NULL)) != TR_OK) break;
        uint64_t start;
        assert_int_equal(tr_sorter_locate(&all, i, &start, NULL), TR_OK);
        assert_int_equal(start, done);
        assert_in_range(range.count, 1, RANGE_ROWS + 3 * 256 * all.run_count);
        assert_memory_equal(range.rows, sorted + done * all.width,
                            range.count * all.width * sizeof *rows);
    }
    if (status == TR_OK) assert_int_equal(done, count);
    tr_row_buffer_release(&range);
    tr_sorter_release(&all);
    assert_int_equal(tr_memory_held(), 0);
    return status;
}

static int open_spill(void **state) {
    static tr_spill spill;
    *state = &spill;
    return (int)tr_spill_open(&spill, ".", 0, NULL);
}

static int close_spill(void **state) {
    tr_spill_close(*state);
    return 0;
}

static void even_ranges_match_a_sort_in_memory_and_spilled(void **state) {
    static const size_t counts[] = {0, 1, 41, 2500, MOST}, widths[] = {1, 2, 3, 4, 8};
    for (size_t i = 0; i < SHAPES * TR_COUNT(counts) * TR_COUNT(widths); i++) {
        size_t count = counts[i % TR_COUNT(counts)], width = widths[i / 5 % TR_COUNT(widths)];
        fill(i / 25, count, width);
        assert_int_equal(expect_sorted((tr_sorter){width, .run_rows = MOST}, count), TR_OK);
        assert_int_equal(expect_sorted((tr_sorter){width, 3000, .spill = *state}, count), TR_OK);
    }
    assert_true(((tr_spill *)*state)->size > 0);
}

static void neighbours_that_are_alike_spill_in_few_bytes(void **state) {
    for (size_t i = 0; i < 2 * (size_t)MOST; i++) sorted[i] = rows[i] = (1000000 + i) << 20;
    assert_int_equal(expect_sorted((tr_sorter){2, 3000, .spill = *state}, MOST), TR_OK);
    assert_in_range(((tr_spill *)*state)->size, 1, 3 * MOST);
}

static const tr_fraction fractions[] = {{0, 1}, {1, 3}, {1, 2}, {99, 100}, {1, 1}};

/* Adds the values to two sets in parts of many sizes, and merges them. */
static tr_status spilled_quantiles(tr_spill *spill, const double *values, size_t count,
                                   tr_quantile_rule rule, double *out) {
    tr_spilling_set sets[2] = {0};
    tr_status status = TR_OK;
    for (size_t done = 0, size = 1; done < count && status == TR_OK; done += size, size += size) {
        tr_spilling_set *set = &sets[size % 3 % 2];
        if (size > count - done) size = count - done;
        status = tr_quantiles_add(&set->held, values + done, size, NULL);
        if (status == TR_OK) status = tr_spilling_relieve(set, spill, NULL);
    }
    if (status == TR_OK) status = tr_spilling_merge(&sets[0], &sets[1], spill, NULL);
    if (status == TR_OK)
        status = tr_spilling_get(sets, spill, rule, fractions, TR_COUNT(fractions), out, NULL);
    tr_quantiles_release(&sets[0].held);
    tr_quantiles_release(&sets[1].held);
    assert_int_equal(tr_memory_held(), 0);
    return status;
}

static void spilled_quantiles_match_those_in_memory(void **state) {
    static double values[MOST];
    double found[TR_COUNT(fractions)], expected[TR_COUNT(fractions)];
    for (size_t shape = 0; shape < SHAPES; shape++)
        for (size_t count = 2; count <= MOST; count *= 10) {
            fill(shape, count, 1);
            for (size_t i = 0; i < count; i++) values[i] = (double)(int64_t)rows[i];
            tr_quantile_rule rule = shape % 2 ? TR_QUANTILE_NEAREST : TR_QUANTILE_AVERAGED;
            assert_int_equal(spilled_quantiles(NULL, values, count, rule, expected), TR_OK);
            assert_int_equal(spilled_quantiles(*state, values, count, rule, found), TR_OK);
            assert_memory_equal(found, expected, sizeof found);
        }
    assert_true(((tr_spill *)*state)->size > MOST * sizeof *values);
}

static void failed_allocations_leak_nothing(void **state) {
    static const double values[3000] = {3, 1, 2};
    double found[TR_COUNT(fractions)];
    fill(0, 2500, 2);
    tr_status status = TR_NO_MEMORY;
    for (size_t nth = 1; status != TR_OK; nth++) {
        tr_memory_fail_at(nth);
        status = expect_sorted((tr_sorter){2, .run_rows = 600}, 2500);
        if (status == TR_OK) status = spilled_quantiles(*state, values, TR_COUNT(values), 0, found);
        assert_true(status == TR_OK || status == TR_NO_MEMORY);
    }
    tr_memory_fail_at(0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(even_ranges_match_a_sort_in_memory_and_spilled, open_spill,
                                        close_spill),
        cmocka_unit_test_setup_teardown(neighbours_that_are_alike_spill_in_few_bytes, open_spill,
                                        close_spill),
        cmocka_unit_test_setup_teardown(spilled_quantiles_match_those_in_memory, open_spill,
                                        close_spill),
        cmocka_unit_test_setup_teardown(failed_allocations_leak_nothing, open_spill, close_spill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
