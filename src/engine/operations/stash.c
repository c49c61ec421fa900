#include "engine/operations/stash.h"

#include "base/spill.h"
#include "value/encoding.h"

enum { LONGEST_IN_TICKET = 200 };

/* A ticket starts with this. If it has no more, the values are in the file. */
typedef struct stub {
    uint64_t offset, size;
} stub;

static tr_status stash(tr_call *call, const tr_value *args, tr_value *out) {
    size_t count = call->binding->arg_count;
    stub head = {.size = tr_encoded_size(args, count)};
    char *ticket = tr_arena_alloc(call->arena, 1, sizeof head + head.size);
    tr_encode_values(ticket + sizeof head, args, count);
    bool in_file = head.size > LONGEST_IN_TICKET;
    if (in_file)
        TR_TRY(
            tr_spill_write(call->spill, ticket + sizeof head, head.size, &head.offset, call->err));
    memcpy(ticket, &head, sizeof head);
    *out = tr_bytearray((tr_text){ticket, sizeof head + (in_file ? 0 : head.size)});
    return TR_OK;
}

const tr_function tr_stash = {.call = stash, .sees_nulls = true, .never_fails = true};

static stub stub_of(tr_text ticket) {
    stub head;
    memcpy(&head, ticket.data, sizeof head);
    return head;
}

size_t tr_stashed_size(tr_text ticket) { return stub_of(ticket).size; }

tr_status tr_redeem(tr_call *call, tr_text ticket, tr_value *values, size_t count) {
    stub head = stub_of(ticket);
    const char *bytes = ticket.data + sizeof head;
    if (head.size > LONGEST_IN_TICKET) {
        char *room = tr_arena_alloc(call->arena, 1, head.size);
        TR_TRY(tr_spill_read(call->spill, head.offset, room, head.size, call->err));
        bytes = room;
    }
    tr_decode_values(call->arena, bytes, values, count);
    return TR_OK;
}
