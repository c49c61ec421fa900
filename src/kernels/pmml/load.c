/* From a document to a model that is ready to score. */
#include "base/memory.h"
#include "kernels/pmml/model.h"
#include "kernels/pmml/verify.h"
#include "kernels/pmml/xml/grammar.h"

enum { LEAST_EFFORT = 1 << 22 };

typedef struct load {
    pmml_loader loader;
    tr_arena scratch;
    const pmml_xml *root;
    tr_pmml_scorer *verifier;
} load;

static void export_column(pmml_loader *loader, tr_pmml_output output, pmml_value value) {
    output.name = pmml_keep_string(loader, output.name);
    output.type = pmml_public_type(value.type);
    TR_PUSH(loader->keep, &loader->model->outputs, output);
    TR_PUSH(loader->keep, &loader->model->results,
            (pmml_result_column){pmml_use(loader, value).slot, value.type});
}

static void export_targets(pmml_loader *loader, const pmml_model *model) {
    static const char *const default_names[] = {"prediction", "prediction", "cluster",
                                                "recommendation", "prediction"};
    const pmml_prediction *first = model->predictions.items[0];
    if (!model->targets.items->name) {
        tr_pmml_output output = {default_names[first->function], .role = TR_PMML_UNNAMED_TARGET};
        export_column(loader, output, pmml_typed_prediction(loader, first));
    }
    const pmml_xml *schema = pmml_child(model->element, "MiningSchema");
    PMML_EACH (field, schema, "MiningField") {
        const char *name = pmml_attribute(field, "name");
        const pmml_prediction *prediction = pmml_prediction_for(model, name);
        if (prediction)
            export_column(loader, (tr_pmml_output){name, .role = TR_PMML_TARGET},
                          pmml_typed_prediction(loader, prediction));
    }
}

static void export_results(pmml_loader *loader, const pmml_model *model) {
    export_targets(loader, model);
    TR_EACH (entry, model->outputs) {
        const pmml_output *field = *entry;
        tr_pmml_output output = {field->name, .role = TR_PMML_OUTPUT_FIELD, field->type_inferred};
        if (field->is_final) export_column(loader, output, field->value);
    }
    const pmml_prediction *first = model->predictions.items[0];
    for (size_t i = 0; first->probabilities && i < first->classes.keys.count; i++) {
        const char *label = pmml_string(&loader->work, first->classes.keys.items[i]).data;
        export_column(loader, (tr_pmml_output){label, .role = TR_PMML_PROBABILITY},
                      first->probabilities[i]);
    }
}

static const char *attribute_or_empty(const pmml_xml *element, const char *name) {
    const char *value = element ? pmml_attribute(element, name) : NULL;
    return value ? value : "";
}

static void describe(pmml_loader *loader, const pmml_xml *root, const pmml_xml *element) {
    tr_pmml *model = loader->model;
    const pmml_xml *application = pmml_child(pmml_child(root, "Header"), "Application");
    const char *release = attribute_or_empty(application, "version");
    model->info = (tr_pmml_info){
        .kind = pmml_keep_string(loader, pmml_name(element)),
        .function = pmml_keep_string(loader, attribute_or_empty(element, "functionName")),
        .version = pmml_keep_string(loader, attribute_or_empty(root, "version")),
        .producer = tr_arena_printf(loader->keep, "%s%s%s", attribute_or_empty(application, "name"),
                                    *release ? " " : "", release),
        .reads_other_rows = model->info.reads_other_rows,
        .inputs = model->inputs.items,
        .input_count = model->inputs.count,
        .outputs = model->outputs.items,
        .output_count = model->outputs.count,
        .faults = model->faults.items,
        .fault_count = model->faults.count};
}

static const pmml_xml *first_scorable(pmml_loader *loader, const pmml_xml *root) {
    PMML_EACH (child, root, NULL)
        if (pmml_is_model(pmml_name(child)) && pmml_flag_or(loader, child, "isScorable", true))
            return child;
    return pmml_child_of_kind(loader, root, pmml_is_model, "model");
}

static tr_status compile(load *job) {
    static const double missing = NAN;
    pmml_loader *loader = &job->loader;
    TR_PUSH(loader->scratch, &loader->slots, (pmml_known){&missing, 1});
    loader->guard = pmml_real(loader, 1);
    pmml_read_dictionaries(loader, job->root);
    const pmml_xml *element = first_scorable(loader, job->root);
    loader->field = pmml_name(element);
    export_results(loader, pmml_compile_model(loader, element, NULL));
    pmml_prune(loader);
    describe(loader, job->root, element);
    const pmml_xml *verification = pmml_child(element, "ModelVerification");
    if (!verification) return TR_OK;
    TR_TRY(tr_pmml_scorer_open(loader->model, &job->verifier, loader->err));
    pmml_verify(loader, verification, job->verifier);
    return TR_OK;
}

static tr_status catch_refusal(void *context, tr_error *err) {
    load *job = context;
    job->loader.err = err;
    if (setjmp(job->loader.refusal)) return job->loader.status;
    return compile(job);
}

static tr_status guard_scratch(void *context, tr_error *err) {
    return tr_arena_guard(&((load *)context)->scratch, catch_refusal, context, err);
}

static tr_status compile_document(const pmml_xml *root, tr_pmml *model, tr_error *err) {
    static const pmml_dictionary no_strings;
    load job = {.root = root};
    job.loader = (pmml_loader){.model = model,
                               .keep = &model->arena,
                               .scratch = &job.scratch,
                               .work = {&model->arena, &no_strings, .fresh = &model->strings},
                               .effort_left = LEAST_EFFORT + root->size};
    tr_status status = tr_arena_guard(&model->arena, guard_scratch, &job, err);
    tr_pmml_scorer_close(job.verifier);
    TR_EACH (matcher, job.loader.matchers) tr_matcher_close(*matcher);
    tr_arena_release(&job.scratch);
    return status;
}

static tr_status load_model(const char *path, tr_text xml, tr_pmml **out, tr_error *err) {
    pmml_xml *root = NULL;
    TR_TRY(pmml_read_document(path, xml, &root, err));
    tr_pmml *model = tr_alloc_zeroed(1, sizeof *model);
    tr_status status = model ? compile_document(root, model, err) : tr_no_memory(err);
    tr_free(root);
    if (status == TR_OK) *out = model;
    else tr_pmml_free(model);
    return status;
}

tr_status tr_pmml_load(const char *path, tr_pmml **out, tr_error *err) {
    tr_status status = load_model(path, (tr_text){0}, out, err);
    if (status != TR_OK) tr_error_prefix(err, "%s: ", path);
    return status;
}

tr_status tr_pmml_parse(const char *xml, size_t size, tr_pmml **out, tr_error *err) {
    return load_model(NULL, (tr_text){xml, size}, out, err);
}

const tr_pmml_info *tr_pmml_describe(const tr_pmml *model) { return &model->info; }

void tr_pmml_free(tr_pmml *model) {
    if (!model) return;
    TR_EACH (regex, model->regexes) tr_regex_free(*regex);
    tr_arena_release(&model->arena);
    tr_free(model);
}
