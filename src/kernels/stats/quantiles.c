/* A set grows in three stages: a few keys in the struct itself; one array, the tail; and then full
 * chunks beside the tail, with a tally that absorbs repeats. Chunks are never copied. */
#include "kernels/stats/quantiles.h"

#include "base/error.h"
#include "base/memory.h"
#include "kernels/stats/keys.h"
#include "kernels/stats/select.h"
#include "kernels/stats/tally.h"

enum {
    FEW = sizeof((tr_quantiles *)0)->few / sizeof(uint64_t),
    FIRST_TAIL = 16,
    CHUNK = TR_QUANTILES_CHUNK,
    LARGEST_SLAB = 2048, /* in chunks */
    FIRST_TALLY = 64,
    TRIAL_TALLY = 4096,
    MOST_SLOTS = 1 << 18, /* a larger table would miss the cache on every value */
    VALUES_PER_SLOT = 8,
    LONGEST_REST = 256 * CHUNK,
};

/* Chunks, the tail too, are cut from these. */
typedef struct slab {
    struct slab *older;
    size_t unused;
    uint64_t chunks[][CHUNK];
} slab;

typedef struct tr_quantile_bulk {
    slab *slabs;
    uint64_t **chunks; /* with room for the tail after them */
    size_t chunk_count, chunk_room;
    tr_tally tally;
    uint64_t count_at_last_chunk;
    uint64_t rest_until; /* the tally is passed by until the set has this many values */
} bulk;

static bool reserve_chunks(bulk *store, size_t extra) {
    size_t needed = store->chunk_count + extra + 1;
    if (needed <= store->chunk_room) return true;
    uint64_t **chunks = tr_realloc(store->chunks, 2 * needed, sizeof *chunks);
    if (!chunks) return false;
    store->chunks = chunks;
    store->chunk_room = 2 * needed;
    return true;
}

static uint64_t *new_chunk(bulk *store) {
    if (!store->slabs || !store->slabs->unused) {
        size_t count =
            store->chunk_count / 4 < LARGEST_SLAB ? store->chunk_count / 4 + 1 : LARGEST_SLAB;
        slab *fresh = tr_alloc_dense(1, sizeof *fresh + count * sizeof *fresh->chunks);
        if (!fresh) return NULL;
        *fresh = (slab){store->slabs, count};
        store->slabs = fresh;
    }
    return store->slabs->chunks[--store->slabs->unused];
}

static bool start_bulk(tr_quantiles *set) {
    bulk *store = tr_alloc_zeroed(1, sizeof *store);
    uint64_t *first = store ? new_chunk(store) : NULL;
    if (!first) {
        tr_free(store);
        return false;
    }
    memcpy(first, set->tail, CHUNK * sizeof *first);
    tr_free(set->tail);
    set->tail = first;
    set->bulk = store;
    return tr_tally_reserve(&store->tally, FIRST_TALLY);
}

/* If the chunk filled almost as fast as values came, looking them up in the tally does not pay. */
static void judge_tally(bulk *store, uint64_t count) {
    bool futile = store->chunk_count > 1 && count - store->count_at_last_chunk < CHUNK + CHUNK / 8;
    if (futile && store->count_at_last_chunk >= store->rest_until)
        store->rest_until = count + (count < LONGEST_REST ? count : LONGEST_REST);
    store->count_at_last_chunk = count;
}

static bool retire_tail(tr_quantiles *set) {
    if ((!set->bulk && !start_bulk(set)) || !reserve_chunks(set->bulk, 1)) return false;
    uint64_t *fresh = new_chunk(set->bulk);
    if (!fresh) return false;
    set->bulk->chunks[set->bulk->chunk_count++] = set->tail;
    set->tail = fresh;
    set->tail_size = 0;
    judge_tally(set->bulk, set->count);
    return true;
}

static bool start_tail(tr_quantiles *set) {
    uint64_t *tail = tr_alloc(FIRST_TAIL, sizeof *tail);
    if (!tail) return false;
    memcpy(tail, set->few, sizeof set->few);
    *set = (tr_quantiles){.count = FEW, .tail = tail, .tail_size = FEW};
    return true;
}

/* Until there is a bulk, the tail's room is the next power of two. */
static bool make_room(tr_quantiles *set) {
    if (set->count == FEW) return start_tail(set);
    size_t size = set->tail_size;
    if (size == CHUNK) return retire_tail(set);
    if (set->bulk || size < FIRST_TAIL || (size & (size - 1))) return true;
    uint64_t *tail = tr_realloc(set->tail, 2 * size, sizeof *tail);
    if (tail) set->tail = tail;
    return tail != NULL;
}

static bool keep_loose(tr_quantiles *set, uint64_t key) {
    if (set->count < FEW) set->few[set->count] = key;
    else if (make_room(set)) set->tail[set->tail_size++] = key;
    else return false;
    set->count++;
    return true;
}

/* Beyond a trial size, only a tally that has met some repeats grows. */
static bool tally_should_grow(const tr_quantiles *set) {
    const tr_tally *tally = &set->bulk->tally;
    uint64_t repeats =
        set->count - set->bulk->chunk_count * CHUNK - set->tail_size - tally->distinct;
    return tr_tally_is_full(tally) && tally->slot_count < MOST_SLOTS &&
           2 * tally->slot_count * VALUES_PER_SLOT <= set->count &&
           (tally->distinct < TRIAL_TALLY || repeats > tally->distinct / 128);
}

static bool add_key(tr_quantiles *set, uint64_t key) {
    if (set->count <= FEW || !set->bulk || set->count < set->bulk->rest_until)
        return keep_loose(set, key);
    tr_tally *tally = &set->bulk->tally;
    if (tally_should_grow(set) && !tr_tally_reserve(tally, tally->slot_count)) return false;
    tr_tally_slot *slot = tr_tally_find(tally, key);
    if (!slot->count && tr_tally_is_full(tally)) return keep_loose(set, key);
    tally->distinct += !slot->count;
    *slot = (tr_tally_slot){key, slot->count + 1};
    set->count++;
    return true;
}

/* Takes values for as long as they need no room to be made, and says how many it took. */
static size_t add_run(tr_quantiles *set, const double *values, size_t count) {
    size_t taken = 0;
    if (set->count <= FEW || !set->bulk) return 0;
    if (set->count < set->bulk->rest_until) {
        uint64_t *end = set->tail + set->tail_size;
        if (count > CHUNK - set->tail_size) count = CHUNK - set->tail_size;
        for (; taken < count; taken++) end[taken] = tr_key_of(values[taken]);
        set->tail_size += taken;
    } else {
        for (tr_tally tally = set->bulk->tally; taken < count; taken++) {
            tr_tally_slot *slot = tr_tally_find(&tally, tr_key_of(values[taken]));
            if (!slot->count) break;
            slot->count++;
        }
    }
    set->count += taken;
    return taken;
}

tr_status tr_quantiles_add(tr_quantiles *set, const double *values, size_t count, tr_error *err) {
    for (size_t i = 0; i < count; i++) {
        i += add_run(set, values + i, count - i);
        if (i < count && !add_key(set, tr_key_of(values[i]))) return tr_no_memory(err);
    }
    return TR_OK;
}

static bool take_bulk(tr_quantiles *set, tr_quantiles *other) {
    bulk *to = set->bulk, *from = other->bulk;
    if (!reserve_chunks(to, from->chunk_count) || !tr_tally_merge(&to->tally, &from->tally))
        return false;
    memcpy(to->chunks + to->chunk_count, from->chunks, from->chunk_count * sizeof *to->chunks);
    to->chunk_count += from->chunk_count;
    slab *oldest = from->slabs;
    while (oldest->older) oldest = oldest->older;
    oldest->older = to->slabs->older;
    to->slabs->older = from->slabs;
    from->slabs = NULL;
    set->count += other->count - other->tail_size;
    return true;
}

tr_status tr_quantiles_merge(tr_quantiles *set, tr_quantiles *other, tr_error *err) {
    if (other->count > set->count) { /* so that `set` has a bulk if either has */
        tr_quantiles larger = *other;
        *other = *set;
        *set = larger;
    }
    bool few = other->count <= FEW;
    if (!few && other->bulk && !take_bulk(set, other)) return tr_no_memory(err);
    const uint64_t *keys = few ? other->few : other->tail;
    for (size_t i = 0, count = few ? other->count : other->tail_size; i < count; i++)
        if (!add_key(set, keys[i])) return tr_no_memory(err);
    return TR_OK;
}

tr_status tr_quantiles_get(tr_quantiles *set, tr_quantile_rule rule, const tr_fraction *fractions,
                           size_t count, double *out, tr_error *err) {
    if (!set->count) return tr_fail(err, TR_EMPTY, "there are no values");
    if (set->count <= FEW || !set->bulk) {
        uint64_t *keys = set->count <= FEW ? set->few : set->tail;
        tr_population all = tr_population_of(&keys, set->count);
        return tr_select_quantiles(&all, rule, fractions, count, out, err);
    }
    bulk *store = set->bulk;
    uint64_t *counted = tr_tally_cumulate(&store->tally);
    if (!counted) return tr_no_memory(err);
    store->chunks[store->chunk_count] = set->tail;
    tr_population all = {.chunks = store->chunks,
                         .chunk_bits = (unsigned)__builtin_ctz(CHUNK),
                         .loose = store->chunk_count * CHUNK + set->tail_size,
                         .distinct = counted,
                         .totals = counted + store->tally.distinct,
                         .distinct_count = store->tally.distinct};
    tr_status status = tr_select_quantiles(&all, rule, fractions, count, out, err);
    tr_free(counted);
    return status;
}

static tr_status visit_tally(const tr_tally *tally, tr_key_taker *take, void *context,
                             tr_error *err) {
    uint64_t keys[CHUNK];
    size_t count = 0;
    for (size_t i = 0; i < tally->slot_count; i++)
        for (uint64_t times = tally->slots[i].count; times; times--) {
            keys[count++] = tally->slots[i].key;
            if (count < CHUNK) continue;
            TR_TRY(take(context, keys, count, err));
            count = 0;
        }
    return count ? take(context, keys, count, err) : TR_OK;
}

tr_status tr_quantiles_visit(const tr_quantiles *set, tr_key_taker *take, void *context,
                             tr_error *err) {
    if (set->count <= FEW) return set->count ? take(context, set->few, set->count, err) : TR_OK;
    if (set->tail_size) TR_TRY(take(context, set->tail, set->tail_size, err));
    if (!set->bulk) return TR_OK;
    for (size_t i = 0; i < set->bulk->chunk_count; i++)
        TR_TRY(take(context, set->bulk->chunks[i], CHUNK, err));
    return visit_tally(&set->bulk->tally, take, context, err);
}

static tr_status copy_keys(void *context, const uint64_t *keys, size_t count, tr_error *err) {
    (void)err;
    double **next = context;
    for (size_t i = 0; i < count; i++) *(*next)++ = tr_key_value(keys[i]);
    return TR_OK;
}

void tr_quantiles_copy(const tr_quantiles *set, double *out) {
    tr_quantiles_visit(set, copy_keys, (void *)&out, NULL);
}

static void free_bulk(bulk *store) {
    for (slab *each = store->slabs, *older; each; each = older) {
        older = each->older;
        tr_free(each);
    }
    tr_free(store->chunks);
    tr_free(store->tally.slots);
    tr_free(store);
}

void tr_quantiles_release(tr_quantiles *set) {
    if (set->count > FEW && set->bulk) free_bulk(set->bulk);
    else if (set->count > FEW) tr_free(set->tail);
    *set = (tr_quantiles){0};
}
