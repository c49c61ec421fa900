#include "base/text.h"

#include <ctype.h>

enum { LONGEST_NAME = 127 };

tr_text tr_trimmed(tr_text text) {
    while (text.size && (unsigned char)*text.data <= ' ') text.data++, text.size--;
    while (text.size && (unsigned char)text.data[text.size - 1] <= ' ') text.size--;
    return text;
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static bool alike(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

/* Levenshtein's distance, where swapping two neighbours is also one edit. */
static size_t edit_distance(tr_text a, tr_text b) {
    unsigned char rows[3][LONGEST_NAME + 1] = {{0}};
    for (size_t j = 0; j <= b.size; j++) rows[0][j] = j;
    for (size_t i = 1; i <= a.size; i++) {
        unsigned char *row = rows[i % 3], *above = rows[(i - 1) % 3],
                      *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b.size; j++) {
            size_t replaced = above[j - 1] + !alike(a.data[i - 1], b.data[j - 1]);
            row[j] = least(replaced, least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && alike(a.data[i - 1], b.data[j - 2]) &&
                alike(a.data[i - 2], b.data[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.size % 3][b.size];
}

void tr_near_miss_offer(tr_near_miss *search, const char *candidate) {
    tr_text wanted = tr_text_of(search->wanted), offered = tr_text_of(candidate);
    if (wanted.size > LONGEST_NAME || offered.size > LONGEST_NAME) return;
    size_t most = least((wanted.size + 1) / 3, 3);
    if (wanted.size > offered.size + most || offered.size > wanted.size + most) return;
    size_t distance = edit_distance(wanted, offered);
    if (distance > most) return;
    if (search->best && distance >= search->distance) return;
    search->best = candidate;
    search->distance = distance;
}
