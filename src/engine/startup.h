/* Starting a DuckDB. */
#ifndef TR_ENGINE_STARTUP_H
#define TR_ENGINE_STARTUP_H

#include "base/error.h"
#include "engine/resources.h"

#include <duckdb.h>

typedef struct tr_duckdb_setting {
    const char *name, *value;
} tr_duckdb_setting;

/** Opens the file, or for NULL a database in memory. `settings` ends with a NULL name. It never
 *  downloads an extension. */
tr_status tr_duckdb_start(const char *path, tr_resources resources,
                          const tr_duckdb_setting *settings, duckdb_database *out, tr_error *err);

/* For a database that serves Trotter alone. The cache would keep all of a file that streams past.
 */
#define TR_PRIVATE_DUCKDB \
    {"autoload_known_extensions", "false"}, { "enable_external_file_cache", "false" }

/** The machine's bytes of memory, or its container's if those are fewer. */
uint64_t tr_available_memory(void);

#endif
