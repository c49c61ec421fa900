/* A file that is written beside its target, and takes its place when complete. A device or a pipe
 * is written to directly. */
#ifndef TR_STORAGE_STAGED_FILE_H
#define TR_STORAGE_STAGED_FILE_H

#include "storage/descriptor.h"

#include <limits.h>

typedef struct tr_staged_file {
    int descriptor;
    const char *name;
    char target[PATH_MAX];  /**< With links followed; empty if it is written to directly. */
    char interim[PATH_MAX]; /**< Empty while the file has no name. */
} tr_staged_file;

/** Refuses a `path` that is the file `input_path`, where "-" is standard input. Close the file
 *  even if this fails. */
tr_status tr_staged_open(tr_staged_file *file, const char *path, const char *input_path,
                         tr_error *err);
tr_status tr_staged_commit(tr_staged_file *file, tr_error *err);

/** Removes the file unless it was committed. */
void tr_staged_close(tr_staged_file *file);

#endif
