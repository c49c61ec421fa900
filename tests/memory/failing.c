#include "failing.h"

#include "base/memory.h"

#include <stdbool.h>
#include <string.h>
#include <zlib.h>

static uLong checksum;

void note_result(const void *bytes, size_t size) {
    if (size) checksum = crc32_z(checksum, bytes, size);
}

static bool can_allocate(void) {
    void *block = tr_alloc(1, 1);
    tr_free(block);
    return block != NULL;
}

/* Whether the work ended shortly before the allocation that was to fail. */
static bool failure_is_still_due(void) {
    for (int i = 0; i < 16; i++)
        if (!can_allocate()) return true;
    return false;
}

void fail_each_allocation(const char *name, tr_task *work, void *context) {
    tr_error err = {0};
    checksum = 0;
    if (work(context, &err) != TR_OK) fail_msg("%s: %s", name, err.message);
    const uLong expected = checksum;
    const size_t held = tr_memory_held();
    for (size_t nth = 1;; nth++) {
        err = (tr_error){0};
        checksum = 0;
        tr_memory_fail_at(nth);
        tr_status status = work(context, &err);
        bool was_last = failure_is_still_due();
        tr_memory_fail_at(0);
        if (status == TR_OK && checksum != expected)
            fail_msg("%s, allocation %zu: the results differ", name, nth);
        if (status != TR_OK && (status != TR_NO_MEMORY || !strstr(err.message, "memory")))
            fail_msg("%s, allocation %zu: status %d, '%s'", name, nth, status, err.message);
        if (tr_memory_held() != held)
            fail_msg("%s, allocation %zu: %zu bytes leak", name, nth, tr_memory_held() - held);
        if (!was_last) continue;
        if (nth == 1) fail_msg("%s allocates nothing", name);
        return;
    }
}

static tr_arena *unless_failing(tr_arena *arena) {
    if (!can_allocate()) tr_arena_exhausted(arena);
    return arena;
}

/* The linker sends calls of tr_arena_NAME() to wrap_NAME(). */
#define WRAP(name)                                                             \
    __typeof__(tr_arena_##name) real_##name __asm__("__real_tr_arena_" #name), \
        wrap_##name __asm__("__wrap_tr_arena_" #name)

WRAP(alloc);
WRAP(alloc_zeroed);
WRAP(copy);
WRAP(string);
WRAP(printf);
WRAP(vprintf);
WRAP(grow);

void *wrap_alloc(tr_arena *arena, size_t count, size_t size) {
    return real_alloc(unless_failing(arena), count, size);
}

void *wrap_alloc_zeroed(tr_arena *arena, size_t count, size_t size) {
    return real_alloc_zeroed(unless_failing(arena), count, size);
}

void *wrap_copy(tr_arena *arena, const void *data, size_t size) {
    return real_copy(unless_failing(arena), data, size);
}

char *wrap_string(tr_arena *arena, const char *data, size_t size) {
    return real_string(unless_failing(arena), data, size);
}

char *wrap_vprintf(tr_arena *arena, const char *format, va_list args) {
    return real_vprintf(unless_failing(arena), format, args);
}

char *wrap_printf(tr_arena *arena, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = wrap_vprintf(arena, format, args);
    va_end(args);
    return text;
}

void *wrap_grow(tr_arena *arena, const void *items, size_t *capacity, size_t size) {
    return real_grow(unless_failing(arena), items, capacity, size);
}
