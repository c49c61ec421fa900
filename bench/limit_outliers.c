/* outliers.pig as a dedicated program. It counts the play counts in one pass. In a second it copies
 * the other fields as text, and each capped count from a table. */
#include "limit.h"

#include <stdio.h>
#include <sys/stat.h>

enum { MOST_PLAYS = 1 << 19, LONGEST_LINE = 64, WRITTEN_AT_ONCE = 1 << 18 };

typedef struct field {
    char text[15];
    unsigned char size;
} field;

static lines file;
static uint64_t (*counts)[MOST_PLAYS];
static field *fields; /* for each count up to the first that is capped */
static uint64_t first_capped;

/* Moves past a line, and says where its last field starts. */
static inline uint64_t take_plays(lines *rest, const char **start) {
    const char *at = rawmemchr(rest->at, '\n');
    rest->at = at + 1;
    uint64_t plays = 0;
    for (uint64_t place = 1; *--at != ' '; place *= 10) plays += (uint64_t)(*at - '0') * place;
    *start = at + 1;
    return plays;
}

static void count_plays(void *unused, size_t thread) {
    (void)unused;
    const char *start;
    for (lines rest = share_of(file, thread); rest.at < rest.end;)
        counts[thread][take_plays(&rest, &start)]++;
}

static uint64_t plays_at_rank(uint64_t rank) {
    uint64_t plays = 0;
    for (; rank > counts[0][plays]; plays++) rank -= counts[0][plays];
    return plays;
}

static double find_cap(void) {
    uint64_t total = 0;
    for (size_t plays = 0, threads = tr_core_count(); plays < MOST_PLAYS; plays++) {
        for (size_t thread = 1; thread < threads; thread++)
            counts[0][plays] += counts[thread][plays];
        total += counts[0][plays];
    }
    return (double)(plays_at_rank((total * 9 + 9) / 10) + plays_at_rank(total * 9 / 10 + 1)) / 2;
}

static void write_capped(void *unused, size_t thread) {
    (void)unused;
    char name[32], *buffer = zeros(WRITTEN_AT_ONCE + LONGEST_LINE, 1), *out = buffer;
    snprintf(name, sizeof name, "capped/part-%zu", thread);
    int fd = creat(name, 0666);
    for (lines rest = share_of(file, thread); rest.at < rest.end;) {
        const char *line = rest.at, *start;
        uint64_t plays = take_plays(&rest, &start);
        memcpy(out, line, (size_t)(start - line));
        out[(const char *)rawmemchr(line, ' ') - line] = '\t';
        out += start - line;
        out[-1] = '\t';
        const field *capped = &fields[plays < first_capped ? plays : first_capped];
        out = (char *)memcpy(out, capped, sizeof *capped) + capped->size;
        if (out - buffer < WRITTEN_AT_ONCE && rest.at < rest.end) continue;
        if (write(fd, buffer, (size_t)(out - buffer)) != out - buffer)
            err(EXIT_FAILURE, "%s", name);
        out = buffer;
    }
}

int main(void) {
    file = map_file("plays.txt");
    counts = zeros(tr_core_count(), sizeof *counts);
    tr_run_threads(tr_core_count(), count_plays, NULL);
    double cap = find_cap();
    first_capped = (uint64_t)cap + 1;
    fields = zeros(first_capped + 1, sizeof *fields);
    for (size_t i = 0; i <= first_capped; i++)
        fields[i].size = (unsigned char)snprintf(fields[i].text, sizeof fields->text, "%.1f\n",
                                                 i < first_capped ? (double)i : cap);
    mkdir("capped", 0777);
    tr_run_threads(tr_core_count(), write_capped, NULL);
    return EXIT_SUCCESS;
}
