#include "base/memory.h"
#include "storage/descriptor.h"
#include "storage/durable.h"
#include "storage/folder.h"
#include "storage/parts.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { APPENDING = O_WRONLY | O_APPEND | O_CLOEXEC };

/* Each piece is a stream of its own, so that writers compress side by side. */
static tr_text compressed(const tr_output *output, tr_arena *arena, tr_text plain) {
    const tr_codec *codec = output->dataset->codec;
    if (!codec) return plain;
    tr_buffer packed = {.arena = arena};
    if (!codec->compress(plain, &packed)) tr_arena_exhausted(arena);
    return tr_buffer_text(&packed);
}

/* Closes the file, since that too can be the first to learn of a full disk. */
static tr_status finish_file(const tr_output *output, int fd, tr_text bytes, tr_error *err) {
    const char *name = output->only_file ? output->only_file : output->staging.target;
    if (fd < 0) return tr_cannot_write(name, err);
    tr_status status = tr_write_all(fd, name, bytes, err);
    if (status == TR_OK && !output->only_file) tr_write_behind(fd, bytes.size);
    return close(fd) != 0 && status == TR_OK ? tr_cannot_write(name, err) : status;
}

static tr_status ensure_file(tr_output *output, const char *path, tr_text start, tr_error *err) {
    pthread_mutex_lock(&output->lock);
    int fd = open(path, APPENDING | O_CREAT | O_EXCL, 0666);
    tr_status status = fd < 0 && errno == EEXIST ? TR_OK : finish_file(output, fd, start, err);
    output->has_parts = true;
    pthread_mutex_unlock(&output->lock);
    return status;
}

static const char *part_path(const tr_output *output, tr_arena *arena, const char *route,
                             size_t part) {
    const tr_dataset *dataset = output->dataset;
    const char *folder = output->staging.folder;
    const char *suffix = dataset->codec ? dataset->codec->suffix : dataset->format->suffix;
    if (!suffix) suffix = "";
    if (output->only_file) return output->only_file;
    if (route) /* piggybank numbers its files as 0,000 */
        return tr_arena_printf(arena, "%s/%s-%zu,%03zu%s", folder, route, part / 1000, part % 1000,
                               suffix);
    char series = output->names == TR_MAP_PARTS ? 'm' : 'r';
    return tr_arena_printf(arena, "%s/part-%c-%05zu%s", folder, series, part, suffix);
}

const char *tr_output_claim_part(tr_output *output, tr_arena *arena) {
    output->has_parts = true;
    return part_path(output, arena, NULL, 0);
}

/* No file stays open, so their number has no limit. Appends of whole rows do not mix. */
tr_status tr_output_append(tr_output *output, tr_arena *arena, const char *route, size_t part,
                           tr_text rows, tr_error *err) {
    const char *path = part_path(output, arena, route, part);
    if (route && access(path, F_OK) != 0 &&
        tr_make_folders(arena, tr_parent_folder(arena, path), err) != TR_OK) {
        tr_show_real_path(err, output->staging.folder, output->staging.target);
        return TR_IO;
    }
    TR_TRY(ensure_file(output, path, output->header, err));
    tr_text stored = compressed(output, arena, rows); /* an empty file is no valid stream */
    return finish_file(output, open(path, APPENDING), stored, err);
}

static void make_header(tr_output *output) {
    tr_arena *arena = &output->arena;
    tr_sink sink = {output->dataset, {.arena = arena}, arena};
    if (output->dataset->format->write_header) output->dataset->format->write_header(&sink);
    if (sink.bytes.size) output->header = compressed(output, arena, tr_buffer_text(&sink.bytes));
}

static tr_status prepare(void *context, tr_error *err) {
    tr_output *output = context;
    const tr_dataset *dataset = output->dataset;
    tr_arena *arena = &output->arena;
    make_header(output);
    if (output->only_file) {
        output->only_file = tr_arena_printf(arena, "%s", output->only_file);
        return ensure_file(output, output->only_file, output->header, err);
    }
    const char *target;
    TR_TRY(tr_path_locate(&dataset->paths, arena, dataset->location, &target, err));
    if (dataset->overwrite) TR_TRY(tr_check_removable(&dataset->paths, arena, target, err));
    else TR_TRY(tr_check_vacant(target, err));
    return tr_staging_open(&output->staging, arena, target, err);
}

static tr_status open_output(tr_output wanted, tr_output **out, tr_error *err) {
    tr_output *output = tr_alloc(1, sizeof *output);
    if (!output) return tr_no_memory(err);
    *output = wanted;
    pthread_mutex_init(&output->lock, NULL);
    tr_status status = tr_arena_guard(&output->arena, prepare, output, err);
    if (status == TR_OK) *out = output;
    else tr_output_close(output);
    return status;
}

tr_status tr_output_open(const tr_dataset *dataset, tr_part_names names, tr_output **out,
                         tr_error *err) {
    return open_output((tr_output){.dataset = dataset, .names = names}, out, err);
}

tr_status tr_output_open_file(const tr_dataset *dataset, const char *local, tr_output **out,
                              tr_error *err) {
    return open_output((tr_output){.dataset = dataset, .only_file = local}, out, err);
}

static tr_status seal(void *context, tr_error *err) {
    tr_output *output = context;
    const tr_dataset *dataset = output->dataset;
    tr_arena *arena = &output->arena;
    const tr_text nothing = {"", 0};
    if (!output->has_parts && !dataset->format->route)
        TR_TRY(tr_output_append(output, arena, NULL, 0, nothing, err));
    if (dataset->format->rewrite)
        TR_TRY(dataset->format->rewrite(dataset, arena, output->staging.folder, err));
    tr_side_files files = {0};
    if (dataset->format->describe) dataset->format->describe(dataset, arena, &files);
    TR_PUSH(arena, &files, (tr_side_file){"_SUCCESS", nothing});
    TR_EACH (file, files) {
        const char *path = tr_arena_printf(arena, "%s/%s", output->staging.folder, file->name);
        TR_TRY(ensure_file(output, path, file->content, err));
    }
    output->sealed = tr_force_tree(output->staging.folder);
    return output->sealed ? TR_OK : tr_cannot_write(output->staging.target, err);
}

tr_status tr_output_seal(tr_output *output, tr_error *err) {
    return output->sealed ? TR_OK : tr_arena_guard(&output->arena, seal, output, err);
}

static tr_status commit(void *context, tr_error *err) {
    tr_output *output = context;
    TR_TRY(tr_staging_commit(&output->staging, &output->arena, output->dataset->overwrite, err));
    output->committed = true;
    return TR_OK;
}

tr_status tr_output_commit(tr_output *output, tr_error *err) {
    TR_TRY(tr_output_seal(output, err));
    return tr_arena_guard(&output->arena, commit, output, err);
}

void tr_output_retract(tr_output *output) {
    if (output->committed) tr_staging_retract(&output->staging);
    output->committed = false;
}

void tr_output_close(tr_output *output) {
    if (!output) return;
    tr_staging_close(&output->staging);
    pthread_mutex_destroy(&output->lock);
    tr_arena_release(&output->arena);
    tr_free(output);
}
