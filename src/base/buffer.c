#include "base/buffer.h"

#include <stdint.h>
#include <stdio.h>

enum { FIRST_CAPACITY = 64 };

void tr_buffer_grow(tr_buffer *buffer, size_t extra) {
    if (extra > PTRDIFF_MAX) tr_arena_exhausted(buffer->arena);
    size_t capacity = buffer->capacity ? 2 * buffer->capacity : FIRST_CAPACITY;
    /* With some slack, or the few bytes after one huge addition would double it. */
    if (capacity < buffer->size + extra) capacity = buffer->size + extra + extra / 32;
    char *data = tr_arena_alloc(buffer->arena, capacity, 1);
    if (buffer->data) memcpy(data, buffer->data, buffer->size);
    buffer->data = data;
    buffer->capacity = capacity;
}

void tr_buffer_printf(tr_buffer *buffer, const char *format, ...) {
    va_list args;
    va_start(args, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args);
    va_end(args);
    char *room = tr_buffer_room(buffer, size + 1);
    va_start(args, format);
    vsnprintf(room, size + 1, format, args);
    va_end(args);
    buffer->size += size;
}
