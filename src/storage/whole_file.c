#include "storage/whole_file.h"

#include "storage/folder.h"

#include <fcntl.h>
#include <unistd.h>

enum { STEP = 4096 };

typedef struct reading {
    int descriptor;
    const char *name;
    tr_buffer content;
} reading;

static tr_status read_all(void *context, tr_error *err) {
    reading *from = context;
    while (from->content.size <= TR_MOST_SCRIPT_BYTES) {
        char *room = tr_buffer_room(&from->content, STEP);
        ssize_t got = read(from->descriptor, room, STEP);
        if (got < 0) return tr_io_error(err, "read", from->name);
        if (got == 0) {
            *room = '\0';
            return TR_OK;
        }
        from->content.size += (size_t)got;
    }
    return tr_fail(err, TR_UNSUPPORTED, "'%s' holds more than the limit of %d MiB", from->name,
                   TR_MOST_SCRIPT_MIB);
}

tr_status tr_read_to_end(tr_arena *arena, int descriptor, const char *name, tr_text *out,
                         tr_error *err) {
    reading from = {descriptor, name, {.arena = arena}};
    TR_TRY(tr_arena_guard(arena, read_all, &from, err));
    *out = tr_buffer_text(&from.content);
    return TR_OK;
}

tr_status tr_read_text(tr_arena *arena, int descriptor, const char *name, tr_text *out,
                       tr_error *err) {
    TR_TRY(tr_read_to_end(arena, descriptor, name, out, err));
    if (strncmp(out->data, "\xef\xbb\xbf", 3) == 0) *out = (tr_text){out->data + 3, out->size - 3};
    if (strlen(out->data) == out->size) return TR_OK;
    tr_error_set(err, "'%s' is not plain text: it holds zero bytes, as UTF-16 does", name);
    tr_error_hint(err, "save it as UTF-8");
    return TR_INVALID;
}

tr_status tr_read_text_file(tr_arena *arena, const char *path, tr_text *out, tr_error *err) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return tr_io_error(err, "read", path);
    tr_status status = tr_read_text(arena, descriptor, path, out, err);
    close(descriptor);
    return status;
}
