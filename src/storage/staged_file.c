#include "storage/staged_file.h"

#include "storage/durable.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static bool is_input(const struct stat *target, const char *input_path) {
    struct stat input;
    int result = strcmp(input_path, "-") ? stat(input_path, &input) : fstat(STDIN_FILENO, &input);
    return result == 0 && input.st_dev == target->st_dev && input.st_ino == target->st_ino;
}

static const char *folder_of(const tr_staged_file *file, char room[PATH_MAX]) {
    return dirname(memcpy(room, file->target, PATH_MAX));
}

static void name_interim(tr_staged_file *file) {
    char room[PATH_MAX];
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(file->interim, sizeof file->interim, "%s/.trotter-%d-%ld", folder_of(file, room),
             getpid(), now.tv_nsec);
}

/** Where the file system allows, the file has no name yet, so that a killed run leaves nothing. */
static int create_beside_target(tr_staged_file *file) {
    char room[PATH_MAX];
    int descriptor = open(folder_of(file, room), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor >= 0) return descriptor;
    name_interim(file);
    return open(file->interim, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

static tr_status open_replacement(tr_staged_file *file, mode_t mode, tr_error *err) {
    if (!realpath(file->name, file->target) || access(file->target, W_OK) != 0)
        return tr_cannot_write(file->name, err);
    file->descriptor = create_beside_target(file);
    if (file->descriptor >= 0 && fchmod(file->descriptor, mode & 0777) == 0) return TR_OK;
    return tr_cannot_write(file->name, err);
}

tr_status tr_staged_open(tr_staged_file *file, const char *path, const char *input_path,
                         tr_error *err) {
    *file = (tr_staged_file){.descriptor = -1, .name = path};
    struct stat old;
    if (stat(path, &old) != 0) {
        if (errno != ENOENT) return tr_cannot_write(path, err);
        snprintf(file->target, sizeof file->target, "%s", path);
        file->descriptor = create_beside_target(file);
    } else if (!S_ISREG(old.st_mode)) {
        file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    } else if (is_input(&old, input_path)) {
        tr_error_set(err, "%s is the input, and writing to it would destroy it", path);
        tr_error_hint(err, "choose another name for the output");
        return TR_INVALID;
    } else {
        return open_replacement(file, old.st_mode, err);
    }
    return file->descriptor < 0 ? tr_cannot_write(path, err) : TR_OK;
}

/* A link cannot replace a file, so one that does needs a name of its own for a moment. */
static bool take_name(tr_staged_file *file) {
    if (!*file->interim) {
        const tr_descriptor_path unnamed = tr_path_of_descriptor(file->descriptor);
        if (linkat(AT_FDCWD, unnamed.text, AT_FDCWD, file->target, AT_SYMLINK_FOLLOW) == 0)
            return true;
        if (errno != EEXIST) return false;
        name_interim(file);
        if (linkat(AT_FDCWD, unnamed.text, AT_FDCWD, file->interim, AT_SYMLINK_FOLLOW) != 0)
            return false;
    }
    if (rename(file->interim, file->target) != 0) return false;
    *file->interim = '\0';
    return true;
}

static bool commit(tr_staged_file *file) {
    char room[PATH_MAX];
    return tr_force_file(file->descriptor) && take_name(file) &&
           tr_force_names(folder_of(file, room));
}

tr_status tr_staged_commit(tr_staged_file *file, tr_error *err) {
    return !*file->target || commit(file) ? TR_OK : tr_cannot_write(file->name, err);
}

void tr_staged_close(tr_staged_file *file) {
    if (file->descriptor < 0) return;
    close(file->descriptor);
    if (*file->interim) unlink(file->interim);
    file->descriptor = -1;
}
