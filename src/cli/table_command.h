/* What the commands that read a table share: `trotter score` and `trotter anomalies`. */
#ifndef TR_CLI_TABLE_COMMAND_H
#define TR_CLI_TABLE_COMMAND_H

#include "cli/options.h"
#include "storage/table/table.h"

#define TR_NO_COLUMN SIZE_MAX

typedef TR_LIST(size_t) tr_indices;

/** The row for --decimal in a table of options. */
tr_option tr_decimal_option(tr_decimal_mark *out);

/** Appends the columns that a flag's value names: one, whose name may hold a comma, or else several
 *  with commas between. Runs under a guard of the arena. */
tr_status tr_find_columns(tr_arena *arena, const tr_table *table, const char *names,
                          tr_indices *out, tr_error *err);

/** Holds the process to the resources, whose `threads` it sets if they were left open, and runs
 *  the work under a guard of the arena. */
tr_status tr_run_table_command(tr_arena *arena, tr_resources *resources, tr_task *work,
                               void *context, tr_error *err);

#endif
