/* Most of Java's flags mean something a little different to PCRE2, so none is passed on: each
 * piece of the pattern is spelt out for the flags that hold where it stands. */
#include "base/regex_syntax.h"

#include <ctype.h>
#include <stdint.h>
#include <unicode/utf8.h>

/* One bit for each of these letters, in order. */
static const char flag_letters[] = "idmsuxU";
enum {
    IGNORE_CASE = 1,
    UNIX_LINES = 2,
    MULTILINE = 4,
    DOT_ALL = 8,
    UNICODE_CASE = 16,
    COMMENTS = 32,
    UNICODE_CLASSES = 64,
};
enum { DEEPEST_NESTING = 200, END = -1, LAST_CHARACTER = 0x10ffff };

typedef struct translator {
    tr_arena *arena;
    tr_text pattern;
    size_t at;
    unsigned flags, depth, groups;
    bool quoting; /* between \Q and \E */
    tr_error *err;
    size_t spent; /* on look-behinds */
} translator;

static tr_status refuse(const translator *t, const char *problem) {
    return tr_fail(t->err, TR_INVALID, "%s", problem);
}

static int peek(const translator *t) {
    return t->at < t->pattern.size ? (unsigned char)t->pattern.data[t->at] : END;
}

static bool accept(translator *t, const char *token) {
    size_t size = strlen(token);
    if (size > t->pattern.size - t->at || memcmp(t->pattern.data + t->at, token, size) != 0)
        return false;
    t->at += size;
    return true;
}

static int32_t take_character(translator *t) {
    UChar32 character;
    U8_NEXT_OR_FFFD(t->pattern.data, t->at, t->pattern.size, character);
    return character;
}

/* The text before the next `closer`, which is consumed; NULL if there is none. */
static const char *take_until(translator *t, char closer) {
    const char *start = t->pattern.data + t->at;
    const char *end = memchr(start, closer, t->pattern.size - t->at);
    if (!end) return NULL;
    t->at += (size_t)(end - start) + 1;
    return tr_arena_string(t->arena, start, (size_t)(end - start));
}

/* Passes over what matches nothing: \Q, \E, and white space and comments under (?x). */
static void skip_layout(translator *t) {
    for (;;) {
        bool loose = !t->quoting && t->flags & COMMENTS;
        if (accept(t, t->quoting ? "\\E" : "\\Q")) t->quoting = !t->quoting;
        else if (loose && isspace(peek(t))) t->at++;
        else if (!loose || peek(t) != '#') return;
        else if (!take_until(t, '\n')) t->at = t->pattern.size;
    }
}

/* Reads from `least` to `most` digits; negative if there are too few. */
static int32_t take_number(translator *t, int base, int least, int most) {
    int32_t number = 0;
    int count = 0;
    for (; count < most && isxdigit(peek(t)); count++, t->at++) {
        int digit = isdigit(peek(t)) ? peek(t) - '0' : tolower(peek(t)) - 'a' + 10;
        if (digit >= base) break;
        number = number * base + digit;
    }
    return count < least ? END : number;
}

static int32_t take_utf16(translator *t) {
    int32_t unit = take_number(t, 16, 4, 4);
    if (!U_IS_LEAD(unit) || !accept(t, "\\u")) return unit;
    int32_t trail = take_number(t, 16, 4, 4);
    return U_IS_TRAIL(trail) ? U16_GET_SUPPLEMENTARY(unit, trail) : END;
}

static int32_t take_escaped_character(translator *t) {
    static const char letters[] = "tnrfae", controls[] = "\t\n\r\f\a\x1b";
    if (peek(t) == END) return END;
    if (accept(t, "u")) return take_utf16(t);
    if (accept(t, "0")) return take_number(t, 8, 1, peek(t) <= '3' ? 3 : 2);
    if (accept(t, "c")) return peek(t) == END ? END : take_character(t) ^ 64;
    if (accept(t, "x{")) {
        int32_t character = take_number(t, 16, 1, 7);
        return accept(t, "}") && character <= LAST_CHARACTER ? character : END;
    }
    if (accept(t, "x")) return take_number(t, 16, 2, 2);
    if (!isalnum(peek(t))) return take_character(t);
    const char *letter = strchr(letters, take_character(t));
    return letter ? controls[letter - letters] : END;
}

static tr_status take_literal(translator *t, int32_t *out) {
    *out = !t->quoting && accept(t, "\\") ? take_escaped_character(t) : take_character(t);
    return *out == END ? refuse(t, "a backslash starts no known escape") : TR_OK;
}

/* A set of characters: what fits in one pair of brackets, and alternatives that do not. */
typedef struct char_set {
    tr_buffer plain, others;
} char_set;

static char_set empty_set(const translator *t) {
    return (char_set){{.arena = t->arena}, {.arena = t->arena}};
}

static void put_range(tr_buffer *out, int32_t first, int32_t last) {
    if (first == last) tr_buffer_printf(out, "\\x{%x}", (unsigned)first);
    else tr_buffer_printf(out, "\\x{%x}-\\x{%x}", (unsigned)first, (unsigned)last);
}

static void put_other_case(tr_buffer *out, int32_t first, int32_t last, int32_t letter_a) {
    if (first < letter_a) first = letter_a;
    if (last > letter_a + 25) last = letter_a + 25;
    if (first <= last) put_range(out, first ^ 32, last ^ 32);
}

/* Valid UTF-8 has no surrogates, and PCRE2 refuses to name them. Java's classes of them stand for
 * the characters that they encode. */
static void add_range(const translator *t, char_set *set, int32_t first, int32_t last) {
    if (U_IS_SURROGATE(first)) first = 0x10000;
    if (U_IS_SURROGATE(last)) last = LAST_CHARACTER;
    put_range(&set->plain, first, last);
    if (!(t->flags & IGNORE_CASE)) return;
    put_other_case(&set->plain, first, last, 'a');
    put_other_case(&set->plain, first, last, 'A');
}

static void put_set(const translator *t, tr_buffer *out, char_set *set, bool negated) {
    bool folds = t->flags & IGNORE_CASE && t->flags & (UNICODE_CASE | UNICODE_CLASSES);
    const char *plain = tr_buffer_string(&set->plain), *others = tr_buffer_string(&set->others);
    if (folds) tr_buffer_puts(out, "(?i:");
    if (!*others) {
        tr_buffer_printf(out, negated ? "[^%s]" : "[%s]", plain);
    } else {
        const char *all = *plain ? tr_arena_printf(t->arena, "[%s]%s", plain, others) : others + 1;
        tr_buffer_printf(out, negated ? "(?:(?!%s)(?s:.))" : "(?>%s)", all);
    }
    if (folds) tr_buffer_put(out, ')');
}

static const char *in_any_case(const char *items) {
    if (strcmp(items, "a-z") == 0 || strcmp(items, "A-Z") == 0) return "a-zA-Z";
    bool one_case = strcmp(items, "\\p{Lu}") == 0 || strcmp(items, "\\p{Ll}") == 0;
    return one_case ? "\\p{L&}" : items;
}

static tr_status add_property(translator *t, char_set *set, const char *name, bool negated) {
    const char *items = name ? tr_regex_property(t->arena, name, t->flags & UNICODE_CLASSES) : NULL;
    if (!items) return refuse(t, "\\p names no known class of characters");
    if (t->flags & IGNORE_CASE) items = in_any_case(items);
    if (negated) tr_buffer_printf(&set->others, "|[^%s]", items);
    else tr_buffer_puts(&set->plain, items);
    return TR_OK;
}

static bool at_class_escape(const translator *t) {
    const char *next = t->pattern.data + t->at;
    return !t->quoting && t->pattern.size - t->at >= 2 && next[0] == '\\' && next[1] &&
           strchr("dDsSwWhHvVpP", next[1]);
}

static tr_status add_class_escape(translator *t, char_set *set) {
    char letter = t->pattern.data[t->at + 1];
    int kind = tolower(letter);
    t->at += 2;
    const char *name = kind == 'd' ? "Digit" : kind == 's' ? "Space" : "Word";
    if (kind == 'p') {
        if (peek(t) == END) name = NULL;
        else if (accept(t, "{")) name = take_until(t, '}');
        else name = tr_arena_string(t->arena, t->pattern.data + t->at++, 1);
    } else if (kind == 'h' || kind == 'v' || !(t->flags & UNICODE_CLASSES)) {
        tr_buffer_printf(&set->plain, "\\%c", letter);
        return TR_OK;
    }
    return add_property(t, set, name, letter != kind);
}

static tr_status add_literal_or_range(translator *t, char_set *set) {
    int32_t first, last;
    TR_TRY(take_literal(t, &first));
    last = first;
    skip_layout(t);
    translator ahead = *t;
    if (!t->quoting && accept(&ahead, "-") && peek(&ahead) != ']' && peek(&ahead) != '[' &&
        peek(&ahead) != END) {
        *t = ahead;
        TR_TRY(take_literal(t, &last));
        if (last < first) return refuse(t, "a range of characters runs backwards");
    }
    add_range(t, set, first, last);
    return TR_OK;
}

static tr_status translate_class(translator *t, tr_buffer *out);

/* operand = {literal | literal '-' literal | class escape | class}, up to '&&' or ']' */
static tr_status read_operand(translator *t, char_set *set, bool first) {
    for (;; first = false) {
        skip_layout(t);
        translator ahead = *t;
        if (peek(t) == END) return refuse(t, "a [ has no closing ]");
        if (!t->quoting && !first && (peek(t) == ']' || accept(&ahead, "&&"))) return TR_OK;
        if (!t->quoting && accept(t, "[")) {
            tr_buffer_put(&set->others, '|');
            TR_TRY(translate_class(t, &set->others));
        } else {
            TR_TRY(at_class_escape(t) ? add_class_escape(t, set) : add_literal_or_range(t, set));
        }
    }
}

/* class = '[' ['^'] operand {'&&' operand} ']'. An intersection becomes look-aheads. */
static tr_status translate_class(translator *t, tr_buffer *out) {
    if (++t->depth > DEEPEST_NESTING) return refuse(t, "it is nested too deeply");
    bool negated = accept(t, "^");
    char_set set = empty_set(t);
    TR_TRY(read_operand(t, &set, true));
    while (accept(t, "&&")) {
        char_set operand = empty_set(t), both = empty_set(t);
        TR_TRY(read_operand(t, &operand, false));
        if (operand.plain.size + operand.others.size == 0) continue;
        tr_buffer_puts(&both.others, "|(?=");
        put_set(t, &both.others, &set, false);
        tr_buffer_put(&both.others, ')');
        put_set(t, &both.others, &operand, false);
        set = both;
    }
    accept(t, "]");
    put_set(t, out, &set, negated);
    t->depth--;
    return TR_OK;
}

#define LINE_ENDS "\\n\\r\\x{85}\\x{2028}\\x{2029}"
#define NOT_INSIDE_CRLF "(?!(?<=\\r)\\n)"
#define WORD "[\\p{L}\\p{Nd}\\p{Mn}_]"

static const char *dot(unsigned flags) {
    if (flags & DOT_ALL) return "(?s:.)";
    return flags & UNIX_LINES ? "[^\\n]" : "[^" LINE_ENDS "]";
}

static const char *line_start(unsigned flags) {
    if (!(flags & MULTILINE)) return "(?:\\A)";
    if (flags & UNIX_LINES) return "(?:(?<![^\\n])(?!\\z))";
    return "(?:(?<![^" LINE_ENDS "])(?!\\z)" NOT_INSIDE_CRLF ")";
}

static const char *line_end(unsigned flags) {
    if (flags & UNIX_LINES) return flags & MULTILINE ? "(?![^\\n])" : "(?=\\n?\\z)";
    if (flags & MULTILINE) return "(?:(?![^" LINE_ENDS "])" NOT_INSIDE_CRLF ")";
    return "(?=\\z|" NOT_INSIDE_CRLF "(?:\\r\\n|[" LINE_ENDS "])\\z)";
}

/* The spelling of a token that stands for no particular characters, or NULL. */
static const char *take_symbol(translator *t) {
    static const char *const unchanged[] = {"|", "*", "+", "?", "\\G", "\\R", "\\X"};
    for (size_t i = 0; i < TR_COUNT(unchanged); i++)
        if (accept(t, unchanged[i])) return unchanged[i];
    if (accept(t, ".")) return dot(t->flags);
    /* In groups, since Java lets a quantifier follow them. */
    if (accept(t, "\\A")) return "(?:\\A)";
    if (accept(t, "\\z")) return "(?:\\z)";
    if (accept(t, "^")) return line_start(t->flags);
    if (accept(t, "$")) return line_end(t->flags);
    if (accept(t, "\\Z")) return line_end(t->flags & ~(unsigned)MULTILINE);
    /* Java's \b knows all letters, although its \w does not. */
    if (accept(t, "\\b")) return "(?(?<=" WORD ")(?!" WORD ")|(?=" WORD "))";
    if (accept(t, "\\B")) return "(?(?<=" WORD ")(?=" WORD ")|(?!" WORD "))";
    return NULL;
}

/* A digit after the first belongs to the number only while there is such a group. */
static const char *take_back_reference(translator *t) {
    translator ahead = *t;
    if (accept(&ahead, "\\k<")) {
        const char *name = take_until(&ahead, '>');
        if (name) *t = ahead;
        return name;
    }
    if (!accept(&ahead, "\\") || !isdigit(peek(&ahead)) || peek(&ahead) == '0') return NULL;
    *t = ahead;
    unsigned number = (unsigned)take_number(t, 10, 1, 1);
    while (isdigit(peek(t)) && number * 10 + (unsigned)(peek(t) - '0') <= t->groups)
        number = number * 10 + (unsigned)take_number(t, 10, 1, 1);
    return tr_arena_printf(t->arena, "%u", number);
}

static tr_status translate_count(translator *t, tr_buffer *out) {
    const char *count = take_until(t, '}');
    if (!count || !isdigit((unsigned char)*count) || count[strspn(count, "0123456789,")])
        return refuse(t, "a { starts no count; a literal one is written \\\\{");
    tr_buffer_printf(out, "{%s}", count);
    return TR_OK;
}

static void read_flags(translator *t) {
    for (bool on = true; peek(t) > 0; t->at++) {
        const char *letter = strchr(flag_letters, peek(t));
        if (peek(t) == '-') on = false;
        else if (!letter) return;
        else if (on) t->flags |= 1U << (letter - flag_letters);
        else t->flags &= ~(1U << (letter - flag_letters));
    }
}

/* What follows a group's '(' in PCRE2, or NULL if Java has no such group. */
static const char *take_group_kind(translator *t) {
    static const char *const unnumbered[] = {"?=", "?!", "?>", "?<=", "?<!"};
    for (size_t i = 0; i < TR_COUNT(unnumbered); i++)
        if (accept(t, unnumbered[i])) return unnumbered[i];
    if (accept(t, "?<")) {
        const char *name = take_until(t, '>');
        t->groups++;
        return name ? tr_arena_printf(t->arena, "?<%s>", name) : NULL;
    }
    if (accept(t, "?")) {
        read_flags(t);
        return peek(t) == ')' || accept(t, ":") ? "?:" : NULL;
    }
    t->groups++;
    skip_layout(t);
    return !t->quoting && (peek(t) == '*' || peek(t) == '?') ? NULL : "";
}

static tr_status translate_sequence(translator *t, tr_buffer *out);

static tr_status translate_group(translator *t, tr_buffer *out) {
    unsigned outer_flags = t->flags;
    const char *kind = take_group_kind(t);
    if (!kind) return refuse(t, "a ( starts no known kind of group");
    bool only_sets_flags = strcmp(kind, "?:") == 0 && t->pattern.data[t->at - 1] != ':';
    if (only_sets_flags && accept(t, ")"))
        return peek(t) > 0 && strchr("*+?{", peek(t)) ? refuse(t, "a quantifier follows flags")
                                                      : TR_OK;
    if (++t->depth > DEEPEST_NESTING) return refuse(t, "it is nested too deeply");
    tr_buffer_printf(out, "(%s", kind);
    size_t start = out->size, groups_before = t->groups;
    TR_TRY(translate_sequence(t, out));
    bool looks_behind = strcmp(kind, "?<=") == 0 || strcmp(kind, "?<!") == 0;
    if (looks_behind && t->groups == groups_before) tr_regex_fix_lengths(out, start, &t->spent);
    if (!accept(t, ")")) return refuse(t, "a ( has no closing )");
    tr_buffer_put(out, ')');
    t->flags = outer_flags;
    t->depth--;
    return TR_OK;
}

static tr_status translate_character(translator *t, tr_buffer *out) {
    char_set set = empty_set(t);
    if (at_class_escape(t)) {
        TR_TRY(add_class_escape(t, &set));
    } else {
        int32_t character;
        TR_TRY(take_literal(t, &character));
        add_range(t, &set, character, character);
    }
    put_set(t, out, &set, false);
    return TR_OK;
}

static tr_status translate_piece(translator *t, tr_buffer *out) {
    if (t->quoting) return translate_character(t, out);
    if (accept(t, "(")) return translate_group(t, out);
    if (accept(t, "[")) return translate_class(t, out);
    if (accept(t, "{")) return translate_count(t, out);
    const char *text;
    if ((text = take_symbol(t))) tr_buffer_puts(out, text);
    else if ((text = take_back_reference(t)))
        tr_buffer_printf(out, t->flags & IGNORE_CASE ? "(?i:\\g{%s})" : "\\g{%s}", text);
    else return translate_character(t, out);
    return TR_OK;
}

static tr_status translate_sequence(translator *t, tr_buffer *out) {
    for (skip_layout(t); peek(t) != END && (t->quoting || peek(t) != ')'); skip_layout(t))
        TR_TRY(translate_piece(t, out));
    return TR_OK;
}

tr_status tr_regex_translate(tr_text pattern, tr_buffer *out, tr_error *err) {
    translator t = {.arena = out->arena, .pattern = pattern, .err = err};
    TR_TRY(translate_sequence(&t, out));
    return peek(&t) == END ? TR_OK : refuse(&t, "a ) has no opening (");
}
