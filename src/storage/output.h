/* Writing a dataset. Parts are written beside the target, and take its name only when complete. */
#ifndef TR_STORAGE_OUTPUT_H
#define TR_STORAGE_OUTPUT_H

#include "storage/dataset.h"

typedef struct tr_output tr_output;
typedef struct tr_writer tr_writer;

/** Pig's two series of names: part-m-NNNNN for each split, and part-r-00000 after a shuffle. */
typedef enum { TR_MAP_PARTS, TR_REDUCE_PARTS } tr_part_names;

/** Fails if the target exists or its folder cannot be written to. */
tr_status tr_output_open(const tr_dataset *dataset, tr_part_names names, tr_output **out,
                         tr_error *err);

/** Appends all parts to one local file, such as STREAM's command reads, with nothing to commit. The
 *  file is created if it is missing. */
tr_status tr_output_open_file(const tr_dataset *dataset, const char *local, tr_output **out,
                              tr_error *err);

/** The path of the only part, for a caller that writes it with no tr_writer. Runs under a guard of
 *  the arena. */
const char *tr_output_claim_part(tr_output *output, tr_arena *arena);

/** With all writers finished: adds an empty part if there is none, and _SUCCESS, and forces it all
 * to disk. Seal several outputs before committing any, so that they appear together. */
tr_status tr_output_seal(tr_output *output, tr_error *err);

/** Seals it if need be, and renames. It never replaces or joins a target that has appeared
 *  meanwhile, unless told to overwrite. */
tr_status tr_output_commit(tr_output *output, tr_error *err);

/** Undoes the commit, if there was one. */
void tr_output_retract(tr_output *output);

/** Removes whatever was not committed. */
void tr_output_close(tr_output *output);

/** A writer serves one thread. Several may share a part, in which their rows interleave. */
tr_status tr_writer_open(tr_output *output, size_t part, tr_writer **out, tr_error *err);

/** Takes one column for each field; or, with an open schema, one column of whole tuples. */
tr_status tr_writer_write(tr_writer *writer, const tr_column *columns, size_t rows, tr_error *err);

tr_status tr_writer_finish(tr_writer *writer, tr_error *err);
void tr_writer_close(tr_writer *writer);

#endif
