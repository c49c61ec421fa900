/* Routines as a host drives them: every overload of every aggregate, and scores as values. */
#include "unit.h"

#include "base/memory.h"
#include "base/wire.h"
#include "catalog/sql/host.h"
#include "value/text_form.h"

#include <trotter/stored.h>

#include <zlib.h>

enum { ROWS = 60, HALF = ROWS / 2, GROUP_WORDS = 32 };

typedef struct trial {
    tr_arena arena;
    const tr_routine *routine;
    size_t index;
    tr_overload overload;
    tr_routine_call call;
    int64_t groups[3][GROUP_WORDS];
} trial;

static tr_group *group_at(trial *run, size_t i) { return (tr_group *)run->groups[i]; }

static tr_value stored_sketch(tr_arena *arena) {
    tr_sketch empty = tr_sketch_start(TR_SKETCH_DEFAULT_WIDTH, 0);
    char *bytes = tr_arena_alloc(arena, tr_sketch_stored_size(&empty), 1);
    tr_sketch_store(&empty, bytes);
    return tr_bytearray((tr_text){bytes, tr_sketch_stored_size(&empty)});
}

static tr_value setting_of(tr_arena *arena, const tr_type *type) {
    if (type->kind == TR_BAG) return tr_bag(TR_NEW(arena, tr_value, TR_DOUBLE, .real = 0.25), 1);
    if (type->kind == TR_CHARARRAY) return tr_chararray(tr_text_of("2s"));
    return type->kind == TR_DOUBLE ? tr_double(0.5) : tr_long(ROWS);
}

static tr_value input_of(tr_arena *arena, const tr_type *type, int64_t n) {
    if (type->kind == TR_BYTEARRAY) return stored_sketch(arena);
    if (type->kind == TR_CHARARRAY) return tr_chararray(tr_value_to_text(arena, tr_long(n)));
    return type->kind == TR_DOUBLE ? tr_double((double)n + 1) : tr_long(n * 1000);
}

static tr_status add_rows(trial *run, size_t group, size_t first, size_t count) {
    tr_column columns[TR_MOST_PARAMETERS];
    tr_group *groups[ROWS];
    for (size_t i = 0; i < run->overload.required; i++) {
        const tr_type *type = run->overload.parameters[i].type;
        columns[i] = (tr_column){type, .values = tr_new_values(&run->arena, count)};
        for (size_t row = 0; row < count; row++) {
            int64_t n = (int64_t)((first + row) * (i + 3) % 37);
            tr_value value = i < run->routine->reducer->inputs ? input_of(&run->arena, type, n)
                                                               : setting_of(&run->arena, type);
            tr_column_set(&columns[i], row, value);
        }
    }
    for (size_t row = 0; row < count; row++) groups[row] = group_at(run, group);
    return tr_group_add(&run->call, groups,
                        &(tr_arguments){columns, run->overload.required, count});
}

/* Sums may differ in their last digits, and a sample in its order. */
static void assert_alike(tr_value a, tr_value b, bool in_order) {
    assert_true(a.kind == b.kind && a.size == b.size);
    if (a.kind == TR_DOUBLE) assert_float_equal(a.real, b.real, 1e-4);
    if (a.kind == TR_LONG) assert_int_equal(a.integer, b.integer);
    if (a.kind == TR_CHARARRAY) assert_memory_equal(a.bytes, b.bytes, a.size);
    for (size_t i = 0; in_order && tr_is_complex(a.kind) && i < a.size; i++)
        assert_alike(a.items[i], b.items[i], true);
}

static tr_status start(trial *run, tr_error *err) {
    assert_true(tr_group_size(run->routine) <= sizeof run->groups[0]);
    run->call = (tr_routine_call){&run->overload, &run->arena, .err = err};
    return tr_overload_parse(&run->arena, run->routine, run->index, &run->overload, err);
}

/* One half arrives as bytes, and the other by a merge. */
static tr_status compare_parts_with_whole(void *context, tr_error *err) {
    trial *run = context;
    tr_value whole, joined;
    TR_TRY(start(run, err));
    TR_TRY(add_rows(run, 0, 0, ROWS));
    TR_TRY(tr_group_finish(&run->call, group_at(run, 0), &whole));
    TR_TRY(
        tr_group_load(&run->call, group_at(run, 2), tr_group_save(&run->call, group_at(run, 1))));
    TR_TRY(add_rows(run, 1, 0, HALF));
    TR_TRY(
        tr_group_load(&run->call, group_at(run, 2), tr_group_save(&run->call, group_at(run, 1))));
    tr_group_release(group_at(run, 1));
    TR_TRY(add_rows(run, 1, HALF, HALF));
    TR_TRY(tr_group_merge(&run->call, group_at(run, 2), group_at(run, 1)));
    TR_TRY(tr_group_finish(&run->call, group_at(run, 2), &joined));
    assert_false(tr_is_null(whole));
    assert_alike(whole, joined, strcmp(run->routine->name, "weighted_sample") != 0);
    return TR_OK;
}

/* With the checksum made right, a change must be refused or give a group that works. */
static tr_status load_damaged(void *context, tr_error *err) {
    trial *run = context;
    TR_TRY(start(run, err));
    TR_TRY(add_rows(run, 0, 0, 4));
    tr_text saved = tr_group_save(&run->call, group_at(run, 0));
    uLong seed = crc32_z(1, (const Bytef *)run->routine->name, strlen(run->routine->name));
    for (size_t at = 0, body = saved.size - 4; at < body; at++) {
        char *bytes = tr_arena_copy(&run->arena, saved.data, saved.size);
        bytes[at] = (char)(bytes[at] ^ 1 << at % 8);
        tr_text damaged = {bytes, saved.size};
        assert_int_equal(tr_group_load(&run->call, group_at(run, 1), damaged), TR_CORRUPT);
        tr_wire_put(bytes + body, crc32_z(seed, (const Bytef *)bytes, body), 4);
        if (tr_group_load(&run->call, group_at(run, 1), damaged) == TR_OK)
            tr_group_finish(&run->call, group_at(run, 1), &(tr_value){0});
        tr_group_release(group_at(run, 1));
    }
    return TR_OK;
}

static const char model[] =
    "<PMML xmlns='http://www.dmg.org/PMML-4_4' version='4.4'><Header/><DataDictionary>"
    "<DataField name='x' optype='continuous' dataType='double'>"
    "<Interval closure='closedOpen' leftMargin='0'/></DataField>"
    "<DataField name='y' optype='categorical' dataType='string'/></DataDictionary>"
    "<RegressionModel functionName='classification'>"
    "<MiningSchema><MiningField name='x'/><MiningField name='y' usageType='target'/></MiningSchema>"
    "<Output><OutputField name='again' dataType='string' feature='predictedValue'/></Output>"
    "<RegressionTable intercept='0' targetCategory='a'>"
    "<NumericPredictor name='x' coefficient='1'/></RegressionTable>"
    "<RegressionTable intercept='0' targetCategory='b'/></RegressionModel></PMML>";

static tr_status score_rows(void *context, tr_error *err) {
    trial *run = context;
    tr_value given = tr_chararray(tr_text_of(model)), models[] = {given, given, given, given};
    tr_value scores[TR_COUNT(models)];
    tr_column x = {tr_type_of(TR_DOUBLE), .values = (double[]){0.75, -1, 0.25, 0}};
    tr_column columns[] = {
        {tr_type_of(TR_CHARARRAY), .values = models},
        {tr_tuple_type(&run->arena, &(tr_field){"x", x.type}, 1), &x, &(uint64_t){7}}};
    run->call = (tr_routine_call){&run->overload, &run->arena, .err = err};
    TR_TRY(tr_overload_parse(&run->arena, run->routine, 0, &run->overload, err));
    TR_TRY(tr_routine_invoke(&run->call, &(tr_arguments){columns, 2, TR_COUNT(scores)}, scores));
    tr_text printed = tr_value_to_text(&run->arena, tr_tuple(scores, TR_COUNT(scores)));
    assert_string_equal(tr_arena_string(&run->arena, printed.data, printed.size),
                        "((a,,[a#0.75,b#0.25],[],[again#a],),"
                        "(,,,,,the value of 'x' is not one that the model allows),"
                        "(b,,[a#0.25,b#0.75],[],[again#b],),)");
    return TR_OK;
}

static void scores_come_as_values_too(void **state) {
    (void)state;
    trial run = {.routine = tr_routine_find("pmml_score")};
    tr_error error;
    if (tr_arena_guard(&run.arena, score_rows, &run, &error) != TR_OK)
        fail_msg("%s", error.message);
    tr_routine_close(&run.call);
    tr_arena_release(&run.arena);
}

static tr_status attempt(const tr_routine *routine, size_t index, tr_task *task, size_t failing) {
    size_t held = tr_memory_held();
    trial run = {.routine = routine, .index = index};
    tr_error error;
    tr_memory_fail_at(failing);
    tr_status status = tr_arena_guard(&run.arena, task, &run, &error);
    tr_memory_fail_at(0);
    if (status != TR_OK && status != TR_NO_MEMORY) fail_msg("%s", error.message);
    for (size_t i = 0; i < TR_COUNT(run.groups); i++) tr_group_release(group_at(&run, i));
    tr_arena_release(&run.arena);
    assert_int_equal(tr_memory_held(), held);
    return status;
}

/* With `failing` 1, each allocation fails in turn until the task gets through. */
static void try_each_aggregate(tr_task *task, size_t failing) {
    const tr_routine_family *family;
    for (size_t i = 0; (family = tr_routine_family_at(i)); i++)
        for (const tr_routine *row = family->rows; row < family->rows + family->count; row++)
            for (size_t k = 0; row->reducer && k < tr_overload_count(row); k++)
                for (size_t nth = failing; attempt(row, k, task, nth) != TR_OK; nth++)
                    assert_true(failing);
}

static void parts_add_up_to_the_whole(void **state) {
    (void)state;
    try_each_aggregate(compare_parts_with_whole, 0);
}

static void running_out_of_memory_leaks_nothing(void **state) {
    (void)state;
    try_each_aggregate(compare_parts_with_whole, 1);
}

static void no_damaged_state_is_unsafe(void **state) {
    (void)state;
    try_each_aggregate(load_damaged, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_add_up_to_the_whole),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
        cmocka_unit_test(no_damaged_state_is_unsafe),
        cmocka_unit_test(scores_come_as_values_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
