/* Checking and running the example of each row of the catalog, with no engine. */
#include "failing.h"

#include "base/memory.h"
#include "catalog/catalog.h"
#include "pig/check/check.h"
#include "pig/syntax/parser.h"
#include "value/cast.h"
#include "value/text_form.h"

enum { MOST_CALLS = 16, STATE_WORDS = 32 };

typedef struct example {
    const char *function, *define, *call;
} example;

/* For rows that have none of their own, and for other ways through a row. */
static const example more_examples[] = {
    {"org.surus.pig.ScorePMML", "'tests/memory/models/chain.pmml'",
     "F(((tuple(x:double))TOTUPLE(2.0)).x)"},
    {"BuildBloom", "'murmur', '9', '0.1'", "Bloom(F({(1), (2)}), 2)"},
    {"org.apache.pig.piggybank.evaluation.string.LookupInFiles", "",
     "F('a', 'LICENSE', 'tests/memory/models')"},
    {"PluckTuple", "'a.*'", "F(1)"},
};

/* All that is held outside the arena is here, where it is released even if the arena jumps. */
typedef struct trial {
    example example;
    tr_arena arena;
    tr_diagnostics diagnostics;
    tr_checker checker;
    tr_call calls[MOST_CALLS];
    size_t call_count;
    const tr_aggregate *aggregate;
    int64_t states[3][STATE_WORDS];
    tr_value element; /* of the bag that is being mapped */
    tr_error *err;
} trial;

static void note_value(trial *run, tr_value value) {
    tr_buffer text = {.arena = &run->arena};
    tr_value_print(&text, value);
    note_result(text.data, text.size);
}

static void release_states(trial *run) {
    for (size_t i = 0; run->aggregate && run->aggregate->release && i < TR_COUNT(run->states); i++)
        run->aggregate->release(run->states[i]);
    memset(run->states, 0, sizeof run->states);
    run->aggregate = NULL;
}

/* As an engine does: the tuples go to two states, of which one may travel as bytes. */
static tr_status aggregate_in_parts(trial *run, tr_call *call, const tr_aggregate *aggregate,
                                    const tr_saving *saving, tr_value bag) {
    assert_true(aggregate->state_size <= sizeof run->states[0]);
    run->aggregate = aggregate;
    for (size_t i = 0; i < bag.size; i++) {
        tr_value item = bag.items[i];
        if (call->binding->reads_first_field) item = tr_value_field(item, 0);
        TR_TRY(aggregate->add(call, run->states[i % 2], &item, 1));
    }
    void *second = run->states[saving ? 2 : 1];
    if (saving) TR_TRY(saving->load(call, second, saving->save(call, run->states[1])));
    tr_value result = tr_null();
    TR_TRY(aggregate->merge(call, run->states[0], second));
    TR_TRY(aggregate->finish(call, run->states[0], &result));
    note_value(run, result);
    release_states(run);
    return TR_OK;
}

/* A function that runs only as SQL gives null here. */
static tr_status call_function(trial *run, const tr_binding *binding, const tr_value *args,
                               tr_value *out) {
    const tr_function *row = binding->function;
    if (!row->call && !row->call_batch && !row->aggregate && !row->sketch) return TR_OK;
    assert_true(run->call_count < MOST_CALLS);
    tr_call *call = &run->calls[run->call_count++];
    *call = (tr_call){binding, &run->arena, .err = run->err};
    TR_TRY(tr_invoke(call, args, 1, out));
    note_value(run, *out);
    if (row->aggregate)
        TR_TRY(aggregate_in_parts(run, call, row->aggregate, row->sketch ? NULL : row->saving,
                                  args[0]));
    if (row->sketch) TR_TRY(aggregate_in_parts(run, call, row->sketch, row->saving, args[0]));
    return TR_OK;
}

static tr_status evaluate(trial *run, const tr_expr *expr, tr_value *out);

static tr_status map_bag(trial *run, const tr_expr *expr, tr_value *out) {
    tr_value bag;
    TR_TRY(evaluate(run, expr->args[0], &bag));
    tr_value *tuples = tr_new_values(&run->arena, bag.size);
    for (size_t i = 0; i < bag.size; i++) {
        run->element = bag.items[i];
        TR_TRY(evaluate(run, expr->args[1], &tuples[i]));
    }
    *out = tr_bag(tuples, bag.size);
    return TR_OK;
}

/* Enough of the language to bring each call its arguments. Operators give null. */
static tr_status evaluate(trial *run, const tr_expr *expr, tr_value *out) {
    if (expr->kind == TR_EXPR_MAP) return map_bag(run, expr, out);
    tr_value *args = tr_new_values(&run->arena, expr->arg_count);
    for (size_t i = 0; i < expr->arg_count; i++) TR_TRY(evaluate(run, expr->args[i], &args[i]));
    *out = tr_null();
    switch (expr->kind) {
    case TR_EXPR_CONSTANT: *out = expr->value; break;
    case TR_EXPR_VARIABLE: *out = run->element; break;
    case TR_EXPR_FIELD: *out = tr_value_field(args[0], expr->index); break;
    case TR_EXPR_TUPLE: *out = tr_tuple(args, expr->arg_count); break;
    case TR_EXPR_CAST: *out = tr_value_cast(&run->arena, args[0], expr->type); break;
    case TR_EXPR_CALL: return call_function(run, expr->binding, args, out);
    default: break;
    }
    return TR_OK;
}

static tr_text script_of(tr_arena *arena, example given) {
    tr_buffer script = {.arena = arena};
    if (given.define) tr_buffer_printf(&script, "DEFINE F %s(%s);", given.function, given.define);
    tr_buffer_puts(&script, "one = LOAD 'LICENSE' AS (n:int); r = FOREACH one GENERATE ");
    for (const char *at = given.call; *at; at++) {
        if (*at == '$') tr_buffer_put(&script, '\\');
        tr_buffer_put(&script, *at);
    }
    tr_buffer_puts(&script, "; DUMP r;");
    return tr_buffer_text(&script);
}

static tr_status check_and_evaluate(void *context, tr_error *err) {
    trial *run = context;
    tr_ast_script script = {0};
    tr_parse_script(tr_parser_new(&run->diagnostics, (tr_parser_options){0}), "example.pig",
                    script_of(&run->arena, run->example), &script);
    const tr_relation *dumped = NULL;
    TR_EACH (statement, script) dumped = tr_check_statement(&run->checker, *statement).relation;
    TR_EACH (mistake, run->diagnostics.list)
        return tr_fail(err, TR_NO_MEMORY, "%s", mistake->message); /* or it fails on its words */
    if (!dumped) return tr_fail(err, TR_INVALID, "the script has no result");
    return evaluate(run, dumped->expr, &(tr_value){0});
}

static tr_status run_example(void *context, tr_error *err) {
    trial run = {*(const example *)context, .err = err};
    run.diagnostics = (tr_diagnostics){.arena = &run.arena};
    run.checker =
        (tr_checker){&run.arena, &run.diagnostics, .udfs.lock = PTHREAD_MUTEX_INITIALIZER};
    tr_status status = tr_arena_guard(&run.arena, check_and_evaluate, &run, err);
    release_states(&run);
    for (const tr_call *call = run.calls; call < run.calls + run.call_count; call++)
        if (call->state) call->binding->function->close(call->state);
    tr_checker_release(&run.checker);
    tr_arena_release(&run.arena);
    return status;
}

static void examples_survive_each_failure(void **state) {
    (void)state;
    const tr_family *family;
    for (size_t i = 0; (family = tr_catalog_family(i)); i++)
        for (const tr_function *row = family->rows; row < family->rows + family->count; row++) {
            example own = {row->names[0], row->example.define, row->example.call};
            if (own.call) fail_each_allocation(own.function, run_example, &own);
        }
    for (size_t i = 0; i < TR_COUNT(more_examples); i++)
        fail_each_allocation(more_examples[i].function, run_example, (void *)&more_examples[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(examples_survive_each_failure)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
