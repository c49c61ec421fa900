/* Open files: writing them whole, and those that never have a name. */
#ifndef TR_STORAGE_DESCRIPTOR_H
#define TR_STORAGE_DESCRIPTOR_H

#include "base/error.h"
#include "base/text.h"

/** Fails with "cannot write NAME" and what errno says. */
tr_status tr_cannot_write(const char *name, tr_error *err);

/** `name` is for the message. */
tr_status tr_write_all(int descriptor, const char *name, tr_text bytes, tr_error *err);

/** Opens a file with no name under $TMPDIR, so that closing it removes it. */
tr_status tr_scratch_file(int *descriptor, tr_error *err);

/** A path to an open file, in which nobody can see a glob or a URL. */
typedef struct tr_descriptor_path {
    char text[32];
} tr_descriptor_path;

tr_descriptor_path tr_path_of_descriptor(int descriptor);

#endif
