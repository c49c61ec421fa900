#include "storage/table/source.h"

#include "base/memory.h"
#include "storage/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { COPY_BYTES = 1 << 15 };

struct tr_byte_source {
    const char *name;
    int descriptor;
    gzFile stream; /**< Owns the descriptor. It passes on as they are bytes that are not gzip. */
    bool is_pipe, keeps;
    size_t mark_size; /**< Of the byte-order mark. */
    char *kept;       /**< The stream's first bytes, mark included. */
    size_t kept_size, position;
};

static tr_status cannot_read(const tr_byte_source *source, tr_error *err) {
    return tr_fail(err, TR_IO, "cannot read %s: %s", source->name, strerror(errno));
}

static tr_status read_stream(tr_byte_source *source, char *to, size_t size, size_t *got,
                             tr_error *err) {
    *got = gzfread(to, 1, size, source->stream);
    int code;
    gzerror(source->stream, &code);
    if (code == Z_OK) return TR_OK;
    if (code == Z_ERRNO) return cannot_read(source, err);
    return tr_fail(err, TR_CORRUPT, "%s is a truncated or damaged gzip file", source->name);
}

static tr_status keep_more(tr_byte_source *source, size_t size, tr_error *err) {
    char *grown = tr_realloc(source->kept, source->kept_size + size, 1);
    if (!grown) return tr_no_memory(err);
    source->kept = grown;
    size_t got;
    TR_TRY(read_stream(source, grown + source->kept_size, size, &got, err));
    source->kept_size += got;
    return TR_OK;
}

static bool starts_with(const tr_byte_source *source, const char *bytes) {
    return source->kept_size >= strlen(bytes) && memcmp(source->kept, bytes, strlen(bytes)) == 0;
}

/** Takes over the descriptor, in place of any earlier one. */
static tr_status attach(tr_byte_source *source, int descriptor, tr_error *err) {
    if (source->stream) gzclose(source->stream);
    struct stat info;
    source->is_pipe = fstat(descriptor, &info) != 0 || !S_ISREG(info.st_mode) ||
                      lseek(descriptor, 0, SEEK_CUR) != 0;
    source->descriptor = descriptor;
    source->stream = gzdopen(descriptor, "rb");
    if (!source->stream) {
        close(descriptor);
        return tr_no_memory(err);
    }
    static const char mark[] = "\xEF\xBB\xBF";
    source->kept_size = 0;
    TR_TRY(keep_more(source, TR_SOURCE_HEAD_BYTES + strlen(mark), err));
    source->position = source->mark_size = starts_with(source, mark) ? strlen(mark) : 0;
    return TR_OK;
}

static tr_status copy_bytes(tr_byte_source *source, int copy, tr_error *err) {
    char block[COPY_BYTES];
    for (size_t got = 1; got;) {
        TR_TRY(tr_byte_source_read(source, block, sizeof block, &got, err));
        TR_TRY(tr_write_all(copy, "a temporary file", (tr_text){block, got}, err));
    }
    return TR_OK;
}

static tr_status convert_bytes(tr_byte_source *source, iconv_t converter, int copy, tr_error *err) {
    char block[COPY_BYTES], converted[2 * COPY_BYTES];
    for (size_t left = 0, got = 1; got;) {
        TR_TRY(tr_byte_source_read(source, block + left, sizeof block - left, &got, err));
        char *from = block, *to = converted;
        size_t room = sizeof converted;
        left += got;
        if (iconv(converter, &from, &left, &to, &room) == SIZE_MAX && (errno != EINVAL || !got))
            return tr_fail(err, TR_CORRUPT, "%s starts as UTF-16 but is not valid UTF-16",
                           source->name);
        memmove(block, from, left);
        TR_TRY(tr_write_all(copy, "a temporary file", (tr_text){converted, to - converted}, err));
    }
    return TR_OK;
}

static tr_status copy_utf16(tr_byte_source *source, int copy, tr_error *err) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) return cannot_read(source, err);
    tr_status status = convert_bytes(source, converter, copy, err);
    iconv_close(converter);
    return status;
}

static tr_status move_to_copy(tr_byte_source *source,
                              tr_status (*fill)(tr_byte_source *, int, tr_error *), tr_error *err) {
    int copy;
    TR_TRY(tr_scratch_file(&copy, err));
    tr_status status = fill(source, copy, err);
    if (status == TR_OK && lseek(copy, 0, SEEK_SET) != 0) status = cannot_read(source, err);
    if (status == TR_OK) return attach(source, copy, err);
    close(copy);
    return status;
}

tr_status tr_byte_source_open(const char *path, tr_byte_source **out, tr_error *err) {
    tr_byte_source *source = tr_alloc_zeroed(1, sizeof *source);
    if (!source) return tr_no_memory(err);
    bool standard = strcmp(path, "-") == 0;
    source->name = standard ? "standard input" : path;
    int descriptor = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    tr_status status = descriptor < 0 ? cannot_read(source, err) : attach(source, descriptor, err);
    if (status == TR_OK && (starts_with(source, "\xFF\xFE") || starts_with(source, "\xFE\xFF")))
        status = move_to_copy(source, copy_utf16, err);
    if (status == TR_OK) *out = source;
    else tr_byte_source_close(source);
    return status;
}

void tr_byte_source_close(tr_byte_source *source) {
    if (!source) return;
    if (source->stream) gzclose(source->stream);
    tr_free(source->kept);
    tr_free(source);
}

const char *tr_byte_source_name(const tr_byte_source *source) { return source->name; }

bool tr_byte_source_is_pipe(const tr_byte_source *source) { return source->is_pipe; }

tr_text tr_byte_source_head(const tr_byte_source *source) {
    return (tr_text){source->kept + source->mark_size, source->kept_size - source->mark_size};
}

tr_status tr_byte_source_file(tr_byte_source *source, int *descriptor, tr_error *err) {
    if (source->is_pipe || source->mark_size || !gzdirect(source->stream))
        TR_TRY(move_to_copy(source, copy_bytes, err));
    *descriptor = source->descriptor;
    return TR_OK;
}

tr_status tr_byte_source_seek(tr_byte_source *source, size_t offset, bool keep, tr_error *err) {
    if (source->position > source->kept_size &&
        gzseek(source->stream, (z_off_t)source->kept_size, SEEK_SET) < 0)
        return cannot_read(source, err);
    source->position = source->mark_size + offset;
    source->keeps = keep && source->is_pipe;
    return TR_OK;
}

tr_status tr_byte_source_read(tr_byte_source *source, char *to, size_t size, size_t *got,
                              tr_error *err) {
    if (source->keeps && source->position + size > source->kept_size)
        TR_TRY(keep_more(source, size, err));
    size_t copied = 0, fresh = 0;
    if (source->position < source->kept_size) {
        copied = source->kept_size - source->position;
        if (copied > size) copied = size;
        memcpy(to, source->kept + source->position, copied);
    }
    if (copied < size) TR_TRY(read_stream(source, to + copied, size - copied, &fresh, err));
    *got = copied + fresh;
    source->position += *got;
    return TR_OK;
}
