#include "storage/schema_file.h"

#include "base/decimal.h"
#include "storage/folder.h"
#include "storage/json.h"
#include "storage/type_code.h"
#include "value/map.h"

#include <unistd.h>

#define SCHEMA_FILE ".pig_schema"

static tr_value member(tr_value object, const char *key) {
    return tr_map_get(object, tr_text_of(key));
}

static const tr_type *read_fields(tr_arena *arena, tr_value schema);

static const tr_type *read_type(tr_arena *arena, tr_value field) {
    tr_value number = member(field, "type"), schema = member(field, "schema");
    int64_t code;
    if (number.kind != TR_BYTEARRAY || !tr_parse_long(tr_value_text(number), &code)) return NULL;
    tr_kind kind = code <= 1 ? TR_BYTEARRAY : tr_kind_of_code((int)code);
    if (kind == TR_ANY) return NULL;
    if (!tr_is_complex(kind) || tr_is_null(schema)) return tr_type_of(kind);
    const tr_type *inner = read_fields(arena, schema);
    if (!inner || kind == TR_TUPLE) return inner;
    if (inner->field_count == 0) return tr_type_of(kind);
    tr_field first = inner->fields[0];
    if (kind == TR_MAP)
        return tr_is_untyped(first.type->kind) ? tr_type_of(TR_MAP)
                                               : tr_map_type(arena, first.type);
    if (inner->field_count > 1 || first.type->kind != TR_TUPLE) return tr_bag_type(arena, inner);
    return TR_NEW(arena, tr_type, .kind = TR_BAG, .element = first.type,
                  .element_name = first.name);
}

/* NULL if the JSON is no schema. */
static const tr_type *read_fields(tr_arena *arena, tr_value schema) {
    tr_value list = member(schema, "fields");
    if (list.kind != TR_BAG) return NULL;
    tr_field *fields = TR_NEW_ARRAY(arena, tr_field, list.size);
    for (size_t i = 0; i < list.size; i++) {
        tr_value name = member(list.items[i], "name");
        if (name.kind == TR_CHARARRAY)
            fields[i].name = tr_arena_string(arena, name.bytes, name.size);
        fields[i].type = read_type(arena, list.items[i]);
        if (!fields[i].type) return NULL;
    }
    return tr_tuple_type(arena, fields, list.size);
}

static tr_status read_file(tr_arena *arena, const char *path, const tr_type **out, tr_error *err) {
    tr_text text;
    tr_value json;
    TR_TRY(tr_read_small_file(arena, path, &text, err));
    if (tr_json_parse(arena, arena, text, &json, NULL) == TR_OK) *out = read_fields(arena, json);
    if (*out) return TR_OK;
    tr_error_set(err, "'%s' is truncated or corrupt: it holds no schema", path);
    tr_error_hint(err, "remove it, and state the schema in the script");
    return TR_CORRUPT;
}

tr_status tr_schema_file_read(const tr_dataset *dataset, tr_arena *arena, const tr_type **out,
                              tr_error *err) {
    tr_path_list matches = {0};
    *out = NULL;
    if (!dataset->location) return TR_OK;
    if (tr_match_location(&dataset->paths, arena, dataset->location, &matches, err) != TR_OK)
        return TR_EMPTY;
    TR_EACH (match, matches) {
        const char *folder = tr_is_folder(*match) ? *match : tr_parent_folder(arena, *match);
        const char *path = tr_arena_printf(arena, "%s/" SCHEMA_FILE, folder);
        if (access(path, F_OK) == 0) return read_file(arena, path, out, err);
    }
    return TR_OK;
}

static void write_fields(tr_buffer *out, const tr_field *fields, size_t count);

static void write_field(tr_buffer *out, tr_field field) {
    const tr_type *type = field.type;
    tr_buffer_puts(out, "{\"name\":");
    tr_json_print(out, field.name ? tr_chararray(tr_text_of(field.name)) : tr_null());
    tr_buffer_printf(out, ",\"type\":%d,\"description\":null,\"schema\":",
                     tr_type_code(type->kind == TR_NULL ? TR_BYTEARRAY : type->kind));
    if (type->field_count > 0) write_fields(out, type->fields, type->field_count);
    else if (type->element && type->element->kind != TR_ANY)
        write_fields(out, &(tr_field){type->element_name, type->element}, 1);
    else tr_buffer_puts(out, "null");
    tr_buffer_put(out, '}');
}

static void write_fields(tr_buffer *out, const tr_field *fields, size_t count) {
    tr_buffer_puts(out, "{\"fields\":[");
    for (size_t i = 0; i < count; i++) {
        if (i > 0) tr_buffer_put(out, ',');
        write_field(out, fields[i]);
    }
    tr_buffer_puts(out, "],\"version\":0,\"sortKeys\":[],\"sortKeyOrders\":[]}");
}

void tr_schema_file_write(const tr_dataset *dataset, char delimiter, tr_arena *arena,
                          tr_side_files *out) {
    const tr_type *schema = dataset->schema;
    if (tr_is_open_tuple(schema)) return;
    tr_buffer json = {.arena = arena}, header = {.arena = arena};
    write_fields(&json, schema->fields, schema->field_count);
    for (size_t i = 0; i < schema->field_count; i++) {
        if (schema->fields[i].name) tr_buffer_puts(&header, schema->fields[i].name);
        else tr_buffer_printf(&header, "$%zu", i);
        tr_buffer_put(&header, i + 1 < schema->field_count ? delimiter : '\n');
    }
    TR_PUSH(arena, out, (tr_side_file){SCHEMA_FILE, tr_buffer_text(&json)});
    TR_PUSH(arena, out, (tr_side_file){".pig_header", tr_buffer_text(&header)});
}
