/* The format that stands for a user's LoadFunc or StoreFunc. */
#include "udf/cache_files.h"
#include "udf/schema.h"
#include "udf/values.h"
#include "udf/worker.h"

static const tr_udf *udf_of(const tr_dataset *dataset) {
    return (const tr_udf *)((const char *)dataset->format - offsetof(tr_udf, format));
}

static tr_value site_of(const tr_dataset *dataset, tr_arena *arena) {
    return tr_udf_site(udf_of(dataset), arena, dataset->options, dataset->option_count);
}

static tr_status named(const tr_dataset *dataset, tr_status status, tr_error *err) {
    if (status != TR_OK) tr_error_prefix(err, "%s: ", udf_of(dataset)->name);
    return status;
}

/* Gives the schema that the class states, and keeps what else it has set up. */
static tr_status prepare(const tr_dataset *dataset, tr_arena *arena, const char *verb,
                         tr_value detail, tr_value *schema, tr_error *err) {
    const tr_udf *udf = udf_of(dataset);
    if (!dataset->location)
        return tr_fail(err, TR_UNSUPPORTED, "STREAM cannot use a Java class such as %s", udf->name);
    tr_value reply;
    TR_TRY(named(
        dataset,
        tr_udf_ask(udf, arena, verb, TR_TUPLE_OF(site_of(dataset, arena), detail), &reply, err),
        err));
    *schema = reply.items[0];
    udf->scope.host->context = reply.items[1];
    return tr_note_cache_files(&udf->scope, reply.items[2], err);
}

static tr_status prepare_load(tr_dataset *dataset, tr_arena *arena, tr_error *err) {
    tr_path_list matches = {0};
    tr_error absence = {0};
    bool present = dataset->location && tr_match_location(&dataset->paths, arena, dataset->location,
                                                          &matches, &absence) == TR_OK;
    tr_value schema;
    TR_TRY(prepare(dataset, arena, "bind_loader",
                   tr_strings_value(arena, matches.items, present ? matches.count : 0), &schema,
                   err));
    if (tr_is_null(schema) && tr_is_open_tuple(dataset->schema)) {
        *err = absence;
        return TR_EMPTY;
    }
    const tr_type *stated;
    TR_TRY(tr_schema_of_value(arena, schema, &stated, err));
    if (!tr_is_open_tuple(stated)) tr_adopt_schema(dataset, arena, stated);
    dataset->schema = tr_loosen(arena, dataset->schema);
    return TR_OK;
}

static tr_status start(tr_reading *reading, tr_error *err) {
    const tr_dataset *dataset = reading->dataset;
    tr_value file = tr_string_value(reading->lines.source.piece.file->stored);
    return named(dataset,
                 tr_remote_open(udf_of(dataset), reading->lasting, "open_loader",
                                TR_TUPLE_OF(site_of(dataset, reading->lasting), file,
                                            tr_schema_value(reading->lasting, dataset->schema)),
                                reading->state, err),
                 err);
}

static void stop(void *state) { tr_remote_close(state); }

static tr_status read_columns(tr_reading *reading, const tr_column *columns, size_t capacity,
                              size_t *count, tr_error *err) {
    tr_value rows;
    tr_status status = tr_remote_ask(reading->state, reading->batch, "read",
                                     TR_TUPLE_OF(tr_int((int32_t)capacity)), &rows, err);
    if (status != TR_OK) tr_error_prefix(err, "%s: ", reading->lines.source.piece.file->name);
    TR_TRY(named(reading->dataset, status, err));
    for (*count = 0; *count < rows.size; ++*count)
        tr_reading_put_row(reading, columns, *count, ++reading->records, rows.items[*count]);
    return TR_OK;
}

static tr_status prepare_store(tr_dataset *dataset, tr_arena *arena, tr_error *err) {
    return prepare(dataset, arena, "bind_storer", tr_schema_value(arena, dataset->schema),
                   &(tr_value){0}, err);
}

/* The parts first hold frames of rows, which `rewrite` has the class store in their place. */
static tr_status write_columns(tr_sink *sink, const tr_column *columns, size_t count,
                               tr_error *err) {
    tr_value *items = tr_new_values(sink->scratch, count);
    for (size_t i = 0; i < count; i++) items[i] = tr_sink_row(sink, columns, i);
    tr_value rows = tr_bag(items, count);
    if (tr_may_hold_datetime(sink->dataset->schema)) rows = tr_with_offsets(sink->scratch, rows);
    return tr_put_frame(&sink->bytes, rows, err);
}

static tr_status rewrite(const tr_dataset *dataset, tr_arena *arena, const char *folder,
                         tr_error *err) {
    const tr_udf *udf = udf_of(dataset);
    TR_TRY(tr_link_cache_files(udf->scope.host, err));
    tr_value arguments = TR_TUPLE_OF(
        site_of(dataset, arena), tr_schema_value(arena, dataset->schema), tr_string_value(folder));
    return named(dataset, tr_udf_ask(udf, arena, "store", arguments, &(tr_value){0}, err), err);
}

const tr_format tr_udf_format_model = {
    .most_options = SIZE_MAX,
    .binary = true,
    .prepare_load = prepare_load,
    .prepare_store = prepare_store,
    .state_size = sizeof(tr_remote),
    .start = start,
    .stop = stop,
    .read_columns = read_columns,
    .write_columns = write_columns,
    .rewrite = rewrite,
};
