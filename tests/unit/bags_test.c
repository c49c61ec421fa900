#include "unit.h"

#include "base/error.h"
#include "base/random.h"

#include <trotter/bags.h>

#include <stdio.h>

enum { KEYS = 5, BAGS = 3, MOST_IN_BAG = 6, MOST_ITEMS = BAGS * MOST_IN_BAG, TRIALS = 500 };

enum { DISTINCT = 1000, LONGEST = 300 };

static tr_bytes key_for(unsigned n, char *room) {
    return (tr_bytes){
        room, (size_t)snprintf(room, LONGEST, "%0*u", (int)(n % 50 ? n % 20 : n / 3 % LONGEST), n)};
}

/* Counts the keys from `start` up twice over, one in a hundred at once and the others later. */
static tr_status count_keys(tr_dictionary *dictionary, unsigned start) {
    for (unsigned i = 0; i < 2 * (DISTINCT - start); i++) {
        char room[LONGEST];
        uint32_t expected = i % (DISTINCT - start), number = expected;
        tr_bytes key = key_for(start + expected, room);
        TR_TRY(i % 100 ? tr_dictionary_defer(dictionary, key, NULL)
                       : tr_dictionary_add(dictionary, key, &number, NULL));
        assert_int_equal(number, expected);
    }
    return TR_OK;
}

static void check_merged(const tr_dictionary *merged, const uint32_t *numbers) {
    assert_int_equal(merged->count, DISTINCT);
    for (unsigned n = 0; n < DISTINCT; n++) {
        char room[LONGEST];
        tr_bytes key = key_for(n, room), kept = tr_dictionary_key(merged, numbers[n]);
        assert_int_equal(kept.size, key.size);
        assert_memory_equal(kept.data, key.data, key.size);
        assert_int_equal(merged->entries[numbers[n]].count, n < 600 ? 2 : 4);
    }
}

static void dictionaries_count_and_merge(void **state) {
    (void)state;
    tr_dictionary some = {0}, all = {0};
    uint32_t numbers[DISTINCT];
    assert_int_equal(count_keys(&some, 600), TR_OK);
    assert_int_equal(count_keys(&all, 0), TR_OK);
    assert_int_equal(tr_dictionary_merge(&some, &all, numbers, NULL), TR_OK);
    assert_int_equal(tr_dictionary_settle(&some, NULL), TR_OK);
    check_merged(&some, numbers);
    tr_dictionary_release(&some);
    tr_dictionary_release(&all);
}

typedef struct example {
    uint32_t numbers[MOST_ITEMS];
    size_t ends[BAGS], counts[KEYS][BAGS];
} example;

static tr_numbered_bags draw_bags(uint64_t seed, example *out) {
    tr_random random = {seed, 0};
    *out = (example){0};
    for (size_t bag = 0, at = 0; bag < BAGS; out->ends[bag++] = at)
        for (uint64_t left = tr_random_below(&random, MOST_IN_BAG + 1); left; left--) {
            out->numbers[at] = (uint32_t)tr_random_below(&random, KEYS);
            out->counts[out->numbers[at++]][bag]++;
        }
    return (tr_numbered_bags){out->numbers, KEYS, out->ends, BAGS};
}

static void groups_hold_their_positions_in_order(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        example given;
        tr_numbered_bags bags = draw_bags(seed, &given);
        uint32_t positions[MOST_ITEMS], ends[KEYS], at = 0;
        tr_bags_group(&bags, positions, ends);
        for (uint32_t key = 0; key < KEYS; key++) {
            for (size_t i = 0; i < given.ends[BAGS - 1]; i++)
                if (given.numbers[i] == key) assert_int_equal(positions[at++], i);
            assert_int_equal(ends[key], at);
        }
    }
}

static void set_operations_match_membership(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 3 * TRIALS; seed++) {
        example given;
        tr_numbered_bags bags = draw_bags(seed, &given);
        uint32_t positions[KEYS];
        size_t count, expected = 0;
        assert_int_equal(tr_bags_combine(&bags, seed % 3, positions, &count, NULL), TR_OK);
        for (uint32_t key = 0; key < KEYS; key++) {
            const size_t *in = given.counts[key];
            bool belongs[] = {[TR_SET_UNION] = in[0] || in[1] || in[2],
                              [TR_SET_INTERSECTION] = in[0] && in[1] && in[2],
                              [TR_SET_DIFFERENCE] = in[0] && !in[1] && !in[2]};
            if (belongs[seed % 3]) assert_int_equal(given.numbers[positions[expected++]], key);
        }
        assert_int_equal(count, expected);
    }
}

/* Whether a row has one key, and a gap just where a bag lacks that key and may. */
static bool is_joined(const example *given, tr_bag_join type, const uint32_t *row) {
    uint32_t key = KEYS;
    for (size_t bag = 0; bag < BAGS; bag++)
        if (row[bag] != TR_NO_POSITION) key = given->numbers[row[bag]];
    for (size_t bag = 0; bag < BAGS && key < KEYS; bag++) {
        bool optional = type == TR_BAG_JOIN_FULL || (type == TR_BAG_JOIN_LEFT && bag > 0);
        if (row[bag] == TR_NO_POSITION ? !optional || given->counts[key][bag]
                                       : given->numbers[row[bag]] != key)
            return false;
    }
    return key < KEYS;
}

/* The nth of all the ways to take an item or a gap from each bag; false past the last. */
static bool candidate_row(const example *given, size_t nth, uint32_t *row) {
    for (size_t bag = 0, start = 0; bag < BAGS; start = given->ends[bag++]) {
        size_t choices = given->ends[bag] - start + 1;
        row[bag] = nth % choices ? (uint32_t)(start + nth % choices - 1) : TR_NO_POSITION;
        nth /= choices;
    }
    return nth == 0;
}

static void joins_match_nested_loops(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 3 * TRIALS; seed++) {
        example given;
        tr_numbered_bags bags = draw_bags(seed, &given);
        uint32_t rows[MOST_IN_BAG * MOST_IN_BAG * MOST_IN_BAG][BAGS], row[BAGS];
        size_t count, expected = 0;
        assert_int_equal(tr_bags_join(&bags, seed % 3, (uint32_t *)rows, &count, NULL), TR_OK);
        for (size_t nth = 0; candidate_row(&given, nth, row); nth++) {
            size_t found = 0;
            for (size_t i = 0; i < count; i++) found += memcmp(rows[i], row, sizeof row) == 0;
            assert_int_equal(found, is_joined(&given, seed % 3, row));
            expected += found;
        }
        assert_int_equal(count, expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dictionaries_count_and_merge),
        cmocka_unit_test(groups_hold_their_positions_in_order),
        cmocka_unit_test(set_operations_match_membership),
        cmocka_unit_test(joins_match_nested_loops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
