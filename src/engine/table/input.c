#include "engine/table/table_file.h"

#include "engine/table/typed_table.h"
#include "storage/table/csv.h"

#include <ctype.h>

static bool starts_with(tr_text head, const char *bytes) {
    return head.size >= strlen(bytes) && memcmp(head.data, bytes, strlen(bytes)) == 0;
}

/** Objects, one after another or in an array. */
static bool is_json(tr_text head) {
    char start[3] = "";
    for (size_t i = 0, found = 0; i < head.size && found < sizeof start; i++)
        if (!isspace((unsigned char)head.data[i])) start[found++] = head.data[i];
    const char *object = start + (start[0] == '[');
    return object[0] == '{' && (object[1] == '"' || object[1] == '}');
}

/** What it takes to recognise other formats lies in their first bytes. */
static bool opens_with(tr_text head, size_t within, tr_text bytes) {
    return memmem(head.data, head.size < within ? head.size : within, bytes.data, bytes.size);
}

static tr_status refuse_other_formats(const char *name, tr_text head, tr_error *err) {
    if (starts_with(head, "PK\3\4") || starts_with(head, "\xD0\xCF\x11\xE0")) {
        tr_error_set(err, "%s is a spreadsheet workbook or a zip archive", name);
        tr_error_hint(err, "save the sheet as CSV, or unpack the archive");
    } else if (starts_with(head, "\x28\xB5\x2F\xFD") ||
               starts_with(head, "\xFD"
                                 "7zXZ") ||
               opens_with(head, 10, tr_text_of("1AY&SY"))) { /* zstd, xz, bzip2 */
        tr_error_set(err, "%s is compressed, and not with gzip", name);
        tr_error_hint(err, "unpack it, or pipe it in as - through zstdcat, xzcat or bzcat");
    } else if (opens_with(head, 16, (tr_text){"", 1})) {
        tr_error_set(err, "%s is not CSV, Parquet or JSON: it starts with zero bytes", name);
        tr_error_hint(err, "if it is text, save it as UTF-8");
    } else if (opens_with(head, 256, tr_text_of("\n{\"")) &&
               !opens_with(head, 256, tr_text_of("\n{\"\""))) {
        tr_error_set(err, "%s holds JSON, but starts with something else", name);
        tr_error_hint(err, "remove the lines above the first object");
    } else {
        return TR_OK;
    }
    return TR_UNSUPPORTED;
}

static tr_status prepare_text(tr_byte_source *source, bool many_passes, tr_error *err) {
    TR_TRY(refuse_other_formats(tr_byte_source_name(source), tr_byte_source_head(source), err));
    int descriptor;
    if (!many_passes || !tr_byte_source_is_pipe(source)) return TR_OK;
    return tr_byte_source_file(source, &descriptor, err);
}

static tr_status open_by_format(const tr_table_options *options, tr_table **out, tr_error *err) {
    tr_byte_source *source;
    TR_TRY(tr_byte_source_open(options->path, &source, err));
    tr_text head = tr_byte_source_head(source);
    if (starts_with(head, "PAR1") && (head.size == 4 || iscntrl((unsigned char)head.data[4])))
        return tr_typed_table_open(source, TR_PARQUET_TABLE, options, out, err);
    if (is_json(head)) return tr_typed_table_open(source, TR_JSON_TABLE, options, out, err);
    tr_status status = prepare_text(source, options->many_passes, err);
    if (status == TR_OK) return tr_csv_open(source, options, out, err);
    tr_byte_source_close(source);
    return status;
}

tr_status tr_table_open(const tr_table_options *options, tr_table **out, tr_error *err) {
    enum { MOST_COLUMNS = 20000 };
    tr_table *table;
    TR_TRY(open_by_format(options, &table, err));
    if (table->column_count <= MOST_COLUMNS) {
        *out = table;
        return TR_OK;
    }
    tr_error_set(err, "%s has %zu columns, and the limit is %d", table->name, table->column_count,
                 MOST_COLUMNS);
    tr_table_close(table);
    return TR_UNSUPPORTED;
}
