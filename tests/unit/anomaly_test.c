#include "unit.h"

#include "base/cpu.h"
#include "base/error.h"
#include "base/random.h"

#include <trotter/anomaly.h>

#include <math.h>
#include <string.h>

enum { MOST_SIDE = 40, MOST_CELLS = MOST_SIDE * 13 };

static double gaussian(tr_random *random) {
    double radius = sqrt(-2 * log(1 - tr_random_uniform(random)));
    return radius * cos(2 * M_PI * tr_random_uniform(random));
}

static void assert_near(double found, double wanted, double tolerance) {
    if (!(fabs(found - wanted) <= tolerance)) fail_msg("%.15g is not %.15g", found, wanted);
}

static double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += a[i] * b[i];
    return sum;
}

static void turn(double *a, double *b, size_t count, double angle) {
    const double cosine = cos(angle), sine = sin(angle);
    for (size_t i = 0; i < count; i++) {
        double x = a[i], y = b[i];
        a[i] = cosine * x + sine * y, b[i] = cosine * y - sine * x;
    }
}

/** By a whole SVD, from nothing. Returns the sum of the shrunk values. */
static double shrink_singular_values(double *a, size_t m, size_t n, double mu, double *low) {
    double v[MOST_SIDE * MOST_SIDE] = {0}, sum = 0;
    for (size_t j = 0; j < n; j++) v[j * n + j] = 1;
    for (int sweep = 0; sweep < 10; sweep++) {
        for (size_t p = 0; p < n; p++) {
            for (size_t q = p + 1; q < n; q++) {
                double *x = a + p * m, *y = a + q * m;
                double angle = atan2(2 * dot(x, y, m), dot(x, x, m) - dot(y, y, m)) / 2;
                turn(x, y, m, angle);
                turn(v + p * n, v + q * n, n, angle);
            }
        }
    }
    memset(low, 0, m * n * sizeof *low);
    for (size_t k = 0; k < n; k++) {
        double singular = sqrt(dot(a + k * m, a + k * m, m));
        if (singular <= mu) continue;
        sum += singular - mu;
        for (size_t c = 0; c < m * n; c++)
            low[c] += a[k * m + c % m] * v[k * n + c / m] * (1 - mu / singular);
    }
    return sum;
}

static void naive_robust_pca(const double *x, size_t m, size_t n, double *low, double *sparse) {
    const double side = (double)(m > n ? m : n), lambda = 1.4 / sqrt(side);
    double cells = 0, magnitudes = 0, previous = 0, a[MOST_CELLS];
    for (size_t c = 0; c < m * n; c++) {
        low[c] = 0;
        if (!isnan(x[c])) cells++, magnitudes += fabs(x[c]), previous += x[c] * x[c] / 2;
    }
    const double tolerance = 1e-8 * previous;
    double mu = cells / (4 * magnitudes);
    for (int round = 0; round < 228; round++) {
        double objective = 0, sum = 0, squares = 0;
        for (size_t c = 0; c < m * n; c++) {
            sparse[c] = copysign(fmax(fabs(x[c] - low[c]) - lambda * mu, 0), x[c] - low[c]);
            a[c] = isnan(x[c]) ? low[c] : x[c] - sparse[c];
            objective += lambda * mu * fabs(sparse[c]);
        }
        objective += mu * shrink_singular_values(a, m, n, mu, low);
        for (size_t c = 0; c < m * n; c++) {
            double noise = isnan(x[c]) ? 0 : x[c] - low[c] - sparse[c];
            sum += noise, squares += noise * noise;
        }
        objective += squares / 2;
        if (fabs(previous - objective) <= tolerance) break;
        previous = objective;
        mu = fmax(0.01, sqrt((squares - sum * sum / cells) / (cells - 1) * 2 * side));
    }
}

static void fill_seasonal(tr_random *random, double *x, size_t length, size_t count) {
    const double noise = 0.02 + 0.5 * tr_random_uniform(random),
                 gaps = 0.1 * (double)tr_random_below(random, 2);
    for (size_t t = 0; t < count; t++) {
        x[t] = sin(2 * M_PI * (double)t / (double)length) + noise * gaussian(random);
        if (tr_random_uniform(random) < 0.03) x[t] += 3;
        if (tr_random_uniform(random) < gaps) x[t] = NAN;
    }
}

static const size_t shapes[][2] = {{7, 9}, {9, 7},  {1, 6},  {6, 1},
                                   {2, 2}, {40, 5}, {3, 11}, {12, 10}};

static void robust_pca_matches_a_whole_svd_in_each_round(void **state) {
    (void)state;
    tr_random random = {1, 1};
    for (size_t trial = 0; trial < 2 * TR_COUNT(shapes); trial++) {
        const size_t m = shapes[trial / 2][0], n = shapes[trial / 2][1];
        double x[MOST_CELLS], low[2][MOST_CELLS], sparse[2][MOST_CELLS];
        fill_seasonal(&random, x, m, m * n);
        naive_robust_pca(x, m, n, low[0], sparse[0]);
        assert_int_equal(tr_robust_pca(x, m, n, 1, low[1], sparse[1], NULL), TR_OK);
        for (size_t c = 0; c < m * n; c++) {
            assert_near(low[1][c], low[0][c], 1e-7);
            assert_near(sparse[1][c], sparse[0][c], 1e-7);
            assert_true(sparse[1][c] != 0 || !signbit(sparse[1][c]));
        }
    }
}

static void lanes_give_the_bits_of_the_portable_path(void **state) {
    (void)state;
    enum { COUNT = 11 };
    static double x[COUNT * MOST_CELLS], low[2][COUNT * MOST_CELLS], sparse[2][COUNT * MOST_CELLS];
    tr_random random = {2, 1};
    for (size_t shape = 0; shape < TR_COUNT(shapes); shape++) {
        const size_t m = shapes[shape][0], n = shapes[shape][1];
        for (size_t i = 0; i < COUNT; i++) fill_seasonal(&random, x + i * m * n, m, m * n);
        for (size_t c = 0; c < m * n; c++) x[c + m * n] = 0, x[c + 6 * m * n] = NAN;
        for (int simd = 0; simd < 2; simd++) {
            tr_cpu_allow_simd(simd);
            assert_int_equal(tr_robust_pca(x, m, n, COUNT, low[simd], sparse[simd], NULL), TR_OK);
        }
        assert_memory_equal(low[0], low[1], COUNT * m * n * sizeof(double));
        assert_memory_equal(sparse[0], sparse[1], COUNT * m * n * sizeof(double));
    }
}

static void ridge_satisfies_the_normal_equations(void **state) {
    (void)state;
    enum { ROWS = 30, COLUMNS = 5 };
    tr_random random = {3, 1};
    for (int trial = 0; trial < 12; trial++) {
        double design[ROWS * COLUMNS], target[ROWS], b[COLUMNS], errors[COLUMNS];
        for (size_t i = 0; i < TR_COUNT(design); i++) design[i] = gaussian(&random);
        for (size_t i = 0; i < ROWS; i++) target[i] = gaussian(&random);
        if (trial % 2) memcpy(design + ROWS, design, ROWS * sizeof *design);
        const double penalty = trial % 3 * 1.5;
        tr_ridge_fit fit = {.coefficients = b, .standard_errors = errors};
        assert_int_equal(tr_ridge(design, ROWS, COLUMNS, target, penalty, &fit, NULL), TR_OK);
        for (size_t c = 0; c < TR_COUNT(design); c++) target[c % ROWS] -= design[c] * b[c / ROWS];
        for (size_t j = 0; j < COLUMNS; j++)
            assert_near(dot(design + j * ROWS, target, ROWS), penalty * b[j], 1e-10);
        assert_near(fit.squared_residuals, dot(target, target, ROWS), 1e-10);
        assert_int_equal(fit.condition > 1e7, trial % 2);
        if (trial % 2) assert_near(b[0], b[1], 1e-10);
    }
}

static void ridge_gives_the_standard_error_of_a_shrunk_mean(void **state) {
    (void)state;
    const double ones[] = {1, 1, 1, 1}, target[] = {1, 2, 3, 6};
    double b, error;
    tr_ridge_fit fit = {.coefficients = &b, .standard_errors = &error};
    assert_int_equal(tr_ridge(ones, 4, 1, target, 2, &fit, NULL), TR_OK);
    assert_near(b, 12.0 / 6, 1e-14);
    assert_near(error, sqrt(18.0 / 3 * 4) / 6, 1e-14);
    assert_int_equal(tr_ridge(ones, 2, 2, target, 0, &fit, NULL), TR_EMPTY);
    assert_int_equal(tr_ridge(ones, 4, 1, target, -1, &fit, NULL), TR_INVALID);
    assert_int_equal(tr_ridge(ones, 2, 1, (double[]){1, NAN}, 0, &fit, NULL), TR_INVALID);
}

static void dickey_fuller_matches_statsmodels_in_any_unit(void **state) {
    (void)state;
    static const double units[] = {1, 1e-200, 1e200};
    double x[30];
    tr_unit_root_test test;
    for (size_t unit = 0; unit < TR_COUNT(units); unit++) {
        for (int t = 0; t < 30; t++) x[t] = (7 * t * t + 3 * t) % 23 * units[unit];
        assert_int_equal(tr_dickey_fuller(x, 30, &test, NULL), TR_OK);
        assert_near(test.statistic, -2.5753451725, 1e-9);
        assert_near(test.critical, -3.5952999909, 1e-9);
        assert_int_equal(test.lags, 3);
        assert_int_equal(test.equations, 26);
    }
    x[15] = NAN;
    assert_int_equal(tr_dickey_fuller(x, 30, &test, NULL), TR_OK);
    assert_int_equal(test.equations, 21);
}

static void dickey_fuller_is_undefined_for_lines_and_scraps(void **state) {
    (void)state;
    double x[30];
    tr_unit_root_test test;
    for (int slope = 0; slope < 2; slope++) {
        for (int t = 0; t < 30; t++) x[t] = 0.1 + slope * t;
        assert_int_equal(tr_dickey_fuller(x, 30, &test, NULL), TR_EMPTY);
    }
    for (size_t count = 0; count <= 5; count++)
        assert_int_equal(tr_dickey_fuller((double[]){3, 1, 4, 1, 5}, count, &test, NULL), TR_EMPTY);
}

enum { DAYS = 63 };

static tr_status detect(const int64_t *times, const double *values, size_t count, double *scores) {
    double expected[DAYS];
    tr_detection found = {.expected = expected, .score = scores};
    return tr_detect_anomalies(times, values, count, &(tr_detector_options){0}, &found, NULL);
}

static void fill_days(int64_t *times, double *values) {
    tr_random random = {4, 1};
    for (int t = 0; t < DAYS; t++)
        times[t] = t, values[t] = 10 * (t % 7) + gaussian(&random) - 20 * (t == 40);
}

static void the_detector_ignores_order_and_units(void **state) {
    (void)state;
    int64_t times[2][DAYS];
    double values[2][DAYS], scores[2][DAYS];
    fill_days(times[0], values[0]);
    for (size_t t = 0; t < DAYS; t++) {
        times[1][t * 10 % DAYS] = times[0][t] * 1000 - 77;
        values[1][t * 10 % DAYS] = values[0][t] * 1e-200;
    }
    for (int i = 0; i < 2; i++)
        assert_int_equal(detect(times[i], values[i], DAYS, scores[i]), TR_OK);
    for (size_t t = 0; t < DAYS; t++) {
        assert_near(scores[1][t * 10 % DAYS], scores[0][t], 1e-9);
        assert_int_equal(scores[0][t] > 1, t == 40);
    }
}

static void the_detector_scores_every_value_of_any_series_it_accepts(void **state) {
    (void)state;
    static const double odd[] = {0, 0, 1, -1, 5, NAN, INFINITY, 1e308, -1e308, 5e-324};
    tr_random random = {5, 1};
    for (int trial = 0; trial < 3000; trial++) {
        int64_t times[DAYS], time = 0;
        double values[DAYS], scores[DAYS];
        const size_t count = tr_random_below(&random, DAYS + 1);
        const uint64_t kinds = 1 + tr_random_below(&random, TR_COUNT(odd)),
                       jumps = tr_random_below(&random, 55);
        for (size_t t = 0; t < count; t++) {
            times[t] = time +=
                tr_random_below(&random, 8) ? 1 : (int64_t)tr_random_below(&random, 1ULL << jumps);
            values[t] = trial % 2 && tr_random_below(&random, 4)
                            ? (double)(t % 5)
                            : odd[tr_random_below(&random, kinds)];
        }
        const tr_status status = detect(times, values, count, scores);
        assert_true(status == TR_OK || status == TR_EMPTY);
        for (size_t t = 0; t < count; t++)
            assert_int_equal(isfinite(scores[t]) != 0, status == TR_OK && isfinite(values[t]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(robust_pca_matches_a_whole_svd_in_each_round),
        cmocka_unit_test(lanes_give_the_bits_of_the_portable_path),
        cmocka_unit_test(ridge_satisfies_the_normal_equations),
        cmocka_unit_test(ridge_gives_the_standard_error_of_a_shrunk_mean),
        cmocka_unit_test(dickey_fuller_matches_statsmodels_in_any_unit),
        cmocka_unit_test(dickey_fuller_is_undefined_for_lines_and_scraps),
        cmocka_unit_test(the_detector_ignores_order_and_units),
        cmocka_unit_test(the_detector_scores_every_value_of_any_series_it_accepts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
