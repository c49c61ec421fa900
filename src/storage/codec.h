/* gzip, bzip2 and zstd behind one face. A file is a series of complete streams. */
#ifndef TR_STORAGE_CODEC_H
#define TR_STORAGE_CODEC_H

#include "base/buffer.h"

/** What one step of decompression reads and writes. It advances both. */
typedef struct tr_codec_flow {
    tr_text in;
    char *out;
    size_t room;
    bool finished; /**< Set when a stream ends. */
} tr_codec_flow;

typedef struct tr_codec {
    const char *name, *suffix;
    void *(*start)(void); /**< The state for one stream; NULL if memory ran out. */
    tr_status (*step)(void *state, tr_codec_flow *flow); /**< TR_OK, TR_CORRUPT or TR_NO_MEMORY */
    void (*end)(void *state);
    /** Appends `plain` as one stream; false if memory ran out. */
    bool (*compress)(tr_text plain, tr_buffer *out);
} tr_codec;

extern const tr_codec tr_gzip, tr_bzip2, tr_zstd;
extern const tr_codec tr_deflate; /**< With no header or checksum, as in Avro. It only expands. */

/** Appends what one stream holds; TR_CORRUPT if it is no stream or holds over `most` bytes. */
tr_status tr_codec_expand(const tr_codec *codec, tr_text packed, size_t most, tr_buffer *out);

/** Sets the codec that the name's suffix asks for, or NULL; fails on one of Hadoop's others. */
tr_status tr_codec_for(const char *name, const tr_codec **out, tr_error *err);

#endif
