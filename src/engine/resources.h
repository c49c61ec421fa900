/* What --threads, --memory-limit and --temp-dir, or the settings of those names, allow a run. */
#ifndef TR_ENGINE_RESOURCES_H
#define TR_ENGINE_RESOURCES_H

#include <stddef.h>
#include <stdint.h>

/** Zero for the default. */
typedef struct tr_resources {
    size_t threads;
    uint64_t memory_limit;
    const char *temp_folder;
} tr_resources;

#endif
