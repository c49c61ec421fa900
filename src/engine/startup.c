#include "engine/startup.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void set_resources(duckdb_config config, tr_resources given) {
    char threads[32], memory[32];
    snprintf(threads, sizeof threads, "%zu", given.threads);
    snprintf(memory, sizeof memory, "%" PRIu64 "B", given.memory_limit);
    if (given.threads) duckdb_set_config(config, "threads", threads);
    if (given.memory_limit) duckdb_set_config(config, "memory_limit", memory);
    if (given.temp_folder) duckdb_set_config(config, "temp_directory", given.temp_folder);
}

tr_status tr_duckdb_start(const char *path, tr_resources resources,
                          const tr_duckdb_setting *settings, duckdb_database *out, tr_error *err) {
    duckdb_config config;
    if (duckdb_create_config(&config) == DuckDBError) return tr_no_memory(err);
    duckdb_set_config(config, "autoinstall_known_extensions", "false");
    for (; settings->name; settings++) duckdb_set_config(config, settings->name, settings->value);
    set_resources(config, resources);
    char *message = NULL;
    tr_status status = TR_OK;
    if (duckdb_open_ext(path, out, config, &message) == DuckDBError)
        status = tr_fail(err, TR_IO, "%s", message ? message : "cannot start DuckDB");
    duckdb_free(message);
    duckdb_destroy_config(&config);
    return status;
}

uint64_t tr_available_memory(void) {
    static const char *const limits[] = {"/sys/fs/cgroup/memory.max",
                                         "/sys/fs/cgroup/memory/memory.limit_in_bytes"};
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < TR_COUNT(limits); i++) {
        FILE *file = fopen(limits[i], "re");
        if (!file) continue;
        char text[32];
        uint64_t limit = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
        fclose(file);
        if (limit && limit < bytes) bytes = limit; /* "max" reads as 0 */
    }
    return bytes;
}
