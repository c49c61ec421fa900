/* From a name in a script to the user's code. */
#include "catalog/catalog.h"
#include "udf/jars.h"
#include "udf/worker.h"

#include <strings.h>
#include <unistd.h>

const tr_function *tr_udf_function(const tr_udf *udf) { return &udf->function; }
const tr_format *tr_udf_format(const tr_udf *udf) { return &udf->format; }

/* The worker answers with the names that it has, among which the wanted one may be. */
static tr_status find(const tr_udf_scope *scope, const tr_language *language, tr_path_list sources,
                      tr_near_miss *near, const tr_udf **out, tr_error *err) {
    tr_arena *arena = scope->arena;
    tr_udf *udf = TR_NEW(
        arena, tr_udf, tr_udf_function_model, tr_udf_format_model, *scope, language, near->wanted,
        tr_strings_value(arena, sources.items, sources.count), ++scope->host->use_count);
    udf->function.names[0] = udf->format.names[0] = udf->name;
    tr_value names;
    TR_TRY(
        tr_udf_ask(udf, arena, "find", TR_TUPLE_OF(tr_udf_site(udf, arena, NULL, 0)), &names, err));
    for (size_t i = 0; i < names.size; i++) {
        const char *name = tr_arena_string(arena, names.items[i].bytes, names.items[i].size);
        if (strcmp(name, udf->name) == 0) *out = udf;
        tr_near_miss_offer(near, name);
    }
    return TR_OK;
}

static const tr_language *language_named(const char *name) {
    static const struct {
        const char *name, *engine;
        const tr_language *language;
    } known[] = {
        {"jython", "org.apache.pig.scripting.jython.JythonScriptEngine", &tr_jython},
        {"streaming_python", "org.apache.pig.scripting.streaming.python.PythonScriptEngine",
         &tr_python},
    };
    for (size_t i = 0; i < TR_COUNT(known); i++)
        if (strcasecmp(name, known[i].name) == 0 || strcasecmp(name, known[i].engine) == 0)
            return known[i].language;
    return NULL;
}

tr_status tr_udf_find_in_script(const tr_udf_scope *scope, const char *path, const char *language,
                                tr_near_miss *near, const tr_udf **out, tr_error *err) {
    const tr_language *runner = language_named(language);
    if (!runner) {
        tr_error_set(err, "'%s' is registered as %s, which is not supported", path, language);
        tr_error_hint(err, "functions may be in Python (jython or streaming_python) or in a jar");
        return TR_UNSUPPORTED;
    }
    const char *local;
    TR_TRY(tr_path_locate(&scope->paths, scope->arena, path, &local, err));
    if (access(local, F_OK) != 0)
        return tr_fail(err, TR_IO, "the registered '%s' does not exist", path);
    return find(scope, runner, (tr_path_list){&local, 1, 1}, near, out, err);
}

/* These call any method by reflection, so no native version could stand for them. */
static bool is_invoker(const char *name) {
    static const char *const types[] = {"Int", "Long", "Float", "Double", "String"};
    static const char stem[] = "InvokeFor";
    name = tr_short_name(name);
    for (size_t i = 0; strncmp(name, stem, strlen(stem)) == 0 && i < TR_COUNT(types); i++)
        if (strcmp(name + strlen(stem), types[i]) == 0) return true;
    return false;
}

tr_status tr_udf_find_class(const tr_udf_scope *scope, const char *name, const tr_udf **out,
                            tr_error *err) {
    tr_path_list jars = {0};
    TR_EACH (pattern, scope->jars) tr_glob(&scope->paths, scope->arena, *pattern, &jars, NULL);
    tr_add_pig_classpath(scope->arena, &jars);
    if (!is_invoker(name) && !tr_may_hold_class(scope->arena, jars, name)) return TR_OK;
    return find(scope, &tr_java, jars, &(tr_near_miss){.wanted = name}, out, err);
}
