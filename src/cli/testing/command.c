/* `trotter test`: finds the test files, runs them and reports. */
#include "cli/console.h"
#include "cli/options.h"
#include "cli/subcommand.h"
#include "cli/testing/junit.h"
#include "cli/watch.h"
#include "storage/folder.h"
#include "storage/glob.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static const char synopsis[] =
    "Runs the tests in *" TR_TEST_SUFFIX
    " files. A test gives rows for some aliases of a script, and\n"
    "expects rows of others. The script's STOREs and commands are held back.\n\n"
    "Usage: trotter test [options] [FILE or FOLDER]...\n";

static const char example[] = "For example, beside totals.pig, in totals" TR_TEST_SUFFIX ":\n"
                              "  test sales are added up by shop\n"
                              "    given sales\n"
                              "      | shop | sold |\n"
                              "      | quay | 2    |\n"
                              "      | quay | 3    |\n"
                              "    expect totals\n"
                              "      | shop | total |\n"
                              "      | quay | 5     |\n";

typedef struct campaign {
    tr_arena *arena;
    tr_setup setup;
    const char *filter, *junit_path;
    const char *home, *scratch; /* the working folder at the start, and one for given rows */
    tr_path_list files;
    TR_LIST(tr_outcome) outcomes;
    char *messages; /* what `setup.messages` holds */
    size_t messages_size;
} campaign;

static bool is_test_file(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, TR_TEST_SUFFIX) == 0;
}

static tr_status find_tests(campaign *all, const char *folder, tr_error *err) {
    tr_path_list entries = {0};
    TR_TRY(tr_list_folder(all->arena, folder, &entries, err));
    TR_EACH (entry, entries) {
        const char *path = *entry + (strncmp(*entry, "./", 2) == 0 ? 2 : 0);
        if (*basename(path) == '.') continue;
        if (tr_is_real_folder(path)) TR_TRY(find_tests(all, path, err));
        else if (is_test_file(path)) TR_PUSH(all->arena, &all->files, path);
    }
    return TR_OK;
}

static tr_status find_files(campaign *all, tr_strings places, tr_error *err) {
    TR_EACH (place, places) {
        const char *path;
        TR_TRY(tr_path_locate(&(tr_paths){0}, all->arena, *place, &path, err));
        if (tr_is_folder(path)) TR_TRY(find_tests(all, path, err));
        else TR_PUSH(all->arena, &all->files, path);
    }
    return places.count > 0 ? TR_OK : find_tests(all, ".", err);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void record(campaign *all, tr_outcome outcome) {
    static const char *const labels[] = {
        [TR_PASSED] = "ok", [TR_FAILED] = "FAIL", [TR_NOT_RUN] = "ERROR"};
    fflush(all->setup.messages);
    outcome.messages = tr_arena_string(all->arena, all->messages, all->messages_size);
    rewind(all->setup.messages);
    TR_PUSH(all->arena, &all->outcomes, outcome);
    printf("%-5s %s: %s\n", labels[outcome.verdict], outcome.file, outcome.name);
    for (const char *line = outcome.messages; outcome.verdict != TR_PASSED && *line;) {
        size_t size = strcspn(line, "\n");
        printf("      %.*s\n", (int)size, line);
        line += size + (line[size] == '\n');
    }
}

static tr_status enter(const char *folder, tr_error *err) {
    return chdir(folder) == 0 ? TR_OK : tr_io_error(err, "enter", folder);
}

/* A file's tests run in its folder, so that their paths mean the same from anywhere. */
static tr_status run_file(campaign *all, const char *file, tr_error *err) {
    tr_diagnostics mistakes = {.arena = all->arena};
    tr_suite suite = tr_read_suite(&mistakes, file);
    if (mistakes.error_count > 0) {
        TR_EACH (mistake, mistakes.list) tr_print_diagnostic(all->setup.messages, mistake);
        record(all, (tr_outcome){file, "the file cannot be read", .verdict = TR_NOT_RUN});
        return TR_OK;
    }
    TR_TRY(enter(tr_parent_folder(all->arena, file), err));
    TR_EACH (test, suite) {
        if (tr_stop_signal() || !strstr(test->name, all->filter)) continue;
        double start = now();
        const char *scratch =
            tr_arena_printf(all->arena, "%s/%zu", all->scratch, all->outcomes.count);
        tr_verdict verdict = tr_run_test(all->arena, test, all->setup, scratch);
        record(all, (tr_outcome){file, test->name, .verdict = verdict, .seconds = now() - start});
    }
    return enter(all->home, err);
}

static tr_status run_files(void *context, tr_error *err) {
    campaign *all = context;
    TR_EACH (file, all->files) TR_TRY(run_file(all, *file, err));
    return TR_OK;
}

static tr_status run_in_scratch(campaign *all, tr_error *err) {
    const char *temporary = all->setup.resources.temp_folder;
    if (!temporary) temporary = getenv("TMPDIR");
    temporary = tr_path_resolve(all->arena, temporary && *temporary ? temporary : P_tmpdir);
    all->setup.resources.temp_folder = temporary; /* a test changes the working folder */
    all->home = tr_path_resolve(all->arena, ".");
    all->scratch = mkdtemp(tr_arena_printf(all->arena, "%s/trotter-test-XXXXXX", temporary));
    if (!all->scratch) return tr_io_error(err, "make a folder in", temporary);
    all->setup.messages = all->setup.results = open_memstream(&all->messages, &all->messages_size);
    tr_status status =
        all->setup.messages ? tr_arena_guard(all->arena, run_files, all, err) : tr_no_memory(err);
    if (all->setup.messages) fclose(all->setup.messages);
    free(all->messages);
    tr_remove_tree(all->scratch, NULL);
    return status;
}

static int summarize(const campaign *all) {
    size_t count = all->outcomes.count,
           passed = tr_count_verdicts(all->outcomes.items, count, TR_PASSED);
    if (count == 0)
        return tr_print_error(&(tr_error){"no test was found", "tests are in *" TR_TEST_SUFFIX
                                                               " files, as --help shows"});
    printf("%zu passed, %zu failed\n", passed, count - passed);
    tr_buffer xml = {.arena = all->arena};
    tr_junit_print(&xml, all->outcomes.items, count);
    if (all->junit_path && !tr_save_text(all->junit_path, tr_buffer_text(&xml)))
        return TR_EXIT_FAILED;
    return passed == count ? TR_EXIT_OK : TR_EXIT_FAILED;
}

int tr_test_subcommand(tr_arena *arena, char **arguments) {
    campaign all = {arena, .filter = ""};
    const tr_option options[] = {
        {"-p, -param", "NAME=VALUE", "Set a parameter in every test",
         .values = &all.setup.parameters},
        {"-m, -param_file", "FILE", "Read parameters from a file",
         .values = &all.setup.parameter_files},
        {"-k", "TEXT", "Run only the tests whose names hold TEXT", .value = &all.filter},
        {"--junit", "FILE", "Also write the results as JUnit XML", .value = &all.junit_path},
        {0},
    };
    tr_strings places = {0};
    int exit_status;
    if (!tr_read_options(arena, (tr_usage){synopsis, example, options, &all.setup.resources},
                         arguments, &places, &exit_status))
        return exit_status;
    TR_EACH (file, all.setup.parameter_files) *file = tr_path_resolve(arena, *file);
    tr_error error;
    if (find_files(&all, places, &error) != TR_OK || run_in_scratch(&all, &error) != TR_OK)
        return tr_print_error(&error);
    return summarize(&all);
}
