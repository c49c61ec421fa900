/* AssociationModel. A basket is the items of one row, or of all rows of one group. */
#include "base/buffer.h"
#include "kernels/pmml/model.h"
#include "kernels/pmml/program/groups.h"

#include <stdlib.h>

typedef TR_LIST(size_t) itemset;

typedef struct rule {
    const pmml_xml *element; /* at load */
    const itemset *antecedent, *consequent;
    double order;  /* by which rules are ranked, the smallest first */
    double answer; /* the feature that is asked for */
} rule;

typedef enum algorithm { RECOMMENDATION, EXCLUSIVE_RECOMMENDATION, RULE_ASSOCIATION } algorithm;

typedef struct query {
    const rule *rules;
    size_t rule_count, item_count;
    algorithm algorithm;
    bool as_list;
    size_t rank; /* of the one rule wanted, or the most in the list; 0 for all */
} query;

/* An item is in the basket if its mark is the basket's. */
static bool holds_all(const size_t *marks, size_t mark, const itemset *items) {
    TR_EACH (item, *items)
        if (marks[*item] != mark) return false;
    return true;
}

static double answer_basket(const pmml_block *block, const size_t *marks, size_t mark,
                            tr_buffer *list) {
    const query *asked = block->config;
    size_t found = 0;
    list->size = 0;
    for (const rule *at = asked->rules; at < asked->rules + asked->rule_count; at++) {
        if (!holds_all(marks, mark, at->antecedent)) continue;
        if (asked->algorithm != RECOMMENDATION &&
            holds_all(marks, mark, at->consequent) != (asked->algorithm == RULE_ASSOCIATION))
            continue;
        if (asked->as_list) {
            tr_text text =
                isnan(at->answer) ? tr_text_of("") : pmml_string(block->work, at->answer);
            tr_buffer_printf(list, "%s%.*s", found ? ", " : "[", TR_TEXT_ARGS(text));
        }
        if (++found != asked->rank) continue;
        if (!asked->as_list) return at->answer;
        break;
    }
    if (!asked->as_list) return NAN;
    tr_buffer_puts(list, found ? "]" : "[]");
    return pmml_intern(block->work, tr_buffer_text(list));
}

/* The inputs are the group and then, for each field, the position of its item. */
static void match_rules(const pmml_block *block) {
    tr_arena *arena = block->work->arena;
    pmml_groups groups = pmml_group_rows(block, block->in[0]);
    size_t *marks = TR_NEW_ARRAY(arena, size_t, ((const query *)block->config)->item_count);
    tr_buffer list = {.arena = arena};
    for (size_t first = 0; first < block->rows; first++) {
        if (groups.follows[first]) continue;
        size_t row = first;
        do {
            for (size_t i = 1; i < block->in_count; i++)
                if (!isnan(block->in[i][row])) marks[(size_t)block->in[i][row]] = first + 1;
        } while ((row = groups.next[row]));
        pmml_fill_group(groups, first, block->out[0],
                        answer_basket(block, marks, first + 1, &list));
    }
}

typedef struct catalog {
    pmml_elements items;
    pmml_names itemsets;
    TR_LIST(rule) rules;
    pmml_values inputs;
} catalog;

static const char *item_name(pmml_loader *loader, const pmml_xml *item) {
    const char *shown = pmml_attribute(item, "mappedValue");
    return shown ? shown : pmml_required(loader, item, "value");
}

static const char *itemset_text(pmml_loader *loader, const catalog *model, const itemset *items) {
    tr_buffer text = {.arena = loader->scratch};
    TR_EACH (item, *items)
        tr_buffer_printf(&text, "%s%s", item == items->items ? "" : ",",
                         item_name(loader, model->items.items[*item]));
    return tr_buffer_string(&text);
}

#define MEASURES "confidence support lift leverage affinity"
enum { CONSEQUENT, ANTECEDENT, RULE, RULE_ID, FIRST_MEASURE };

static const char *feature_text(pmml_loader *loader, const catalog *model, const rule *one,
                                int feature) {
    static const char *const measures[] = {"confidence", "support", "lift", "leverage", "affinity"};
    const char *id = pmml_attribute(one->element, "id");
    switch (feature) {
    case CONSEQUENT: return itemset_text(loader, model, one->consequent);
    case ANTECEDENT: return itemset_text(loader, model, one->antecedent);
    case RULE:
        return tr_arena_printf(loader->scratch, "{%s}->{%s}",
                               itemset_text(loader, model, one->antecedent),
                               itemset_text(loader, model, one->consequent));
    case RULE_ID:
        return id ? id : tr_arena_printf(loader->scratch, "%td", one - model->rules.items + 1);
    default: return pmml_attribute(one->element, measures[feature - FIRST_MEASURE]);
    }
}

static int feature_asked(pmml_loader *loader, const pmml_request *request) {
    if (request->feature == PMML_ENTITY_ID) return RULE_ID;
    if (request->feature == PMML_PROBABILITY) return FIRST_MEASURE;
    if (request->feature <= PMML_DISPLAY_VALUE) return CONSEQUENT;
    bool is_general = strcmp(pmml_attribute(request->field, "feature"), "ruleValue") == 0;
    return pmml_choice(loader, request->field, is_general ? "ruleFeature" : "feature",
                       "consequent antecedent rule ruleId " MEASURES, CONSEQUENT);
}

static int compare_rules(const void *first, const void *second) {
    const rule *a = first, *b = second;
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
    return (a->element > b->element) - (a->element < b->element);
}

static bool answer(pmml_loader *loader, const pmml_prediction *prediction,
                   const pmml_request *request, pmml_value *out) {
    const catalog *model = prediction->details;
    const pmml_xml *field = request->field;
    int feature = feature_asked(loader, request),
        basis = pmml_choice(loader, field, "rankBasis", MEASURES, 0);
    rule *rules =
        tr_arena_copy(loader->keep, model->rules.items, model->rules.count * sizeof *rules);
    query asked = {rules,
                   model->rules.count,
                   model->items.count,
                   pmml_choice(loader, field, "algorithm",
                               "recommendation exclusiveRecommendation ruleAssociation",
                               EXCLUSIVE_RECOMMENDATION),
                   !request->rank || pmml_flag_or(loader, field, "isMultiValued", false),
                   request->rank};
    pmml_type type = feature >= FIRST_MEASURE && !asked.as_list ? PMML_DOUBLE : PMML_STRING;
    pmml_spend(loader, field, model->rules.count);
    for (size_t i = 0; i < model->rules.count; i++) {
        const char *text = feature_text(loader, model, &model->rules.items[i], feature);
        const char *rank =
            feature_text(loader, model, &model->rules.items[i], FIRST_MEASURE + basis);
        if (!rank)
            pmml_refuse(loader, rules[i].element,
                        "this rule lacks the figure that rankBasis names");
        rules[i].answer =
            text ? pmml_literal(loader, rules[i].element, tr_text_of(text), type) : NAN;
        rules[i].order =
            -request->order * pmml_literal(loader, rules[i].element, tr_text_of(rank), PMML_DOUBLE);
    }
    qsort(rules, model->rules.count, sizeof *rules, compare_rules);
    *out = pmml_emit(loader,
                     (pmml_call){match_rules, &asked, sizeof asked, model->inputs.items,
                                 model->inputs.count, .type = type},
                     1);
    return true;
}

static void *find_by_id(pmml_loader *loader, const pmml_names *names, const pmml_xml *element,
                        const char *attribute) {
    const char *id = pmml_required(loader, element, attribute);
    void *found = pmml_names_get(names, tr_text_of(id));
    if (!found) pmml_refuse(loader, element, "%s=\"%s\" names nothing", attribute, id);
    return found;
}

static void read_rules(pmml_loader *loader, const pmml_xml *element, catalog *model) {
    pmml_names items = {0};
    model->items = pmml_children(loader, element, "Item");
    TR_EACH (item, model->items)
        pmml_names_put(loader->scratch, &items, tr_text_of(pmml_required(loader, *item, "id")),
                       item);
    PMML_EACH (set, element, "Itemset") {
        itemset *members = TR_NEW_ARRAY(loader->keep, itemset, 1);
        PMML_EACH (reference, set, NULL) {
            const pmml_xml **item = find_by_id(loader, &items, reference, "itemRef");
            TR_PUSH(loader->keep, members, (size_t)(item - model->items.items));
        }
        pmml_names_put(loader->scratch, &model->itemsets,
                       tr_text_of(pmml_required(loader, set, "id")), members);
    }
    PMML_EACH (one, element, "AssociationRule")
        TR_PUSH(loader->scratch, &model->rules,
                (rule){one, find_by_id(loader, &model->itemsets, one, "antecedent"),
                       .consequent = find_by_id(loader, &model->itemsets, one, "consequent")});
}

static void add_spelling(pmml_loader *loader, pmml_cases *items, pmml_type type, const char *text,
                         size_t position) {
    double key =
        type == PMML_STRING ? pmml_text_value(loader, text) : pmml_parse(tr_text_of(text), type);
    if (!isnan(key)) pmml_case(loader, items, key, (double)position);
}

/* An item is a field's value, FIELD=VALUE, or the name of a field that is true. */
static pmml_value item_in(pmml_loader *loader, const catalog *model, const pmml_xml *mining_field,
                          bool is_only_field) {
    static const char *const truths[] = {"T", "true", "TRUE", "True", "1"};
    const char *name = pmml_attribute(mining_field, "name");
    pmml_value field = pmml_field(loader, mining_field, "name");
    pmml_cases items = {.if_other = NAN, .if_missing = NAN};
    size_t length = strlen(name);
    pmml_spend(loader, mining_field, model->items.count / 16);
    for (size_t i = 0; i < model->items.count; i++) {
        const pmml_xml *item = model->items.items[i];
        const char *value = pmml_required(loader, item, "value"),
                   *owner = pmml_attribute(item, "field");
        const char *category = pmml_attribute(item, "category");
        if (owner && strcmp(owner, name) != 0) continue;
        if (owner && category) add_spelling(loader, &items, field.type, category, i);
        else if (strncmp(value, name, length) == 0 && value[length] == '=')
            add_spelling(loader, &items, field.type, value + length + 1, i);
        else if (!is_only_field && strcmp(value, name) == 0)
            for (size_t k = 0; k < TR_COUNT(truths); k++)
                add_spelling(loader, &items, field.type, truths[k], i);
        else if (owner || is_only_field || field.type == PMML_STRING)
            add_spelling(loader, &items, field.type, value, i);
    }
    return pmml_recode(loader, field, &items, PMML_INTEGER);
}

void pmml_association_model(pmml_loader *loader, pmml_model *model) {
    catalog *details = TR_NEW_ARRAY(loader->scratch, catalog, 1);
    read_rules(loader, model->element, details);
    const pmml_xml *schema = pmml_child(model->element, "MiningSchema");
    pmml_elements active = {0};
    TR_PUSH(loader->scratch, &details->inputs, (pmml_value){0});
    PMML_EACH (field, schema, NULL) {
        pmml_usage usage = pmml_usage_of(loader, field);
        if (usage == PMML_ACTIVE) TR_PUSH(loader->scratch, &active, field);
        if (usage != PMML_GROUP) continue;
        if (details->inputs.items[0].slot)
            pmml_unsupported(loader, field, "a second group field is not supported");
        details->inputs.items[0] = pmml_field(loader, field, "name");
        loader->model->info.reads_other_rows = true;
    }
    TR_EACH (field, active)
        TR_PUSH(loader->scratch, &details->inputs,
                item_in(loader, details, *field, active.count == 1));
    pmml_prediction *prediction =
        pmml_predict(loader, model, model->targets.items, PMML_ASSOCIATION);
    prediction->answer = answer;
    prediction->details = details;
    answer(loader, prediction,
           &(pmml_request){model->element, .rank = 1, .order = PMML_LARGEST_FIRST},
           &prediction->value);
}
