/* Random forests against a naive walk, with and without SIMD. */
#include "unit.h"

#include "base/buffer.h"
#include "base/cpu.h"
#include "base/random.h"

#include <math.h>
#include <trotter/pmml.h>

enum { FIELDS = 3, ROWS = 777, TREES = 13, CATEGORIES = 200, STEPS = 600 };

typedef enum relation {
    BELOW,
    AT_MOST,
    ABOVE,
    AT_LEAST,
    EQUAL,
    NOT_EQUAL,
    IN,
    IS_MISSING,
    ALWAYS
} relation;
typedef enum strategy {
    NONE,
    LAST_PREDICTION,
    NULL_PREDICTION,
    DEFAULT_CHILD,
    STRATEGIES
} strategy;

/* A set holds the multiples of `value`. */
typedef struct node {
    relation relation;
    int field, value, score;
    size_t child_count, default_child;
    struct node *children;
} node;

typedef struct forest {
    tr_arena *arena;
    tr_random random;
    strategy strategy;
    bool returns_last;
    node roots[TREES];
} forest;

static int below(forest *trees, int limit) {
    return (int)tr_random_below(&trees->random, (uint64_t)limit);
}

static void grow(forest *trees, node *at, int depth) {
    at->score = below(trees, 1000);
    if (depth == 0 || below(trees, 8) == 0) return;
    at->child_count = below(trees, 6) ? 2 : 3;
    at->default_child = (size_t)below(trees, 2);
    at->children = TR_NEW_ARRAY(trees->arena, node, at->child_count);
    for (size_t i = 0; i < at->child_count; i++) {
        node *child = &at->children[i];
        child->relation =
            i + 1 == at->child_count && below(trees, 4) ? ALWAYS : (relation)below(trees, ALWAYS);
        child->field = child->relation == IN ? 0 : below(trees, FIELDS);
        child->value = child->relation == IN ? 2 + below(trees, 5)
                                             : below(trees, child->field ? STEPS : CATEGORIES);
        grow(trees, child, depth - 1);
    }
}

static void write_node(tr_buffer *out, const node *at, size_t position) {
    static const char *const operators[] = {
        "lessThan", "lessOrEqual", "greaterThan", "greaterOrEqual", "equal", "notEqual",
        "",         "isMissing"};
    tr_buffer_printf(out, "<Node id='%zu' score='%d' defaultChild='%zu'>", position, at->score,
                     at->default_child);
    if (at->relation == ALWAYS) {
        tr_buffer_puts(out, "<True/>");
    } else if (at->relation == IN) {
        tr_buffer_puts(out, "<SimpleSetPredicate field='f0' booleanOperator='isIn'><Array>");
        for (int member = 0; member < CATEGORIES / at->value; member += at->value)
            tr_buffer_printf(out, "%d ", member);
        tr_buffer_puts(out, "</Array></SimpleSetPredicate>");
    } else {
        tr_buffer_printf(out, "<SimplePredicate field='f%d' operator='%s' value='%d'/>", at->field,
                         operators[at->relation], at->value);
    }
    for (size_t i = 0; i < at->child_count; i++) write_node(out, &at->children[i], i);
    tr_buffer_puts(out, "</Node>");
}

static tr_text write_forest(const forest *trees) {
    static const char *const strategies[] = {"none", "lastPrediction", "nullPrediction",
                                             "defaultChild"};
    tr_buffer out = {.arena = trees->arena};
    tr_buffer_puts(&out, "<PMML><DataDictionary>");
    for (int i = 0; i < FIELDS; i++)
        tr_buffer_printf(&out, "<DataField name='f%d' dataType='double'/>", i);
    tr_buffer_puts(&out, "</DataDictionary><MiningModel functionName='regression'><MiningSchema>");
    for (int i = 0; i < FIELDS; i++) tr_buffer_printf(&out, "<MiningField name='f%d'/>", i);
    tr_buffer_puts(&out, "</MiningSchema><Segmentation multipleModelMethod='average' "
                         "missingPredictionTreatment='skipSegment'>");
    for (size_t i = 0; i < TREES; i++) {
        tr_buffer_printf(
            &out,
            "<Segment><True/><TreeModel functionName='regression' missingValueStrategy='%s' "
            "noTrueChildStrategy='return%sPrediction'><MiningSchema/>",
            strategies[trees->strategy], trees->returns_last ? "Last" : "Null");
        write_node(&out, &trees->roots[i], 0);
        tr_buffer_puts(&out, "</TreeModel></Segment>");
    }
    tr_buffer_puts(&out, "</Segmentation></MiningModel></PMML>");
    return tr_buffer_text(&out);
}

static bool holds(const node *at, double x) {
    switch (at->relation) {
    case BELOW: return x < at->value;
    case AT_MOST: return x <= at->value;
    case ABOVE: return x > at->value;
    case AT_LEAST: return x >= at->value;
    case EQUAL: return x == at->value;
    case NOT_EQUAL: return x != at->value;
    case IN: return (int)x < CATEGORIES / at->value && (int)x % at->value == 0;
    case IS_MISSING: return isnan(x);
    default: return true;
    }
}

static double walk(const forest *trees, const node *at, double columns[][ROWS], size_t row) {
    for (size_t i = 0; i < at->child_count; i++) {
        const node *child = &at->children[i];
        double x = columns[child->field][row];
        if (!isnan(x) || child->relation >= IS_MISSING) {
            if (holds(child, x)) return walk(trees, child, columns, row);
        } else if (trees->strategy == DEFAULT_CHILD) {
            return walk(trees, &at->children[at->default_child], columns, row);
        } else if (trees->strategy != NONE) {
            return trees->strategy == LAST_PREDICTION ? (double)at->score : NAN;
        }
    }
    return !at->child_count || trees->returns_last ? (double)at->score : NAN;
}

static void check_forest(const forest *trees, tr_text xml, double columns[][ROWS]) {
    tr_pmml *model;
    tr_pmml_scorer *scorer;
    tr_pmml_scores scores;
    const tr_pmml_column inputs[FIELDS] = {
        {.numbers = columns[0]}, {.numbers = columns[1]}, {.numbers = columns[2]}};
    assert_int_equal(tr_pmml_parse(xml.data, xml.size, &model, NULL), TR_OK);
    assert_int_equal(tr_pmml_scorer_open(model, &scorer, NULL), TR_OK);
    for (size_t rows = 0; rows <= ROWS; rows = rows * 6 + 3) {
        assert_int_equal(tr_pmml_score(scorer, inputs, rows, &scores, NULL), TR_OK);
        for (size_t row = 0; row < rows; row++) {
            double sum = 0, count = 0, got = scores.columns[0].numbers[row];
            for (size_t i = 0; i < TREES; i++) {
                double score = walk(trees, &trees->roots[i], columns, row);
                if (!isnan(score)) sum += score, count++;
            }
            assert_true(count > 0 ? got == sum / count : isnan(got));
        }
    }
    tr_pmml_scorer_close(scorer);
    tr_pmml_free(model);
}

static tr_status check_forests(void *arena, tr_error *err) {
    (void)err;
    static double columns[FIELDS][ROWS];
    for (int seed = 0; seed < 72; seed++) {
        forest trees = {
            arena, {(uint64_t)seed, 0}, seed % STRATEGIES, .returns_last = seed / STRATEGIES % 2};
        for (size_t i = 0; i < TREES; i++) {
            trees.roots[i].relation = ALWAYS;
            grow(&trees, &trees.roots[i], 1 + seed / 8);
        }
        for (size_t field = 0; field < FIELDS; field++)
            for (size_t row = 0; row < ROWS; row++)
                columns[field][row] = row > 300 && !below(&trees, 10)
                                          ? NAN
                                          : (double)below(&trees, field ? STEPS : CATEGORIES);
        tr_text xml = write_forest(&trees);
        for (int simd = 0; simd < 2; simd++) {
            tr_cpu_allow_simd(simd);
            check_forest(&trees, xml, columns);
        }
        tr_arena_reset(arena);
    }
    return TR_OK;
}

static void forests_agree_with_a_naive_walk(void **state) {
    (void)state;
    tr_arena arena = {0};
    assert_int_equal(tr_arena_guard(&arena, check_forests, &arena, NULL), TR_OK);
    tr_arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forests_agree_with_a_naive_walk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
