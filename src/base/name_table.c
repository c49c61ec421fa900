#include "base/name_table.h"

#include "base/random.h"

enum { FIRST_CAPACITY = 8, MOST_SLOTS_OFFERED = 4096 };

struct tr_name_slot {
    tr_text name;
    void *value;
};

uint64_t tr_name_hash(tr_text name) {
    uint64_t hash = 0;
    for (size_t i = 0; i < name.size; i++) hash = tr_mix(hash + (unsigned char)name.data[i]);
    return hash;
}

static struct tr_name_slot *slot_for(const tr_name_table *table, tr_text name) {
    for (uint64_t hash = tr_name_hash(name);; hash++) {
        struct tr_name_slot *slot = &table->slots[hash & (table->capacity - 1)];
        if (!slot->name.data || tr_text_equal(slot->name, name)) return slot;
    }
}

void *tr_name_find(const tr_name_table *table, tr_text name) {
    return table->count ? slot_for(table, name)->value : NULL;
}

static void grow(tr_arena *arena, tr_name_table *table) {
    tr_name_table old = *table;
    size_t capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    table->slots = TR_NEW_ARRAY(arena, struct tr_name_slot, capacity);
    table->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].name.data) *slot_for(table, old.slots[i].name) = old.slots[i];
}

void tr_name_put(tr_arena *arena, tr_name_table *table, const char *name, void *value) {
    if (2 * table->count >= table->capacity) grow(arena, table);
    struct tr_name_slot *slot = slot_for(table, tr_text_of(name));
    table->count += !slot->name.data;
    *slot = (struct tr_name_slot){tr_text_of(name), value};
}

void tr_name_offer_all(const tr_name_table *table, tr_near_miss *search) {
    for (size_t i = 0; i < table->capacity && i < MOST_SLOTS_OFFERED; i++)
        if (table->slots[i].name.data) tr_near_miss_offer(search, table->slots[i].name.data);
}
