/* `trotter fetch`: the jars against which users' Java classes run. */
#include "cli/console.h"
#include "cli/options.h"
#include "cli/subcommand.h"
#include "udf/udf.h"

int tr_fetch_subcommand(tr_arena *arena, char **arguments) {
    static const char synopsis[] =
        "Usage: trotter fetch\n\n"
        "Has Maven fetch the jars of Pig and Hadoop into your cache, unless they are there, and\n"
        "prints their folder. Only scripts that call Java classes of their own need them.\n";
    tr_strings operands = {0};
    int exit_status;
    if (!tr_read_options(arena, (tr_usage){synopsis, NULL, &(tr_option){0}, NULL}, arguments,
                         &operands, &exit_status))
        return exit_status;
    if (operands.count) return tr_usage_error(NULL, "`trotter fetch` takes no arguments");
    const char *folder;
    tr_error err;
    if (tr_udf_fetch_pig(arena, &folder, &err) != TR_OK) return tr_print_error(&err);
    puts(folder);
    return TR_EXIT_OK;
}
