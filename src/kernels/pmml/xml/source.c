#include "kernels/pmml/xml/source.h"

#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <zlib.h>

enum { PIECE = 1 << 16, GZIP_MARK = 0x1f, GZIP_WINDOW = 16 + MAX_WBITS };

struct pmml_source {
    FILE *file;
    z_stream stream; /* its input is what has been read and not yet used, with or without gzip */
    bool gzipped, member_ended;
    Bytef read[PIECE], inflated[PIECE];
};

static void *zlib_alloc(void *unused, uInt count, uInt size) {
    (void)unused;
    return tr_alloc(count, size);
}

static void zlib_free(void *unused, void *block) {
    (void)unused;
    tr_free(block);
}

static tr_status refill(pmml_source *source, tr_error *err) {
    if (source->stream.avail_in) return TR_OK;
    source->stream.next_in = source->read;
    source->stream.avail_in = (uInt)fread(source->read, 1, PIECE, source->file);
    if (!ferror(source->file)) return TR_OK;
    return tr_fail(err, TR_IO, "cannot read it: %s", strerror(errno));
}

static bool member_starts(const z_stream *stream) {
    return stream->avail_in && *stream->next_in == GZIP_MARK;
}

static tr_status start(pmml_source *source, tr_error *err) {
    if (!source->file) return tr_fail(err, TR_IO, "cannot open it: %s", strerror(errno));
    source->stream = (z_stream){.zalloc = zlib_alloc, .zfree = zlib_free};
    TR_TRY(refill(source, err));
    if (!member_starts(&source->stream)) return TR_OK;
    source->gzipped = inflateInit2(&source->stream, GZIP_WINDOW) == Z_OK;
    return source->gzipped ? TR_OK : tr_no_memory(err);
}

tr_status pmml_source_open(const char *path, tr_text bytes, pmml_source **out, tr_error *err) {
    pmml_source *source = tr_alloc_zeroed(1, sizeof *source);
    if (!source) return tr_no_memory(err);
    if (!bytes.data) bytes = tr_text_of("");
    source->file = path ? fopen(path, "rbe") : fmemopen((void *)bytes.data, bytes.size, "rb");
    tr_status status = start(source, err);
    if (status == TR_OK) *out = source;
    else pmml_source_close(source);
    return status;
}

/* As in gzip, members may follow one another, and padding after the last is ignored. */
static tr_status inflate_piece(pmml_source *source, tr_text *piece, tr_error *err) {
    z_stream *stream = &source->stream;
    stream->next_out = source->inflated;
    for (stream->avail_out = PIECE; stream->avail_out == PIECE;) {
        TR_TRY(refill(source, err));
        if (source->member_ended && !member_starts(stream)) break;
        if (source->member_ended) inflateReset(stream);
        int code = inflate(stream, Z_NO_FLUSH);
        if (code == Z_MEM_ERROR) return tr_no_memory(err);
        source->member_ended = code == Z_STREAM_END;
        if (code != Z_OK && !source->member_ended)
            return tr_fail(err, TR_CORRUPT, "the gzip data is truncated or damaged");
    }
    *piece = (tr_text){(const char *)source->inflated, PIECE - stream->avail_out};
    return TR_OK;
}

tr_status pmml_source_read(pmml_source *source, tr_text *piece, tr_error *err) {
    if (source->gzipped) return inflate_piece(source, piece, err);
    TR_TRY(refill(source, err));
    *piece = (tr_text){(const char *)source->read, source->stream.avail_in};
    source->stream.avail_in = 0;
    return TR_OK;
}

void pmml_source_close(pmml_source *source) {
    if (source->gzipped) inflateEnd(&source->stream);
    if (source->file) fclose(source->file);
    tr_free(source);
}
