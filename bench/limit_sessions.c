/* sessions.pig as a dedicated program. A click is one word. Clicks are dealt into buckets by
 * member, and each bucket is sorted in cache. */
#include "kernels/sort/rows.h"
#include "limit.h"

#include <trotter/quantiles.h>

#include <math.h>
#include <stdio.h>

enum { TIME_BITS = 41, BUCKETS = 512, PAGE_CLICKS = 510, SHORTEST_LINE = 16, TIMEOUT = 600000 };

typedef struct page {
    struct page *next;
    size_t count;
    uint64_t clicks[PAGE_CLICKS];
} page;

typedef struct share {
    page *first[BUCKETS];
    tr_quantiles minutes;
    double sum, squares;
} share;

static lines file;
static share *shares;

static size_t most_clicks(void) { return (size_t)(file.end - file.at) / SHORTEST_LINE; }

static void deal_clicks(void *unused, size_t thread) {
    (void)unused;
    page *fresh = zeros(most_clicks() / PAGE_CLICKS + BUCKETS, sizeof *fresh), *last[BUCKETS];
    for (size_t i = 0; i < BUCKETS; i++) shares[thread].first[i] = last[i] = fresh++;
    for (lines rest = share_of(file, thread); rest.at < rest.end;) {
        uint64_t member = take_number(&rest.at), time = take_number(&rest.at);
        rest.at = (const char *)rawmemchr(rest.at, '\n') + 1;
        page **to = &last[member % BUCKETS];
        if ((*to)->count == PAGE_CLICKS) *to = (*to)->next = fresh++;
        (*to)->clicks[(*to)->count++] = member << TIME_BITS | time;
    }
}

/* Another member's clicks are more than a timeout away too. */
static void add_sessions(share *own, const uint64_t *clicks, size_t count) {
    for (size_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && clicks[end] - clicks[end - 1] <= TIMEOUT) end++;
        double minutes = (double)(clicks[end - 1] - clicks[start]) / 60000;
        own->sum += minutes;
        own->squares += minutes * minutes;
        tr_quantiles_add(&own->minutes, &minutes, 1, NULL);
    }
}

static void find_sessions(void *unused, size_t thread) {
    (void)unused;
    uint64_t *clicks = zeros(2 * most_clicks(), sizeof *clicks);
    for (size_t bucket = thread, threads = tr_core_count(); bucket < BUCKETS; bucket += threads) {
        size_t count = 0;
        for (size_t from = 0; from < threads; from++)
            for (const page *at = shares[from].first[bucket]; at; count += at->count, at = at->next)
                memcpy(clicks + count, at->clicks, at->count * sizeof *clicks);
        tr_sort_rows(clicks, count, 1, clicks + count);
        add_sessions(&shares[thread], clicks, count);
    }
}

int main(void) {
    static const tr_fraction fractions[] = {{1, 2}, {3, 4}, {9, 10}, {19, 20}};
    file = map_file("clicks.csv");
    shares = zeros(tr_core_count(), sizeof *shares);
    tr_run_threads(tr_core_count(), deal_clicks, NULL);
    tr_run_threads(tr_core_count(), find_sessions, NULL);
    for (size_t i = 1; i < tr_core_count(); i++) {
        shares->sum += shares[i].sum;
        shares->squares += shares[i].squares;
        tr_quantiles_merge(&shares->minutes, &shares[i].minutes, NULL);
    }
    double count = (double)shares->minutes.count, mean = shares->sum / count, found[4];
    if (tr_quantiles_get(&shares->minutes, TR_QUANTILE_AVERAGED, fractions, 4, found, NULL) !=
        TR_OK)
        return EXIT_FAILURE;
    printf("%.0f %.17g %.17g %.17g %g %g %g\n", count, mean,
           sqrt(shares->squares / count - mean * mean), found[0], found[1], found[2], found[3]);
    return EXIT_SUCCESS;
}
