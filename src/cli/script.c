/* `trotter [options] script.pig`, with Pig's flags. */
#include "cli/console.h"
#include "cli/exchange.h"
#include "cli/options.h"
#include "cli/runner.h"
#include "cli/shell/shell.h"
#include "cli/subcommand.h"
#include "cli/watch.h"
#include "storage/folder.h"
#include "storage/whole_file.h"

#include <strings.h>
#include <unistd.h>

#define STANDARD_INPUT "-"

typedef struct request {
    tr_setup setup;
    tr_exchange exchange;
    tr_strings scripts;
    const char *statements, *mode;
    bool check, dry_run, version;
} request;

static const char synopsis[] =
    "Runs Pig Latin on this machine, with no JVM and no Hadoop.\n\n"
    "Usage: trotter [options] SCRIPT   run a script\n"
    "       trotter [options]          start the shell, or run standard input\n"
    "       trotter COMMAND --help     see what a command takes\n";

static const char *subcommand_help(tr_arena *arena) {
    tr_buffer help = {.arena = arena};
    tr_buffer_puts(&help, "Commands:\n");
#define TR_SUBCOMMAND(name, summary) tr_buffer_printf(&help, "  %-12s %s\n", #name, summary);
#include "cli/subcommands.def"
#undef TR_SUBCOMMAND
    return tr_buffer_string(&help);
}

/* `pig -e cat out` gives one statement as separate words. */
static void join_statement_words(tr_arena *arena, request *asked) {
    if (!asked->statements || strpbrk(asked->statements, " \t\n;")) return;
    TR_EACH (word, asked->scripts)
        asked->statements = tr_arena_printf(arena, "%s %s", asked->statements, *word);
    asked->scripts.count = 0;
}

static bool read_request(tr_arena *arena, char **arguments, request *out, int *exit_status) {
    tr_setup *setup = &out->setup;
    const tr_option options[] = {
        {"-f, -file", "SCRIPT", "Run this script", .values = &out->scripts},
        {"-e, -execute", "TEXT", "Run these statements", .value = &out->statements},
        {"-p, -param", "NAME=VALUE", "Set a parameter", .values = &setup->parameters},
        {"--literal-param", "NAME=TEXT", "Set one to exactly this text: ` and $ mean nothing",
         .values = &setup->literal_parameters},
        {"-m, -param_file", "FILE", "Read parameters from a file",
         .values = &setup->parameter_files},
        {"-D", "KEY=VALUE", "Set a property, as SET does", .values = &setup->properties},
        {"-P, -propertyFile", "FILE", "Read properties from a file",
         .values = &setup->property_files},
        {"--root", "DIR", "Find absolute and hdfs:// paths under DIR",
         .value = &setup->parsing.root},
        {"--given", "ALIAS=FILE", "Take the alias's rows from a Parquet file",
         .values = &out->exchange.givens},
        {"--dump", "ALIAS", "DUMP the alias at the end", .values = &out->exchange.dumps},
        {"--dump-to", "DIR", "Store the nth DUMP as Parquet in DIR/n-ALIAS",
         .value = &out->exchange.dump_folder},
        {"-c, -check", NULL, "List every problem in the scripts, and run nothing",
         .flag = &out->check},
        {"--explain", NULL, "Show the plans and the SQL, and run nothing", .flag = &setup->explain},
        {"-r, -dryrun", NULL, "Write the script with parameters and macros expanded",
         .flag = &out->dry_run},
        {"-x, -exectype", "MODE", "Accepted for Pig's sake: every run is local",
         .value = &out->mode},
        {"-i, --version", NULL, "Show the version", .flag = &out->version},
        {.names = "-4, -log4jconf, -d, -debug, -l, -logfile, -t, -optimizer_off", "VALUE"},
        {.names =
             "-b, -brief, -v, -verbose, -w, -warning, -F, -stop_on_failure, -M, -no_multiquery, "
             "-N, -no_fetch, -useHCatalog"},
        {0},
    };
    tr_usage usage = {synopsis, subcommand_help(arena), options, &setup->resources};
    return tr_read_options(arena, usage, arguments, &out->scripts, exit_status);
}

/* A cluster's mode is taken too, since a wrapper script may well name one. */
static bool is_mode(const char *mode) {
    static const char *const modes[] = {"local", "mapreduce", "mapred", "mr",
                                        "tez",   "tez_local", "spark",  "spark_local"};
    for (size_t i = 0; i < TR_COUNT(modes); i++)
        if (strcasecmp(mode, modes[i]) == 0) return true;
    return false;
}

static int check_request(const request *asked) {
    const char *root = asked->setup.parsing.root;
    if (asked->mode && !is_mode(asked->mode))
        return tr_usage_error("-x local is all that is needed", "unknown mode '%s'", asked->mode);
    if (root && !tr_is_folder(root))
        return tr_usage_error(NULL, "--root: '%s' is not a folder", root);
    if (asked->statements && asked->scripts.count > 0)
        return tr_usage_error("quote the statements; `run SCRIPT` among them brings in a script",
                              "give either -e or a script, but '%s' follows",
                              asked->scripts.items[0]);
    if (asked->scripts.count > 1 && !asked->check)
        return tr_usage_error("a parameter is given as -p name=value",
                              "expected one script, but '%s' follows", asked->scripts.items[1]);
    return TR_EXIT_OK;
}

/* Beside the script, where Pig writes it. */
static bool write_listing(const char *script, const char *suffix, tr_buffer *listing) {
    const char *path = tr_arena_printf(listing->arena, "%s.%s", script, suffix);
    if (!tr_save_text(path, tr_buffer_text(listing))) return false;
    fprintf(stderr, "wrote %s\n", path);
    return true;
}

static bool finish_dry_run(tr_runner *runner, const char *path) {
    tr_parser_options listings = runner->setup.parsing;
    if (!tr_runner_flush(runner)) return false;
    if (!path) return fputs(tr_buffer_string(listings.expanded), stdout) >= 0;
    return write_listing(path, "substituted", listings.substituted) &&
           write_listing(path, "expanded", listings.expanded);
}

static tr_status read_script(tr_arena *arena, const request *asked, const char *path,
                             const char *name, tr_text *out, tr_error *err) {
    if (path) return tr_read_text_file(arena, path, out, err);
    if (!asked->statements) return tr_read_text(arena, STDIN_FILENO, name, out, err);
    *out = tr_text_of(asked->statements);
    return TR_OK;
}

/* With no path, the script is the text of -e or else standard input. */
static int take_script(tr_arena *arena, const request *asked, const char *path) {
    const char *name = path ? path : asked->statements ? "-e" : "<stdin>";
    tr_text text;
    tr_error error;
    if (read_script(arena, asked, path, name, &text, &error) != TR_OK)
        return tr_print_error(&error);
    tr_setup setup = asked->setup;
    setup.parsing.run_no_commands = asked->check;
    if (asked->dry_run) {
        setup.parsing.substituted = TR_NEW(arena, tr_buffer, .arena = arena);
        setup.parsing.expanded = TR_NEW(arena, tr_buffer, .arena = arena);
    }
    tr_runner *runner = tr_runner_new(arena, setup);
    tr_parse_script(runner->parser, name, text, &runner->script);
    tr_exchange_tables(&runner->diagnostics, &asked->exchange, &runner->script);
    bool done = asked->check     ? tr_runner_check(runner)
                : asked->dry_run ? finish_dry_run(runner, path)
                                 : tr_runner_run(runner);
    tr_runner_close(runner);
    if (done && asked->check) fprintf(stderr, "%s syntax OK\n", name);
    return done ? TR_EXIT_OK : TR_EXIT_FAILED;
}

int tr_script_subcommand(tr_arena *arena, char **arguments) {
    request asked = {.setup = {.results = tr_results_stream(), .messages = stderr}};
    int exit_status;
    if (!read_request(arena, arguments, &asked, &exit_status)) return exit_status;
    if (asked.version) {
        puts("trotter " TROTTER_VERSION);
        return TR_EXIT_OK;
    }
    join_statement_words(arena, &asked);
    exit_status = check_request(&asked);
    if (exit_status != TR_EXIT_OK) return exit_status;
    bool exchanges =
        asked.exchange.givens.count || asked.exchange.dumps.count || asked.exchange.dump_folder;
    bool only_run = !asked.statements && !asked.check && !asked.dry_run && !exchanges;
    if (asked.scripts.count == 0 && only_run && isatty(STDIN_FILENO))
        return tr_shell_run(arena, asked.setup);
    if (asked.scripts.count == 0) return take_script(arena, &asked, NULL);
    TR_EACH (path, asked.scripts)
        if (take_script(arena, &asked, strcmp(*path, STANDARD_INPUT) == 0 ? NULL : *path))
            exit_status = TR_EXIT_FAILED;
    return exit_status;
}
