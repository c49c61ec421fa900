#include "storage/spool.h"

#include "base/memory.h"
#include "storage/descriptor.h"
#include "storage/folder.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

enum { CHUNK = 1 << 16 };

typedef struct spool {
    struct spool *next;
    dev_t device;
    ino_t inode;
    int fd;
    uint64_t size;
} spool;

static spool *spools;
static pthread_mutex_t spools_lock = PTHREAD_MUTEX_INITIALIZER;

static tr_status drain(int from, const char *name, spool *to, tr_error *err) {
    char chunk[CHUNK];
    for (ssize_t got; (got = read(from, chunk, sizeof chunk)) != 0; to->size += (uint64_t)got) {
        if (got < 0) return tr_io_error(err, "read", name);
        TR_TRY(tr_write_all(to->fd, "a temporary file", (tr_text){chunk, (size_t)got}, err));
    }
    return TR_OK;
}

static tr_status fill(spool *copy, const char *name, tr_error *err) {
    TR_TRY(tr_scratch_file(&copy->fd, err));
    int from = open(name, O_RDONLY | O_CLOEXEC);
    tr_status status = from < 0 ? tr_io_error(err, "read", name) : drain(from, name, copy, err);
    if (from >= 0) close(from);
    if (status != TR_OK) close(copy->fd);
    return status;
}

static tr_status find_or_add(const struct stat *info, const char *name, spool **out,
                             tr_error *err) {
    for (*out = spools; *out; *out = (*out)->next)
        if ((*out)->device == info->st_dev && (*out)->inode == info->st_ino) return TR_OK;
    spool *copy = tr_alloc(1, sizeof *copy);
    if (!copy) return tr_no_memory(err);
    *copy = (spool){.next = spools, .device = info->st_dev, .inode = info->st_ino};
    tr_status status = fill(copy, name, err);
    if (status == TR_OK) *out = spools = copy;
    else tr_free(copy);
    return status;
}

tr_status tr_spool(tr_arena *arena, const struct stat *info, tr_file *file, tr_error *err) {
    spool *copy;
    pthread_mutex_lock(&spools_lock);
    tr_status status = find_or_add(info, file->name, &copy, err);
    pthread_mutex_unlock(&spools_lock);
    if (status != TR_OK) return status;
    file->stored = tr_arena_printf(arena, "%s", tr_path_of_descriptor(copy->fd).text);
    file->size = copy->size;
    return TR_OK;
}
