/* The items are a binary heap with the least priority first. */
#include <trotter/sampling.h>

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct tr_reservoir_item item;

static void discard(item unwanted) {
    if (unwanted.size > sizeof unwanted.held.few) tr_free(unwanted.held.many);
}

static bool push(tr_reservoir *reservoir, item added) {
    if (reservoir->count == reservoir->room) {
        size_t room = 2 * reservoir->room + 4;
        if (room > reservoir->size) room = reservoir->size;
        item *items = tr_realloc(reservoir->items, room, sizeof *items);
        if (!items) return false;
        reservoir->items = items;
        reservoir->room = room;
    }
    size_t at = reservoir->count++;
    for (; at && reservoir->items[(at - 1) / 2].priority > added.priority; at = (at - 1) / 2)
        reservoir->items[at] = reservoir->items[(at - 1) / 2];
    reservoir->items[at] = added;
    return true;
}

static void replace_least(tr_reservoir *reservoir, item added) {
    item *items = reservoir->items;
    discard(items[0]);
    size_t at = 0;
    for (size_t child = 1; child < reservoir->count; at = child, child = 2 * child + 1) {
        child += child + 1 < reservoir->count && items[child + 1].priority < items[child].priority;
        if (items[child].priority >= added.priority) break;
        items[at] = items[child];
    }
    items[at] = added;
}

/* Keeps the item's bytes or frees them. */
static tr_status offer(tr_reservoir *reservoir, item offered, tr_error *err) {
    if (!tr_reservoir_wants(reservoir, offered.priority)) discard(offered);
    else if (reservoir->count == reservoir->size) replace_least(reservoir, offered);
    else if (!push(reservoir, offered)) {
        discard(offered);
        return tr_no_memory(err);
    }
    if (reservoir->count) reservoir->least = reservoir->items[0].priority;
    return TR_OK;
}

tr_status tr_reservoir_add(tr_reservoir *reservoir, double priority, const void *bytes, size_t size,
                           tr_error *err) {
    item added = {priority, .size = size};
    char *copy = added.held.few;
    if (size > sizeof added.held.few) copy = added.held.many = tr_alloc(size, 1);
    if (!copy) return tr_no_memory(err);
    memcpy(copy, bytes, size);
    return offer(reservoir, added, err);
}

tr_status tr_reservoir_merge(tr_reservoir *reservoir, tr_reservoir *other, tr_error *err) {
    while (other->count) TR_TRY(offer(reservoir, other->items[--other->count], err));
    return TR_OK;
}

static int by_priority(const void *left, const void *right) {
    const item *a = left, *b = right;
    return (a->priority > b->priority) - (a->priority < b->priority);
}

/* An ascending array is still a heap. */
void tr_reservoir_sort(tr_reservoir *reservoir) {
    if (reservoir->count) qsort(reservoir->items, reservoir->count, sizeof(item), by_priority);
}

void tr_reservoir_release(tr_reservoir *reservoir) {
    for (size_t i = 0; i < reservoir->count; i++) discard(reservoir->items[i]);
    tr_free(reservoir->items);
    *reservoir = (tr_reservoir){.size = reservoir->size};
}
