#include "storage/staging.h"

#include "storage/durable.h"
#include "storage/folder.h"
#include "storage/glob.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNIQUE "XXXXXX"

static tr_status occupied(const char *target, tr_error *err) {
    tr_error_set(err, "the output '%s' already exists", target);
    tr_error_hint(err, "store elsewhere, or remove it first with `rmf %s`", target);
    return TR_IO;
}

tr_status tr_check_vacant(const char *target, tr_error *err) {
    struct stat info;
    if (lstat(target, &info) == 0) return occupied(target, err);
    return errno == ENOENT ? TR_OK : tr_io_error(err, "create", target);
}

void tr_show_real_path(tr_error *err, const char *hidden, const char *shown) {
    if (!err) return;
    const tr_error cause = *err;
    const char *at = strstr(cause.message, hidden);
    if (at)
        tr_error_set(err, "%.*s%s%s", (int)(at - cause.message), cause.message, shown,
                     at + strlen(hidden));
}

static int open_folder(const char *path) {
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void remove_if_abandoned(const char *holder) {
    int fd = open_folder(holder);
    if (fd < 0) return;
    struct stat info;
    if (fstat(fd, &info) == 0 && info.st_uid == geteuid() && flock(fd, LOCK_EX | LOCK_NB) == 0)
        tr_remove_tree(holder, NULL);
    close(fd);
}

static void sweep(tr_arena *arena, const char *parent, const char *pattern) {
    tr_path_list entries = {0};
    tr_list_folder(arena, parent, &entries, NULL);
    size_t size = strlen(pattern);
    TR_EACH (entry, entries)
        if (strlen(*entry) == size && strncmp(*entry, pattern, size - strlen(UNIQUE)) == 0)
            remove_if_abandoned(*entry);
}

/* Another run's sweep may take the folder before it is locked; then this tries again. */
static tr_status make_holder(tr_staging *staging, tr_arena *arena, const char *pattern,
                             tr_error *err) {
    while (!staging->holder) {
        char *holder = tr_arena_string(arena, pattern, strlen(pattern));
        if (!mkdtemp(holder)) return tr_io_error(err, "create", staging->target);
        int fd = open_folder(holder);
        if (fd < 0 && errno != ENOENT) return tr_io_error(err, "create", staging->target);
        if (fd < 0) continue;
        flock(fd, LOCK_EX); /* where there are no locks, no sweep gets one either */
        staging->lock = fd;
        if (access(holder, F_OK) == 0) staging->holder = holder;
        else close(fd);
    }
    return TR_OK;
}

tr_status tr_staging_open(tr_staging *staging, tr_arena *arena, const char *target, tr_error *err) {
    const char *parent = tr_parent_folder(arena, target);
    while (strcmp(parent, ".") != 0 && strcmp(parent, "/") != 0 && access(parent, F_OK) != 0)
        parent = tr_parent_folder(arena, parent);
    /* A lock may not reach across a network, so each machine sweeps only its own folders. */
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    const char *pattern = tr_arena_printf(arena, "%s/.trotter-unfinished-%s-" UNIQUE,
                                          strcmp(parent, "/") == 0 ? "" : parent, host);
    if (!staging->swept || strcmp(staging->swept, parent) != 0) sweep(arena, parent, pattern);
    staging->swept = parent;
    staging->target = target;
    TR_TRY(make_holder(staging, arena, pattern, err));
    staging->folder = tr_arena_printf(arena, "%s/new", staging->holder);
    staging->aside = tr_arena_printf(arena, "%s/aside", staging->holder);
    return mkdir(staging->folder, 0777) == 0 ? TR_OK : tr_io_error(err, "create", target);
}

/* In these two, EINVAL comes from a file system that lacks the flag, such as NFS. */

/* Even a plain rename lets a folder replace only an empty folder. */
static bool rename_if_vacant(const char *from, const char *to) {
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0 ||
           (errno == EINVAL && rename(from, to) == 0);
}

static bool exchange(const tr_staging *staging) {
    if (renameat2(AT_FDCWD, staging->folder, AT_FDCWD, staging->target, RENAME_EXCHANGE) == 0)
        return true;
    if (errno != EINVAL || rename(staging->target, staging->aside) != 0) return false;
    bool moved = rename(staging->folder, staging->target) == 0;
    int cause = errno;
    rename(staging->aside, moved ? staging->folder : staging->target);
    errno = cause;
    return moved;
}

static bool take_name(tr_staging *staging, bool replace) {
    staging->replaced = replace && exchange(staging);
    if (staging->replaced) return true;
    return (!replace || errno == ENOENT) && rename_if_vacant(staging->folder, staging->target);
}

tr_status tr_staging_commit(tr_staging *staging, tr_arena *arena, bool replace, tr_error *err) {
    const char *target = staging->target, *parent = tr_parent_folder(arena, target);
    TR_TRY(tr_make_folders(arena, parent, err));
    if (!take_name(staging, replace))
        return errno == EEXIST || errno == ENOTEMPTY ? occupied(target, err)
                                                     : tr_io_error(err, "create", target);
    if (tr_force_names(parent)) return TR_OK;
    tr_status status = tr_io_error(err, "create", target);
    tr_staging_retract(staging);
    return status;
}

void tr_staging_retract(const tr_staging *staging) {
    if (staging->replaced) exchange(staging);
    else rename(staging->target, staging->folder);
}

void tr_staging_close(tr_staging *staging) {
    if (!staging->holder) return;
    tr_remove_tree(staging->holder, NULL);
    close(staging->lock);
    staging->holder = NULL;
}
