/* DuckDB's sorts and hash tables hold about 120,000 rows for each thread, however long they are. So
 * a long row waits in the spill file, and they get a ticket for it. A short row is its own ticket.
 */
#ifndef TR_ENGINE_OPERATIONS_STASH_H
#define TR_ENGINE_OPERATIONS_STASH_H

#include "catalog/function.h"

/** Gives a bytearray, the ticket, for all of its arguments. */
extern const tr_function tr_stash;

/** The bytes that it takes to redeem the ticket. */
size_t tr_stashed_size(tr_text ticket);

/** Gives back the arguments, which may point into the ticket and the call's arena. */
tr_status tr_redeem(tr_call *call, tr_text ticket, tr_value *values, size_t count);

#endif
