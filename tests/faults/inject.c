/* Preloaded into the command, this numbers the calls that change files, and spoils one.
 *
 * FAULT_AT    the call's number, from 1
 * FAULT       "full" fails it with ENOSPC; a number raises that signal before it
 * FAULT_LOG   a file that gets a line for each call: its name and its path
 * FAULT_NFS   if set, there are no nameless files and no flags for a rename, as on NFS */
#undef _FORTIFY_SOURCE /* which would define some of these functions inline */

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

static long number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

static void log_call(const char *call, const char *path) {
    const char *log = getenv("FAULT_LOG");
    if (!log) return;
    int descriptor = REAL(open)(log, O_WRONLY | O_APPEND | O_CREAT, 0666);
    dprintf(descriptor, "%s %s\n", call, path);
    close(descriptor);
}

/* The pause stands for a slow disk: it lets the command notice the signal at this very call. */
static void signal_here(int number) {
    enum { PAUSE_MICROSECONDS = 30000 };
    raise(number);
    usleep(PAUSE_MICROSECONDS);
}

static bool fails(const char *call, const char *path) {
    static atomic_long calls;
    log_call(call, path);
    if (++calls != number_in("FAULT_AT")) return false;
    int signal = (int)number_in("FAULT");
    if (signal) signal_here(signal);
    errno = ENOSPC;
    return !signal;
}

static bool fails_on(const char *call, int descriptor) {
    char link[32], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return readlink(link, path, sizeof path - 1) > 0 && *path == '/' && fails(call, path);
}

static bool lacks_feature(int cause) {
    errno = cause;
    return getenv("FAULT_NFS") != NULL;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int open(const char *path, int flags, ...) {
    bool nameless = (flags & O_TMPFILE) == O_TMPFILE;
    if (!nameless && !(flags & O_CREAT)) return REAL(open)(path, flags);
    va_list rest;
    va_start(rest, flags);
    mode_t mode = va_arg(rest, mode_t);
    va_end(rest);
    if (nameless && lacks_feature(EOPNOTSUPP)) return -1;
    return fails("create", path) ? -1 : REAL(open)(path, flags, mode);
}

int mkostemp(char *pattern, int flags) {
    return fails("create", pattern) ? -1 : REAL(mkostemp)(pattern, flags);
}

int mkdir(const char *path, mode_t mode) {
    return access(path, F_OK) != 0 && fails("mkdir", path) ? -1 : REAL(mkdir)(path, mode);
}

char *mkdtemp(char *pattern) { return fails("mkdir", pattern) ? NULL : REAL(mkdtemp)(pattern); }

ssize_t write(int descriptor, const void *data, size_t size) {
    return fails_on("write", descriptor) ? -1 : REAL(write)(descriptor, data, size);
}

ssize_t pwrite(int descriptor, const void *data, size_t size, off_t offset) {
    return fails_on("write", descriptor) ? -1 : REAL(pwrite)(descriptor, data, size, offset);
}

int fsync(int descriptor) { return fails_on("fsync", descriptor) ? -1 : REAL(fsync)(descriptor); }

int rename(const char *from, const char *to) {
    return fails("rename", to) ? -1 : REAL(rename)(from, to);
}

int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags) {
    if (lacks_feature(EINVAL) || fails("rename", to)) return -1;
    return REAL(renameat2)(from_folder, from, to_folder, to, flags);
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
    return fails("link", to) ? -1 : REAL(linkat)(from_folder, from, to_folder, to, flags);
}

int remove(const char *path) {
    fails("remove", path); /* a full disk does not stop this */
    return REAL(remove)(path);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
