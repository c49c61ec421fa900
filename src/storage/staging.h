/* A hidden folder in which output is written before it takes its name. It is locked while its run
 * lives, so a later run can tell that a killed one left it, and remove it. */
#ifndef TR_STORAGE_STAGING_H
#define TR_STORAGE_STAGING_H

#include "base/arena.h"

#include <stdbool.h>

/** All zeros is a closed one. Its functions run under a guard of the arena. */
typedef struct tr_staging {
    const char *target;
    const char *holder; /**< The hidden folder, which is locked through `lock`. */
    const char *folder; /**< The folder in it that becomes the target. */
    const char *aside;  /**< A spare name in it. */
    const char *swept;  /**< The last parent that was cleared of what killed runs left. */
    int lock;
    bool replaced; /**< The commit left the target's old content at `folder`. */
} tr_staging;

/** Opens it in the nearest parent of `target` that exists. Once closed, it may be opened again. */
tr_status tr_staging_open(tr_staging *staging, tr_arena *arena, const char *target, tr_error *err);

/** Makes the target's parents, and renames. Without `replace`, it fails if the target exists. */
tr_status tr_staging_commit(tr_staging *staging, tr_arena *arena, bool replace, tr_error *err);

/** Undoes a commit, as far as the system lets it. */
void tr_staging_retract(const tr_staging *staging);

/** Removes what is left in the holder. */
void tr_staging_close(tr_staging *staging);

/** Makes the message speak of `shown` where it names `hidden`, a path in a holder. */
void tr_show_real_path(tr_error *err, const char *hidden, const char *shown);

/** Fails if there is anything at `target`. */
tr_status tr_check_vacant(const char *target, tr_error *err);

#endif
