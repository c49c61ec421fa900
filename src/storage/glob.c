#include "storage/glob.h"

#include "base/buffer.h"
#include "storage/folder.h"
#include "storage/spool.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

#define GLOB_CHARACTERS "*?[{\\"

typedef struct {
    tr_arena *arena;
    glob_t found;
    size_t literal; /* the length of the folders before the first wildcard */
    tr_path_list *out;
} harvest;

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The system lets `.*` match `..`, which would lead out of the folder, or out of the root. */
static bool has_dot_folder(tr_arena *arena, const char *path) {
    const char *enclosed = tr_arena_printf(arena, "/%s/", path);
    return strstr(enclosed, "/./") || strstr(enclosed, "/../");
}

static tr_status copy_matches(void *context, tr_error *err) {
    (void)err;
    harvest *work = context;
    char **found = work->found.gl_pathv;
    qsort((void *)found, work->found.gl_pathc, sizeof *found, compare_paths);
    for (size_t i = 0; i < work->found.gl_pathc; i++) {
        if (has_dot_folder(work->arena, found[i] + work->literal)) continue;
        TR_PUSH(work->arena, work->out, tr_arena_string(work->arena, found[i], strlen(found[i])));
    }
    return TR_OK;
}

/* A folder that cannot be read must not pass for an empty one. */
static int is_fatal(const char *path, int cause) {
    (void)path;
    return cause != ENOENT && cause != ENOTDIR;
}

/* The first `plain` bytes of `local` stand for themselves. */
static tr_status expand(tr_arena *arena, const char *local, size_t plain, int flags,
                        tr_path_list *out, tr_error *err) {
    tr_buffer pattern = {.arena = arena};
    for (size_t i = 0; local[i]; i++) {
        if (i < plain && strchr(GLOB_CHARACTERS, local[i])) tr_buffer_put(&pattern, '\\');
        tr_buffer_put(&pattern, local[i]);
    }
    harvest work = {arena, .literal = plain + strcspn(local + plain, GLOB_CHARACTERS), out};
    while (work.literal > 0 && local[work.literal - 1] != '/') work.literal--;
    int result = glob(tr_buffer_string(&pattern), flags | GLOB_NOSORT, is_fatal, &work.found);
    tr_status status = TR_OK;
    if (result == 0) status = tr_arena_guard(arena, copy_matches, &work, err);
    else if (result != GLOB_NOMATCH) status = tr_io_error(err, "list", local);
    globfree(&work.found);
    return status;
}

static size_t prefix_size(const char *local, const char *prefix) {
    return prefix && strncmp(local, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
}

tr_status tr_glob(const tr_paths *paths, tr_arena *arena, const char *pattern, tr_path_list *out,
                  tr_error *err) {
    const char *local;
    TR_TRY(tr_path_locate(paths, arena, pattern, &local, err));
    size_t before = out->count, plain = prefix_size(local, paths->current);
    if (plain == 0) plain = prefix_size(local, paths->root);
    if (strpbrk(pattern, GLOB_CHARACTERS))
        TR_TRY(expand(arena, local, plain, GLOB_BRACE, out, err));
    if (out->count > before) return TR_OK;
    struct stat info;
    if (lstat(local, &info) == 0) TR_PUSH(arena, out, local);
    else if (is_fatal(local, errno) && errno != ENAMETOOLONG)
        return tr_io_error(err, "find", local);
    return TR_OK;
}

tr_status tr_list_folder(tr_arena *arena, const char *folder, tr_path_list *out, tr_error *err) {
    const char *all = tr_arena_printf(arena, "%s/*", strcmp(folder, "/") == 0 ? "" : folder);
    return expand(arena, all, strlen(all) - 1, GLOB_PERIOD, out, err);
}

static bool is_hidden(const char *path) { return strchr("._", *basename(path)) != NULL; }

/* Takes one glob off a list. A comma between braces belongs to the glob. */
static const char *next_glob(tr_arena *arena, const char **list) {
    const char *start = *list + strspn(*list, " \t\r\n"), *end = start;
    for (size_t depth = 0; *end && (*end != ',' || depth > 0); end++) {
        if (*end == '{') depth++;
        else if (*end == '}' && depth > 0) depth--;
    }
    *list = end + (*end == ',');
    while (end > start && strchr(" \t\r\n", end[-1])) end--;
    return tr_arena_string(arena, start, (size_t)(end - start));
}

static tr_status no_match(const tr_paths *paths, tr_arena *arena, const char *pattern,
                          tr_error *err) {
    const char *local;
    TR_TRY(tr_path_locate(paths, arena, pattern, &local, err));
    if (strpbrk(pattern, GLOB_CHARACTERS)) tr_error_set(err, "no file matches '%s'", pattern);
    else tr_error_set(err, "the input '%s' does not exist", pattern);

    tr_path_list beside = {0};
    tr_near_miss search = {.wanted = basename(local)};
    tr_list_folder(arena, tr_parent_folder(arena, local), &beside, NULL);
    TR_EACH (path, beside) tr_near_miss_offer(&search, basename(*path));
    if (search.best) tr_error_hint(err, "did you mean '%s'?", search.best);
    else if (*pattern == '/' && !paths->root)
        tr_error_hint(err, "with --root DIR, absolute paths lie under DIR");
    else tr_error_hint(err, "looked for %s", tr_path_resolve(arena, local));
    return TR_EMPTY;
}

tr_status tr_match_location(const tr_paths *paths, tr_arena *arena, const char *location,
                            tr_path_list *out, tr_error *err) {
    do {
        const char *pattern = next_glob(arena, &location);
        bool named_outright = !strpbrk(basename(pattern), GLOB_CHARACTERS);
        tr_path_list matches = {0};
        TR_TRY(tr_glob(paths, arena, pattern, &matches, err));
        size_t before = out->count;
        TR_EACH (match, matches)
            if (named_outright || !is_hidden(*match)) TR_PUSH(arena, out, *match);
        if (out->count == before) return no_match(paths, arena, pattern, err);
    } while (*location);
    return TR_OK;
}

/* A loop of symbolic links ends in the system's ELOOP. */
tr_status tr_list_files(tr_arena *arena, const char *local, tr_file_list *out, tr_error *err) {
    struct stat info;
    if (stat(local, &info) != 0) return tr_io_error(err, "read", local);
    if (!S_ISDIR(info.st_mode)) {
        tr_file file = {local, local, (uint64_t)info.st_size};
        if (!S_ISREG(info.st_mode)) TR_TRY(tr_spool(arena, &info, &file, err));
        TR_PUSH(arena, out, file);
        return TR_OK;
    }
    tr_path_list entries = {0};
    TR_TRY(tr_list_folder(arena, local, &entries, err));
    TR_EACH (entry, entries)
        if (!is_hidden(*entry)) TR_TRY(tr_list_files(arena, *entry, out, err));
    return TR_OK;
}

tr_status tr_list_location(const tr_paths *paths, tr_arena *arena, const char *location,
                           tr_file_list *out, tr_error *err) {
    tr_path_list matches = {0};
    TR_TRY(tr_match_location(paths, arena, location, &matches, err));
    TR_EACH (match, matches) TR_TRY(tr_list_files(arena, *match, out, err));
    return TR_OK;
}
