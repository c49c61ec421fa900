/* For the dedicated programs, which show how fast a job can be when one file's shape is taken for
 * granted: they check nothing. */
#ifndef TR_BENCH_LIMIT_H
#define TR_BENCH_LIMIT_H

#include "base/threads.h"

#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct lines {
    const char *at, *end;
} lines;

static inline lines map_file(const char *path) {
    int fd = open(path, O_RDONLY);
    off_t size = fd < 0 ? 0 : lseek(fd, 0, SEEK_END);
    const char *text = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0);
    if (text == MAP_FAILED) err(EXIT_FAILURE, "%s", path);
    return (lines){text, text + size};
}

static inline const char *start_of_share(lines all, size_t thread) {
    const char *at = all.at + (size_t)(all.end - all.at) * thread / tr_core_count();
    while (at > all.at && at[-1] != '\n') at++;
    return at;
}

static inline lines share_of(lines all, size_t thread) {
    return (lines){start_of_share(all, thread), start_of_share(all, thread + 1)};
}

/** Takes the digits, and the byte after them. */
static inline uint64_t take_number(const char **at) {
    uint64_t number = 0;
    for (unsigned digit; (digit = (unsigned char)*(*at)++ - '0') < 10;)
        number = number * 10 + digit;
    return number;
}

/** Zeros that take memory only where they are touched, and last until the program ends. */
static inline void *zeros(size_t count, size_t size) {
    void *block = mmap(NULL, count * size + 1, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (block == MAP_FAILED) err(EXIT_FAILURE, "mmap");
    madvise(block, count * size, MADV_HUGEPAGE);
    return block;
}

#endif
