/* Taking text apart: URLs, user agents and tokens. */
#include "base/utf8.h"
#include "catalog/datafu/user_agents.h"
#include "catalog/row.h"
#include "catalog/url.h"
#include "catalog/value_set.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

static tr_value text_or_null(tr_text text) { return text.data ? tr_chararray(text) : tr_null(); }

/* The first value for a key wins. */
static tr_value parameters_of(tr_arena *arena, tr_text query) {
    if (!query.data) return tr_null();
    tr_value_set keys = {.arena = arena};
    TR_LIST(tr_value) entries = {0};
    for (tr_text key, value; tr_url_next_parameter(&query, &key, &value);) {
        if (2 * tr_value_set_add(&keys, tr_chararray(key)) < entries.count) continue;
        TR_PUSH(arena, &entries, tr_chararray(key));
        TR_PUSH(arena, &entries, tr_chararray(value));
    }
    return tr_map(entries.items, entries.count / 2);
}

static tr_status url_info(tr_call *call, const tr_value *args, tr_value *out) {
    tr_url url;
    if (!tr_url_parse(tr_value_text(args[0]), &url)) return TR_OK;
    tr_value fields[] = {text_or_null(url.domain),
                         tr_chararray(url.host),
                         tr_chararray(tr_text_of(url.protocol)),
                         tr_chararray(url.path),
                         url.port < 0 ? tr_null() : tr_int(url.port),
                         parameters_of(call->arena, url.query)};
    *out = tr_tuple(tr_arena_copy(call->arena, fields, sizeof fields), TR_COUNT(fields));
    return TR_OK;
}

static tr_status classify_agent(tr_call *call, const tr_value *args, tr_value *out) {
    bool mobile = tr_is_mobile_agent(tr_change_case(call->arena, tr_value_text(args[0]), false));
    *out = tr_chararray(tr_text_of(mobile ? "mobile" : "desktop"));
    return TR_OK;
}

/* A token is a run of one class. Any other character is a class of its own: its code point. */
enum { SPACE = -1, LETTER = -2, DIGIT = -3 };

static int32_t class_of(UChar32 point, bool by_kind) {
    uint32_t category = U_GET_GC_MASK(point);
    if (category & U_GC_Z_MASK || (point >= 9 && point <= 13) || (point >= 28 && point <= 31))
        return SPACE;
    if (!by_kind || category & U_GC_L_MASK) return LETTER;
    return category & U_GC_ND_MASK ? DIGIT : point;
}

static tr_value tokens_of(tr_arena *arena, tr_text text, bool by_kind) {
    TR_LIST(tr_value) tokens = {0};
    int32_t current = SPACE;
    for (size_t at = 0; at < text.size;) {
        size_t start = at;
        UChar32 point;
        U8_NEXT_UNSAFE(text.data, at, point);
        int32_t next = class_of(point, by_kind);
        if (next != SPACE && next != current)
            TR_PUSH(arena, &tokens, tr_chararray((tr_text){text.data + start, 0}));
        if (next != SPACE) tokens.items[tokens.count - 1].size += (uint32_t)(at - start);
        current = next;
    }
    return tr_column_bag(arena, tokens.items, tokens.count);
}

static tr_status tokenize_at_spaces(tr_call *call, const tr_value *args, tr_value *out) {
    *out = tokens_of(call->arena, tr_value_text(args[0]), false);
    return TR_OK;
}

static tr_status tokenize_by_kind(tr_call *call, const tr_value *args, tr_value *out) {
    *out = tokens_of(call->arena, tr_value_text(args[0]), true);
    return TR_OK;
}

static tr_status refuse_model(tr_binding *binding, tr_error *err) {
    tr_error_set(err, "%s (%s) needs an Apache OpenNLP model, which Trotter cannot run",
                 binding->name, binding->function->names[0]);
    tr_error_hint(err, "TokenizeSimple and TokenizeWhitespace need no model");
    return TR_UNSUPPORTED;
}

#define TOKENS_SIGNATURE "(text:chararray) -> {(token:chararray)}"
#define NEEDS_MODEL "Not supported: it needs an Apache OpenNLP model."

static const tr_function rows[] = {
    {.names = {"datafu.pig.urls.URLInfo"},
     .summary = "The parts of a URL, with nothing decoded; null if it is not one.",
     .signatures = {"(url:chararray) -> (domain:chararray, host:chararray, protocol:chararray, "
                    "path:chararray, port:int, queryParams:map[])"},
     .example = {"", "F('https://www.example.com:81/a?q=pig')",
                 "(example.com,www.example.com,https,/a,81,[q#pig])"},
     .call = url_info,
     .never_fails = true},
    {.names = {"datafu.pig.urls.UserAgentClassify"},
     .summary = "'mobile' or 'desktop', by a list of devices from 2011.",
     .signatures = {"(user_agent:chararray) -> chararray"},
     .example = {"", "F('Mozilla/5.0 (Linux; Android 13)')", "mobile"},
     .call = classify_agent,
     .never_fails = true},
    {.names = {"datafu.pig.text.opennlp.TokenizeWhitespace"},
     .summary = "The runs of characters between white space.",
     .signatures = {TOKENS_SIGNATURE},
     .example = {"", "F('a B12...')", "{(a),(B12...)}"},
     .call = tokenize_at_spaces,
     .never_fails = true},
    {.names = {"datafu.pig.text.opennlp.TokenizeSimple"},
     .summary = "The runs of letters, of digits and of any one other character.",
     .signatures = {TOKENS_SIGNATURE},
     .example = {"", "F('a B12...')", "{(a),(B),(12),(...)}"},
     .call = tokenize_by_kind,
     .never_fails = true},
    {.names = {"datafu.pig.text.opennlp.SentenceDetect"},
     .summary = NEEDS_MODEL,
     .options = "'model file'",
     .signatures = {"(text:any...) -> bag"},
     .bind = refuse_model},
    {.names = {"datafu.pig.text.opennlp.TokenizeME"},
     .summary = NEEDS_MODEL,
     .options = "'model file'",
     .signatures = {"(text:any...) -> bag"},
     .bind = refuse_model},
    {.names = {"datafu.pig.text.opennlp.POSTag"},
     .summary = NEEDS_MODEL,
     .options = "'model file'",
     .signatures = {"(tokens:any...) -> bag"},
     .bind = refuse_model},
};

const tr_family tr_datafu_text_family = {"DataFu: URLs and tokens", rows, TR_COUNT(rows)};
