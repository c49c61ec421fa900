/* Every public function that allocates, but for those of PMML. */
#include "failing.h"

#include "base/memory.h"
#include "base/random.h"

#include <trotter/anomaly.h>
#include <trotter/bags.h>
#include <trotter/lsh.h>
#include <trotter/pagerank.h>
#include <trotter/sampling.h>
#include <trotter/stored.h>

enum { MANY = 40000, FEW = 300, DAYS = 63, WEEK = 7 };

static double values[MANY];
static const tr_fraction quartiles[] = {{0, 1}, {1, 4}, {1, 2}, {3, 4}, {1, 1}};

/* Runs `call` unless an earlier one has failed. */
#define THEN(call) (status = status == TR_OK ? (call) : status)

/* The second half of the values repeats a few, which are then only counted. */
static int draw_values(void **state) {
    (void)state;
    tr_random random = {0};
    for (size_t i = 0; i < MANY; i++)
        values[i] = i < MANY / 2 ? tr_random_uniform(&random) : (double)(i % 5);
    return 0;
}

static tr_status regression(void *context, tr_error *err) {
    (void)context;
    double coefficients[3], errors[3];
    tr_ridge_fit fit = {.coefficients = coefficients, .standard_errors = errors};
    tr_unit_root_test test;
    TR_TRY(tr_ridge(values, DAYS, 3, values + FEW, 0.5, &fit, err));
    TR_TRY(tr_dickey_fuller(values, DAYS, &test, err));
    note_result(coefficients, sizeof coefficients);
    note_result(&test, sizeof test);
    return TR_OK;
}

static tr_status decomposition(void *context, tr_error *err) {
    (void)context;
    double out[4][2 * DAYS];
    const tr_rad_parts parts = {out[0], out[1], out[2], out[3]};
    TR_TRY(tr_rad(&(tr_rad_options){.periods = 9, .length = WEEK}, values, 2, &parts, err));
    note_result(out, sizeof out);
    TR_TRY(tr_robust_pca(values, WEEK, 9, 1, out[0], out[1], err));
    note_result(out, sizeof out);
    return TR_OK;
}

static tr_status detection(void *context, tr_error *err) {
    (void)context;
    int64_t times[DAYS];
    double series[DAYS], out[2][DAYS];
    for (int64_t day = 0; day < DAYS; day++) {
        times[day] = -day * 86400000;
        series[day] = (double)(day % WEEK * 10) + values[day] + (day == 30 ? 50 : 0);
    }
    tr_detection found = {.expected = out[0], .score = out[1]};
    TR_TRY(tr_detect_anomalies(times, series, DAYS, &(tr_detector_options){.calendar = true},
                               &found, err));
    note_result(out, sizeof out);
    return TR_OK;
}

static tr_status dictionaries(void *context, tr_error *err) {
    (void)context;
    tr_dictionary one = {0}, other = {0};
    tr_bytes keys[FEW];
    uint32_t numbers[FEW];
    for (size_t i = 0; i < FEW; i++) keys[i] = (tr_bytes){(const char *)(values + i), i};
    tr_status status = tr_dictionary_add(&one, keys[1], numbers, err);
    THEN(tr_dictionary_add_all(&one, keys, FEW / 2, numbers, err));
    for (size_t i = FEW; i-- > 0;) THEN(tr_dictionary_defer(&other, keys[i], err));
    THEN(tr_dictionary_merge(&one, &other, numbers, err));
    THEN(tr_dictionary_settle(&one, err));
    note_result(one.entries, one.count * sizeof *one.entries);
    tr_dictionary_release(&one);
    tr_dictionary_release(&other);
    return status;
}

static tr_status sets_and_joins(void *context, tr_error *err) {
    (void)context;
    const tr_numbered_bags bags = {(uint32_t[]){0, 1, 1, 1, 2}, 3, (size_t[]){3, 5}, 2};
    uint32_t positions[8];
    size_t count;
    TR_TRY(tr_bags_combine(&bags, TR_SET_UNION, positions, &count, err));
    note_result(positions, count * sizeof *positions);
    TR_TRY(tr_bags_join(&bags, TR_BAG_JOIN_FULL, positions, &count, err));
    note_result(positions, 2 * count * sizeof *positions);
    return TR_OK;
}

static tr_status hashing(void *context, tr_error *err) {
    (void)context;
    tr_lsh *lsh;
    TR_TRY(tr_lsh_create(&(tr_lsh_options){TR_METRIC_L2, 4, 0.5, 2, 3, 7}, &lsh, err));
    int64_t hash = tr_lsh_hash(lsh, 2, (tr_sparse_vector){&(tr_component){3, 9.5}, 1});
    note_result(&hash, sizeof hash);
    tr_lsh_free(lsh);
    return TR_OK;
}

static tr_status graphs(void *context, tr_error *err) {
    (void)context;
    static const uint32_t numbers[] = {3, 2, 1, 0};
    tr_edge_list one = {0}, other = {0};
    tr_status status = TR_OK;
    for (uint32_t i = 0; i < 40; i++)
        THEN(tr_edge_list_add(i < 9 ? &one : &other, i % 4, i % 3, values[i], err));
    THEN(tr_edge_list_merge(&one, &other, numbers, err));
    double ranks[4] = {0};
    const tr_graph graph = {4, one.count, one.sources, one.targets, one.weights};
    THEN(tr_pagerank(&graph, &(tr_pagerank_options){0.85, 0, 9, true, values, 1}, ranks, err));
    note_result(ranks, sizeof ranks);
    tr_edge_list_release(&one);
    tr_edge_list_release(&other);
    return status;
}

static tr_status samples(void *context, tr_error *err) {
    (void)context;
    uint32_t positions[5];
    TR_TRY(tr_sample_weighted(7, values, FEW, TR_COUNT(positions), positions, err));
    note_result(positions, sizeof positions);
    tr_reservoir one = {.size = 15}, other = one;
    tr_status status = TR_OK;
    for (size_t i = 0; i < 40; i++)
        THEN(tr_reservoir_add(i < 3 ? &one : &other, values[i], values, i, err));
    THEN(tr_reservoir_merge(&one, &other, err));
    tr_reservoir_sort(&one);
    for (size_t i = 0; i < one.count; i++)
        note_result(tr_reservoir_bytes(&one.items[i]), one.items[i].size);
    tr_reservoir_release(&one);
    tr_reservoir_release(&other);
    return status;
}

/* Sets of every size meet, since each has a form of its own. */
static tr_status exact_quantiles(void *context, tr_error *err) {
    (void)context;
    static const size_t sizes[] = {2, 2, FEW, MANY, 1, MANY};
    tr_quantiles all = {0};
    tr_status status = TR_OK;
    for (size_t i = 0; i < TR_COUNT(sizes); i++) {
        tr_quantiles part = {0};
        THEN(tr_quantiles_add(&part, values, sizes[i], err));
        THEN(tr_quantiles_merge(&all, &part, err));
        tr_quantiles_release(&part);
    }
    double out[TR_COUNT(quartiles)] = {0};
    THEN(tr_quantiles_get(&all, TR_QUANTILE_AVERAGED, quartiles, TR_COUNT(out), out, err));
    note_result(out, sizeof out);
    tr_quantiles_release(&all);
    return status;
}

static tr_status copy_sketch(const tr_sketch *sketch, tr_sketch *copy, tr_error *err) {
    char bytes[16384];
    assert_true(tr_sketch_stored_size(sketch) <= sizeof bytes);
    tr_sketch_store(sketch, bytes);
    return tr_sketch_load(bytes, tr_sketch_stored_size(sketch), copy, err);
}

/* A sketch is exact until it outgrows its width. */
static tr_status sketches(void *context, tr_error *err) {
    (void)context;
    tr_sketch one = tr_sketch_start(100, 1), other = one, copy = {0};
    double out[3][TR_COUNT(quartiles)] = {0};
    tr_status status = tr_sketch_add(&one, values, 50, err);
    THEN(tr_sketch_get(&one, quartiles, TR_COUNT(quartiles), out[0], err));
    THEN(tr_sketch_add(&other, values, 2001, err));
    THEN(tr_sketch_merge(&one, &other, err));
    THEN(tr_sketch_add(&one, values, 3, err));
    THEN(copy_sketch(&one, &copy, err));
    THEN(tr_sketch_ranks(&copy, values, TR_COUNT(quartiles), out[1], err));
    tr_sketch_release(&copy);
    THEN(copy_sketch(&one, &copy, err));
    THEN(tr_sketch_get(&copy, quartiles, TR_COUNT(quartiles), out[2], err));
    note_result(out, sizeof out);
    tr_sketch_release(&one);
    tr_sketch_release(&other);
    tr_sketch_release(&copy);
    return status;
}

static tr_status copy_hll(const tr_hll *hll, tr_hll *copy, tr_error *err) {
    char bytes[4096];
    assert_true(tr_hll_stored_size(hll) <= sizeof bytes);
    tr_hll_store(hll, bytes);
    return tr_hll_load(bytes, tr_hll_stored_size(hll), copy, err);
}

/* One part is still exact, and the other has gone over to registers. */
static tr_status distinct_counts(void *context, tr_error *err) {
    (void)context;
    tr_hll all = {.precision = 8};
    tr_status status = TR_OK;
    for (uint64_t size = 30; size <= FEW; size *= 10) {
        tr_hll part = {.precision = 8}, copy = {0};
        for (uint64_t i = 0; i < size; i++) THEN(tr_hll_add(&part, tr_mix(size + i), err));
        THEN(copy_hll(&part, &copy, err));
        THEN(tr_hll_merge(&all, &copy, err));
        note_result(&(uint64_t){tr_hll_get(&all)}, sizeof(uint64_t));
        tr_hll_release(&part);
        tr_hll_release(&copy);
    }
    tr_hll_release(&all);
    return status;
}

#define SURVIVES(work) fail_each_allocation(#work, work, NULL)

static void kernels_survive_each_failure(void **state) {
    (void)state;
    SURVIVES(regression);
    SURVIVES(decomposition);
    SURVIVES(detection);
    SURVIVES(dictionaries);
    SURVIVES(sets_and_joins);
    SURVIVES(hashing);
    SURVIVES(graphs);
    SURVIVES(samples);
    SURVIVES(exact_quantiles);
    SURVIVES(sketches);
    SURVIVES(distinct_counts);
    assert_int_equal(tr_memory_held(), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(kernels_survive_each_failure)};
    return cmocka_run_group_tests(tests, draw_values, NULL);
}
