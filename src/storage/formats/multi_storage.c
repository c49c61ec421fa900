/* Piggybank's MultiStorage(parent, key positions, compression, delimiter, drop the keys): a folder
 * for each value of each key. As in piggybank, `parent` is unused. */
#include "base/decimal.h"
#include "storage/delimited/delimited.h"
#include "value/text_form.h"

typedef struct {
    tr_dialect dialect;
    TR_LIST(size_t) keys;
    bool drops_keys;
} settings;

static tr_status read_keys(const tr_dataset *dataset, tr_arena *arena, settings *chosen,
                           tr_error *err) {
    const char *list = tr_option(dataset, 1, "");
    size_t width = dataset->schema->field_count;
    char *rest, *words = tr_arena_string(arena, list, strlen(list));
    for (char *word = strtok_r(words, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest)) {
        int64_t key;
        if (!tr_parse_long(tr_text_of(word), &key) || key < 0 || (width && (size_t)key >= width))
            return tr_fail(err, TR_INVALID,
                           "MultiStorage's key '%s' is not the position of a field, counted from 0",
                           word);
        TR_PUSH(arena, &chosen->keys, (size_t)key);
    }
    if (chosen->keys.count > 0) return TR_OK;
    return tr_fail(
        err, TR_INVALID,
        "MultiStorage needs a folder and a key's position, as in MultiStorage('out', '0')");
}

static tr_status prepare(tr_dataset *dataset, tr_arena *arena, tr_error *err) {
    static const char *const compressions[] = {"none", "gz", "bz2", "bz", "zst", NULL};
    static const tr_codec *const codecs[] = {NULL, &tr_gzip, &tr_bzip2, &tr_bzip2, &tr_zstd};
    static const char *const truths[] = {"false", "true", NULL};
    settings *chosen = dataset->settings = TR_NEW_ARRAY(arena, settings, 1);
    size_t compression, drops_keys;
    TR_TRY(read_keys(dataset, arena, chosen, err));
    TR_TRY(tr_option_among(dataset, 2, compressions, &compression, err));
    TR_TRY(tr_parse_delimiter(tr_option(dataset, 3, "\t"), &chosen->dialect.delimiter, err));
    TR_TRY(tr_option_among(dataset, 4, truths, &drops_keys, err));
    dataset->codec = codecs[compression];
    chosen->drops_keys = drops_keys;
    return TR_OK;
}

static tr_status write_row(tr_sink *sink, tr_value row, tr_error *err) {
    const settings *chosen = sink->dataset->settings;
    if (!chosen->drops_keys) return tr_delimited_write_row(sink, row, err);
    tr_value *kept = tr_new_values(sink->scratch, row.size);
    size_t count = 0;
    for (size_t i = 0; i < row.size; i++) {
        bool is_key = false;
        TR_EACH (key, chosen->keys) is_key |= *key == i;
        if (!is_key) kept[count++] = row.items[i];
    }
    return tr_delimited_write_row(sink, tr_tuple(kept, count), err);
}

/* A value must not lead out of the output, nor make a name that a later LOAD would skip. */
static void add_name(tr_buffer *path, tr_value key) {
    tr_text text = tr_is_null(key) ? (tr_text){0} : tr_value_to_text(path->arena, key);
    if (text.size == 0) text = tr_text_of("null");
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.data[i];
        if (i == 0 && (byte == '.' || byte == '_')) tr_buffer_printf(path, "%%%02X", byte);
        else tr_buffer_put(path, byte == '/' || byte == '\0' ? '-' : byte);
    }
}

static tr_status route(tr_sink *sink, tr_value row, tr_buffer *path, tr_error *err) {
    const settings *chosen = sink->dataset->settings;
    TR_EACH (key, chosen->keys) {
        if (*key >= row.size)
            return tr_fail(err, TR_INVALID,
                           "MultiStorage's key is $%zu, and a row has only %u fields", *key,
                           row.size);
        add_name(path, row.items[*key]);
        if (sink->dataset->codec) tr_buffer_puts(path, sink->dataset->codec->suffix);
        tr_buffer_put(path, '/');
    }
    TR_EACH (key, chosen->keys) {
        if (key > chosen->keys.items) tr_buffer_put(path, '-');
        add_name(path, row.items[*key]);
    }
    return TR_OK;
}

const tr_format tr_multi_storage = {
    .names = {"org.apache.pig.piggybank.storage.MultiStorage"},
    .most_options = 5,
    .prepare_store = prepare,
    .write_row = write_row,
    .route = route,
};
