#include "unit.h"

#include "base/random.h"

#include <trotter/pagerank.h>

#include <math.h>

/* Enough for several blocks and threads. */
enum { MOST_NODES = 70000, MOST_EDGES = 400000, STEPS = 4 };
static uint32_t sources[MOST_EDGES], targets[MOST_EDGES];
static double weights[MOST_EDGES], biases[MOST_NODES], ranks[MOST_NODES], expected[MOST_NODES];

static tr_graph draw_graph(size_t nodes, size_t edges, bool weighted) {
    tr_random random = {nodes, edges};
    for (size_t i = 0; i < edges; i++) {
        sources[i] = (uint32_t)((double)nodes * pow(tr_random_uniform(&random), 2));
        targets[i] = (uint32_t)((double)nodes * pow(tr_random_uniform(&random), 4));
        weights[i] = weighted ? (double)tr_random_below(&random, 5) - 1 : 1;
    }
    for (size_t i = 0; i < nodes; i++) biases[i] = (double)(i % 3 + (i == 0));
    return (tr_graph){nodes, edges, sources, targets, weighted ? weights : NULL};
}

static void model_step(const tr_graph *graph, const tr_pagerank_options *options) {
    static double totals[MOST_NODES], degrees[MOST_NODES], received[MOST_NODES];
    double n = (double)graph->node_count, dangling = 0, all_biases = 0;
    for (size_t v = 0; v < graph->node_count; v++) totals[v] = degrees[v] = received[v] = 0;
    for (size_t i = 0; i < graph->edge_count; i++) {
        totals[sources[i]] += fmax(weights[i], 0);
        degrees[sources[i]]++;
    }
    for (size_t i = 0; i < graph->edge_count; i++) {
        uint32_t u = sources[i];
        received[targets[i]] +=
            expected[u] * (totals[u] ? fmax(weights[i], 0) / totals[u] : 1 / degrees[u]);
    }
    for (size_t v = 0; v < graph->node_count; v++) {
        if (!degrees[v] && options->shares_dangling) dangling += expected[v];
        all_biases += biases[v];
    }
    for (size_t v = 0; v < graph->node_count; v++)
        expected[v] = (1 - options->alpha) * (options->biases ? biases[v] / all_biases : 1 / n) +
                      options->alpha * (received[v] + dangling / n);
}

static void check(const tr_graph *graph, const tr_pagerank_options *options) {
    for (size_t v = 0; v < graph->node_count; v++) expected[v] = 1 / (double)graph->node_count;
    for (int step = 0; step < STEPS; step++) model_step(graph, options);
    assert_int_equal(tr_pagerank(graph, options, ranks, NULL), TR_OK);
    double error = 0;
    for (size_t v = 0; v < graph->node_count; v++) error += fabs(ranks[v] - expected[v]);
    assert_true(error < 1e-11);
}

static void ranks_match_the_definition(void **state) {
    (void)state;
    static const size_t sizes[][2] = {{1, 0},     {1, 3},           {9, 12},
                                      {256, 999}, {MOST_NODES, 50}, {MOST_NODES, MOST_EDGES}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        for (unsigned flags = 0; flags < 8; flags++) {
            tr_graph graph = draw_graph(sizes[i][0], sizes[i][1], flags & 1);
            check(&graph,
                  &(tr_pagerank_options){0.85, 0, STEPS, flags & 2, flags & 4 ? biases : NULL, 2});
        }
}

static void threads_change_no_bit(void **state) {
    (void)state;
    tr_graph graph = draw_graph(MOST_NODES, MOST_EDGES, true);
    tr_pagerank_options options = {0.85, 1e-6, 100, true, NULL, 1};
    assert_int_equal(tr_pagerank(&graph, &options, expected, NULL), TR_OK);
    options.threads = 3;
    assert_int_equal(tr_pagerank(&graph, &options, ranks, NULL), TR_OK);
    assert_memory_equal(ranks, expected, sizeof ranks);
}

static void the_scale_of_weights_counts_for_nothing(void **state) {
    (void)state;
    tr_pagerank_options options = {0.85, 0, STEPS, true, NULL, 1};
    for (int exponent = -1070; exponent <= 1022; exponent += 2092) {
        tr_graph graph = draw_graph(9, 60, true);
        assert_int_equal(tr_pagerank(&graph, &options, expected, NULL), TR_OK);
        for (size_t i = 0; i < graph.edge_count; i++) weights[i] = ldexp(weights[i], exponent);
        assert_int_equal(tr_pagerank(&graph, &options, ranks, NULL), TR_OK);
        assert_memory_equal(ranks, expected, 9 * sizeof *ranks);
    }
}

static void bad_graphs_are_refused(void **state) {
    (void)state;
    tr_graph graph = draw_graph(9, 60, true);
    tr_pagerank_options options = {0.85, 0, STEPS, true, biases, 1};
    biases[3] = -1;
    assert_int_equal(tr_pagerank(&graph, &options, ranks, NULL), TR_INVALID);
    biases[3] = 1;
    targets[59] = 9;
    assert_int_equal(tr_pagerank(&graph, &options, ranks, NULL), TR_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_match_the_definition),
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(the_scale_of_weights_counts_for_nothing),
        cmocka_unit_test(bad_graphs_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
