/* A test runs a script's definitions alone, and then asks for the rows of some aliases. */
#include "cli/testing/trial.h"

#include "base/name_table.h"
#include "cli/console.h"
#include "cli/testing/comparison.h"
#include "cli/testing/given.h"
#include "storage/whole_file.h"

typedef struct trial {
    tr_arena *arena;
    const tr_test *test;
    tr_runner *runner;
    const char *scratch;
    tr_diagnostics mistakes; /* in the test, as opposed to the script */
    tr_name_table unplaced;  /* the givens whose aliases have not come up yet */
    tr_ast_script outputs;   /* the STOREs and DUMPs that were held back */
} trial;

static void keep(trial *run, tr_ast_statement *statement) {
    TR_PUSH(run->arena, &run->runner->script, statement);
}

static const tr_test_table *take_given(trial *run, const char *alias) {
    const tr_test_table *given = alias ? tr_name_find(&run->unplaced, tr_text_of(alias)) : NULL;
    if (given) tr_name_put(run->arena, &run->unplaced, alias, NULL);
    return given;
}

/* With no schema, that of the statements kept so far is taken. */
static bool place(trial *run, const tr_test_table *given, const tr_type *schema) {
    if (!schema && !tr_runner_run(run->runner)) return false;
    if (!schema)
        schema =
            tr_scope_find(tr_session_scope(run->runner->session), given->alias)->relation->type;
    tr_ast_statement *load =
        tr_load_given(&run->mistakes, given, schema,
                      tr_arena_printf(run->arena, "%s/%s", run->scratch, given->alias));
    if (load) keep(run, load);
    return load != NULL;
}

/* Where the schema is known without it, the definition is dropped: its loader need not exist. */
static bool take_assignment(trial *run, tr_ast_statement *statement) {
    const tr_test_table *given = take_given(run, statement->alias);
    const tr_type *schema = statement->relation->as;
    if (given && !schema && tr_states_schema(given)) schema = tr_type_of(TR_TUPLE);
    if (!given || !schema) keep(run, statement);
    return !given || place(run, given, schema);
}

static bool take_statement(trial *run, tr_ast_statement *statement) {
    switch (statement->kind) {
    case TR_AST_ASSIGN: return take_assignment(run, statement);
    case TR_AST_STORE:
    case TR_AST_DUMP: TR_PUSH(run->arena, &run->outputs, statement); return true;
    case TR_AST_SPLIT:
    case TR_AST_ASSERT:
    case TR_AST_DEFINE:
    case TR_AST_REGISTER:
    case TR_AST_SET: keep(run, statement); break;
    default: return true;
    }
    TR_EACH (branch, statement->branches) {
        const tr_test_table *given = take_given(run, branch->alias);
        if (given && !place(run, given, NULL)) return false;
    }
    return true;
}

static void check_alias(trial *run, const tr_test_table *table, bool known) {
    if (known) return;
    tr_near_miss search = {.wanted = table->alias};
    for (const tr_alias *alias = tr_session_scope(run->runner->session)->aliases; alias;
         alias = alias->older)
        if (alias->name) tr_near_miss_offer(&search, alias->name);
    tr_diagnose(&run->mistakes, TR_ERROR, table->span, "%s has no alias '%s'", run->test->script,
                table->alias)
        ->hint =
        search.best ? tr_arena_printf(run->arena, "did you mean '%s'?", search.best) : NULL;
}

static bool define_aliases(trial *run, tr_text text) {
    tr_runner *runner = run->runner;
    tr_parse_script(runner->parser, run->test->script, text, &runner->script);
    if (!tr_runner_flush(runner)) return false;
    const tr_ast_script whole = runner->script;
    runner->script = (tr_ast_script){0};
    TR_EACH (given, run->test->givens) tr_name_put(run->arena, &run->unplaced, given->alias, given);
    TR_EACH (statement, whole)
        if (!take_statement(run, *statement)) return false;
    if (!tr_runner_run(runner)) return false;
    TR_EACH (given, run->test->givens) check_alias(run, given, !take_given(run, given->alias));
    TR_EACH (expected, run->test->expectations)
        check_alias(run, expected,
                    tr_scope_find(tr_session_scope(runner->session), expected->alias) != NULL);
    return run->mistakes.error_count == 0;
}

static bool computes_outputs(trial *run) {
    TR_EACH (output, run->outputs) {
        tr_fetched fetch = {run->arena, .most = 2 * TR_MOST_TEST_ROWS};
        if (!tr_runner_fetch(run->runner, (*output)->input, &fetch)) return false;
    }
    return true;
}

static tr_verdict meet_expectations(trial *run) {
    tr_buffer difference = {.arena = run->arena};
    TR_EACH (expected, run->test->expectations) {
        tr_fetched fetch = {run->arena, .most = 2 * TR_MOST_TEST_ROWS};
        if (!tr_runner_fetch(run->runner, (tr_ast_input){expected->span, .alias = expected->alias},
                             &fetch))
            return TR_NOT_RUN;
        tr_compare_rows(&run->mistakes, expected, &fetch, &difference);
    }
    fputs(tr_buffer_string(&difference), run->runner->setup.messages);
    return difference.size > 0 ? TR_FAILED : TR_PASSED;
}

static tr_verdict judge_failure(const trial *run, bool failed) {
    FILE *messages = run->runner->setup.messages;
    TR_EACH (error, run->runner->errors)
        if (strstr(*error, run->test->failure)) return TR_PASSED;
    fprintf(messages, "expected the script to fail with \"%s\", but it %s\n", run->test->failure,
            failed ? "failed otherwise" : "succeeded");
    return TR_FAILED;
}

static void add_all(tr_arena *arena, tr_strings *list, tr_strings first, tr_strings second) {
    *list = (tr_strings){0};
    TR_EACH (item, first) TR_PUSH(arena, list, *item);
    TR_EACH (item, second) TR_PUSH(arena, list, *item);
}

tr_verdict tr_run_test(tr_arena *arena, const tr_test *test, tr_setup setup, const char *scratch) {
    tr_text text;
    tr_error error;
    if (tr_read_text_file(arena, test->script, &text, &error) != TR_OK) {
        tr_print_diagnostic(setup.messages,
                            &(tr_diagnostic){TR_ERROR, test->span, error.message,
                                             "`script PATH` names the script to test"});
        return TR_NOT_RUN;
    }
    add_all(arena, &setup.parameters, test->parameters, setup.parameters);
    add_all(arena, &setup.parameter_files, test->parameter_files, setup.parameter_files);
    trial run = {arena, test, tr_runner_new(arena, setup), scratch, .mistakes = {.arena = arena}};
    bool ran = define_aliases(&run, text) && (!test->failure || computes_outputs(&run));
    tr_verdict verdict = ran ? meet_expectations(&run) : TR_NOT_RUN;
    if (test->failure && run.mistakes.error_count == 0)
        verdict = judge_failure(&run, verdict == TR_NOT_RUN);
    TR_EACH (mistake, run.mistakes.list) tr_print_diagnostic(setup.messages, mistake);
    tr_runner_close(run.runner);
    return run.mistakes.error_count > 0 ? TR_NOT_RUN : verdict;
}
