/* A file format is one file under formats/, which fills in a tr_format. Finding files, splitting,
 * compression, conversion to the schema and atomic output are done for it. */
#ifndef TR_STORAGE_FORMAT_H
#define TR_STORAGE_FORMAT_H

#include "storage/input.h"
#include "storage/lines.h"
#include "storage/tally.h"

/** One thread's place in one piece of a file. A format's functions run under its arenas' guards. */
typedef struct tr_reading {
    const tr_dataset *dataset;
    tr_lines lines;    /**< A binary format uses only the source in it. */
    tr_arena *batch;   /**< For values; reset before each batch of rows. */
    tr_arena *lasting; /**< Reset before each piece. */
    void *state;       /**< The format's own: `state_size` zeros at the start of a piece. */
    uint64_t records;  /**< How many of the file's have been read, in a binary format. */
    bool ends_batch;   /**< `read_row` sets this if its next call would spoil the rows so far. */
    const tr_request *requests;
    size_t request_count;
    tr_tally *tallies; /**< One for each request. */
    tr_tally *odd_lines, *undivided_lines;
} tr_reading;

/** Counts the line at `offset`, or with a binary format the record of that number. */
void tr_reading_count(const tr_reading *reading, tr_tally *tally, uint64_t offset, tr_text sample);

/** Casts a value as a request asks, and counts it, as from `place`, if it does not convert. */
tr_value tr_reading_convert(const tr_reading *reading, size_t request, uint64_t place,
                            tr_value value);

/** Converts the requested fields of a tuple, which came from `place`, into row `at` of a batch. */
void tr_reading_put_row(const tr_reading *reading, const tr_column *columns, size_t at,
                        uint64_t place, tr_value row);

/** Takes a line, as a copy that lasts for the batch; after the last one, `data` is NULL. */
tr_status tr_reading_line(tr_reading *reading, tr_text *line, tr_error *err);

/** Counts the line that was just taken as one of the format's `odd_lines`. */
void tr_reading_odd_line(const tr_reading *reading, tr_text line);

/** Puts the file and the line that was just taken before the message, and gives `status`. */
tr_status tr_reading_failed(const tr_reading *reading, tr_status status, tr_error *err);

/** Rows on their way to a file. A format's functions run under its arenas' guards. */
typedef struct tr_sink {
    const tr_dataset *dataset;
    tr_buffer bytes;
    tr_arena *scratch; /**< Reset before each batch of rows. */
} tr_sink;

/** One row of a batch, as a tuple in the scratch arena. */
tr_value tr_sink_row(const tr_sink *sink, const tr_column *columns, size_t row);

/** A file that describes the parts, such as .pig_schema. */
typedef struct tr_side_file {
    const char *name;
    tr_text content;
} tr_side_file;

typedef TR_LIST(tr_side_file) tr_side_files;

enum { TR_MOST_FORMAT_NAMES = 4, TR_MOST_FILE_NESTING = 200 };

struct tr_format {
    /** Full class names. A script may leave out `org.apache.pig.builtin.` */
    const char *names[TR_MOST_FORMAT_NAMES];
    size_t most_options;
    bool binary; /**< Its files are not made of lines; without `find_cut` they are not split. */

    /** Reads the options into the dataset, as tr_dataset_prepare_load() and _store() describe. A
     *  format that only stores, or only loads, lacks one. */
    tr_status (*prepare_load)(tr_dataset *dataset, tr_arena *arena, tr_error *err);
    tr_status (*prepare_store)(tr_dataset *dataset, tr_arena *arena, tr_error *err);

    /* Reading */

    /** Where a record may span lines: given that one starts at `from`, moves `*cut` on to the start
     *  of another, or to the file's size. Without this, any line starts a record. */
    tr_status (*find_cut)(const tr_dataset *dataset, const tr_file *file, uint64_t from,
                          uint64_t *cut, tr_error *err);
    size_t state_size;
    tr_status (*start)(tr_reading *reading, tr_error *err);
    void (*stop)(void *state); /**< Frees what the state holds outside the arenas. */

    /** Gives a tuple, whose fields are then cast as requested, or null after the last. */
    tr_status (*read_row)(tr_reading *reading, tr_value *row, tr_error *err);
    /** In place of `read_row`: does all that tr_reader_read() does, for one piece. */
    tr_status (*read_columns)(tr_reading *reading, const tr_column *columns, size_t capacity,
                              size_t *rows, tr_error *err);
    bool fills_batches; /**< See tr_reader_fills_batches(). */
    /** What is wrong with an odd line and what became of it, and what to try. */
    const char *odd_lines, *odd_lines_hint;

    /* Writing */

    const char *suffix;                  /**< Of the parts' names. */
    void (*write_header)(tr_sink *sink); /**< At the start of each part. */
    tr_status (*write_row)(tr_sink *sink, tr_value row, tr_error *err);
    /** In place of `write_row`. What it appends must stand alone, between other writers' batches.
     */
    tr_status (*write_columns)(tr_sink *sink, const tr_column *columns, size_t rows, tr_error *err);
    /** Beside `write_row`, to divide rows among files: the start of the path of this row's. */
    tr_status (*route)(tr_sink *sink, tr_value row, tr_buffer *path, tr_error *err);
    /** Once all parts are written, puts the real output in their place in the folder. */
    tr_status (*rewrite)(const tr_dataset *dataset, tr_arena *arena, const char *folder,
                         tr_error *err);
    void (*describe)(const tr_dataset *dataset, tr_arena *arena, tr_side_files *out);
};

/** Adds the formats of a higher layer, in a list that ends with NULL and lasts. */
void tr_format_provide(const tr_format *const *list);

/** Its name with no package. */
const char *tr_format_class(const tr_format *format);

/** For a format that has no options, and can store any rows. */
tr_status tr_prepare_nothing(tr_dataset *dataset, tr_arena *arena, tr_error *err);

/** The option at a position, or `fallback` if there are not so many. */
const char *tr_option(const tr_dataset *dataset, size_t index, const char *fallback);

/** The position of an option among `choices`, which end with NULL; 0 if it is left out. Letter
 *  case counts for nothing. */
tr_status tr_option_among(const tr_dataset *dataset, size_t index, const char *const *choices,
                          size_t *out, tr_error *err);

/** Reads one byte, which may be written as `\t`, `\x1f` or `\u0001`. */
tr_status tr_parse_delimiter(const char *option, char *out, tr_error *err);

/** Fails unless the rows to be stored have a schema. */
tr_status tr_require_schema(const tr_dataset *dataset, tr_error *err);

/** Reads all of a small local file, such as a schema. */
tr_status tr_read_small_file(tr_arena *arena, const char *local, tr_text *out, tr_error *err);

/** Puts the fields of every tuple in a value of type `from` where `to` has their names. Those that
 *  are missing are null or, in the outermost tuple, come from the map `defaults`. */
tr_value tr_match_by_name(tr_arena *arena, tr_value value, const tr_type *from, const tr_type *to,
                          tr_value defaults);

/** Settles the schema from the one that the files state. An AS clause renames its fields, and
 *  changes the types of those for which it gives one. */
void tr_adopt_schema(tr_dataset *dataset, tr_arena *arena, const tr_type *stated);

#endif
