/* An arena owns whatever shares a lifetime.
 *
 * Its allocations never return NULL. They run under tr_arena_guard(), to which they jump when
 * memory runs out. So code under a guard checks nothing, and holds no other resource across an
 * allocation unless the guard's caller can reach it and release it. */
#ifndef TR_BASE_ARENA_H
#define TR_BASE_ARENA_H

#include "base/error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

/** All zeros is an empty arena. One thread uses it at a time. */
typedef struct tr_arena {
    struct tr_arena_block *blocks;
    char *next;
    size_t room;
    jmp_buf *guard;
} tr_arena;

typedef tr_status tr_task(void *context, tr_error *err);

/** Runs `task` and returns its status, or TR_NO_MEMORY if the arena ran out. Guards nest. */
tr_status tr_arena_guard(tr_arena *arena, tr_task *task, void *context, tr_error *err);

/** Leaves for the guard as a failed allocation does. */
_Noreturn void tr_arena_exhausted(tr_arena *arena);

#define TR_NEVER_NULL __attribute__((returns_nonnull))

TR_NEVER_NULL void *tr_arena_alloc(tr_arena *arena, size_t count, size_t size);
TR_NEVER_NULL void *tr_arena_alloc_zeroed(tr_arena *arena, size_t count, size_t size);
TR_NEVER_NULL void *tr_arena_copy(tr_arena *arena, const void *data, size_t size);

/** A copy with a terminating zero. */
TR_NEVER_NULL char *tr_arena_string(tr_arena *arena, const char *data, size_t size);
TR_NEVER_NULL char *tr_arena_printf(tr_arena *arena, const char *format, ...) TR_PRINTF(2);
TR_NEVER_NULL char *tr_arena_vprintf(tr_arena *arena, const char *format, va_list args);

/** Forgets every allocation, but keeps the latest block for the next ones unless it is huge. */
void tr_arena_reset(tr_arena *arena);
void tr_arena_release(tr_arena *arena);

/** TR_NEW(arena, point, .x = 1) is a new point whose other members are zero. */
#define TR_NEW(arena, type, ...) ((type *)tr_arena_copy(arena, &(type){__VA_ARGS__}, sizeof(type)))
#define TR_NEW_ARRAY(arena, type, count) ((type *)tr_arena_alloc_zeroed(arena, count, sizeof(type)))

/* NOLINTBEGIN(bugprone-macro-parentheses): these take types and names */

/** A list that grows in an arena; all zeros is an empty one. */
#define TR_LIST(type)           \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/** Appends an item, whose evaluation must not itself push to the same list. */
#define TR_PUSH(arena, list, ...)                                                              \
    do {                                                                                       \
        if ((list)->count == (list)->capacity)                                                 \
            (list)->items =                                                                    \
                tr_arena_grow(arena, (list)->items, &(list)->capacity, sizeof *(list)->items); \
        (list)->items[(list)->count] = (__VA_ARGS__);                                          \
        (list)->count++;                                                                       \
    } while (0)

/** Loops over a list with `item` pointing at each item in turn. */
#define TR_EACH(item, list)                              \
    for (__typeof__(*(list).items) *item = (list).items; \
         item && item < (list).items + (list).count; item++)

/* NOLINTEND(bugprone-macro-parentheses) */

TR_NEVER_NULL void *tr_arena_grow(tr_arena *arena, const void *items, size_t *capacity,
                                  size_t size);

#endif
