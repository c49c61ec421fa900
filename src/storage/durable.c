#include "storage/durable.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <unistd.h>

enum { STRIDE = 2 << 20, OPEN_FOLDERS = 16 };

/* Only whole strides go, so that no page is written twice. */
void tr_write_behind(int descriptor, size_t appended) {
    off_t end = lseek(descriptor, 0, SEEK_CUR);
    off_t from = (end - (off_t)appended) / STRIDE * STRIDE, to = end / STRIDE * STRIDE;
    if (to > from) sync_file_range(descriptor, from, to - from, SYNC_FILE_RANGE_WRITE);
}

/* EINVAL comes from a file system that has no way to do it. */
bool tr_force_file(int descriptor) { return fsync(descriptor) == 0 || errno == EINVAL; }

/* A folder that takes files but may not be read cannot be forced. */
static bool force_path(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return errno == EACCES;
    bool forced = tr_force_file(descriptor);
    close(descriptor);
    return forced;
}

bool tr_force_names(const char *folder) { return force_path(folder); }

/* An empty file is only a name, which goes with its folder. */
static int force_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)walk;
    bool has_content = kind == FTW_DP || (kind == FTW_F && info->st_size > 0);
    return !has_content || force_path(path) ? 0 : -1;
}

bool tr_force_tree(const char *path) {
    return nftw(path, force_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0;
}
