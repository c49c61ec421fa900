/* TextIndex: how often a term occurs in a text. Normalising and splitting the text are steps of
 * their own, which all of a model's terms share. A list of words is held as a string whose bytes
 * are the words' numbers. */
#include "base/buffer.h"
#include "kernels/pmml/expressions/expression.h"
#include "kernels/pmml/expressions/text.h"
#include "kernels/pmml/xml/arrays.h"

#include <stdlib.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

enum { MOST_ROUNDS = 100 };

typedef struct normalization {
    TR_LIST(pmml_substitution) rules;
    size_t rounds;
} normalization;

static double normalize(pmml_workspace *work, const void *config, tr_text text) {
    const normalization *table = config;
    for (size_t round = 0; round < table->rounds; round++) {
        tr_text before = text;
        TR_EACH (rule, table->rules)
            if (!pmml_substitute(work, rule, &text)) return NAN;
        if (table->rounds == 1 || tr_text_equal(before, text)) return pmml_intern(work, text);
    }
    return NAN;
}

static const pmml_xml **column_for(pmml_loader *loader, const pmml_xml *element,
                                   const char *attribute, const char *fallback) {
    const char *name = pmml_attribute(element, attribute);
    return pmml_table_column(loader, pmml_child(element, "InlineTable"), name ? name : fallback);
}

static bool inherited_flag(pmml_loader *loader, const pmml_xml *index, const pmml_xml *element,
                           const char *name, bool fallback) {
    return pmml_flag_or(loader, element, name, pmml_flag_or(loader, index, name, fallback));
}

/* The pattern for a row that is no regular expression: whole words, unless tokenize is false. */
static const char *literal_pattern(pmml_loader *loader, const pmml_xml *index,
                                   const pmml_xml *element, const char *literal) {
    size_t distance = pmml_size_or(loader, index, "maxLevenshteinDistance", 0);
    if (pmml_size_or(loader, element, "maxLevenshteinDistance", distance))
        pmml_unsupported(loader, element, "maxLevenshteinDistance is not supported in %s",
                         pmml_name(element));
    bool words = inherited_flag(loader, index, element, "tokenize", true);
    return tr_arena_printf(loader->scratch, "%s\\Q%s\\E%s", words ? "(?<![\\p{L}\\p{N}_])" : "",
                           literal, words ? "(?![\\p{L}\\p{N}_])" : "");
}

static const normalization *read_normalization(pmml_loader *loader, const pmml_xml *index,
                                               const pmml_xml *element) {
    normalization *table = pmml_recall(loader, PMML_MEMO_ELEMENT, &element, sizeof element);
    if (table) return table;
    table = TR_NEW(loader->scratch, normalization,
                   .rounds = pmml_flag_or(loader, element, "recursive", false) ? MOST_ROUNDS : 1);
    const pmml_xml **from = column_for(loader, element, "inField", "string");
    const pmml_xml **to = column_for(loader, element, "outField", "stem");
    const pmml_xml **is_regex = column_for(loader, element, "regexField", "regex");
    bool exact = inherited_flag(loader, index, element, "isCaseSensitive", false);
    for (size_t i = 0, rows = pmml_count(pmml_child(element, "InlineTable"), "row"); i < rows;
         i++) {
        if (!from[i] || !to[i]) pmml_refuse(loader, element, "row %zu lacks a column", i + 1);
        const char *pattern = pmml_content(from[i]);
        if (!is_regex[i] || pmml_parse(tr_text_of(pmml_content(is_regex[i])), PMML_BOOLEAN) != 1)
            pattern = literal_pattern(loader, index, element, pattern);
        if (!exact) pattern = tr_arena_printf(loader->scratch, "(?iu)%s", pattern);
        pmml_substitution rule = {pmml_regex(loader, from[i], tr_text_of(pattern)),
                                  tr_text_of(pmml_keep_string(loader, pmml_content(to[i])))};
        TR_PUSH(loader->keep, &table->rules, rule);
    }
    pmml_remember(loader, PMML_MEMO_ELEMENT, &element, sizeof element, table);
    return table;
}

static void add_word(pmml_workspace *work, tr_buffer *words, tr_text word) {
    if (word.size) tr_buffer_add(words, &(uint32_t){pmml_intern(work, word)}, sizeof(uint32_t));
}

static tr_text strip_punctuation(const char *from, const char *to) {
    size_t start = 0, end = 0;
    for (size_t at = 0, before = 0; from + at < to; before = at) {
        UChar32 character;
        U8_NEXT_UNSAFE(from, at, character);
        if (u_ispunct(character)) continue;
        if (!end) start = before;
        end = at;
    }
    return (tr_text){from + start, end - start};
}

typedef struct tokenizer {
    size_t regex;
    size_t finds_words; /* and not what separates them */
} tokenizer;

static double split_words(pmml_workspace *work, const void *config, tr_text text) {
    const tokenizer *rule = config;
    tr_matcher *matcher = work->matchers[rule->regex];
    tr_buffer words = {.arena = work->arena};
    const char *rest = text.data;
    bool found;
    tr_status status = tr_matcher_first(matcher, text, &found, NULL);
    for (; status == TR_OK && found; status = tr_matcher_next(matcher, &found, NULL)) {
        tr_text match = tr_matcher_group(matcher, 0);
        add_word(work, &words, rule->finds_words ? match : strip_punctuation(rest, match.data));
        rest = match.data + match.size;
    }
    if (!rule->finds_words) add_word(work, &words, strip_punctuation(rest, text.data + text.size));
    return pmml_search_ended(work, status) ? pmml_intern(work, tr_buffer_text(&words)) : NAN;
}

static pmml_value words_of(pmml_loader *loader, const pmml_xml *index, pmml_value text) {
    const char *word = pmml_attribute(index, "wordRE");
    const char *separator = pmml_attribute(index, "wordSeparatorCharacterRE");
    if (!pmml_flag_or(loader, index, "tokenize", true)) word = "(?s).";
    const char *pattern = word ? word : separator ? separator : "\\s+";
    tokenizer rule = {pmml_regex(loader, index, tr_text_of(pattern)), word != NULL};
    if (!pmml_flag_or(loader, index, "isCaseSensitive", false)) text = pmml_lowercase(loader, text);
    return pmml_map_text(loader, split_words, &rule, sizeof rule, text, PMML_STRING);
}

typedef struct words {
    const uint32_t *items;
    size_t count;
} words;

/* Strings are copied into an arena, and so are aligned. */
static words words_at(const pmml_block *block, size_t input, size_t row) {
    tr_text bytes = pmml_string(block->work, block->in[input][row]);
    return (words){(const void *)bytes.data, bytes.size / sizeof(uint32_t)};
}

static size_t edit_distance(tr_text a, tr_text b, size_t *costs) {
    size_t length = 0;
    costs[0] = 0;
    for (size_t j = 0; j < b.size; j = pmml_next_character(b, j), length++)
        costs[length + 1] = length + 1;
    for (size_t i = 0, i_end; i < a.size; i = i_end) {
        i_end = pmml_next_character(a, i);
        size_t diagonal = costs[0]++;
        for (size_t j = 0, j_end, k = 1; j < b.size; j = j_end, k++) {
            j_end = pmml_next_character(b, j);
            tr_text x = {a.data + i, i_end - i}, y = {b.data + j, j_end - j};
            size_t changed = diagonal + !tr_text_equal(x, y);
            size_t shifted = (costs[k] < costs[k - 1] ? costs[k] : costs[k - 1]) + 1;
            diagonal = costs[k];
            costs[k] = changed < shifted ? changed : shifted;
        }
    }
    return costs[length];
}

typedef enum weighting { FREQUENCY, BINARY, LOGARITHMIC, AUGMENTED } weighting;

typedef struct search {
    uint32_t most_edits, best_hits_only;
    weighting weighting;
} search;

static size_t count_exactly(words text, words term) {
    size_t hits = 0;
    for (size_t at = 0; at + term.count <= text.count; at++)
        hits += text.items[at] == term.items[0] &&
                memcmp(text.items + at, term.items, term.count * sizeof *term.items) == 0;
    return hits;
}

static size_t count_nearly(const pmml_block *block, words text, words term, tr_buffer *room) {
    const search *rules = block->config;
    size_t hits = 0, best = rules->most_edits;
    for (size_t at = 0; at + term.count <= text.count; at++) {
        size_t edits = 0;
        for (size_t i = 0; i < term.count && edits <= best; i++) {
            tr_text wanted = pmml_string(block->work, term.items[i]);
            void *costs = tr_buffer_room(room, (wanted.size + 1) * sizeof(size_t));
            edits += edit_distance(pmml_string(block->work, text.items[at + i]), wanted, costs);
        }
        if (rules->best_hits_only && edits < best) best = edits, hits = 0;
        hits += edits <= best;
    }
    return hits;
}

static int compare_words(const void *a, const void *b) { return memcmp(a, b, sizeof(uint32_t)); }

static size_t highest_frequency(words text, tr_buffer *room) {
    size_t size = text.count * sizeof(uint32_t), highest = 1;
    uint32_t *sorted = memcpy(tr_buffer_room(room, size), text.items, size);
    qsort(sorted, text.count, sizeof *sorted, compare_words);
    for (size_t i = 0; i + highest < text.count;)
        if (sorted[i] == sorted[i + highest]) highest++;
        else i++;
    return highest;
}

static double weigh(weighting kind, double hits, words text, tr_buffer *room) {
    if (hits == 0 || kind == FREQUENCY) return hits;
    if (kind == AUGMENTED) return (1 + hits / (double)highest_frequency(text, room)) / 2;
    return kind == BINARY ? 1 : log10(1 + hits);
}

static void count_term(const pmml_block *block) {
    const search *rules = block->config;
    tr_buffer room = {.arena = block->work->arena};
    for (size_t row = 0; row < block->rows; row++) {
        block->out[0][row] = NAN;
        if (pmml_any_missing(block, row)) continue;
        words text = words_at(block, 0, row), term = words_at(block, 1, row);
        size_t hits = !term.count         ? 0
                      : rules->most_edits ? count_nearly(block, text, term, &room)
                                          : count_exactly(text, term);
        block->out[0][row] = weigh(rules->weighting, (double)hits, text, &room);
    }
}

pmml_value pmml_text_index(pmml_loader *loader, const pmml_xml *element) {
    search rules = {(uint32_t)pmml_size_or(loader, element, "maxLevenshteinDistance", 0),
                    (uint32_t)pmml_choice(loader, element, "countHits", "allHits bestHits", 0),
                    pmml_choice(loader, element, "localTermWeights",
                                "termFrequency binary logarithmic augmentedNormalizedTermFrequency",
                                FREQUENCY)};
    if ((rules.most_edits || rules.weighting == AUGMENTED) &&
        !pmml_flag_or(loader, element, "tokenize", true))
        pmml_unsupported(loader, element, "this TextIndex needs words, but has tokenize=\"false\"");
    pmml_value given = pmml_field(loader, element, "textField"), text = given;
    PMML_EACH (child, element, "TextIndexNormalization")
        text = pmml_map_text(loader, normalize, read_normalization(loader, element, child),
                             sizeof(normalization), text, PMML_STRING);
    text = pmml_invalid_if_lost(loader, words_of(loader, element, text), &given, 1,
                                "cannot be worked out, since a pattern fails on the text");
    pmml_value term = pmml_expression_in(loader, element, PMML_STRING);
    pmml_value inputs[] = {text, words_of(loader, element, term)};
    pmml_type type = rules.weighting <= BINARY ? PMML_INTEGER : PMML_DOUBLE;
    return pmml_map(loader, (pmml_call){count_term, &rules, sizeof rules, inputs, 2, .type = type});
}
