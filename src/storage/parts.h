/* What an output and its writers share. */
#ifndef TR_STORAGE_PARTS_H
#define TR_STORAGE_PARTS_H

#include "storage/format.h"
#include "storage/output.h"
#include "storage/staging.h"

#include <pthread.h>

struct tr_output {
    const tr_dataset *dataset;
    tr_part_names names;
    tr_arena arena;
    tr_staging staging;
    const char *only_file; /**< If set, all parts go there, and there is no staging. */
    tr_text header;        /**< As it is stored. */
    pthread_mutex_t lock;  /**< Held to create a file and write its header. */
    bool has_parts, sealed, committed;
};

/** Appends whole rows to a part, and creates it if need be. With a `route`, that and not Pig's
 *  usual name starts the part's path. Runs under a guard of the arena, on any thread. */
tr_status tr_output_append(tr_output *output, tr_arena *arena, const char *route, size_t part,
                           tr_text rows, tr_error *err);

#endif
