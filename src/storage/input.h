/* Reading a dataset: its files are cut into splits, which threads read side by side. */
#ifndef TR_STORAGE_INPUT_H
#define TR_STORAGE_INPUT_H

#include "storage/dataset.h"
#include "storage/glob.h"

typedef struct tr_input tr_input;
typedef struct tr_reader tr_reader;

/** Lists the files, and fails if there are none. With `split_bytes` 0, up to 32 MiB in all make
 *  one split, as in Pig. The splits follow from the files alone, and are in file order. */
tr_status tr_input_open(const tr_dataset *dataset, uint64_t split_bytes, tr_input **out,
                        tr_error *err);

/** The same for one local file, whatever the dataset's location, such as STREAM's command wrote. */
tr_status tr_input_open_file(const tr_dataset *dataset, const char *local, uint64_t split_bytes,
                             tr_input **out, tr_error *err);

/** Like the other functions that close, it accepts NULL. */
void tr_input_close(tr_input *input);

const tr_file_list *tr_input_files(const tr_input *input);
size_t tr_input_split_count(const tr_input *input);
uint64_t tr_input_bytes(const tr_input *input);
uint64_t tr_input_estimate_rows(const tr_input *input);

/** The bytes that all readers have got through so far; any thread may ask. */
uint64_t tr_input_bytes_read(const tr_input *input);

/** Reports each field that had unconvertible text, and skipped lines, with the count and the first
 *  place. A split that was read twice counts once. Close the readers first. */
void tr_input_report(const tr_input *input, void (*report)(void *context, const tr_error *warning),
                     void *context);

/** Whether it is uncompressed delimited text, which is quicker to read again than to keep. */
bool tr_input_is_plain(const tr_input *input);

/** Reads a plain input to find the count of fields that every row has; 0 if there is none. */
size_t tr_input_common_width(tr_input *input, size_t threads);

#define TR_WHOLE_ROW SIZE_MAX
#define TR_ROW_WIDTH (SIZE_MAX - 1) /**< An int, which only a plain input can give. */

/** One column to read. Other fields are never converted, and a field may be asked for twice. */
typedef struct tr_request {
    size_t field;        /**< Its position, or TR_WHOLE_ROW for an open tuple of all fields. */
    const tr_type *type; /**< The schema's; or, for an untyped field, any type to cast it to. */
} tr_request;

/** A reader serves one thread. `requests`, which may be none, must outlive it. */
tr_status tr_reader_open(tr_input *input, const tr_request *requests, size_t count, tr_reader **out,
                         tr_error *err);
void tr_reader_close(tr_reader *reader);

/** Whether tr_reader_read() needs a `capacity` of DuckDB's batch size. */
bool tr_reader_fills_batches(const tr_dataset *dataset);

tr_status tr_reader_start(tr_reader *reader, size_t split, tr_error *err);

/** Fills one column for each request with up to `capacity` rows; 0 rows ends the split. The caller
 *  supplies the arrays, with all bits of `valid` set. Values last until the next call. */
tr_status tr_reader_read(tr_reader *reader, const tr_column *columns, size_t capacity, size_t *rows,
                         tr_error *err);

#endif
