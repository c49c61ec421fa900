/* The commands that make, copy, move and remove. */
#include "storage/commands/job.h"
#include "storage/durable.h"
#include "storage/folder.h"
#include "storage/subshell.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A folder is hidden first, or a kill would leave part of it, maybe with its _SUCCESS. A disk that
 * is too full for that must still let go of it. */
static tr_status remove_whole(const tr_file_job *job, const char *path) {
    tr_staging *staging = job->staging;
    if (!tr_is_real_folder(path) || tr_staging_open(staging, job->arena, path, NULL) != TR_OK)
        return tr_remove_tree(path, job->err);
    if (rename(path, staging->folder) != 0)
        return errno == ENOENT ? TR_OK : tr_remove_tree(path, job->err);
    if (tr_remove_tree(staging->folder, NULL) == TR_OK) return TR_OK;
    tr_status status = tr_io_error(job->err, "remove", path);
    rename(staging->folder, path);
    return status;
}

tr_status tr_fs_remove(const tr_file_job *job, const char *path) {
    struct stat info;
    if (lstat(path, &info) != 0) return TR_OK; /* it went with an earlier match */
    if (!S_ISDIR(info.st_mode) || tr_has_flag(job, "-r") || tr_has_flag(job, "-R"))
        return remove_whole(job, path);
    tr_error_set(job->err, "cannot remove '%s': it is a folder", path);
    tr_error_hint(job->err, "write fs -rm -r to remove it and all that it holds");
    return TR_INVALID;
}

tr_status tr_fs_remove_empty(const tr_file_job *job, const char *path) {
    if (rmdir(path) == 0 || (errno == ENOTEMPTY && tr_has_flag(job, "--ignore-fail-on-non-empty")))
        return TR_OK;
    return tr_io_error(job->err, "remove", path);
}

static tr_status refuse_existing(const tr_file_job *job, const char *path) {
    tr_error_set(job->err, "'%s' already exists", path);
    tr_error_hint(job->err, "remove it first, with rmf");
    return TR_INVALID;
}

static tr_status make_parents(const tr_file_job *job, const char *path) {
    return tr_make_folders(job->arena, tr_parent_folder(job->arena, path), job->err);
}

tr_status tr_fs_make_folder(const tr_file_job *job, const char *path) {
    if (tr_has_flag(job, "-p") || access(path, F_OK) != 0)
        return tr_make_folders(job->arena, path, job->err);
    tr_status status = refuse_existing(job, path);
    tr_error_hint(job->err, "fs -mkdir -p accepts a folder that exists");
    return status;
}

tr_status tr_fs_touch(const tr_file_job *job, const char *path) {
    struct stat info;
    if (tr_has_flag(job, "-z") && stat(path, &info) == 0 && info.st_size > 0)
        return refuse_existing(job, path);
    TR_TRY(make_parents(job, path));
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor >= 0) close(descriptor);
    return utimensat(AT_FDCWD, path, NULL, 0) == 0 ? TR_OK : tr_io_error(job->err, "touch", path);
}

tr_status tr_fs_chmod(const tr_file_job *job, const char *path) {
    const char *plain[] = {"chmod", "--", job->setting, path, NULL};
    const char *recursive[] = {"chmod", "-R", "--", job->setting, path, NULL};
    bool all = tr_has_flag(job, "-R");
    return tr_subshell_run(job->arena, (tr_subshell){all ? recursive : plain, .command = "chmod"},
                           job->err);
}

typedef struct pouring {
    const tr_file_job *job;
    const char *from, *to;
    FILE *out;
} pouring;

static tr_status pour(void *context, tr_error *err) {
    (void)err;
    const pouring *work = context;
    return tr_pour(work->job, work->from, work->out, work->to);
}

static tr_status append(const tr_file_job *job, const char *from, const char *to) {
    pouring work = {job, from, to, fopen(to, "ae")};
    if (!work.out) return tr_io_error(job->err, "write", to);
    tr_status status = tr_arena_guard(job->arena, pour, &work, job->err);
    if (fclose(work.out) != 0 && status == TR_OK) return tr_io_error(job->err, "write", to);
    return status;
}

static const char *inside(const tr_file_job *job, const char *folder, const char *path) {
    return tr_arena_printf(job->arena, "%s/%s", folder, basename(path));
}

/* A private file's copy is private too. A loop of symbolic links ends in the system's ELOOP. */
static tr_status copy_tree(const tr_file_job *job, const char *from, const char *to) {
    struct stat info;
    if (stat(from, &info) != 0) return tr_io_error(job->err, "read", from);
    tr_path_list entries = {0};
    if (S_ISDIR(info.st_mode)) {
        TR_TRY(tr_make_folders(job->arena, to, job->err));
        TR_TRY(tr_list_folder(job->arena, from, &entries, job->err));
    } else {
        TR_TRY(append(job, from, to));
    }
    TR_EACH (entry, entries) TR_TRY(copy_tree(job, *entry, inside(job, to, *entry)));
    return chmod(to, info.st_mode & 0777) == 0 ? TR_OK : tr_io_error(job->err, "write", to);
}

typedef tr_status filler(const tr_file_job *job, const char *from, const char *to);

/* A copy takes its name only when it is complete. */
static tr_status copy_whole(const tr_file_job *job, const char *from, const char *to,
                            filler *fill) {
    TR_TRY(make_parents(job, to));
    TR_TRY(tr_staging_open(job->staging, job->arena, to, job->err));
    const char *draft = inside(job, job->staging->folder, to);
    tr_status status = fill(job, from, draft);
    if (status != TR_OK) tr_show_real_path(job->err, draft, to);
    else if (!tr_force_tree(draft) || rename(draft, to) != 0 ||
             !tr_force_names(tr_parent_folder(job->arena, to)))
        status = tr_io_error(job->err, "write", to);
    tr_staging_close(job->staging);
    return status;
}

/* Whether `path` is `other` or lies in it, whatever links lead to them. */
static bool lies_in(const tr_file_job *job, const char *path, const char *other) {
    path = tr_arena_printf(job->arena, "%s/", tr_path_resolve(job->arena, path));
    other = tr_arena_printf(job->arena, "%s/", tr_path_resolve(job->arena, other));
    return strncmp(path, other, strlen(other)) == 0;
}

/* Leaves `*to` NULL if the file is already there: the cluster and this machine are one, so a `-put`
 * or `-get` may have nothing to do. */
static tr_status find_destination(const tr_file_job *job, const char *from, const char **to) {
    bool into = tr_is_folder(job->target);
    if (!into && job->matches.count > 1)
        return tr_fail(job->err, TR_INVALID, "'%s' must be a folder, to take several files",
                       job->target);
    *to = into ? inside(job, job->target, from) : job->target;
    if (lies_in(job, from, *to) && lies_in(job, *to, from)) {
        *to = NULL;
        return TR_OK;
    }
    if (lies_in(job, *to, from))
        return tr_fail(job->err, TR_INVALID, "cannot put '%s' inside itself", from);
    struct stat info;
    if (lstat(*to, &info) != 0 || (tr_has_flag(job, "-f") && !S_ISDIR(info.st_mode))) return TR_OK;
    return refuse_existing(job, *to);
}

tr_status tr_fs_copy(const tr_file_job *job, const char *path) {
    const char *to;
    TR_TRY(find_destination(job, path, &to));
    return to ? copy_whole(job, path, to, copy_tree) : TR_OK;
}

tr_status tr_fs_move(const tr_file_job *job, const char *path) {
    const char *to;
    TR_TRY(find_destination(job, path, &to));
    if (!to) return TR_OK;
    TR_TRY(make_parents(job, to));
    if (rename(path, to) == 0) return TR_OK;
    if (errno != EXDEV) return tr_io_error(job->err, "move", path);
    TR_TRY(copy_whole(job, path, to, copy_tree));
    return remove_whole(job, path);
}

tr_status tr_fs_append(const tr_file_job *job, const char *path) {
    if (lies_in(job, job->target, path))
        return tr_fail(job->err, TR_INVALID, "cannot append '%s' to itself", path);
    TR_TRY(make_parents(job, job->target));
    struct stat before;
    bool existed = stat(job->target, &before) == 0;
    tr_status status = append(job, path, job->target);
    if (status == TR_OK) return TR_OK;
    if (existed ? truncate(job->target, before.st_size) : unlink(job->target))
        tr_error_hint(job->err, "part of '%s' may have been appended", path);
    return status;
}

static tr_status append_matches(const tr_file_job *job, const char *unused, const char *to) {
    (void)unused;
    TR_EACH (match, job->matches) TR_TRY(append(job, *match, to));
    return TR_OK;
}

tr_status tr_fs_merge(const tr_file_job *job, const char *path) {
    if (path != job->matches.items[0]) return TR_OK; /* the first call takes them all */
    return copy_whole(job, path, job->target, append_matches);
}
