/* A private file with no name, for data that does not fit in memory. Any thread may use it. */
#ifndef TR_BASE_SPILL_H
#define TR_BASE_SPILL_H

#include "base/error.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** All zeros is a closed one. */
typedef struct tr_spill {
    const char *folder;
    int fd;
    size_t allowance; /**< The bytes that the process may hold before data should come here. */
    _Atomic uint64_t size;
} tr_spill;

/** `folder` must outlive it. */
tr_status tr_spill_open(tr_spill *spill, const char *folder, size_t allowance, tr_error *err);
void tr_spill_close(tr_spill *spill);

/** Whether the process holds more than the allowance. False for NULL. */
bool tr_spill_is_due(const tr_spill *spill);

/** Whether it holds half as much again, so that even small writes are worth their cost. */
bool tr_spill_is_overdue(const tr_spill *spill);

/** Appends the bytes, and stores where they start. */
tr_status tr_spill_write(tr_spill *spill, const void *data, size_t size, uint64_t *offset,
                         tr_error *err);
tr_status tr_spill_read(const tr_spill *spill, uint64_t offset, void *data, size_t size,
                        tr_error *err);

#endif
