#include "catalog/sql/stable_hash.h"

#include "base/wire.h"

#include <trotter/hash.h>

#include <math.h>

enum { WORD = sizeof(uint64_t) };
enum { WHOLE_SEED, REAL_SEED, BYTES_SEED, BOOLEAN_SEED, PAIR_SEED };

static uint64_t murmur(uint64_t seed, const void *data, size_t size) {
    uint8_t hash[TR_LONGEST_HASH];
    tr_hash(&(tr_hasher){TR_HASH_MURMUR3_128, {seed}}, data, size, hash);
    return tr_wire_get((const char *)hash, WORD);
}

static uint64_t hash_word(uint64_t seed, uint64_t word) {
    char bytes[WORD];
    tr_wire_put(bytes, word, WORD);
    return murmur(seed, bytes, WORD);
}

static uint64_t hash_real(double real) {
    if (real >= -0x1p63 && real < 0x1p63 && real == trunc(real))
        return hash_word(WHOLE_SEED, (uint64_t)(int64_t)real);
    return hash_word(REAL_SEED, isnan(real) ? 0x7ff8000000000000 : tr_bits_of(real));
}

uint64_t tr_stable_hash(tr_value value) {
    if (tr_is_null(value)) return 0;
    if (tr_is_integer(value.kind)) return hash_word(WHOLE_SEED, (uint64_t)value.integer);
    if (tr_is_real(value.kind)) return hash_real(value.real);
    if (value.kind == TR_BOOLEAN) return hash_word(BOOLEAN_SEED, value.boolean);
    if (!tr_is_complex(value.kind)) return murmur(BYTES_SEED, value.bytes, value.size);
    uint64_t hash = tr_item_count(value) + 1;
    for (size_t i = 0; i < tr_item_count(value); i++) {
        char pair[2 * WORD];
        tr_wire_put(tr_wire_put(pair, hash, WORD), tr_stable_hash(value.items[i]), WORD);
        hash = murmur(PAIR_SEED, pair, sizeof pair);
    }
    return hash;
}
