/* Rows are always written as delimited text. For Parquet and JSON that goes to a temporary file,
 * which DuckDB converts at the commit. */
#include "engine/table/table_file.h"

#include "base/memory.h"
#include "engine/table/database.h"
#include "storage/staged_file.h"

#include <strings.h>
#include <unistd.h>

typedef struct output_format {
    const char *extension;
    char separator;
    const char *conversion; /**< COPY's options, if DuckDB writes it. */
} output_format;

static const output_format formats[] = {
    {"", ',', NULL},
    {".csv", ',', NULL},
    {".txt", ',', NULL},
    {".tsv", '\t', NULL},
    {".parquet", ',', "FORMAT parquet"},
    {".jsonl", ',', "FORMAT json"},
    {".ndjson", ',', "FORMAT json"},
    {".json", ',', "FORMAT json"},
};

struct tr_table_output {
    tr_arena arena;
    const output_format *format;
    tr_staged_file file;
    int scratch;
    tr_row_sink sink;
    const char *conversion_sql;
};

typedef struct opening {
    tr_table_output *output;
    const char *path, *input_path;
    const tr_table_column *columns;
    size_t count;
} opening;

static tr_status find_format(const char *path, const output_format **out, tr_error *err) {
    const char *extension = path ? strrchr(basename(path), '.') : NULL;
    for (*out = formats; *out < formats + TR_COUNT(formats); ++*out)
        if (strcasecmp((*out)->extension, extension ? extension : "") == 0) return TR_OK;
    tr_error_set(err, "cannot write %s: '%s' is not a format for tables", path, extension);
    tr_error_hint(err, "end the name in .csv, .tsv, .parquet or .jsonl");
    return TR_UNSUPPORTED;
}

static tr_status check_names(const opening *self, tr_error *err) {
    for (size_t i = 0; i < self->count; i++) {
        const char *name = self->columns[i].name;
        for (size_t j = 0; j < i && *name; j++) {
            if (strcmp(name, self->columns[j].name) != 0) continue;
            tr_error_set(err, "the output would have two columns named '%s'", name);
            tr_error_hint(err, "rename or leave out the input's column of that name");
            return TR_INVALID;
        }
    }
    return TR_OK;
}

static tr_status write_header(const opening *self, tr_error *err) {
    const tr_row_sink *sink = &self->output->sink;
    tr_rows header = {.text.arena = &self->output->arena, .style = sink->style};
    for (size_t i = 0; i < self->count; i++) {
        if (*self->columns[i].name) tr_rows_text(&header, tr_text_of(self->columns[i].name));
        else tr_rows_null(&header);
    }
    tr_rows_end(&header);
    return tr_write_all(sink->descriptor, sink->name, tr_buffer_text(&header.text), err);
}

static const char *conversion_sql(const opening *self) {
    tr_table_output *output = self->output;
    tr_buffer sql = {.arena = &output->arena};
    /* To keep the order, several threads would hold most of the table in memory. */
    tr_buffer_puts(&sql, "SET threads = 1; COPY (SELECT ");
    for (size_t i = 0; i < self->count; i++) {
        const tr_table_column *column = &self->columns[i];
        tr_buffer_printf(&sql, "c%zu::%s AS ", i, column->type ? column->type : "VARCHAR");
        if (*column->name) tr_table_database_quote(&sql, '"', column->name);
        else tr_buffer_printf(&sql, "column%zu", i + 1);
        tr_buffer_put(&sql, ',');
    }
    tr_buffer_printf(&sql,
                     " FROM read_csv('%s', auto_detect = false, header = true, delim = ',', "
                     "quote = '\"', escape = '\"', new_line = '\\n', allow_quoted_nulls = false, "
                     "max_line_size = 17000000, buffer_size = 17000000, columns = {",
                     tr_path_of_descriptor(output->scratch).text);
    for (size_t i = 0; i < self->count; i++) tr_buffer_printf(&sql, "c%zu: 'VARCHAR',", i);
    tr_buffer_printf(&sql, "})) TO '%s' (%s, USE_TMP_FILE false)",
                     tr_path_of_descriptor(output->file.descriptor).text,
                     output->format->conversion);
    return tr_buffer_string(&sql);
}

static tr_status start_output(void *context, tr_error *err) {
    const opening *self = context;
    tr_table_output *output = self->output;
    TR_TRY(find_format(self->path, &output->format, err));
    TR_TRY(check_names(self, err));
    output->sink =
        (tr_row_sink){STDOUT_FILENO, "standard output", {output->format->separator, false}};
    if (self->path) {
        output->sink.name = tr_arena_printf(&output->arena, "%s", self->path);
        TR_TRY(tr_staged_open(&output->file, output->sink.name, self->input_path, err));
        output->sink.descriptor = output->file.descriptor;
    }
    if (output->format->conversion) {
        TR_TRY(tr_scratch_file(&output->scratch, err));
        output->sink = (tr_row_sink){output->scratch, "a temporary file", {',', true}};
        output->conversion_sql = conversion_sql(self);
    }
    return write_header(self, err);
}

tr_status tr_table_output_open(const char *path, const char *input_path,
                               const tr_table_column *columns, size_t count, tr_table_output **out,
                               tr_error *err) {
    tr_table_output *output = tr_alloc_zeroed(1, sizeof *output);
    if (!output) return tr_no_memory(err);
    output->file.descriptor = output->scratch = -1;
    opening self = {output, path && strcmp(path, "-") != 0 ? path : NULL, input_path, columns,
                    count};
    tr_status status = tr_arena_guard(&output->arena, start_output, &self, err);
    if (status == TR_OK) *out = output;
    else tr_table_output_close(output);
    return status;
}

tr_row_sink *tr_table_output_sink(tr_table_output *output) { return &output->sink; }

static tr_status convert(const tr_table_output *output, tr_error *err) {
    tr_table_database database = {0};
    duckdb_result result = {0};
    tr_status status = tr_table_database_open(&database, err);
    if (status == TR_OK &&
        duckdb_query(database.connection, output->conversion_sql, &result) == DuckDBError) {
        status = tr_table_database_fail(duckdb_result_error(&result), err);
        tr_error_prefix(err, "cannot write %s: ", output->file.name);
    }
    duckdb_destroy_result(&result);
    tr_table_database_close(&database);
    return status;
}

tr_status tr_table_output_commit(tr_table_output *output, tr_error *err) {
    if (output->conversion_sql) TR_TRY(convert(output, err));
    return tr_staged_commit(&output->file, err);
}

void tr_table_output_close(tr_table_output *output) {
    if (!output) return;
    if (output->scratch >= 0) close(output->scratch);
    tr_staged_close(&output->file);
    tr_arena_release(&output->arena);
    tr_free(output);
}
