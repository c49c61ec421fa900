/* `trotter functions`: the catalog as a list, as help on one function, or as the reference page. */
#include "catalog/catalog.h"
#include "catalog/sql/host.h"
#include "cli/console.h"
#include "cli/options.h"
#include "cli/subcommand.h"

#include <ctype.h>
#include <strings.h>

enum { PAGE_WIDTH = 100, NAME_WIDTH = 26 };

static const char synopsis[] =
    "Usage: trotter functions [NAME...]\n\n"
    "Lists the functions that scripts and SQL can call, or describes those with these names.\n";

static const char reference_opening[] =
    "# Functions\n\n"
    "`make docs` writes this page from the catalog, and `trotter functions NAME` prints one "
    "entry.\n"
    "A test runs every example.\n\n"
    "- Pig's own functions are called by their short names. The others need the full class name, "
    "or\n"
    "  a DEFINE, which also passes constructor arguments. No jar is needed.\n"
    "- In a signature `?` marks an optional argument and `...` one that repeats. `any`, `tuple`,\n"
    "  `bag` and `map` take every such type, and `{(double)}` takes a bag's first field.\n"
    "- Arguments are cast as in Pig: numbers widen, and untyped values take the type that is "
    "needed.\n"
    "  A tuple of one field serves as that field.\n"
    "- A null argument gives null, unless the entry says otherwise.\n"
    "- The sections that start with SQL are for queries, not for scripts: see [sql.md](sql.md).\n";

static void print_wrapped(const char *label, const char *text) {
    int column = printf("%s", label);
    while (*text) {
        int size = (int)strcspn(text, " ");
        if (column && column + 1 + size > PAGE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%s%.*s", column ? " " : "", size, text);
        text += size + strspn(text + size, " ");
    }
    puts("\n");
}

static void print_other_names(tr_arena *arena, const tr_function *function) {
    tr_buffer names = {.arena = arena};
    for (size_t i = 1; i < TR_MOST_NAMES && function->names[i]; i++)
        tr_buffer_printf(&names, "%s`%s`", i > 1 ? ", " : "", tr_short_name(function->names[i]));
    if (names.size) print_wrapped("Also named", tr_buffer_string(&names));
}

static void print_example(const tr_function *function) {
    const char *define = function->example.define, *result = function->example.result;
    if (!function->example.call) return;
    if (define) printf("    DEFINE F %s(%s);\n", tr_short_name(function->names[0]), define);
    printf("    %s  -- %s%s\n\n", function->example.call, result ? "gives " : "varies",
           result ? result : "");
}

/* The same text reads well on a terminal and as Markdown. */
static void describe(tr_arena *arena, const tr_function *function) {
    for (size_t i = 0; i < TR_MOST_SIGNATURES && function->signatures[i]; i++)
        printf("    %s%s\n", tr_short_name(function->names[0]), function->signatures[i]);
    putchar('\n');
    print_wrapped("", function->summary);
    if (function->options) print_wrapped("Constructor arguments:", function->options);
    print_other_names(arena, function);
    print_example(function);
}

static void describe_routine(const tr_routine *routine) {
    for (size_t i = 0; i < tr_overload_count(routine); i++)
        printf("    %s%s\n", routine->name, routine->signatures[i]);
    putchar('\n');
    print_wrapped(routine->reducer ? "An aggregate." : "", routine->summary);
    printf("    %s;\n    --> %s\n\n", routine->example.query, routine->example.result);
}

static void print_routine_reference(void) {
    const tr_routine_family *family;
    for (size_t i = 0; (family = tr_routine_family_at(i)); i++) {
        printf("## %s\n\n", family->title);
        for (const tr_routine *row = family->rows; row < family->rows + family->count; row++) {
            printf("### %s\n\n", row->name);
            describe_routine(row);
        }
    }
}

static void print_contents_line(const char *title) {
    printf("- [%s](#", title);
    for (const char *at = title; *at; at++)
        if (isalnum((unsigned char)*at) || strchr(" -", *at))
            putchar(*at == ' ' ? '-' : tolower(*at));
    puts(")");
}

static void print_reference(tr_arena *arena) {
    const tr_family *family;
    printf("%s\n## Contents\n\n", reference_opening);
    for (size_t i = 0; (family = tr_catalog_family(i)); i++) print_contents_line(family->title);
    for (size_t i = 0; tr_routine_family_at(i); i++)
        print_contents_line(tr_routine_family_at(i)->title);
    putchar('\n');
    for (size_t i = 0; (family = tr_catalog_family(i)); i++) {
        printf("## %s\n\n", family->title);
        for (const tr_function *row = family->rows; row < family->rows + family->count; row++) {
            printf("### %s\n\n", tr_without_package(row->names[0]));
            describe(arena, row);
        }
    }
    print_routine_reference();
}

static void print_list_line(const char *name, const char *summary) {
    const char *stop = strstr(summary, ". ");
    int size = stop ? (int)(stop - summary) + 1 : (int)strlen(summary);
    int room = PAGE_WIDTH - NAME_WIDTH - (int)strlen("  ...");
    bool cut = size > room;
    if (cut) size = room;
    while (cut && size && summary[size] != ' ') size--;
    printf("  %-*s %.*s%s\n", NAME_WIDTH - 1, name, size, summary, cut ? "..." : "");
}

static void print_list(void) {
    const tr_family *family;
    for (size_t i = 0; (family = tr_catalog_family(i)); i++) {
        printf("%s%s\n", i ? "\n" : "", family->title);
        for (const tr_function *row = family->rows; row < family->rows + family->count; row++)
            print_list_line(tr_without_package(row->names[0]), row->summary);
    }
    const tr_routine_family *routines;
    for (size_t i = 0; (routines = tr_routine_family_at(i)); i++) {
        printf("\n%s\n", routines->title);
        for (const tr_routine *row = routines->rows; row < routines->rows + routines->count; row++)
            print_list_line(row->name, row->summary);
    }
}

static bool answers_to(const tr_function *function, const char *name) {
    for (size_t i = 0; i < TR_MOST_NAMES && function->names[i]; i++)
        if (strcasecmp(function->names[i], name) == 0 ||
            strcasecmp(tr_without_package(function->names[i]), name) == 0)
            return true;
    return false;
}

static int describe_named(tr_arena *arena, const char *name) {
    const tr_family *family;
    bool found = false;
    for (size_t i = 0; (family = tr_catalog_family(i)); i++) {
        for (const tr_function *row = family->rows; row < family->rows + family->count; row++) {
            if (!answers_to(row, name)) continue;
            printf("%s\n\n", tr_without_package(row->names[0]));
            describe(arena, row);
            found = true;
        }
    }
    const tr_routine *routine = tr_routine_find(name);
    if (routine) {
        printf("%s, in SQL\n\n", routine->name);
        describe_routine(routine);
    }
    if (found || routine) return TR_EXIT_OK;
    tr_error error;
    const char *meant = tr_catalog_suggest(name);
    tr_error_set(&error, "there is no function '%s'", name);
    if (meant) tr_error_hint(&error, "did you mean '%s'?", meant);
    else tr_error_hint(&error, "'trotter functions' lists them all");
    return tr_print_error(&error);
}

int tr_functions_subcommand(tr_arena *arena, char **arguments) {
    bool markdown = false;
    const tr_option options[] = {
        {"--markdown", NULL, "Write the whole reference page", .flag = &markdown},
        {0},
    };
    tr_strings names = {0};
    int exit_status = TR_EXIT_OK;
    if (!tr_read_options(arena, (tr_usage){synopsis, NULL, options, NULL}, arguments, &names,
                         &exit_status))
        return exit_status;
    if (markdown) print_reference(arena);
    else if (names.count == 0) print_list();
    TR_EACH (name, names)
        if (describe_named(arena, *name) != TR_EXIT_OK) exit_status = TR_EXIT_FAILED;
    return exit_status;
}
