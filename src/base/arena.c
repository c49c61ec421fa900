#include "base/arena.h"

#include "base/memory.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* For the fuzzers, AddressSanitizer is told where each allocation ends, and a gap follows it. */
#ifdef TR_FUZZ
#include <sanitizer/asan_interface.h>
enum { GAP = 1 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
enum { GAP = 0 };
#endif

enum {
    FIRST_BLOCK = 4096,
    LARGEST_STEP = 1 << 20,
    LARGEST_KEPT = 32 << 20,
    ALIGNMENT = alignof(max_align_t)
};

struct tr_arena_block {
    struct tr_arena_block *older;
    size_t size;
    alignas(max_align_t) char data[];
};

tr_status tr_arena_guard(tr_arena *arena, tr_task *task, void *context, tr_error *err) {
    jmp_buf here, *outer = arena->guard;
    arena->guard = &here;
    if (setjmp(here)) {
        arena->guard = outer;
        return tr_no_memory(err);
    }
    tr_status status = task(context, err);
    arena->guard = outer;
    return status;
}

void tr_arena_exhausted(tr_arena *arena) {
    if (!arena->guard) abort(); /* a bug: the arena was used outside its guard */
    longjmp(*arena->guard, 1);
}

static void add_block(tr_arena *arena, size_t least) {
    size_t size = arena->blocks ? 2 * arena->blocks->size : FIRST_BLOCK;
    if (size > LARGEST_STEP) size = LARGEST_STEP;
    if (size < least) size = least;
    struct tr_arena_block *block = tr_alloc(1, sizeof *block + size);
    if (!block) tr_arena_exhausted(arena);
    block->older = arena->blocks;
    block->size = size;
    arena->blocks = block;
    arena->next = block->data;
    arena->room = size;
    ASAN_POISON_MEMORY_REGION(arena->next, arena->room);
}

void *tr_arena_alloc(tr_arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        tr_arena_exhausted(arena);
    bytes = (bytes + GAP + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (bytes >= arena->room) add_block(arena, bytes);
    void *start = arena->next;
    arena->next += bytes;
    arena->room -= bytes;
    ASAN_UNPOISON_MEMORY_REGION(start, count * size);
    return start;
}

void *tr_arena_alloc_zeroed(tr_arena *arena, size_t count, size_t size) {
    return memset(tr_arena_alloc(arena, count, size), 0, count * size);
}

void *tr_arena_copy(tr_arena *arena, const void *data, size_t size) {
    void *copy = tr_arena_alloc(arena, size, 1);
    return size ? memcpy(copy, data, size) : copy;
}

char *tr_arena_string(tr_arena *arena, const char *data, size_t size) {
    char *copy = tr_arena_alloc(arena, size + 1, 1);
    if (size) memcpy(copy, data, size);
    copy[size] = '\0';
    return copy;
}

char *tr_arena_vprintf(tr_arena *arena, const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = tr_arena_alloc(arena, size, 1);
    vsnprintf(text, size, format, args);
    return text;
}

char *tr_arena_printf(tr_arena *arena, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = tr_arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

void *tr_arena_grow(tr_arena *arena, const void *items, size_t *capacity, size_t size) {
    size_t old = *capacity, wanted = old ? 2 * old : 4;
    void *grown = tr_arena_alloc(arena, wanted, size);
    *capacity = wanted;
    return old ? memcpy(grown, items, old * size) : grown;
}

static void free_blocks(struct tr_arena_block *block) {
    while (block) {
        struct tr_arena_block *older = block->older;
        tr_free(block);
        block = older;
    }
}

void tr_arena_reset(tr_arena *arena) {
    if (arena->blocks && arena->blocks->size > LARGEST_KEPT) tr_arena_release(arena);
    if (!arena->blocks) return;
    free_blocks(arena->blocks->older);
    arena->blocks->older = NULL;
    arena->next = arena->blocks->data;
    arena->room = arena->blocks->size;
    ASAN_POISON_MEMORY_REGION(arena->next, arena->room);
}

void tr_arena_release(tr_arena *arena) {
    free_blocks(arena->blocks);
    *arena = (tr_arena){.guard = arena->guard};
}
