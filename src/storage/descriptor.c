#include "storage/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

tr_status tr_cannot_write(const char *name, tr_error *err) {
    return tr_fail(err, TR_IO, "cannot write %s: %s", name, strerror(errno));
}

tr_status tr_write_all(int descriptor, const char *name, tr_text bytes, tr_error *err) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t written = write(descriptor, bytes.data + done, bytes.size - done);
        if (written >= 0) done += (size_t)written;
        else if (errno != EINTR) return tr_cannot_write(name, err);
    }
    return TR_OK;
}

tr_status tr_scratch_file(int *descriptor, tr_error *err) {
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder) folder = P_tmpdir;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/trotter-XXXXXX", folder);
    *descriptor = mkostemp(path, O_CLOEXEC);
    if (*descriptor >= 0 && unlink(path) == 0) return TR_OK;
    tr_error_set(err, "cannot make a temporary file in %s: %s", folder, strerror(errno));
    tr_error_hint(err, "set TMPDIR to a folder that you can write to");
    return TR_IO;
}

tr_descriptor_path tr_path_of_descriptor(int descriptor) {
    tr_descriptor_path path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}
