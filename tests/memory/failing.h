/* Fails each allocation of some work in turn, those from arenas included. */
#ifndef TR_TESTS_MEMORY_FAILING_H
#define TR_TESTS_MEMORY_FAILING_H

#include "unit.h"

#include "base/arena.h"

/** The work must succeed as it is. With an allocation failing, it must give TR_NO_MEMORY and say
 *  so, or else note the same results as before. It must never leak. */
void fail_each_allocation(const char *name, tr_task *work, void *context);

void note_result(const void *bytes, size_t size);

#endif
