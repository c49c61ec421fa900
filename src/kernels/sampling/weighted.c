/* The weights are the leaves of a tree of sums, so a draw takes logarithmic time. A changed sum is
 * added up afresh: subtracting a huge weight would lose the small ones beside it. */
#include <trotter/sampling.h>

#include "base/error.h"
#include "base/memory.h"
#include "kernels/sampling/java_random.h"

#include <float.h>
#include <math.h>

typedef struct sum_tree {
    double *sums; /* node i has the children 2i and 2i + 1, and the root is 1 */
    size_t leaves;
} sum_tree;

static void plant(sum_tree tree, const double *weights, size_t count) {
    double scale = 1;
    for (size_t i = 0; i < count; i++)
        if (weights[i] > DBL_MAX * 0x1p-33) scale = 0x1p-33; /* so that no sum overflows */
    for (size_t i = 0; i < count; i++)
        tree.sums[tree.leaves + i] = fmin(fmax(weights[i], DBL_MIN), DBL_MAX) * scale;
    for (size_t i = tree.leaves - 1; i > 0; i--)
        tree.sums[i] = tree.sums[2 * i] + tree.sums[2 * i + 1];
}

static void set_weight(sum_tree tree, size_t leaf, double weight) {
    tree.sums[tree.leaves + leaf] = weight;
    for (size_t i = (tree.leaves + leaf) / 2; i > 0; i /= 2)
        tree.sums[i] = tree.sums[2 * i] + tree.sums[2 * i + 1];
}

/* The first leaf at which the running share passes `share`; despite rounding, no empty one. */
static size_t find_leaf(sum_tree tree, double share) {
    size_t node = 1;
    for (double before = 0; node < tree.leaves;) {
        double left = tree.sums[2 * node], right = tree.sums[2 * node + 1];
        bool goes_right = right > 0 && !((before + left) / tree.sums[1] > share);
        before += goes_right ? left : 0;
        node = 2 * node + goes_right;
    }
    return node - tree.leaves;
}

static void draw(sum_tree tree, uint32_t *order, uint64_t seed, size_t size, uint32_t *positions) {
    tr_java_random random = tr_java_random_start(seed);
    for (size_t k = 0; k < size; k++) {
        size_t drawn = find_leaf(tree, tr_java_uniform(&random));
        positions[k] = order[drawn];
        order[drawn] = order[k];
        set_weight(tree, drawn, tree.sums[tree.leaves + k]);
        set_weight(tree, k, 0);
    }
}

tr_status tr_sample_weighted(uint64_t seed, const double *weights, size_t count, size_t size,
                             uint32_t *positions, tr_error *err) {
    if (size > count) return tr_fail(err, TR_INVALID, "cannot draw %zu of %zu", size, count);
    sum_tree tree = {.leaves = 1};
    while (tree.leaves < count) tree.leaves *= 2;
    tree.sums = tr_alloc_zeroed(2 * tree.leaves, sizeof *tree.sums);
    uint32_t *order = tr_alloc_zeroed(tree.leaves, sizeof *order);
    tr_status status = tree.sums && order ? TR_OK : tr_no_memory(err);
    if (status == TR_OK) {
        for (uint32_t i = 0; i < count; i++) order[i] = i;
        plant(tree, weights, count);
        draw(tree, order, seed, size, positions);
    }
    tr_free(tree.sums);
    tr_free(order);
    return status;
}
