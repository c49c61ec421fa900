/* The commands that change nothing. */
#include "storage/commands/job.h"
#include "storage/folder.h"
#include "storage/source.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <time.h>

enum { GLIMPSE_BYTES = 1024 };

#define STANDARD_OUTPUT "standard output"

typedef struct excerpt {
    uint64_t start, size;
    const tr_codec *codec;
} excerpt;

static const excerpt whole = {.size = UINT64_MAX};

static tr_status drain(tr_source *source, uint64_t size, FILE *out, const char *name,
                       tr_error *err) {
    while (size > 0 && !source->ended) {
        TR_TRY(tr_source_fill(source, err));
        tr_text bytes = tr_source_rest(source);
        source->at = source->size;
        if (bytes.size > size) bytes.size = size;
        if (fwrite(bytes.data, 1, bytes.size, out) < bytes.size)
            return tr_io_error(err, "write", name);
        size -= bytes.size;
    }
    return TR_OK;
}

static tr_status pour_file(const tr_file_job *job, const char *path, excerpt part, FILE *out,
                           const char *name) {
    struct stat info;
    if (stat(path, &info) != 0) return tr_io_error(job->err, "read", path);
    tr_file file = {path, path, (uint64_t)info.st_size};
    tr_source source = {0};
    tr_status status =
        tr_source_open(&source, (tr_piece){&file, part.codec, 0, UINT64_MAX}, part.start, job->err);
    if (status == TR_OK) status = drain(&source, part.size, out, name, job->err);
    tr_source_release(&source);
    if (status == TR_OK && tr_has_flag(job, "-nl")) fputc('\n', out);
    return status;
}

static tr_status files_of(const tr_file_job *job, const char *path, tr_path_list *out) {
    if (tr_is_folder(path)) return tr_list_folder(job->arena, path, out, job->err);
    TR_PUSH(job->arena, out, path);
    return TR_OK;
}

/* Hadoop keeps checksums in hidden files, which its own commands never show. */
static bool is_content(const char *entry, const char *asked) {
    return entry == asked || !(tr_is_folder(entry) || *basename(entry) == '.');
}

tr_status tr_pour(const tr_file_job *job, const char *path, FILE *out, const char *name) {
    tr_path_list files = {0};
    TR_TRY(files_of(job, path, &files));
    TR_EACH (file, files)
        if (is_content(*file, path)) TR_TRY(pour_file(job, *file, whole, out, name));
    return TR_OK;
}

tr_status tr_fs_cat(const tr_file_job *job, const char *path) {
    return tr_pour(job, path, stdout, STANDARD_OUTPUT);
}

tr_status tr_fs_text(const tr_file_job *job, const char *path) {
    excerpt part = whole;
    TR_TRY(tr_codec_for(path, &part.codec, job->err));
    return pour_file(job, path, part, stdout, STANDARD_OUTPUT);
}

tr_status tr_fs_head(const tr_file_job *job, const char *path) {
    return pour_file(job, path, (excerpt){.size = GLIMPSE_BYTES}, stdout, STANDARD_OUTPUT);
}

tr_status tr_fs_tail(const tr_file_job *job, const char *path) {
    struct stat info;
    excerpt part = whole;
    if (stat(path, &info) == 0 && info.st_size > GLIMPSE_BYTES)
        part.start = (uint64_t)info.st_size - GLIMPSE_BYTES;
    return pour_file(job, path, part, stdout, STANDARD_OUTPUT);
}

/* The path as the script would write it. */
static const char *shown(const tr_file_job *job, const char *path) {
    if (!job->in_root) return strncmp(path, "./", 2) == 0 ? path + 2 : path;
    path += strlen(job->paths->root);
    return *path ? path : "/";
}

static tr_status print_entry(const tr_file_job *job, const char *path) {
    struct stat info;
    if (stat(path, &info) != 0 && lstat(path, &info) != 0)
        return tr_io_error(job->err, "list", path);
    char mode[] = "drwxrwxrwx", changed[32] = "";
    if (!S_ISDIR(info.st_mode)) mode[0] = '-';
    for (unsigned bit = 0; bit < 9; bit++)
        if (!(info.st_mode >> bit & 1)) mode[9 - bit] = '-';
    struct tm time;
    if (localtime_r(&info.st_mtime, &time)) strftime(changed, sizeof changed, "%F %R", &time);
    if (!tr_has_flag(job, "-C"))
        fprintf(stdout, "%s %12jd %s ", mode, S_ISDIR(info.st_mode) ? 0 : (intmax_t)info.st_size,
                changed);
    fprintf(stdout, "%s\n", shown(job, path));
    return TR_OK;
}

tr_status tr_fs_list(const tr_file_job *job, const char *path) {
    if (tr_has_flag(job, "-d")) return print_entry(job, path);
    tr_path_list entries = {0};
    TR_TRY(files_of(job, path, &entries));
    TR_EACH (entry, entries) {
        TR_TRY(print_entry(job, *entry));
        if (tr_has_flag(job, "-R") && tr_is_real_folder(*entry)) TR_TRY(tr_fs_list(job, *entry));
    }
    return TR_OK;
}

typedef struct totals {
    uint64_t folders, files, bytes;
} totals;

static tr_status add_up(const tr_file_job *job, const char *path, totals *sum) {
    struct stat info;
    if (!tr_is_folder(path)) {
        sum->files++;
        if (stat(path, &info) == 0) sum->bytes += (uint64_t)info.st_size;
        return TR_OK;
    }
    sum->folders++;
    tr_path_list entries = {0};
    TR_TRY(tr_list_folder(job->arena, path, &entries, job->err));
    TR_EACH (entry, entries)
        if (tr_is_real_folder(*entry) || !tr_is_folder(*entry)) TR_TRY(add_up(job, *entry, sum));
    return TR_OK;
}

tr_status tr_fs_usage(const tr_file_job *job, const char *path) {
    tr_path_list entries = {0};
    if (tr_has_flag(job, "-s")) TR_PUSH(job->arena, &entries, path);
    else TR_TRY(files_of(job, path, &entries));
    TR_EACH (entry, entries) {
        totals sum = {0};
        TR_TRY(add_up(job, *entry, &sum));
        fprintf(stdout, "%" PRIu64 "  %s\n", sum.bytes, shown(job, *entry));
    }
    return TR_OK;
}

tr_status tr_fs_count(const tr_file_job *job, const char *path) {
    totals sum = {0};
    TR_TRY(add_up(job, path, &sum));
    fprintf(stdout, "%12" PRIu64 " %12" PRIu64 " %18" PRIu64 " %s\n", sum.folders, sum.files,
            sum.bytes, shown(job, path));
    return TR_OK;
}

tr_status tr_fs_test(const tr_file_job *job, const char *path) {
    struct stat info;
    if (stat(path, &info) != 0) return tr_io_error(job->err, "find", path);
    bool folder = S_ISDIR(info.st_mode), empty = info.st_size == 0;
    const char *finding = tr_has_flag(job, "-d") && !folder  ? "is not a folder"
                          : tr_has_flag(job, "-f") && folder ? "is not a file"
                          : tr_has_flag(job, "-s") && empty  ? "is empty"
                          : tr_has_flag(job, "-z") && !empty ? "is not empty"
                                                             : NULL;
    return finding ? tr_fail(job->err, TR_INVALID, "the test failed: '%s' %s", path, finding)
                   : TR_OK;
}

tr_status tr_fs_pwd(const tr_file_job *job, const char *path) {
    fprintf(stdout, "%s\n",
            job->paths->current_in_root ? shown(job, path) : tr_path_resolve(job->arena, path));
    return TR_OK;
}
