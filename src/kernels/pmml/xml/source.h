/* A model's XML, a piece at a time, from a file or from memory, with any gzip undone. */
#ifndef TR_PMML_XML_SOURCE_H
#define TR_PMML_XML_SOURCE_H

#include "base/error.h"
#include "base/text.h"

typedef struct pmml_source pmml_source;

/** Opens the file at `path` or, if that is NULL, `bytes`. */
tr_status pmml_source_open(const char *path, tr_text bytes, pmml_source **out, tr_error *err);

/** The piece lasts until the next call, and is empty at the end. */
tr_status pmml_source_read(pmml_source *source, tr_text *piece, tr_error *err);

void pmml_source_close(pmml_source *source);

#endif
