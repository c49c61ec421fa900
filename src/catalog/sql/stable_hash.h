/* The hash by which a distinct sketch knows a value. It is part of the stored format, in
 * docs/sketch-format.md: sketches from different hosts and years must agree. */
#ifndef TR_CATALOG_SQL_STABLE_HASH_H
#define TR_CATALOG_SQL_STABLE_HASH_H

#include "value/value.h"

uint64_t tr_stable_hash(tr_value value);

#endif
