/* The built-in functions of text. */
#include "kernels/pmml/expressions/text.h"

#include "base/regex_replace.h"
#include "base/utf8.h"
#include "kernels/pmml/expressions/builtin.h"

typedef struct text_step {
    pmml_text_function *function;
    char config[];
} text_step;

/* A column seldom holds many distinct strings, so the latest results are kept. */
static void map_texts(const pmml_block *block) {
    enum { KEPT = 64 };
    const text_step *step = block->config;
    double keys[KEPT], results[KEPT];
    pmml_fill(keys, KEPT, NAN);
    for (size_t row = 0; row < block->rows; row++) {
        double value = block->out[0][row] = block->in[0][row];
        if (isnan(value)) continue;
        size_t at = (size_t)value % KEPT;
        if (keys[at] != value) {
            tr_text text = tr_utf8_repair(block->work->arena, pmml_string(block->work, value));
            keys[at] = value;
            results[at] = step->function(block->work, step->config, text);
        }
        block->out[0][row] = results[at];
    }
}

pmml_value pmml_map_text(pmml_loader *loader, pmml_text_function *function, const void *config,
                         size_t config_size, pmml_value text, pmml_type type) {
    text_step *step = tr_arena_alloc(loader->scratch, 1, sizeof *step + config_size);
    step->function = function;
    if (config_size) memcpy(step->config, config, config_size);
    text = pmml_cast(loader, text, PMML_STRING);
    return pmml_map(
        loader, (pmml_call){map_texts, step, sizeof *step + config_size, &text, 1, .type = type});
}

static pmml_value call_kernel(pmml_loader *loader, const pmml_application *call) {
    return pmml_map(loader, (pmml_call){call->function->kernel, .inputs = call->args,
                                        .input_count = call->count, .type = PMML_STRING});
}

static double to_lower(pmml_workspace *work, const void *config, tr_text text) {
    (void)config;
    return pmml_intern(work, tr_change_case(work->arena, text, false));
}

static double to_upper(pmml_workspace *work, const void *config, tr_text text) {
    (void)config;
    return pmml_intern(work, tr_change_case(work->arena, text, true));
}

static double trim(pmml_workspace *work, const void *config, tr_text text) {
    (void)config;
    return pmml_intern(work, tr_trimmed(text));
}

static double length(pmml_workspace *work, const void *config, tr_text text) {
    (void)work, (void)config;
    size_t count = 0;
    for (size_t at = 0; at < text.size; at = pmml_next_character(text, at)) count++;
    return (double)count;
}

pmml_value pmml_lowercase(pmml_loader *loader, pmml_value text) {
    return pmml_map_text(loader, to_lower, NULL, 0, text, PMML_STRING);
}

static pmml_value unary(pmml_loader *loader, const pmml_application *call) {
    return pmml_map_text(loader, call->function->of_text, NULL, 0, call->args[0],
                         call->function->type);
}

static size_t skip_characters(tr_text text, size_t at, double count) {
    for (size_t done = 0; (double)done < count && at < text.size; done++)
        at = pmml_next_character(text, at);
    return at;
}

static void cut(const pmml_block *block) {
    for (size_t row = 0; row < block->rows; row++) {
        double position = block->in[1][row], count = block->in[2][row];
        block->out[0][row] = NAN;
        if (pmml_any_missing(block, row) || position < 1 || count < 0) continue;
        tr_text text = pmml_string(block->work, block->in[0][row]);
        size_t start = skip_characters(text, 0, position - 1);
        tr_text part = {text.data + start, skip_characters(text, start, count) - start};
        block->out[0][row] = pmml_intern(block->work, part);
    }
}

static pmml_value substring(pmml_loader *loader, const pmml_application *call) {
    call->args[0] = pmml_cast(loader, call->args[0], PMML_STRING);
    for (size_t i = 1; i < call->count; i++) call->args[i] = pmml_numeric(loader, call->args[i]);
    return call_kernel(loader, call);
}

enum { LONGEST_TEXT = 1 << 24 }; /* repeated doubling must not exhaust memory */

static void join(const pmml_block *block) {
    tr_buffer joined = {.arena = block->work->arena};
    for (size_t row = 0; row < block->rows; row++, joined.size = 0) {
        block->out[0][row] = NAN;
        if (pmml_any_missing(block, row)) continue;
        for (size_t i = 0; i < block->in_count && joined.size <= LONGEST_TEXT; i++) {
            tr_text part = pmml_string(block->work, block->in[i][row]);
            tr_buffer_add(&joined, part.data, part.size);
        }
        if (joined.size <= LONGEST_TEXT)
            block->out[0][row] = pmml_intern(block->work, tr_buffer_text(&joined));
    }
}

static pmml_value concat(pmml_loader *loader, const pmml_application *call) {
    for (size_t i = 0; i < call->count; i++)
        call->args[i] = pmml_cast(loader, call->args[i], PMML_STRING);
    return call_kernel(loader, call);
}

static double find_match(pmml_workspace *work, const void *config, tr_text text) {
    bool found;
    tr_matcher *matcher = work->matchers[*(const size_t *)config];
    tr_status status = tr_matcher_first(matcher, text, &found, NULL);
    return pmml_search_ended(work, status) ? (double)found : NAN;
}

static size_t pattern_of(pmml_loader *loader, const pmml_application *call) {
    return pmml_regex(loader, call->element, tr_text_of(pmml_constant_text(loader, call, 1)));
}

static pmml_value matches(pmml_loader *loader, const pmml_application *call) {
    size_t regex = pattern_of(loader, call);
    return pmml_map_text(loader, find_match, &regex, sizeof regex, call->args[0], PMML_BOOLEAN);
}

bool pmml_substitute(pmml_workspace *work, const pmml_substitution *rule, tr_text *text) {
    tr_matcher *matcher = work->matchers[rule->regex];
    bool found, well_formed;
    if (!pmml_search_ended(work, tr_matcher_first(matcher, *text, &found, NULL))) return false;
    if (!found) return true;
    tr_buffer out = {.arena = work->arena};
    tr_status status = tr_replace_matches(work->regexes[rule->regex], matcher, *text,
                                          rule->replacement, &out, &well_formed, NULL);
    *text = tr_buffer_text(&out);
    return pmml_search_ended(work, status) && well_formed && text->size <= LONGEST_TEXT;
}

static double replace_matches(pmml_workspace *work, const void *config, tr_text text) {
    return pmml_substitute(work, config, &text) ? pmml_intern(work, text) : NAN;
}

static pmml_value replace(pmml_loader *loader, const pmml_application *call) {
    pmml_substitution rule = {pattern_of(loader, call),
                              tr_text_of(pmml_constant_text(loader, call, 2))};
    if (!call->args[2].slot) call->args[2] = call->args[1]; /* an empty Constant is no text here */
    return pmml_map_text(loader, replace_matches, &rule, sizeof rule, call->args[0], PMML_STRING);
}

typedef struct number_format {
    bool whole;
    char pattern[]; /* printf's, with exactly one conversion: of a long long or of a double */
} number_format;

static void format_numbers(const pmml_block *block) {
    const number_format *format = block->config;
    tr_buffer out = {.arena = block->work->arena};
    for (size_t row = 0; row < block->rows; row++, out.size = 0) {
        double number = block->in[0][row];
        block->out[0][row] = NAN;
        if (isnan(number) || (format->whole && fabs(number) >= 0x1p63)) continue;
        if (format->whole) tr_buffer_printf(&out, format->pattern, (long long)number);
        else tr_buffer_printf(&out, format->pattern, number);
        block->out[0][row] = pmml_intern(block->work, tr_buffer_text(&out));
    }
}

/* The next conversion's percent sign, or NULL. */
static const char *next_conversion(const char *pattern) {
    while ((pattern = strchr(pattern, '%')) && pattern[1] == '%') pattern += 2;
    return pattern;
}

/* The letter of the pattern's one conversion; NULL unless it is safe to give to printf. */
static const char *conversion_letter(const char *pattern) {
    const char *at = next_conversion(pattern);
    if (!at) return NULL;
    at += 1 + strspn(at + 1, "-+ #0");
    size_t width = strspn(at, "0123456789"), precision = 0;
    at += width;
    if (*at == '.') at += 1 + (precision = strspn(at + 1, "0123456789"));
    bool safe = width < 4 && precision < 4 && *at && strchr("dioxXeEfgG", *at);
    return safe && !next_conversion(at) ? at : NULL;
}

static pmml_value format_number(pmml_loader *loader, const pmml_application *call) {
    const char *pattern = pmml_constant_text(loader, call, 1), *letter = conversion_letter(pattern);
    if (!letter)
        pmml_unsupported(loader, call->element,
                         "formatNumber needs one conversion, such as %%d or %%.2f, not '%s'",
                         pattern);
    bool whole = strchr("dioxX", *letter);
    tr_buffer format = {.arena = loader->scratch};
    tr_buffer_add(&format, &(number_format){whole}, sizeof(number_format));
    tr_buffer_printf(&format, "%.*s%s%s", (int)(letter - pattern), pattern, whole ? "ll" : "",
                     letter);
    tr_buffer_put(&format, '\0');
    pmml_value number = pmml_numeric(loader, call->args[0]);
    return pmml_map(loader, (pmml_call){format_numbers, format.data, format.size, &number, 1,
                                        .type = PMML_STRING});
}

const pmml_builtin pmml_text_functions[] = {
    {"lowercase", 1, 1, unary, .of_text = to_lower, .type = PMML_STRING},
    {"uppercase", 1, 1, unary, .of_text = to_upper, .type = PMML_STRING},
    {"trimBlanks", 1, 1, unary, .of_text = trim, .type = PMML_STRING},
    {"stringLength", 1, 1, unary, .of_text = length, .type = PMML_INTEGER},
    {"substring", 3, 3, substring, .kernel = cut, .partial = true},
    {"concat", 1, PMML_ANY_COUNT, concat, .kernel = join, .partial = true},
    {"matches", 2, 2, matches, .partial = true},
    {"replace", 3, 3, replace, .partial = true},
    {"formatNumber", 2, 2, format_number, .partial = true},
    {0},
};
