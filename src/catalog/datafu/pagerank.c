/* PageRank gathers its edges as an aggregate, so that the bag of all nodes never exists. */
#include "base/threads.h"
#include "catalog/datafu/keys.h"
#include "catalog/datafu/numbers.h"
#include "catalog/datafu/shapes.h"
#include "value/encoding.h"

#include <trotter/pagerank.h>

typedef struct settings {
    tr_pagerank_options options;
    bool biased;
    int64_t most_nodes_and_edges;
} settings;

enum { ALPHA, MAX_ITERS, TOLERANCE, DANGLING, BIASING, MOST, SPILL, MOST_IN_MEMORY };

static tr_status read_option(const tr_binding *binding, size_t at, settings *out, tr_error *err) {
    static const char *const names[] = {"alpha",
                                        "max_iters",
                                        "tolerance",
                                        "dangling_nodes",
                                        "node_biasing",
                                        "max_nodes_and_edges",
                                        "spill_to_edge_disk_storage",
                                        "max_edges_in_memory",
                                        NULL};
    size_t option = 0;
    TR_TRY(tr_option_choice(binding, at, "an option", names, &option, err));
    const char *name = names[option];
    if (++at == binding->option_count)
        return tr_fail(err, TR_INVALID, "%s: the option '%s' has no value", binding->name, name);
    tr_pagerank_options *options = &out->options;
    switch (option) {
    case ALPHA: return tr_option_real(binding, at, name, &options->alpha, err);
    case MAX_ITERS:
        return tr_option_integer(binding, at, name, 0, INT64_MAX, &options->most_steps, err);
    case TOLERANCE: return tr_option_real(binding, at, name, &options->tolerance, err);
    case DANGLING: return tr_option_boolean(binding, at, name, &options->shares_dangling, err);
    case BIASING: return tr_option_boolean(binding, at, name, &out->biased, err);
    case MOST:
        return tr_option_integer(binding, at, name, 0, INT64_MAX, &out->most_nodes_and_edges, err);
    default: return TR_OK; /* those about spilling have no effect */
    }
}

static tr_status refuse_shape(const tr_binding *binding, bool biased, tr_error *err) {
    tr_error_set(err, "%s takes {(source, {(dest, weight)}%s)}, not %s", binding->name,
                 biased ? ", bias" : "", tr_type_name(binding->arena, binding->args[0].type));
    tr_error_hint(err,
                  "GROUP the edges BY source, GENERATE group and edges.(dest, weight), and "
                  "GROUP those again; ids are integers or text, all of one kind%s",
                  biased ? "" : "; a third field needs 'node_biasing', 'true'");
    return TR_INVALID;
}

/* Sources and destinations are cast to one type, which is that of the result's nodes. */
static tr_status bind_shape(tr_binding *binding, bool biased, tr_error *err) {
    tr_arena *arena = binding->arena;
    const tr_type *row = tr_row_type(binding, 0), *real = tr_type_of(TR_DOUBLE);
    const tr_type *edges = tr_field_type(row, 1);
    if (row->field_count != 2U + biased || edges->kind != TR_BAG ||
        edges->element->field_count != 2)
        return refuse_shape(binding, biased, err);
    const tr_field *edge = edges->element->fields;
    const tr_type *id = tr_type_merge(arena, row->fields[0].type, edge[0].type);
    if (id && id->kind == TR_ANY) id = tr_type_of(TR_BYTEARRAY);
    if (!id || !tr_has_one_encoding(id)) return refuse_shape(binding, biased, err);
    TR_TRY(tr_expect_number(binding, "a weight", edge[1].type, err));
    if (biased) TR_TRY(tr_expect_number(binding, "a bias", row->fields[2].type, err));
    edges = tr_bag_type(arena, tr_tuple_type(arena, (tr_field[]){{NULL, id}, {NULL, real}}, 2));
    tr_field taken[] = {{NULL, id}, {NULL, edges}, {NULL, real}};
    binding->args[0].type = tr_bag_type(arena, tr_tuple_type(arena, taken, row->field_count));
    tr_give_bag_with(binding, (tr_field[]){{"node", id}, {"rank", tr_type_of(TR_FLOAT)}}, 2);
    return TR_OK;
}

static tr_status bind(tr_binding *binding, tr_error *err) {
    settings *chosen = binding->settings =
        TR_NEW(binding->arena, settings, .most_nodes_and_edges = INT64_MAX,
               .options = {.alpha = 0.85, .tolerance = 1e-16, .most_steps = 150});
    for (size_t at = 0; at < binding->option_count; at += 2)
        TR_TRY(read_option(binding, at, chosen, err));
    if (chosen->options.alpha < 0 || chosen->options.alpha > 1)
        return tr_fail(err, TR_INVALID, "%s: alpha must be from 0 to 1, not %g", binding->name,
                       chosen->options.alpha);
    return bind_shape(binding, chosen->biased, err);
}

typedef struct graph {
    tr_dictionary nodes;
    tr_edge_list edges;
    tr_edge_list biases; /* each as an edge from its node to itself */
} graph;

enum { BATCH = 256 };

/* Ids wait here, since the dictionary numbers many at once much faster. */
typedef struct id_batch {
    tr_buffer encoded;
    size_t count, ends[BATCH];
    bool is_source[BATCH];
    double amounts[BATCH]; /* a source's bias, or an edge's weight */
    uint32_t source;       /* the last one that was numbered */
} id_batch;

static tr_status flush(tr_call *call, graph *all, id_batch *batch) {
    const settings *chosen = call->binding->settings;
    tr_bytes keys[BATCH];
    uint32_t numbers[BATCH];
    size_t count = batch->count;
    if (!count) return TR_OK;
    for (size_t i = 0, start = 0; i < count; start = batch->ends[i++])
        keys[i] = (tr_bytes){batch->encoded.data + start, batch->ends[i] - start};
    TR_TRY(tr_dictionary_add_all(&all->nodes, keys, count, numbers, call->err));
    for (size_t i = 0; i < count; i++) {
        if (batch->is_source[i]) batch->source = numbers[i];
        if (batch->is_source[i] && !chosen->biased) continue;
        TR_TRY(tr_edge_list_add(batch->is_source[i] ? &all->biases : &all->edges, batch->source,
                                numbers[i], batch->amounts[i], call->err));
    }
    batch->count = batch->encoded.size = 0;
    return TR_OK;
}

/* Takes (source, edges [, bias]) with all of its edges, or one (dest, weight). */
static tr_status take(tr_call *call, graph *all, id_batch *batch, tr_value tuple, bool is_source) {
    tr_value id = tr_value_field(tuple, 0), amount = tr_value_field(tuple, is_source ? 2 : 1);
    if (tr_is_null(id)) {
        tr_call_warn(call, "edges from or to a null id were left out");
        return TR_OK;
    }
    if (batch->count == BATCH) TR_TRY(flush(call, all, batch));
    tr_value_encode(&batch->encoded, id);
    batch->ends[batch->count] = batch->encoded.size;
    batch->is_source[batch->count] = is_source;
    batch->amounts[batch->count++] = tr_is_null(amount) ? 0 : amount.real;
    tr_value edges = is_source ? tr_value_field(tuple, 1) : tr_null();
    for (size_t i = 0; i < edges.size; i++) TR_TRY(take(call, all, batch, edges.items[i], false));
    return TR_OK;
}

static tr_status add(tr_call *call, void *all, const tr_value *rows, size_t count) {
    id_batch batch = {.encoded.arena = call->arena};
    for (size_t i = 0; i < count; i++) TR_TRY(take(call, all, &batch, rows[i], true));
    return flush(call, all, &batch);
}

static void release(void *state) {
    graph *all = state;
    tr_dictionary_release(&all->nodes);
    tr_edge_list_release(&all->edges);
    tr_edge_list_release(&all->biases);
}

static tr_status merge(tr_call *call, void *state, void *other) {
    graph *into = state, *from = other;
    if (into->nodes.count < from->nodes.count) {
        graph larger = *from;
        *from = *into;
        *into = larger;
    }
    uint32_t *numbers = tr_arena_alloc(call->arena, from->nodes.count, sizeof *numbers);
    TR_TRY(tr_dictionary_merge(&into->nodes, &from->nodes, numbers, call->err));
    TR_TRY(tr_edge_list_merge(&into->edges, &from->edges, numbers, call->err));
    TR_TRY(tr_edge_list_merge(&into->biases, &from->biases, numbers, call->err));
    release(from);
    return TR_OK;
}

static const double *biases_of(tr_arena *arena, const graph *all) {
    double *biases = TR_NEW_ARRAY(arena, double, all->nodes.count);
    for (size_t i = 0; i < all->biases.count; i++)
        biases[all->biases.sources[i]] += all->biases.weights[i];
    return biases;
}

static tr_status finish(tr_call *call, void *state, tr_value *out) {
    const settings *chosen = call->binding->settings;
    const graph *all = state;
    const tr_edge_list *edges = &all->edges;
    uint32_t count = all->nodes.count;
    *out = tr_null();
    if (count + edges->count > (uint64_t)chosen->most_nodes_and_edges) return TR_OK;
    tr_pagerank_options options = chosen->options;
    options.threads = call->threads ? call->threads : tr_core_count();
    if (chosen->biased) options.biases = biases_of(call->arena, all);
    double *ranks = tr_arena_alloc(call->arena, count, sizeof *ranks);
    tr_graph plain = {count, edges->count, edges->sources, edges->targets, edges->weights};
    TR_TRY(tr_pagerank(&plain, &options, ranks, call->err));
    tr_value *rows = tr_decode_keys(call->arena, &all->nodes);
    tr_value *fields = tr_new_values(call->arena, 2 * (size_t)count);
    for (uint32_t i = 0; i < count; i++, fields += 2) {
        fields[0] = rows[i];
        fields[1] = tr_float((float)ranks[i]);
        rows[i] = tr_tuple(fields, 2);
    }
    *out = tr_bag(rows, count);
    return TR_OK;
}

static const tr_aggregate aggregate = {sizeof(graph), add, merge, finish, release};

static const tr_function rows[] = {
    {.names = {"datafu.pig.linkanalysis.PageRank", TR_JAR "PageRank"},
     .summary = "The PageRank of every node, from tuples of (source, {(dest, weight)} [, bias]). "
                "Ids may be integers or text.",
     .options = "['option', 'value', ...]: alpha (0.85), max_iters (150), tolerance (1e-16), "
                "dangling_nodes (false), node_biasing (false), max_nodes_and_edges",
     .signatures = {"(nodes:bag) -> {(node:int, rank:float)}"},
     .example = {"'alpha', '0.5'", "F({('a', {('b', 1.0)})})", "{(a,0.25),(b,0.375)}"},
     .bind = bind,
     .aggregate = &aggregate},
};

const tr_family tr_pagerank_family = {"DataFu: link analysis", rows, TR_COUNT(rows)};
