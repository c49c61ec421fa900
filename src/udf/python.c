/* Starting the Python worker. Its modules go over the socket, so that it needs no file of ours. */
#include "udf/worker.h"

#include <stdlib.h>
#include <unistd.h>

static const tr_program_file files[] = {
#include "python_files.inc"
};

/* With a fixed seed, hash() and the order of a set are the same in every worker and every run. */
static const char *const *environment(tr_arena *arena) {
    TR_LIST(const char *) settings = {0};
    for (char **at = environ; *at; at++) TR_PUSH(arena, &settings, *at);
    if (!getenv("PYTHONHASHSEED")) TR_PUSH(arena, &settings, "PYTHONHASHSEED=0");
    TR_PUSH(arena, &settings, NULL);
    return settings.items;
}

static tr_status start(tr_process *process, tr_arena *arena, const char *flags, const char *dialect,
                       tr_error *err) {
    const char *chosen = getenv("TROTTER_PYTHON"), *boot = NULL;
    tr_buffer modules = {.arena = arena};
    for (const tr_program_file *file = files; file < files + TR_COUNT(files); file++) {
        const char *text = (const char *)file->text;
        if (strcmp(file->name, "trotter_boot.py") == 0) boot = text;
        else tr_buffer_printf(&modules, "%s %zu\n%s", file->name, strlen(text), text);
    }
    tr_buffer_put(&modules, '\n');
    const char *command[] = {
        chosen && *chosen ? chosen : "python3", flags, "-c", boot, dialect, NULL};
    if (tr_process_start(process, command, environment(arena), err) == TR_OK)
        return tr_process_send(process, tr_buffer_text(&modules), err);
    tr_error_hint(err, "install Python 3, or name its command in TROTTER_PYTHON");
    return TR_UNSUPPORTED;
}

static tr_status start_python(tr_process *process, tr_arena *arena, tr_error *err) {
    return start(process, arena, "-B", "python", err);
}

/* With -b, Python notices where bytes are taken for text. */
static tr_status start_jython(tr_process *process, tr_arena *arena, tr_error *err) {
    return start(process, arena, "-Bb", "jython", err);
}

const tr_language tr_python = {"Python", start_python, true};
const tr_language tr_jython = {"Python", start_jython, true};
