#include "storage/source.h"

#include "base/memory.h"
#include "storage/folder.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    BLOCK = 1 << 18,     /* small enough to be still in cache when it is parsed */
    OVERSHOOT = 1 << 10, /* past the end of a piece, to finish its last record */
    MOST_WINDOW = (TR_MOST_RECORD_MIB << 20) + BLOCK,
};

static void close_file(tr_source *source) {
    if (source->stream) source->piece.codec->end(source->stream);
    if (source->piece.file) close(source->fd);
}

void tr_source_release(tr_source *source) {
    close_file(source);
    tr_free(source->data);
    tr_free(source->packed);
    *source = (tr_source){0};
}

static tr_status resize(tr_source *source, size_t capacity, tr_error *err) {
    char *data = tr_realloc(source->data, 1, capacity + TR_SOURCE_PADDING);
    if (!data) return tr_no_memory(err);
    source->data = data;
    source->capacity = capacity;
    return TR_OK;
}

tr_status tr_source_open(tr_source *source, tr_piece piece, uint64_t offset, tr_error *err) {
    close_file(source);
    *source = (tr_source){.data = source->data,
                          .capacity = source->capacity,
                          .packed = source->packed,
                          .progress = source->progress,
                          .base = offset,
                          .position = offset};
    if (source->capacity != BLOCK) TR_TRY(resize(source, BLOCK, err));
    if (piece.codec && !source->packed) source->packed = tr_alloc(1, BLOCK);
    if (piece.codec && !source->packed) return tr_no_memory(err);
    source->fd = open(piece.file->stored, O_RDONLY | O_CLOEXEC);
    if (source->fd < 0) return tr_io_error(err, "read", piece.file->name);
    source->piece = piece;
    return TR_OK;
}

tr_status tr_source_corrupt(const tr_source *source, const char *what, tr_error *err) {
    return tr_fail(err, TR_CORRUPT, "'%s' is truncated or corrupt: %s", source->piece.file->name,
                   what);
}

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

/* A file ends where it did when it was listed, so that every scan sees the same rows. */
static tr_status read_file(tr_source *source, char *into, size_t room, size_t *got, tr_error *err) {
    const tr_file *file = source->piece.file;
    *got = 0;
    room = least(room, file->size - source->position);
    if (room == 0) return TR_OK;
    ssize_t size = pread(source->fd, into, room, (off_t)source->position);
    if (size < 0) return tr_io_error(err, "read", file->name);
    if (size == 0) return tr_source_corrupt(source, "it shrank while it was being read", err);
    *got = (size_t)size;
    source->position += *got;
    if (source->progress) atomic_fetch_add_explicit(source->progress, *got, memory_order_relaxed);
    return TR_OK;
}

static tr_status bad_stream(const tr_source *source, const char *what, tr_error *err) {
    return tr_fail(err, TR_CORRUPT, "'%s' is truncated or corrupt: its %s data %s",
                   source->piece.file->name, source->piece.codec->name, what);
}

/* Tape archivers and some copiers pad a finished stream with zeros, which gzip accepts too. */
static void skip_padding(tr_source *source) {
    tr_text *unread = &source->unread;
    while (source->base + source->size > 0 && unread->size > 0 && *unread->data == 0)
        *unread = (tr_text){unread->data + 1, unread->size - 1};
}

static tr_status step(tr_source *source, tr_error *err) {
    const tr_codec *codec = source->piece.codec;
    if (!source->stream) source->stream = codec->start();
    if (!source->stream) return tr_no_memory(err);
    tr_codec_flow flow = {source->unread, source->data + source->size,
                          source->capacity - source->size, false};
    tr_status status = codec->step(source->stream, &flow);
    if (status == TR_NO_MEMORY) return tr_no_memory(err);
    if (status != TR_OK) return bad_stream(source, "is not valid", err);
    size_t size = (size_t)(flow.out - source->data);
    if (!flow.finished && source->unread.size == 0 && size == source->size)
        return bad_stream(source, "ends early", err);
    source->unread = flow.in;
    source->size = size;
    if (flow.finished) {
        codec->end(source->stream);
        source->stream = NULL;
    }
    return TR_OK;
}

static tr_status decompress(tr_source *source, tr_error *err) {
    while (source->size < source->capacity) {
        if (source->unread.size == 0) {
            source->unread.data = source->packed;
            TR_TRY(read_file(source, source->packed, BLOCK, &source->unread.size, err));
            if (source->position == 0) return bad_stream(source, "is missing", err);
            if (source->unread.size == 0 && !source->stream) break;
        }
        if (!source->stream) skip_padding(source);
        if (source->stream || source->unread.size > 0) TR_TRY(step(source, err));
    }
    return TR_OK;
}

/* The window doubles for a long record, so that searching it again costs linear time in all. */
static tr_status make_room(tr_source *source, tr_error *err) {
    source->size -= source->at;
    memmove(source->data, source->data + source->at, source->size);
    source->base += source->at;
    source->at = 0;
    if (source->size == MOST_WINDOW) {
        tr_error_set(err, "'%s' has a line or record of more than %d MiB, which is the limit",
                     source->piece.file->name, TR_MOST_RECORD_MIB);
        tr_error_hint(err, "is this the right loader for the file, and is every quote closed?");
        return TR_UNSUPPORTED;
    }
    if (source->capacity - source->size >= BLOCK / 2) return TR_OK;
    return resize(source, least(2 * source->capacity, MOST_WINDOW), err);
}

tr_status tr_source_fill(tr_source *source, tr_error *err) {
    TR_TRY(make_room(source, err));
    size_t before = source->size;
    if (source->piece.codec) {
        TR_TRY(decompress(source, err));
    } else {
        uint64_t end = source->piece.end;
        size_t room = source->capacity - before, got;
        uint64_t wanted = source->position < end ? end - source->position : source->position - end;
        room = least(room, least(room, wanted) + OVERSHOOT);
        TR_TRY(read_file(source, source->data + before, room, &got, err));
        source->size += got;
    }
    source->ended = source->size == before;
    memset(source->data + source->size, 0, TR_SOURCE_PADDING);
    return TR_OK;
}

tr_status tr_source_want(tr_source *source, size_t size, tr_error *err) {
    while (source->size - source->at < size && !source->ended) TR_TRY(tr_source_fill(source, err));
    return TR_OK;
}

tr_status tr_source_take(tr_source *source, size_t size, tr_text *out, tr_error *err) {
    if (size <= TR_MOST_RECORD_MIB << 20) TR_TRY(tr_source_want(source, size, err));
    if (source->size - source->at < size)
        return tr_source_corrupt(source, "it ends in the middle of a record", err);
    *out = (tr_text){source->data + source->at, size};
    source->at += size;
    return TR_OK;
}
