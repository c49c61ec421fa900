/* Requests to the workers, and their replies. All of these run under a guard of the arena. */
#ifndef TR_UDF_WORKER_H
#define TR_UDF_WORKER_H

#include "storage/format.h"
#include "udf/process.h"
#include "udf/udf.h"

typedef struct tr_language {
    const char *title;
    tr_status (*start)(tr_process *process, tr_arena *arena, tr_error *err);
    bool takes_packed_columns;
} tr_language;

/** tr_jython is CPython too, made to give the results of Python 2. */
extern const tr_language tr_python, tr_jython, tr_java;

/** A file of a worker's program, as the build embeds it. */
typedef struct tr_program_file {
    const char *name;
    const unsigned char *text;
} tr_program_file;

struct tr_udf {
    tr_function function; /* first, so that a binding finds the rest */
    tr_format format;
    tr_udf_scope scope;
    const tr_language *language;
    const char *name;
    tr_value sources; /**< The local paths of the script, or of the jars. */
    int64_t number;   /**< Tells it from every other use. */
};

extern const tr_function tr_udf_function_model;
extern const tr_format tr_udf_format_model;

/** An object that lives in one worker: a function that is being called, or a reader. */
typedef struct tr_remote {
    struct tr_udf_worker *worker;
    pid_t pid;
    tr_value handle;
} tr_remote;

/** TR_TUPLE_OF(a, b) is a tuple that lasts to the end of the block. */
#define TR_TUPLE_OF(...) \
    tr_tuple((const tr_value[]){__VA_ARGS__}, TR_COUNT(((const tr_value[]){__VA_ARGS__})))

static inline tr_value tr_string_value(const char *string) {
    return string ? tr_chararray(tr_text_of(string)) : tr_null();
}

tr_value tr_strings_value(tr_arena *arena, const char *const *strings, size_t count);

/** Appends a value as a frame: its size, and then its encoding. */
tr_status tr_put_frame(tr_buffer *out, tr_value value, tr_error *err);

/** All that a worker needs to make the user's object, with these constructor arguments. */
tr_value tr_udf_site(const tr_udf *udf, tr_arena *arena, const char *const *options, size_t count);

/** Asks the calling thread's worker, which is started if need be. */
tr_status tr_udf_ask(const tr_udf *udf, tr_arena *arena, const char *verb, tr_value arguments,
                     tr_value *reply, tr_error *err);

/** The same for a request that makes an object. */
tr_status tr_remote_open(const tr_udf *udf, tr_arena *arena, const char *verb, tr_value arguments,
                         tr_remote *out, tr_error *err);

/* Any thread may use these. */

tr_status tr_remote_ask(const tr_remote *remote, tr_arena *arena, const char *verb,
                        tr_value arguments, tr_value *reply, tr_error *err);

/** Needs no guard, and accepts one that was never opened. */
void tr_remote_close(tr_remote *remote);

#endif
