/* Starting the Java worker. It is compiled once, against the user's Pig, into the user's cache. */
#include "storage/folder.h"
#include "storage/subshell.h"
#include "udf/jars.h"
#include "udf/worker.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const tr_program_file files[] = {
#include "codec_files.inc"
#include "java_files.inc"
};

static const char *jdk_tool(tr_arena *arena, const char *name) {
    const char *home = getenv("JAVA_HOME");
    return home && *home ? tr_arena_printf(arena, "%s/bin/%s", home, name) : name;
}

static tr_status unpack(tr_arena *arena, const char *folder, const tr_program_file *file,
                        const char **path, tr_error *err) {
    *path = tr_arena_printf(arena, "%s/%s", folder, file->name);
    FILE *stream = fopen(*path, "we");
    bool written = stream && fputs((const char *)file->text, stream) >= 0;
    if (stream && fclose(stream) != 0) written = false;
    return written ? TR_OK : tr_io_error(err, "write", *path);
}

static bool is_project_file(const tr_program_file *file) {
    return strcmp(file->name, "pom.xml") == 0;
}

typedef tr_status filler(tr_arena *arena, const char *folder, tr_error *err);

/* The folder appears whole or not at all, even if several runs fill it at once. */
static tr_status fill_once(tr_arena *arena, const char *folder, filler *fill, tr_error *err) {
    if (access(folder, F_OK) == 0) return TR_OK;
    TR_TRY(tr_make_folders(arena, tr_parent_folder(arena, folder), err));
    char *draft = tr_arena_printf(arena, "%s.XXXXXX", folder);
    if (!mkdtemp(draft)) return tr_io_error(err, "create", draft);
    tr_status status = fill(arena, draft, err);
    if (status == TR_OK && rename(draft, folder) == 0) return TR_OK;
    if (status == TR_OK && errno != ENOTEMPTY) status = tr_io_error(err, "create", folder);
    tr_remove_tree(draft, NULL);
    return status;
}

/* The first line of its standard output is shown if it fails. */
static tr_status run_tool(tr_arena *arena, const char *const *command, const char *hint,
                          tr_error *err) {
    tr_text output = {0};
    tr_subshell job = {.command = command[0], .arguments = command, .output = &output};
    if (tr_subshell_run(arena, job, err) == TR_OK) return TR_OK;
    if (output.size) tr_error_prefix(err, "%.*s: ", (int)strcspn(output.data, "\n"), output.data);
    tr_error_hint(err, "%s", hint);
    return TR_UNSUPPORTED;
}

static tr_status compile(tr_arena *arena, const char *folder, tr_error *err) {
    const char *classpath, *path;
    TR_TRY(tr_runtime_classpath(arena, &classpath, err));
    const char *options[] = {jdk_tool(arena, "javac"),
                             "-J-XX:TieredStopAtLevel=1",
                             "-proc:none",
                             "-nowarn",
                             "-Xlint:-options",
                             "-source",
                             "8",
                             "-target",
                             "8",
                             "-cp",
                             classpath,
                             "-d",
                             folder};
    tr_path_list command = {0};
    for (size_t i = 0; i < TR_COUNT(options); i++) TR_PUSH(arena, &command, options[i]);
    for (const tr_program_file *file = files; file < files + TR_COUNT(files); file++) {
        if (is_project_file(file)) continue;
        TR_TRY(unpack(arena, folder, file, &path, err));
        if (strstr(file->name, ".java")) TR_PUSH(arena, &command, path);
    }
    TR_PUSH(arena, &command, NULL);
    return run_tool(arena, command.items,
                    "the first run of a Java function needs a JDK, on the PATH or in JAVA_HOME",
                    err);
}

static const char *worker_name(tr_arena *arena) {
    tr_random digest = {0};
    for (size_t i = 0; i < TR_COUNT(files); i++)
        digest = tr_random_fork(digest, tr_text_of((const char *)files[i].text));
    return tr_arena_printf(arena, "worker-%016" PRIx64, tr_random_next(&digest));
}

static tr_status start(tr_process *process, tr_arena *arena, tr_error *err) {
    const char *classpath, *folder;
    TR_TRY(tr_runtime_classpath(arena, &classpath, err));
    TR_TRY(tr_cache_path(arena, worker_name(arena), &folder, err));
    TR_TRY(fill_once(arena, folder, compile, err));
    /* There is a JVM for each core already, so each collects its garbage alone. */
    const char *command[] = {jdk_tool(arena, "java"),
                             "-XX:+UseSerialGC",
                             "-XX:-UsePerfData",
                             "-Dfile.encoding=UTF-8",
                             "-cp",
                             tr_arena_printf(arena, "%s:%s", folder, classpath),
                             "trotter.worker.Worker",
                             NULL};
    if (tr_process_start(process, command, (const char *const *)environ, err) == TR_OK)
        return TR_OK;
    tr_error_hint(err, "install Java, or name its folder in JAVA_HOME");
    return TR_UNSUPPORTED;
}

const tr_language tr_java = {"Java", start, false};

static tr_status fetch(tr_arena *arena, const char *folder, tr_error *err) {
    const char *project = NULL;
    for (const tr_program_file *file = files; file < files + TR_COUNT(files); file++)
        if (is_project_file(file)) TR_TRY(unpack(arena, folder, file, &project, err));
    const char *command[] = {"mvn",
                             "--batch-mode",
                             "--quiet",
                             "--strict-checksums",
                             "--file",
                             project,
                             "dependency:copy-dependencies",
                             NULL};
    return run_tool(arena, command, "fetching needs Maven, and a repository that it can reach",
                    err);
}

tr_status tr_udf_fetch_pig(tr_arena *arena, const char **folder, tr_error *err) {
    TR_TRY(tr_fetched_folder(arena, folder, err));
    return fill_once(arena, *folder, fetch, err);
}
