#include "unit.h"

#include "base/memory.h"
#include "base/random.h"
#include "kernels/sampling/java_random.h"

#include <trotter/sampling.h>

#include <float.h>
#include <math.h>

enum { TRIALS = 20000 };

/* Within 4.5 standard deviations. */
static void assert_share(size_t hits, double chance) {
    if (fabs((double)hits - TRIALS * chance) > 4.5 * sqrt(TRIALS * chance * (1 - chance)))
        fail_msg("%zu of %d is not a share of %g", hits, TRIALS, chance);
}

static void the_generator_is_javas(void **state) {
    (void)state;
    tr_java_random random = tr_java_random_start(42);
    assert_true(tr_java_uniform(&random) == 0.7275636800328681);
    random = tr_java_random_start(42);
    assert_true(fabs(tr_java_gaussian(&random) - 1.1419053154730547) < 1e-15);
    assert_true(fabs(tr_java_gaussian(&random) - 0.9194079489827879) < 1e-15);
}

static void every_uniform_sample_is_as_likely(void **state) {
    (void)state;
    size_t hits[5][5] = {{0}};
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        uint32_t positions[2];
        tr_sample_uniform(seed, 5, 2, positions);
        hits[positions[0]][positions[1]]++;
    }
    for (size_t i = 0; i < 5; i++)
        for (size_t j = 0; j < 5; j++) assert_share(hits[i][j], i < j ? 0.1 : 0);
}

enum { MOST_WEIGHTS = 70 };

static void draw_by_scanning(uint64_t seed, double *weights, size_t count, uint32_t *order) {
    tr_java_random random = tr_java_random_start(seed);
    for (uint32_t i = 0; i < count; i++) order[i] = i;
    for (size_t k = 0; k < count; k++) {
        double u = tr_java_uniform(&random), total = 0, running = 0;
        for (size_t j = k; j < count; j++) total += fmax(weights[j], DBL_MIN);
        size_t j = k;
        while (j + 1 < count && (running += fmax(weights[j], DBL_MIN)) / total <= u) j++;
        uint32_t drawn = order[j];
        order[j] = order[k];
        weights[j] = weights[k];
        order[k] = drawn;
    }
}

static void weighted_draws_match_a_linear_scan(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 500; seed++) {
        tr_random random = {seed, 1};
        size_t count = seed % MOST_WEIGHTS;
        double weights[MOST_WEIGHTS];
        for (size_t i = 0; i < count; i++)
            weights[i] = i % 7 ? exp((double)(seed % 5 * 40) * tr_random_uniform(&random)) : 0;
        uint32_t got[MOST_WEIGHTS], expected[MOST_WEIGHTS];
        assert_int_equal(tr_sample_weighted(seed, weights, count, count, got, NULL), TR_OK);
        draw_by_scanning(seed, weights, count, expected);
        assert_memory_equal(got, expected, count * sizeof *got);
    }
}

static void huge_weights_do_not_overflow(void **state) {
    (void)state;
    const double weights[] = {NAN, DBL_MAX, DBL_MAX / 3, -1};
    size_t hits = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        uint32_t order[4];
        assert_int_equal(tr_sample_weighted(tr_mix(seed), weights, 4, 4, order, NULL), TR_OK);
        assert_true(order[0] + order[1] == 3 && order[0] * order[1] == 2);
        hits += order[0] == 1;
    }
    assert_share(hits, 0.75);
}

static void merged_reservoirs_keep_the_greatest_priorities(void **state) {
    (void)state;
    enum { COUNT = 1009, SIZE = 37 };
    tr_reservoir parts[2] = {{.size = SIZE}, {.size = SIZE}};
    for (int i = 0; i < COUNT; i++) {
        int item = i * 400 % COUNT;
        assert_int_equal(tr_reservoir_add(&parts[i > 20], item, &item, sizeof item, NULL), TR_OK);
    }
    assert_int_equal(tr_reservoir_merge(&parts[0], &parts[1], NULL), TR_OK);
    uint64_t seen = 0;
    for (size_t i = 0; i < parts[0].count; i++) {
        int item;
        memcpy(&item, tr_reservoir_bytes(&parts[0].items[i]), sizeof item);
        assert_in_range(item, COUNT - SIZE, COUNT - 1);
        seen |= (uint64_t)1 << (item - (COUNT - SIZE));
    }
    assert_int_equal(seen, ((uint64_t)1 << SIZE) - 1);
    tr_reservoir_release(&parts[0]);
    tr_reservoir_release(&parts[1]);
    assert_int_equal(tr_memory_held(), 0);
}

static void priorities_win_in_proportion_to_weights_of_any_size(void **state) {
    (void)state;
    tr_random random = {2, 2};
    for (int exponent = -1070; exponent < 1020; exponent += 500) {
        size_t wins = 0;
        for (size_t i = 0; i < TRIALS; i++) {
            double heavy = tr_weighted_priority(tr_random_next(&random), ldexp(4, exponent));
            wins += heavy > tr_weighted_priority(tr_random_next(&random), ldexp(1, exponent));
        }
        assert_share(wins, 0.8);
    }
}

static void votes_and_keys_come_at_their_stated_rates(void **state) {
    (void)state;
    tr_random random = {3, 3};
    double chance = tr_vote_chance(50, 100);
    assert_true(fabs(50 * pow(1 - chance, 100) - 0.0001) < 1e-15);
    size_t at_third = 0, sampled = 0;
    for (uint32_t i = 0; i < TRIALS; i++) {
        at_third += tr_failures_before_success(tr_random_next(&random), chance) == 2;
        sampled += tr_key_is_sampled(7, i, 0.3);
    }
    assert_share(at_third, (1 - chance) * (1 - chance) * chance);
    assert_share(sampled, 0.3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_generator_is_javas),
        cmocka_unit_test(every_uniform_sample_is_as_likely),
        cmocka_unit_test(weighted_draws_match_a_linear_scan),
        cmocka_unit_test(huge_weights_do_not_overflow),
        cmocka_unit_test(merged_reservoirs_keep_the_greatest_priorities),
        cmocka_unit_test(priorities_win_in_proportion_to_weights_of_any_size),
        cmocka_unit_test(votes_and_keys_come_at_their_stated_rates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
