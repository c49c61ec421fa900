/* The count of invalid rows, for each field. */
#include "cli/score/score.h"

#include <inttypes.h>
#include <stdio.h>

static fault_tally total_of(const scoring *job, size_t fault) {
    fault_tally total = {0};
    for (size_t i = 0; i < job->request->resources.threads; i++) {
        const fault_tally *own = &job->workers[i].tallies[fault];
        uint64_t count = total.count + own->count;
        if (own->count && (!total.count || own->first_place < total.first_place)) total = *own;
        total.count = count;
    }
    return total;
}

/* The allowed value that was probably meant, as when only letter case or spaces differ. */
static const char *suggestion(const scoring *job, const tr_pmml_input *input, const char *value) {
    if (input->type != TR_PMML_STRING) return "";
    tr_text trimmed = tr_cell_trim(tr_text_of(value));
    tr_near_miss search = {.wanted = tr_arena_string(job->arena, trimmed.data, trimmed.size)};
    for (const char *at = input->allowed; at;) {
        const char *end = strstr(at, ", ");
        tr_near_miss_offer(&search, end ? tr_arena_string(job->arena, at, (size_t)(end - at)) : at);
        at = end ? end + 2 : NULL;
    }
    return search.best ? tr_arena_printf(job->arena, "; is it '%s'?", search.best) : "";
}

static const char *explain(const scoring *job, size_t position) {
    const tr_pmml_fault *fault = &job->info->faults[position];
    fault_tally total = total_of(job, position);
    const char *where = tr_arena_printf(
        job->arena, "'%s' in %" PRIu64 " row%s, first at %s %" PRIu64, fault->field, total.count,
        total.count == 1 ? "" : "s", job->table->unit, total.first_place);
    if (!*total.first_value)
        return tr_arena_printf(job->arena, "%s: the value %s", where, fault->reason);
    return tr_arena_printf(job->arena, "%s: the value '%s' %s%s", where, total.first_value,
                           fault->reason,
                           suggestion(job, &job->info->inputs[fault->input], total.first_value));
}

static tr_status fail_for(const scoring *job, size_t position, tr_error *err) {
    tr_error_set(err, "every row of %s is invalid: %s", job->table->name, explain(job, position));
    ptrdiff_t at = job->info->faults[position].input;
    const tr_pmml_input *input = at < 0 ? NULL : &job->info->inputs[at];
    if (input)
        tr_error_hint(err, "'%s' is of type %s%s%s", input->name, input->type_name,
                      *input->allowed ? ", and may be " : "", input->allowed);
    return TR_INVALID;
}

tr_status tr_score_report(const scoring *job, tr_error *err) {
    uint64_t rows = 0, invalid = 0;
    size_t commonest = 0;
    for (size_t i = 0; i < job->request->resources.threads; i++) rows += job->workers[i].rows;
    for (size_t i = 0; i < job->info->fault_count; i++) {
        invalid += total_of(job, i).count;
        if (total_of(job, i).count > total_of(job, commonest).count) commonest = i;
    }
    if (!invalid) return TR_OK;
    if (invalid == rows) return fail_for(job, commonest, err);
    fprintf(stderr,
            "trotter: warning: %s: %" PRIu64 " of %" PRIu64
            " rows are invalid, and have empty results\n",
            job->table->name, invalid, rows);
    for (size_t i = 0; i < job->info->fault_count; i++)
        if (total_of(job, i).count) fprintf(stderr, "  %s\n", explain(job, i));
    return TR_OK;
}
