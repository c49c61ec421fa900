#include "base/memory.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Relaxed, or ThreadSanitizer would take each allocation for a meeting of all threads. */
static atomic_size_t held;
static atomic_size_t limit = SIZE_MAX;
static atomic_size_t countdown;

static bool may_grow(size_t from, size_t count, size_t size, size_t *bytes) {
    if (atomic_load_explicit(&countdown, memory_order_relaxed) && countdown-- == 1) return false;
    if (__builtin_mul_overflow(count, size, bytes) || *bytes > PTRDIFF_MAX) return false;
    if (*bytes == 0) *bytes = 1;
    return *bytes <= from || tr_memory_held() + (*bytes - from) <= limit;
}

static void *counted(void *block, size_t from) {
    if (block)
        atomic_fetch_add_explicit(&held, malloc_usable_size(block) - from, memory_order_relaxed);
    return block;
}

void *tr_alloc(size_t count, size_t size) { return tr_realloc(NULL, count, size); }

void *tr_alloc_zeroed(size_t count, size_t size) {
    size_t bytes;
    return may_grow(0, count, size, &bytes) ? counted(calloc(1, bytes), 0) : NULL;
}

void *tr_realloc(void *block, size_t count, size_t size) {
    size_t bytes, from = malloc_usable_size(block);
    return may_grow(from, count, size, &bytes) ? counted(realloc(block, bytes), from) : NULL;
}

void *tr_alloc_dense(size_t count, size_t size) {
    enum { HUGE_PAGE = 2 << 20 };
    char *block = tr_alloc(count, size);
    size_t bytes = count * size, skipped = -(uintptr_t)block % HUGE_PAGE;
    if (block && bytes >= skipped + HUGE_PAGE) /* only advice, so a refusal is no failure */
        madvise(block + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return block;
}

void tr_free(void *block) {
    if (!block) return;
    atomic_fetch_sub_explicit(&held, malloc_usable_size(block), memory_order_relaxed);
    free(block);
}

size_t tr_memory_held(void) { return atomic_load_explicit(&held, memory_order_relaxed); }

void tr_memory_set_limit(size_t bytes) { limit = bytes; }

void tr_memory_fail_at(size_t nth) { countdown = nth; }
