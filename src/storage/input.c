#include "base/memory.h"
#include "storage/splits.h"

enum {
    LARGEST_SPLIT = 32 << 20,
    SMALLEST_SPLIT = 4 << 20,
    SPLITS_WANTED = 32,
    COMPRESSED_COST = 8, /* the work in a compressed byte, against that in a plain one */
    SAMPLE_BYTES = 1 << 15,
    GUESSED_ROW_BYTES = 50,
};

typedef struct {
    tr_input *input;
    const char *local; /* in place of the dataset's location */
    uint64_t split_bytes;
    uint64_t filled; /* of the last split */
} plan;

static uint64_t cost_of(tr_piece whole) {
    return whole.file->size * (whole.codec ? COMPRESSED_COST : 1);
}

static uint64_t choose_split_bytes(uint64_t cost) {
    if (cost <= LARGEST_SPLIT) return LARGEST_SPLIT;
    uint64_t share = cost / SPLITS_WANTED + 1;
    return share < SMALLEST_SPLIT ? SMALLEST_SPLIT : share < LARGEST_SPLIT ? share : LARGEST_SPLIT;
}

static void add_piece(plan *work, tr_piece piece, uint64_t cost) {
    tr_input *input = work->input;
    if (work->filled > 0 && work->filled + cost > work->split_bytes) {
        TR_PUSH(&input->arena, &input->splits, (tr_split){.first_piece = input->pieces.count});
        work->filled = 0;
    }
    TR_PUSH(&input->arena, &input->pieces, piece);
    input->splits.items[input->splits.count - 1].end_piece = input->pieces.count;
    work->filled += cost;
}

static tr_status cut_file(plan *work, tr_piece rest, tr_error *err) {
    const tr_dataset *dataset = work->input->dataset;
    const tr_format *format = dataset->format;
    uint64_t size = rest.file->size;
    bool splittable = !rest.codec && (!format->binary || format->find_cut);
    while (splittable && size - rest.start > work->split_bytes) {
        uint64_t cut = rest.start + work->split_bytes;
        if (format->find_cut) TR_TRY(format->find_cut(dataset, rest.file, rest.start, &cut, err));
        if (cut >= size) break;
        add_piece(work, (tr_piece){rest.file, NULL, rest.start, cut}, cut - rest.start);
        rest.start = cut;
    }
    add_piece(work, rest, cost_of(rest) - rest.start);
    return TR_OK;
}

static tr_status plan_splits(void *context, tr_error *err) {
    plan *work = context;
    tr_input *input = work->input;
    const tr_dataset *dataset = input->dataset;
    tr_arena *arena = &input->arena;
    if (work->local) TR_TRY(tr_list_files(arena, work->local, &input->files, err));
    else TR_TRY(tr_list_location(&dataset->paths, arena, dataset->location, &input->files, err));

    TR_LIST(tr_piece) wholes = {0};
    uint64_t cost = 0;
    TR_EACH (file, input->files) {
        tr_piece whole = {.file = file, .end = UINT64_MAX};
        TR_TRY(tr_codec_for(file->name, &whole.codec, err));
        TR_PUSH(arena, &wholes, whole);
        input->bytes += file->size;
        cost += cost_of(whole);
    }
    if (work->split_bytes == 0) work->split_bytes = choose_split_bytes(cost);
    TR_PUSH(arena, &input->splits, (tr_split){0});
    TR_EACH (whole, wholes) TR_TRY(cut_file(work, *whole, err));
    return TR_OK;
}

tr_status tr_input_open_file(const tr_dataset *dataset, const char *local, uint64_t split_bytes,
                             tr_input **out, tr_error *err) {
    tr_input *input = tr_alloc_zeroed(1, sizeof *input);
    if (!input) return tr_no_memory(err);
    input->dataset = dataset;
    pthread_mutex_init(&input->lock, NULL);
    plan work = {input, local, split_bytes, 0};
    tr_status status = tr_arena_guard(&input->arena, plan_splits, &work, err);
    if (status == TR_OK) *out = input;
    else tr_input_close(input);
    return status == TR_EMPTY ? TR_IO : status;
}

tr_status tr_input_open(const tr_dataset *dataset, uint64_t split_bytes, tr_input **out,
                        tr_error *err) {
    return tr_input_open_file(dataset, NULL, split_bytes, out, err);
}

void tr_input_close(tr_input *input) {
    if (!input) return;
    pthread_mutex_destroy(&input->lock);
    tr_arena_release(&input->arena);
    tr_free(input);
}

const tr_file_list *tr_input_files(const tr_input *input) { return &input->files; }

size_t tr_input_split_count(const tr_input *input) { return input->splits.count; }

uint64_t tr_input_bytes(const tr_input *input) { return input->bytes; }

uint64_t tr_input_bytes_read(const tr_input *input) { return input->bytes_read; }

/* The mean length of a line at the start of a file. */
static uint64_t sample_row_bytes(tr_piece piece) {
    tr_source source = {0};
    uint64_t lines = 0, size = 0;
    piece.end = SAMPLE_BYTES;
    if (!piece.codec && tr_source_open(&source, piece, 0, NULL) == TR_OK &&
        tr_source_fill(&source, NULL) == TR_OK)
        for (; size < source.size; size++) lines += source.data[size] == '\n';
    tr_source_release(&source);
    return lines ? size / lines : size > GUESSED_ROW_BYTES ? size : GUESSED_ROW_BYTES;
}

uint64_t tr_input_estimate_rows(const tr_input *input) {
    uint64_t cost = 0;
    TR_EACH (piece, input->pieces)
        if (piece->start == 0) cost += cost_of(*piece);
    if (cost == 0 || input->dataset->format->binary) return cost / GUESSED_ROW_BYTES + 1;
    return cost / sample_row_bytes(input->pieces.items[0]) + 1;
}

typedef struct {
    tr_input *input;
    tr_split *split;
    const tr_tally *tallies;
    size_t count;
} delivery;

static tr_tally *find_alike(tr_tally *tallies, size_t count, const tr_tally *wanted) {
    for (size_t i = 0; i < count; i++)
        if (tr_tally_alike(&tallies[i], wanted)) return &tallies[i];
    return NULL;
}

static tr_status keep_tallies(void *context, tr_error *err) {
    (void)err;
    const delivery *work = context;
    tr_input *input = work->input;
    for (const tr_tally *tally = work->tallies; tally < work->tallies + work->count; tally++) {
        if (tally->count == 0 && !tally->any_good) continue;
        tr_tally *kind = find_alike(input->kinds.items, input->kinds.count, tally);
        if (kind) kind->any_good |= tally->any_good;
        else TR_PUSH(&input->arena, &input->kinds, *tally);
        if (tally->count == 0) continue;
        tr_tally *kept = find_alike(work->split->tallies.items, work->split->tallies.count, tally);
        if (!kept) TR_PUSH(&input->arena, &work->split->tallies, *tally);
        else if (tally->count > kept->count) *kept = *tally;
    }
    return TR_OK;
}

tr_status tr_input_keep_tallies(tr_input *input, size_t split, const tr_tally *tallies,
                                size_t count, tr_error *err) {
    delivery work = {input, &input->splits.items[split], tallies, count};
    pthread_mutex_lock(&input->lock);
    tr_status status = tr_arena_guard(&input->arena, keep_tallies, &work, err);
    pthread_mutex_unlock(&input->lock);
    return status;
}

static tr_tally total_of(const tr_input *input, const tr_tally *kind) {
    tr_tally total = *kind;
    total.count = 0;
    TR_EACH (split, input->splits) {
        const tr_tally *part = find_alike(split->tallies.items, split->tallies.count, kind);
        if (part && total.count == 0) total = *part;
        else if (part) total.count += part->count;
    }
    total.any_good = kind->any_good;
    return total;
}

void tr_input_report(const tr_input *input, void (*report)(void *context, const tr_error *warning),
                     void *context) {
    const tr_tally *lines = find_alike(input->kinds.items, input->kinds.count,
                                       &(tr_tally){.trouble = TR_UNDIVIDED_LINES});
    bool undivided = lines && !lines->any_good;
    TR_EACH (kind, input->kinds) {
        tr_tally total = total_of(input, kind);
        tr_error warning;
        if (tr_tally_describe(&total, input->dataset, input->files.count, undivided, &warning))
            report(context, &warning);
    }
}
