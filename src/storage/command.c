/* One table says what each command takes. Its words are checked, its paths are matched and checked
 * in turn, and only then does its action run on each. */
#include "storage/command.h"

#include "base/buffer.h"
#include "storage/commands/job.h"
#include "storage/folder.h"
#include "storage/subshell.h"

#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

enum trait {
    REMOVES = 1 << 0,
    CREATES = 1 << 1,       /* its paths need not exist */
    NO_GLOBS = 1 << 2,      /* as in Pig, where `rmf a*` removes only a file of that very name */
    HAS_SETTING = 1 << 3,   /* a word comes before the paths */
    HAS_TARGET = 1 << 4,    /* the last word is where they go */
    DEFAULTS_HERE = 1 << 5, /* the last word is "." if it is left out */
    LOCAL_SOURCES = 1 << 6, /* neither the root nor `cd` applies to them */
    LOCAL_TARGET = 1 << 7,
    UPLOADS = HAS_TARGET | DEFAULTS_HERE | LOCAL_SOURCES,
    DOWNLOADS = HAS_TARGET | DEFAULTS_HERE | LOCAL_TARGET,
};

typedef struct rule {
    const char *name;       /* with a dash, it follows `fs` */
    tr_file_action *action; /* NULL for what means something only to a cluster */
    unsigned traits;
    const char *flags, *implied;
} rule;

static const rule rules[] = {
    {"cat", tr_fs_cat, 0, "", ""},
    {"copyFromLocal", tr_fs_copy, UPLOADS, "", "-f"},
    {"copyToLocal", tr_fs_copy, DOWNLOADS, "", "-f"},
    {"cp", tr_fs_copy, HAS_TARGET, "", "-f"},
    {"ls", tr_fs_list, DEFAULTS_HERE, "", ""},
    {"mkdir", tr_fs_make_folder, CREATES, "-p", "-p"},
    {"mv", tr_fs_move, HAS_TARGET | REMOVES, "", "-f"},
    {"pwd", tr_fs_pwd, DEFAULTS_HERE, "", ""},
    {"rm", tr_fs_remove, REMOVES | NO_GLOBS, "", "-r"},
    {"rmf", tr_fs_remove, REMOVES | NO_GLOBS, "-r -f -rf", "-r -f"},
    {"-appendToFile", tr_fs_append, HAS_TARGET | LOCAL_SOURCES, "", ""},
    {"-cat", tr_fs_cat, 0, "-ignoreCrc", ""},
    {"-chgrp", NULL, HAS_SETTING, "-R", ""},
    {"-chmod", tr_fs_chmod, HAS_SETTING, "-R", ""},
    {"-chown", NULL, HAS_SETTING, "-R", ""},
    {"-copyFromLocal", tr_fs_copy, UPLOADS, "-f -p -l -d", ""},
    {"-copyToLocal", tr_fs_copy, DOWNLOADS, "-f -p -crc -ignoreCrc", ""},
    {"-count", tr_fs_count, 0, "-h", ""},
    {"-cp", tr_fs_copy, HAS_TARGET, "-f -p -d", ""},
    {"-du", tr_fs_usage, DEFAULTS_HERE, "-s -h", ""},
    {"-dus", tr_fs_usage, DEFAULTS_HERE, "-h", "-s"},
    {"-expunge", NULL, DEFAULTS_HERE, "", ""},
    {"-get", tr_fs_copy, DOWNLOADS, "-f -p -crc -ignoreCrc", ""},
    {"-getmerge", tr_fs_merge, HAS_TARGET | LOCAL_TARGET, "-nl", ""},
    {"-head", tr_fs_head, 0, "", ""},
    {"-ls", tr_fs_list, DEFAULTS_HERE, "-R -C -d -h", ""},
    {"-lsr", tr_fs_list, DEFAULTS_HERE, "", "-R"},
    {"-mkdir", tr_fs_make_folder, CREATES, "-p", ""},
    {"-moveFromLocal", tr_fs_move, UPLOADS | REMOVES, "-f", ""},
    {"-moveToLocal", tr_fs_move, DOWNLOADS | REMOVES, "", ""},
    {"-mv", tr_fs_move, HAS_TARGET | REMOVES, "", ""},
    {"-put", tr_fs_copy, UPLOADS, "-f -p -l -d", ""},
    {"-rm", tr_fs_remove, REMOVES, "-r -R -f -skipTrash -safely", ""},
    {"-rmdir", tr_fs_remove_empty, REMOVES, "--ignore-fail-on-non-empty", ""},
    {"-rmr", tr_fs_remove, REMOVES, "-f -skipTrash", "-r"},
    {"-setrep", NULL, HAS_SETTING, "-R -w", ""},
    {"-tail", tr_fs_tail, 0, "", ""},
    {"-test", tr_fs_test, 0, "-e -d -f -s -z", ""},
    {"-text", tr_fs_text, 0, "-ignoreCrc", ""},
    {"-touch", tr_fs_touch, CREATES, "", ""},
    {"-touchz", tr_fs_touch, CREATES, "", "-z"},
};

typedef struct request {
    const rule *rule;
    const char *title;
    tr_path_list sources;
    tr_paths source_paths;
    tr_file_job job;
} request;

static bool lists(tr_arena *arena, const char *list, const char *flag) {
    return strstr(tr_arena_printf(arena, " %s ", list), tr_arena_printf(arena, " %s ", flag)) !=
           NULL;
}

bool tr_has_flag(const tr_file_job *job, const char *flag) {
    return lists(job->arena, job->flags, flag);
}

static tr_command rest_of(tr_command command) {
    return (tr_command){command.words + 1, command.count - 1};
}

static tr_status find_rule(tr_command *command, request *out) {
    bool is_fs = strcmp(command->words[0], "fs") == 0;
    if (is_fs) *command = rest_of(*command);
    tr_near_miss search = {.wanted = command->count ? command->words[0] : ""};
    out->title = tr_arena_printf(out->job.arena, "%s%s", is_fs ? "fs " : "", search.wanted);
    for (size_t i = 0; i < TR_COUNT(rules); i++) {
        if ((*rules[i].name == '-') != is_fs) continue;
        tr_near_miss_offer(&search, rules[i].name);
        if (strcasecmp(rules[i].name, search.wanted) != 0) continue;
        out->rule = &rules[i];
        *command = rest_of(*command);
        return TR_OK;
    }
    tr_error_set(out->job.err, "'%s' is not a supported command", out->title);
    if (search.best) tr_error_hint(out->job.err, "did you mean fs %s?", search.best);
    else tr_error_hint(out->job.err, "`sh` runs any program");
    return TR_UNSUPPORTED;
}

static tr_status take_flags(tr_command *command, request *out) {
    tr_file_job *job = &out->job;
    job->flags = out->rule->implied;
    for (; command->count > 0 && *command->words[0] == '-'; *command = rest_of(*command)) {
        const char *flag = command->words[0];
        if (!lists(job->arena, out->rule->flags, flag)) {
            tr_error_set(job->err, "%s has no flag %s", out->title, flag);
            if (*out->rule->flags) tr_error_hint(job->err, "it takes %s", out->rule->flags);
            return TR_INVALID;
        }
        job->flags = tr_arena_printf(job->arena, "%s %s", job->flags, flag);
    }
    return TR_OK;
}

static tr_status take_operands(tr_command command, request *out) {
    tr_file_job *job = &out->job;
    unsigned traits = out->rule->traits;
    if (traits & HAS_SETTING && command.count > 0) {
        job->setting = command.words[0];
        command = rest_of(command);
    }
    for (size_t i = 0; i < command.count; i++) TR_PUSH(job->arena, &out->sources, command.words[i]);
    size_t least = traits & HAS_TARGET ? 2 : 1;
    if (traits & DEFAULTS_HERE && command.count == least - 1)
        TR_PUSH(job->arena, &out->sources, ".");
    if (out->sources.count < least) {
        tr_error_set(job->err, "%s needs %s", out->title,
                     least == 2 ? "a source and a target" : "a path");
        tr_error_hint(job->err, "is a parameter empty?");
        return TR_INVALID;
    }
    if (!(traits & HAS_TARGET)) return TR_OK;
    return tr_path_locate(traits & LOCAL_TARGET ? &(tr_paths){0} : job->paths, job->arena,
                          out->sources.items[--out->sources.count], &job->target, job->err);
}

/* A star alone stands for all of a folder, which is as grave as the folder itself. */
static tr_status check_source(const request *asked, const char *source) {
    const tr_file_job *job = &asked->job;
    const char *local;
    TR_TRY(tr_path_locate(&asked->source_paths, job->arena, source, &local, job->err));
    if (!(asked->rule->traits & REMOVES)) return TR_OK;
    while (*basename(local) && !basename(local)[strspn(basename(local), "*")])
        local = tr_parent_folder(job->arena, local);
    return tr_check_removable(job->paths, job->arena, local, job->err);
}

static tr_status read_request(tr_command command, request *out) {
    TR_TRY(find_rule(&command, out));
    TR_TRY(take_flags(&command, out));
    TR_TRY(take_operands(command, out));
    if (!(out->rule->traits & LOCAL_SOURCES)) out->source_paths = *out->job.paths;
    out->job.in_root = true;
    TR_EACH (source, out->sources) {
        TR_TRY(check_source(out, *source));
        out->job.in_root &= tr_path_in_root(&out->source_paths, *source);
    }
    return TR_OK;
}

static tr_status match(request *asked, const char *source) {
    tr_file_job *job = &asked->job;
    unsigned traits = asked->rule->traits;
    size_t before = job->matches.count;
    const char *local;
    struct stat info;
    TR_TRY(tr_path_locate(&asked->source_paths, job->arena, source, &local, job->err));
    if (traits & CREATES || lstat(local, &info) == 0) TR_PUSH(job->arena, &job->matches, local);
    else if (!(traits & NO_GLOBS))
        TR_TRY(tr_glob(&asked->source_paths, job->arena, source, &job->matches, job->err));
    bool forgiving = asked->rule->action == tr_fs_remove && tr_has_flag(job, "-f");
    if (job->matches.count > before || forgiving) return TR_OK;
    tr_error_set(job->err, "%s: '%s' does not exist", asked->title, source);
    if (asked->rule->action == tr_fs_remove)
        tr_error_hint(job->err, "fs -rm -r -f takes globs, and accepts a missing path as rmf does");
    return TR_INVALID;
}

static tr_status act(void *context, tr_error *err) {
    (void)err;
    const request *asked = context;
    TR_EACH (path, asked->job.matches) {
        TR_TRY(asked->rule->action(&asked->job, *path));
        tr_staging_close(asked->job.staging);
    }
    return TR_OK;
}

static tr_status run_request(request *asked) {
    tr_file_job *job = &asked->job;
    TR_EACH (source, asked->sources) TR_TRY(match(asked, *source));
    TR_EACH (path, job->matches)
        if (asked->rule->traits & REMOVES)
            TR_TRY(tr_check_removable(job->paths, job->arena, *path, job->err));
    job->staging = &(tr_staging){0};
    tr_status status = tr_arena_guard(job->arena, act, asked, job->err);
    tr_staging_close(job->staging);
    return status;
}

static tr_status change_folder(tr_command arguments, const tr_file_job *job, bool in_earnest) {
    if (arguments.count > 1) return tr_fail(job->err, TR_INVALID, "cd takes one path");
    const char *path = arguments.count ? arguments.words[0] : getenv("HOME"), *local;
    if (!path) path = "/";
    TR_TRY(tr_path_locate(job->paths, job->arena, path, &local, job->err));
    if (in_earnest && !tr_is_folder(local))
        return tr_fail(job->err, TR_INVALID, "cd: there is no folder '%s'", local);
    *job->paths = (tr_paths){job->paths->root, local, tr_path_in_root(job->paths, path)};
    return TR_OK;
}

/* As in Pig, the words have lost their single quotes, and `cd` does not move the shell. */
static tr_status run_shell(tr_command arguments, const tr_file_job *job, bool in_earnest) {
    if (arguments.count == 0) return tr_fail(job->err, TR_INVALID, "sh needs a command");
    if (!in_earnest) return TR_OK;
    tr_buffer line = {.arena = job->arena};
    for (size_t i = 0; i < arguments.count; i++)
        tr_buffer_printf(&line, "%s%s", i ? " " : "", arguments.words[i]);
    const char *command = tr_buffer_string(&line);
    tr_subshell shell = {(const char *[]){"sh", "-c", command, NULL}, .command = command};
    return tr_subshell_run(job->arena, shell, job->err);
}

static tr_status take_command(tr_command command, tr_file_job job, bool in_earnest) {
    if (strcmp(command.words[0], "cd") == 0)
        return change_folder(rest_of(command), &job, in_earnest);
    if (strcmp(command.words[0], "sh") == 0) return run_shell(rest_of(command), &job, in_earnest);
    request asked = {.job = job};
    TR_TRY(read_request(command, &asked));
    return in_earnest && asked.rule->action ? run_request(&asked) : TR_OK;
}

tr_status tr_command_check(tr_command command, tr_paths *paths, tr_arena *arena, tr_error *err) {
    return take_command(command, (tr_file_job){paths, arena, .err = err}, false);
}

tr_status tr_command_run(tr_command command, tr_paths *paths, tr_arena *arena, tr_error *err) {
    return take_command(command, (tr_file_job){paths, arena, .err = err}, true);
}
