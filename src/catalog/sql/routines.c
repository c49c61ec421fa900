/* Finding routines, and calling the scalar ones. */
#include "catalog/sql/host.h"
#include "catalog/sql/row.h"

#include <strings.h>

#define FAMILY(name) extern const tr_routine_family name;
#include "catalog/sql/families.def"
#undef FAMILY

const tr_routine_family *tr_routine_family_at(size_t index) {
    static const tr_routine_family *const families[] = {
#define FAMILY(name) &(name),
#include "catalog/sql/families.def"
#undef FAMILY
    };
    return index < TR_COUNT(families) ? families[index] : NULL;
}

const tr_routine *tr_routine_find(const char *name) {
    const tr_routine_family *family;
    for (size_t i = 0; (family = tr_routine_family_at(i)); i++)
        for (const tr_routine *row = family->rows; row < family->rows + family->count; row++)
            if (strcasecmp(row->name, name) == 0) return row;
    return NULL;
}

static tr_status call_each_row(tr_routine_call *call, const tr_arguments *args, tr_value *out) {
    tr_value values[TR_MOST_PARAMETERS];
    for (size_t row = 0; row < args->rows; row++)
        if (tr_row_arguments(call, args, row, 0, values))
            TR_TRY(call->overload->routine->call(call, values, out + row));
    return TR_OK;
}

tr_status tr_routine_invoke_into(tr_routine_call *call, const tr_arguments *args,
                                 tr_result_sink sink) {
    return tr_with_routine_name(call, call->overload->routine->call_columns(call, args, sink));
}

typedef struct value_target {
    const tr_routine_call *call;
    tr_value *out;
} value_target;

static void put_values(void *target, size_t first, size_t rows, const tr_results *results) {
    const value_target *to = target;
    if (results)
        tr_results_to_values(to->call->arena, to->call->overload->result, results, rows,
                             to->out + first, 1);
    else memset(to->out + first, 0, rows * sizeof *to->out);
}

tr_status tr_routine_invoke(tr_routine_call *call, const tr_arguments *args, tr_value *out) {
    const tr_routine *routine = call->overload->routine;
    if (routine->call_columns)
        return tr_routine_invoke_into(call, args,
                                      (tr_result_sink){put_values, &(value_target){call, out}});
    memset(out, 0, args->rows * sizeof *out);
    return tr_with_routine_name(call, routine->call_batch ? routine->call_batch(call, args, out)
                                                          : call_each_row(call, args, out));
}

void tr_routine_close(tr_routine_call *call) {
    if (call->cache) call->overload->routine->close(call->cache);
    call->cache = NULL;
}
