/* A file command with its words sorted out. Each action takes one of the paths that they match. */
#ifndef TR_STORAGE_COMMANDS_JOB_H
#define TR_STORAGE_COMMANDS_JOB_H

#include "storage/glob.h"
#include "storage/staging.h"

#include <stdio.h>

typedef struct tr_file_job {
    tr_paths *paths;
    tr_arena *arena;
    tr_error *err;
    tr_staging *staging; /**< Closed after each action, however that ends. */
    const char *flags;   /**< Such as "-r -f". */
    const char *setting; /**< The mode of `-chmod`. */
    const char *target;  /**< The local path of the last word, in a copy or a move. */
    bool in_root;        /**< All of the paths lie under the root. */
    tr_path_list matches;
} tr_file_job;

bool tr_has_flag(const tr_file_job *job, const char *flag);

typedef tr_status tr_file_action(const tr_file_job *job, const char *path);

/* inspect.c */
tr_file_action tr_fs_cat, tr_fs_text, tr_fs_head, tr_fs_tail, tr_fs_list, tr_fs_usage, tr_fs_count,
    tr_fs_test, tr_fs_pwd;

/** Writes the bytes of a file, or of each file in a folder. `name` stands for `out` in messages. */
tr_status tr_pour(const tr_file_job *job, const char *path, FILE *out, const char *name);

/* change.c */
tr_file_action tr_fs_remove, tr_fs_remove_empty, tr_fs_make_folder, tr_fs_touch, tr_fs_chmod,
    tr_fs_copy, tr_fs_move, tr_fs_append, tr_fs_merge;

#endif
