/* Counts of what was wrong in an input but did not stop the run, and the warnings about them. */
#ifndef TR_STORAGE_TALLY_H
#define TR_STORAGE_TALLY_H

#include "storage/dataset.h"
#include "storage/source.h"

typedef enum {
    TR_UNCONVERTED,     /**< Values of one field that are not of one type. */
    TR_ODD_LINES,       /**< Whatever the format says of them. */
    TR_UNDIVIDED_LINES, /**< They lack the delimiter, which is worth a word only if all do. */
} tr_trouble;

enum { TR_SAMPLE_ROOM = 64 };

typedef struct tr_tally {
    tr_trouble trouble;
    size_t field;
    const tr_type *type;

    uint64_t count;
    bool any_good;
    tr_piece piece; /**< With `offset`, the place of the first. */
    uint64_t offset;
    char sample[TR_SAMPLE_ROOM];
    char second_sample[TR_SAMPLE_ROOM]; /**< It shows the cause if the first is only a header. */
} tr_tally;

void tr_tally_add(tr_tally *tally, tr_piece piece, uint64_t offset, tr_text sample);

/** Whether the two count the same thing. */
bool tr_tally_alike(const tr_tally *a, const tr_tally *b);

/** Puts a total over `file_count` files into words; false if it deserves none. `undivided` says
 *  that no line held the delimiter. */
bool tr_tally_describe(const tr_tally *total, const tr_dataset *dataset, size_t file_count,
                       bool undivided, tr_error *warning);

#endif
