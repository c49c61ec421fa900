#include "storage/codec.h"

#include "base/memory.h"

#include <bzlib.h>
#include <limits.h>
#include <strings.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum { GZIP_HEADER = 16, ANY_HEADER = 32, ZLIB_MEMORY_LEVEL = 8, BZIP2_BLOCKS = 9 };

static unsigned clamped(size_t size) { return size < INT_MAX ? (unsigned)size : INT_MAX; }

static void advance(tr_codec_flow *flow, const void *in, void *out) {
    flow->in.size -= (size_t)((const char *)in - flow->in.data);
    flow->in.data = in;
    flow->room -= (size_t)((char *)out - flow->out);
    flow->out = out;
}

static void release(void *unused, void *block) {
    (void)unused;
    tr_free(block);
}

static void *zlib_allocate(void *unused, unsigned count, unsigned size) {
    (void)unused;
    return tr_alloc(count, size);
}

static void *zlib_start(int window_bits) {
    z_stream *stream = tr_alloc(1, sizeof *stream);
    if (!stream) return NULL;
    *stream = (z_stream){.zalloc = zlib_allocate, .zfree = release};
    if (inflateInit2(stream, window_bits) == Z_OK) return stream;
    tr_free(stream);
    return NULL;
}

static void *gzip_start(void) { return zlib_start(MAX_WBITS + ANY_HEADER); }

static void *deflate_start(void) { return zlib_start(-MAX_WBITS); }

static tr_status zlib_step(void *state, tr_codec_flow *flow) {
    z_stream *stream = state;
    stream->next_in = (const Bytef *)flow->in.data;
    stream->avail_in = clamped(flow->in.size);
    stream->next_out = (Bytef *)flow->out;
    stream->avail_out = clamped(flow->room);
    int result = inflate(stream, Z_NO_FLUSH);
    advance(flow, stream->next_in, stream->next_out);
    flow->finished = result == Z_STREAM_END;
    if (result == Z_MEM_ERROR) return TR_NO_MEMORY;
    return result == Z_OK || result == Z_BUF_ERROR || flow->finished ? TR_OK : TR_CORRUPT;
}

static void zlib_end(void *state) {
    inflateEnd(state);
    tr_free(state);
}

static bool gzip_compress(tr_text plain, tr_buffer *out) {
    enum { HEADER_AND_TRAILER = 32 };
    size_t bound = compressBound(plain.size) + HEADER_AND_TRAILER;
    z_stream stream = {.next_in = (const Bytef *)plain.data,
                       .avail_in = clamped(plain.size),
                       .next_out = (Bytef *)tr_buffer_room(out, bound),
                       .avail_out = clamped(bound),
                       .zalloc = zlib_allocate,
                       .zfree = release};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + GZIP_HEADER,
                     ZLIB_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return false;
    bool done = deflate(&stream, Z_FINISH) == Z_STREAM_END && stream.total_in == plain.size;
    out->size += stream.total_out;
    deflateEnd(&stream);
    return done;
}

static void *bzip2_allocate(void *unused, int count, int size) {
    return zlib_allocate(unused, (unsigned)count, (unsigned)size);
}

static void *bzip2_start(void) {
    bz_stream *stream = tr_alloc(1, sizeof *stream);
    if (!stream) return NULL;
    *stream = (bz_stream){.bzalloc = bzip2_allocate, .bzfree = release};
    if (BZ2_bzDecompressInit(stream, 0, 0) == BZ_OK) return stream;
    tr_free(stream);
    return NULL;
}

static tr_status bzip2_step(void *state, tr_codec_flow *flow) {
    bz_stream *stream = state;
    stream->next_in = (char *)flow->in.data;
    stream->avail_in = clamped(flow->in.size);
    stream->next_out = flow->out;
    stream->avail_out = clamped(flow->room);
    int result = BZ2_bzDecompress(stream);
    advance(flow, stream->next_in, stream->next_out);
    flow->finished = result == BZ_STREAM_END;
    if (result == BZ_MEM_ERROR) return TR_NO_MEMORY;
    return result == BZ_OK || flow->finished ? TR_OK : TR_CORRUPT;
}

static void bzip2_end(void *state) {
    BZ2_bzDecompressEnd(state);
    tr_free(state);
}

static bool bzip2_compress(tr_text plain, tr_buffer *out) {
    unsigned size = clamped(plain.size + plain.size / 100 + 601); /* the manual's bound */
    if (plain.size > INT_MAX ||
        BZ2_bzBuffToBuffCompress(tr_buffer_room(out, size), &size, (char *)plain.data,
                                 (unsigned)plain.size, BZIP2_BLOCKS, 0, 0) != BZ_OK)
        return false;
    out->size += size;
    return true;
}

static void *zstd_start(void) { return ZSTD_createDStream(); }

static tr_status zstd_step(void *state, tr_codec_flow *flow) {
    ZSTD_inBuffer in = {flow->in.data, flow->in.size, 0};
    ZSTD_outBuffer out = {flow->out, flow->room, 0};
    size_t result = ZSTD_decompressStream(state, &out, &in);
    advance(flow, flow->in.data + in.pos, flow->out + out.pos);
    flow->finished = result == 0;
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) return TR_NO_MEMORY;
    return ZSTD_isError(result) ? TR_CORRUPT : TR_OK;
}

static void zstd_end(void *state) { ZSTD_freeDStream(state); }

static bool zstd_compress(tr_text plain, tr_buffer *out) {
    size_t bound = ZSTD_compressBound(plain.size);
    char *room = tr_buffer_room(out, bound);
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context) return false;
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size_t size = ZSTD_compress2(context, room, bound, plain.data, plain.size);
    ZSTD_freeCCtx(context);
    if (ZSTD_isError(size)) return false;
    out->size += size;
    return true;
}

const tr_codec tr_gzip = {"gzip", ".gz", gzip_start, zlib_step, zlib_end, gzip_compress};
const tr_codec tr_bzip2 = {"bzip2", ".bz2", bzip2_start, bzip2_step, bzip2_end, bzip2_compress};
const tr_codec tr_zstd = {"zstd", ".zst", zstd_start, zstd_step, zstd_end, zstd_compress};

const tr_codec tr_deflate = {"deflate", NULL, deflate_start, zlib_step, zlib_end, NULL};

typedef struct {
    const tr_codec *codec;
    void *stream;
    tr_codec_flow flow;
    size_t most;
    tr_buffer *out;
} expansion;

static tr_status expand(void *context, tr_error *err) {
    (void)err;
    expansion *work = context;
    tr_codec_flow *flow = &work->flow;
    while (!flow->finished && work->out->size <= work->most) {
        flow->out = tr_buffer_room(work->out, 1);
        flow->room = work->out->capacity - work->out->size;
        TR_TRY(work->codec->step(work->stream, flow));
        work->out->size = (size_t)(flow->out - work->out->data);
        if (flow->in.size == 0 && flow->room > 0) break;
    }
    return flow->finished ? TR_OK : TR_CORRUPT;
}

tr_status tr_codec_expand(const tr_codec *codec, tr_text packed, size_t most, tr_buffer *out) {
    expansion work = {codec, codec->start(), {.in = packed}, most, out};
    if (!work.stream) return TR_NO_MEMORY;
    tr_status status = tr_arena_guard(out->arena, expand, &work, NULL);
    codec->end(work.stream);
    return status;
}

tr_status tr_codec_for(const char *name, const tr_codec **out, tr_error *err) {
    static const struct {
        const char *suffix;
        const tr_codec *codec;
    } known[] = {{".gz", &tr_gzip},  {".deflate", &tr_gzip}, {".bz2", &tr_bzip2},
                 {".bz", &tr_bzip2}, {".zst", &tr_zstd},     {".zstd", &tr_zstd},
                 {".snappy", NULL},  {".lz4", NULL},         {".lzo", NULL},
                 {".xz", NULL},      {".zip", NULL}};
    const char *suffix = strrchr(name, '.');
    *out = NULL;
    for (size_t i = 0; suffix && i < TR_COUNT(known); i++) {
        if (strcasecmp(suffix, known[i].suffix) != 0) continue;
        *out = known[i].codec;
        if (*out) break;
        tr_error_set(err, "'%s': %s compression is not supported", name, suffix + 1);
        tr_error_hint(err, "Trotter reads and writes .gz, .bz2 and .zst");
        return TR_UNSUPPORTED;
    }
    return TR_OK;
}
