/* Joining, cutting and searching text. */
#include "catalog/row.h"
#include "catalog/utf16.h"
#include "value/number_text.h"

static tr_status bind_concat(tr_binding *binding, tr_error *err) {
    (void)err;
    tr_buffer sql = {.arena = binding->arena};
    for (size_t i = 0; i < binding->arg_count; i++)
        tr_buffer_printf(&sql, "%s{%zu}", i ? " || " : "(", i);
    tr_buffer_put(&sql, ')');
    binding->sql = tr_buffer_string(&sql);
    return TR_OK;
}

static tr_status concat(tr_call *call, const tr_value *args, tr_value *out) {
    tr_buffer joined = {.arena = call->arena};
    for (size_t i = 0; i < call->binding->arg_count; i++)
        tr_buffer_add(&joined, args[i].bytes, args[i].size);
    *out = tr_bytes_value(args[0].kind, tr_buffer_text(&joined));
    return TR_OK;
}

static tr_status substring(tr_call *call, const tr_value *args, tr_value *out) {
    tr_text text = tr_value_text(args[0]);
    int64_t length = (int64_t)tr_utf16_length(text), start = args[1].integer;
    int64_t stop = args[2].integer < length ? args[2].integer : length;
    if (start < 0 || start > stop)
        tr_call_warn(call, "a text of length %d has no part from %d to %d", (int)length, (int)start,
                     (int)args[2].integer);
    else *out = tr_chararray(tr_utf16_slice(call->arena, text, (size_t)start, (size_t)stop));
    return TR_OK;
}

static tr_status stuff(tr_call *call, const tr_value *args, tr_value *out) {
    if (tr_is_null(args[0]) || tr_is_null(args[1]) || tr_is_null(args[2])) return TR_OK;
    tr_text text = tr_value_text(args[0]);
    size_t length = tr_utf16_length(text);
    double start = args[1].real, count = args[2].real;
    if (!(start >= 0 && start < (double)length && count >= 0))
        return tr_fail(call->err, TR_INVALID,
                       "a text of length %zu has no %g characters to replace at %g", length, count,
                       start);
    size_t from = (size_t)start;
    size_t to = count < (double)(length - from) ? from + (size_t)count : length;
    tr_text head = tr_utf16_slice(call->arena, text, 0, from);
    tr_text tail = tr_utf16_slice(call->arena, text, to, length);
    tr_buffer result = {.arena = call->arena};
    tr_buffer_add(&result, head.data, head.size);
    tr_buffer_add(&result, args[3].bytes, args[3].size);
    tr_buffer_add(&result, tail.data, tail.size);
    *out = tr_chararray(tr_buffer_text(&result));
    return TR_OK;
}

static tr_status reverse(tr_call *call, const tr_value *args, tr_value *out) {
    tr_text text = tr_value_text(args[0]);
    char *reversed = tr_arena_alloc(call->arena, text.size, 1);
    for (size_t at = 0; at < text.size;) {
        tr_text character = tr_character_at(text, at);
        at += character.size;
        memcpy(reversed + text.size - at, character.data, character.size);
    }
    *out = tr_chararray((tr_text){reversed, text.size});
    return TR_OK;
}

static tr_value position_of(tr_text text, size_t offset) {
    return tr_int((int32_t)tr_utf16_length((tr_text){text.data, offset}));
}

static bool occurs_at(tr_text text, size_t offset, tr_text part) {
    return tr_text_equal((tr_text){text.data + offset, part.size}, part);
}

static tr_status index_of(tr_call *call, const tr_value *args, tr_value *out) {
    tr_text text = tr_value_text(args[0]), part = tr_value_text(args[1]);
    bool skips = call->binding->arg_count > 2 && args[2].integer > 0;
    size_t from = skips ? tr_utf16_offset(text, (size_t)args[2].integer) : 0;
    const char *found = memmem(text.data + from, text.size - from, part.data, part.size);
    *out = found ? position_of(text, (size_t)(found - text.data)) : tr_int(-1);
    return TR_OK;
}

static tr_status last_index_of(tr_call *call, const tr_value *args, tr_value *out) {
    (void)call;
    tr_text text = tr_value_text(args[0]), part = tr_value_text(args[1]);
    ptrdiff_t at = (ptrdiff_t)text.size - (ptrdiff_t)part.size;
    while (at >= 0 && part.size && (text.data[at] != *part.data || !occurs_at(text, at, part)))
        at--;
    *out = at >= 0 ? position_of(text, (size_t)at) : tr_int(-1);
    return TR_OK;
}

static tr_status starts_with(tr_call *call, const tr_value *args, tr_value *out) {
    (void)call;
    tr_text text = tr_value_text(args[0]), part = tr_value_text(args[1]);
    *out = tr_boolean(part.size <= text.size && occurs_at(text, 0, part));
    return TR_OK;
}

static tr_status ends_with(tr_call *call, const tr_value *args, tr_value *out) {
    (void)call;
    tr_text text = tr_value_text(args[0]), part = tr_value_text(args[1]);
    *out = tr_boolean(part.size <= text.size && occurs_at(text, text.size - part.size, part));
    return TR_OK;
}

static tr_status trim(tr_call *call, const tr_value *args, tr_value *out) {
    (void)call;
    *out = tr_chararray(tr_trimmed(tr_value_text(args[0])));
    return TR_OK;
}

static tr_status trim_left(tr_call *call, const tr_value *args, tr_value *out) {
    (void)call;
    for (*out = args[0]; out->size && *out->bytes == ' '; out->size--) out->bytes++;
    return TR_OK;
}

static tr_status trim_right(tr_call *call, const tr_value *args, tr_value *out) {
    (void)call;
    for (*out = args[0]; out->size && out->bytes[out->size - 1] == ' ';) out->size--;
    return TR_OK;
}

static const tr_function rows[] = {
    {.names = {TR_PIG "CONCAT", TR_PIG "StringConcat"},
     .summary = "Joins texts, or untyped values.",
     .signatures = {"(first:chararray, more:chararray...) -> chararray",
                    "(first:bytearray, more:bytearray...) -> bytearray"},
     .example = {.call = "CONCAT('north', '-', 'gate')", .result = "north-gate"},
     .bind = bind_concat,
     .call = concat,
     .never_fails = true},
    {.names = {TR_PIG "SUBSTRING", TR_PIGGYBANK "string.SUBSTRING"},
     .summary =
         "The text from `start` up to `stop`, in UTF-16 units counted from 0. `stop` may lie "
         "past the end; a `start` outside the text or after `stop` gives null.",
     .signatures = {"(text:chararray, start:int, stop:int) -> chararray"},
     .example = {.call = "SUBSTRING('harbour', 4, 99)", .result = "our"},
     .call = substring,
     .never_fails = true},
    {.names = {TR_PIGGYBANK "string.Stuff"},
     .summary =
         "Replaces `count` units of a text, from `start` on. A null replacement deletes them.",
     .signatures = {"(text:chararray, start:double, count:double, replacement:chararray) -> "
                    "chararray"},
     .example = {"", "F('harbour', 0, 3, 'la')", "labour"},
     .call = stuff,
     .sees_nulls = true},
    {.names = {TR_PIGGYBANK "string.Reverse"},
     .summary = "The text's characters from last to first.",
     .signatures = {"(text:chararray) -> chararray"},
     .example = {"", "F('stressed')", "desserts"},
     .call = reverse,
     .never_fails = true},
    {.names = {TR_PIG "INDEXOF", TR_PIGGYBANK "string.INDEXOF"},
     .summary = "Where `part` first occurs at or after `start`, counted from 0; or -1.",
     .signatures = {"(text:chararray, part:chararray, start:int?) -> int"},
     .example = {.call = "INDEXOF('banana', 'an', 2)", .result = "3"},
     .call = index_of,
     .never_fails = true},
    {.names = {TR_PIG "LAST_INDEX_OF", TR_PIGGYBANK "string.LASTINDEXOF"},
     .summary = "Where `part` last occurs, counted from 0; or -1.",
     .signatures = {"(text:chararray, part:chararray) -> int"},
     .example = {.call = "LAST_INDEX_OF('a.b.c', '.')", .result = "3"},
     .call = last_index_of,
     .never_fails = true},
    {.names = {TR_PIG "STARTSWITH"},
     .summary = "Whether a text begins with `part`.",
     .signatures = {"(text:chararray, part:chararray) -> boolean"},
     .example = {.call = "STARTSWITH('report.csv', 'rep')", .result = "true"},
     .sql = "starts_with({0}, {1})",
     .call = starts_with,
     .never_fails = true},
    {.names = {TR_PIG "ENDSWITH"},
     .summary = "Whether a text ends with `part`.",
     .signatures = {"(text:chararray, part:chararray) -> boolean"},
     .example = {.call = "ENDSWITH('report.csv', '.csv')", .result = "true"},
     .sql = "ends_with({0}, {1})",
     .call = ends_with,
     .never_fails = true},
    {.names = {TR_PIG "TRIM", TR_PIGGYBANK "string.Trim"},
     .summary = "Strips spaces and ASCII control characters from both ends.",
     .signatures = {"(text:chararray) -> chararray"},
     .example = {.call = "TRIM(' \\tbare ')", .result = "bare"},
     .call = trim,
     .never_fails = true},
    {.names = {TR_PIG "LTRIM"},
     .summary = "Strips spaces from the start.",
     .signatures = {"(text:chararray) -> chararray"},
     .example = {.call = "LTRIM('  two words')", .result = "two words"},
     .call = trim_left,
     .never_fails = true},
    {.names = {TR_PIG "RTRIM"},
     .summary = "Strips spaces from the end.",
     .signatures = {"(text:chararray) -> chararray"},
     .example = {.call = "RTRIM('two words  ')", .result = "two words"},
     .call = trim_right,
     .never_fails = true},
};

const tr_family tr_string_family = {"Text", rows, TR_COUNT(rows)};
