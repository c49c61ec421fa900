#include "base/spill.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static tr_status refuse(const char *folder, tr_error *err) {
    tr_error_set(err, "cannot keep temporary data in '%s': %s", folder, strerror(errno));
    tr_error_hint(err, "choose another folder with --temp-dir, or raise --memory-limit");
    return TR_IO;
}

tr_status tr_spill_open(tr_spill *spill, const char *folder, size_t allowance, tr_error *err) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/rows-XXXXXX", folder);
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0) return refuse(folder, err);
    unlink(path);
    *spill = (tr_spill){folder, fd, .allowance = allowance};
    return TR_OK;
}

void tr_spill_close(tr_spill *spill) {
    if (spill->folder) close(spill->fd);
    *spill = (tr_spill){0};
}

bool tr_spill_is_due(const tr_spill *spill) { return spill && tr_memory_held() > spill->allowance; }

bool tr_spill_is_overdue(const tr_spill *spill) {
    return spill && tr_memory_held() / 3 > spill->allowance / 2;
}

tr_status tr_spill_write(tr_spill *spill, const void *data, size_t size, uint64_t *offset,
                         tr_error *err) {
    *offset = atomic_fetch_add(&spill->size, size);
    for (size_t done = 0; done < size;) {
        ssize_t written =
            pwrite(spill->fd, (const char *)data + done, size - done, (off_t)(*offset + done));
        if (written < 0) return refuse(spill->folder, err);
        done += (size_t)written;
    }
    return TR_OK;
}

tr_status tr_spill_read(const tr_spill *spill, uint64_t offset, void *data, size_t size,
                        tr_error *err) {
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(spill->fd, (char *)data + done, size - done, (off_t)(offset + done));
        if (got == 0) errno = EIO;
        if (got <= 0) return refuse(spill->folder, err);
        done += (size_t)got;
    }
    return TR_OK;
}
