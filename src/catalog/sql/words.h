/* The state of an aggregate that needs all of its rows: their 64-bit words, one after another. */
#ifndef TR_CATALOG_SQL_WORDS_H
#define TR_CATALOG_SQL_WORDS_H

#include "catalog/sql/routine.h"

typedef struct tr_words {
    int64_t *items;
    size_t count, room;
} tr_words;

/** Makes room for `extra` more. */
tr_status tr_words_reserve(tr_words *words, size_t extra, tr_error *err);

/** A BLOB of 64-bit words, such as doubles, that is the same on every platform. */
tr_value tr_words_blob(tr_arena *arena, const void *words, size_t count);

/** Stores the words of such a BLOB. */
void tr_words_of_blob(tr_value blob, void *out);

/** The members of a reducer whose state is tr_words, with a word for each input of each row. */
#define TR_WORDS_REDUCER                                                          \
    .state_size = sizeof(tr_words), .release = tr_words_release, .saved = "BLOB", \
    .save = tr_words_save, .load = tr_words_load, .merge = tr_words_merge

tr_value tr_words_save(tr_arena *arena, const void *words);
tr_status tr_words_load(tr_routine_call *call, void *words, tr_value saved);
tr_status tr_words_merge(tr_routine_call *call, void *words, const void *other);
void tr_words_release(void *words);

#endif
