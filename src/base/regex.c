#include "base/regex.h"

#include "base/memory.h"
#include "base/regex_syntax.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* The stack is address space: only what a match touches becomes memory. */
enum { FIRST_STACK = 32 << 10, LARGEST_STACK = 256 << 20, MOST_STEPS = 500000000 };

struct tr_regex {
    pcre2_general_context *memory;
    pcre2_code *code;
    bool jitted;
};

struct tr_matcher {
    const tr_regex *regex;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    pcre2_jit_stack *stack;
    const size_t *offsets;
    tr_text text;
};

static void *allocate(size_t size, void *unused) {
    (void)unused;
    return tr_alloc(1, size);
}

static void release(void *block, void *unused) {
    (void)unused;
    tr_free(block);
}

typedef struct compilation {
    tr_arena arena;
    tr_text pattern;
    tr_regex_mode mode;
    tr_regex *regex;
} compilation;

static tr_status describe_failure(int code, tr_error *err) {
    if (code == PCRE2_ERROR_HEAP_FAILED) return tr_no_memory(err);
    if (code == PCRE2_ERROR_LOOKBEHIND_NOT_FIXED_LENGTH) {
        tr_error_set(err, "a look-behind that is unbounded, or that captures and varies in length, "
                          "is not supported");
        tr_error_hint(err,
                      "bound each repetition in it, as in a{1,9}, and write its groups as (?:...)");
        return TR_UNSUPPORTED;
    }
    PCRE2_UCHAR message[160];
    pcre2_get_error_message(code, message, sizeof message);
    return tr_fail(err, TR_INVALID, "%s", (const char *)message);
}

static tr_status compile(void *context, tr_error *err) {
    compilation *job = context;
    tr_regex *regex = job->regex;
    tr_buffer source = {.arena = &job->arena};
    TR_TRY(tr_regex_translate(job->pattern, &source, err));
    const char *translated = tr_buffer_string(&source);

    regex->memory = pcre2_general_context_create(allocate, release, NULL);
    pcre2_compile_context *settings =
        regex->memory ? pcre2_compile_context_create(regex->memory) : NULL;
    if (!settings) return tr_no_memory(err);
    uint32_t anchors = job->mode == TR_REGEX_WHOLE ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0;
    int code;
    size_t offset;
    regex->code = pcre2_compile((PCRE2_SPTR)translated, source.size, PCRE2_UTF | anchors, &code,
                                &offset, settings);
    pcre2_compile_context_free(settings);
    if (!regex->code) return describe_failure(code, err);
    regex->jitted = pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE) == 0;
    return TR_OK;
}

tr_status tr_regex_compile(tr_text pattern, tr_regex_mode mode, tr_regex **out, tr_error *err) {
    compilation job = {.pattern = pattern.size ? pattern : tr_text_of(""), .mode = mode};
    job.regex = tr_alloc_zeroed(1, sizeof *job.regex);
    if (!job.regex) return tr_no_memory(err);
    tr_status status = tr_arena_guard(&job.arena, compile, &job, err);
    tr_arena_release(&job.arena);
    if (status == TR_INVALID)
        tr_error_prefix(err, "the regular expression '%.*s' is not valid: ",
                        pattern.size < 200 ? (int)pattern.size : 200, job.pattern.data);
    if (status == TR_OK) *out = job.regex;
    else tr_regex_free(job.regex);
    return status;
}

void tr_regex_free(tr_regex *regex) {
    if (!regex) return;
    pcre2_code_free(regex->code);
    pcre2_general_context_free(regex->memory);
    tr_free(regex);
}

size_t tr_regex_group_count(const tr_regex *regex) {
    uint32_t count = 0;
    pcre2_pattern_info(regex->code, PCRE2_INFO_CAPTURECOUNT, &count);
    return count;
}

size_t tr_regex_group_number(const tr_regex *regex, const char *name) {
    int number = pcre2_substring_number_from_name(regex->code, (PCRE2_SPTR)name);
    return number > 0 ? (size_t)number : 0;
}

tr_status tr_matcher_open(const tr_regex *regex, tr_matcher **out, tr_error *err) {
    tr_matcher *matcher = tr_alloc_zeroed(1, sizeof *matcher);
    if (!matcher) return tr_no_memory(err);
    matcher->regex = regex;
    matcher->match = pcre2_match_data_create_from_pattern(regex->code, regex->memory);
    matcher->limits = pcre2_match_context_create(regex->memory);
    if (!matcher->match || !matcher->limits) {
        tr_matcher_close(matcher);
        return tr_no_memory(err);
    }
    pcre2_set_match_limit(matcher->limits, MOST_STEPS);
    matcher->offsets = pcre2_get_ovector_pointer(matcher->match);
    *out = matcher;
    return TR_OK;
}

void tr_matcher_close(tr_matcher *matcher) {
    if (!matcher) return;
    pcre2_match_data_free(matcher->match);
    pcre2_match_context_free(matcher->limits);
    pcre2_jit_stack_free(matcher->stack);
    tr_free(matcher);
}

static int run(const tr_matcher *matcher, size_t from) {
    const tr_regex *regex = matcher->regex;
    return (regex->jitted ? pcre2_jit_match : pcre2_match)(
        regex->code, (PCRE2_SPTR)matcher->text.data, matcher->text.size, from, PCRE2_NO_UTF_CHECK,
        matcher->match, matcher->limits);
}

static tr_status search(tr_matcher *matcher, size_t from, bool *found, tr_error *err) {
    int result = run(matcher, from);
    if (result == PCRE2_ERROR_JIT_STACKLIMIT && !matcher->stack) {
        matcher->stack = pcre2_jit_stack_create(FIRST_STACK, LARGEST_STACK, matcher->regex->memory);
        if (!matcher->stack) return tr_no_memory(err);
        pcre2_jit_stack_assign(matcher->limits, NULL, matcher->stack);
        result = run(matcher, from);
    }
    *found = result >= 0;
    if (*found || result == PCRE2_ERROR_NOMATCH) return TR_OK;
    if (result == PCRE2_ERROR_NOMEMORY) return tr_no_memory(err);
    tr_error_set(err, "the regular expression backtracks too much on a text of %zu bytes",
                 matcher->text.size);
    tr_error_hint(err, "avoid a repetition inside a repetition, or make one possessive, as in a++");
    return TR_UNSUPPORTED;
}

tr_status tr_matcher_first(tr_matcher *matcher, tr_text text, bool *found, tr_error *err) {
    matcher->text = text.data ? text : tr_text_of("");
    return search(matcher, 0, found, err);
}

tr_status tr_matcher_next(tr_matcher *matcher, bool *found, tr_error *err) {
    tr_text text = matcher->text;
    size_t from = matcher->offsets[1];
    if (from == matcher->offsets[0]) { /* as in Java, an empty match moves on by a character */
        do from++;
        while (from < text.size && tr_is_continuation(text.data[from]));
    }
    *found = false;
    return from > text.size ? TR_OK : search(matcher, from, found, err);
}

tr_text tr_matcher_group(const tr_matcher *matcher, size_t number) {
    size_t start = matcher->offsets[2 * number], end = matcher->offsets[2 * number + 1];
    if (start == PCRE2_UNSET) return (tr_text){0};
    return (tr_text){matcher->text.data + start, end - start};
}
