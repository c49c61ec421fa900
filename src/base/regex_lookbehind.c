/* Java's look-behind may vary in length up to a bound. Before 10.43, PCRE2 allows only alternatives
 * of fixed lengths, so those are multiplied out. This reads patterns as the translator spells them.
 */
#include "base/regex_syntax.h"

#include <limits.h>
#include <stdlib.h>

enum { MOST_ALTERNATIVES = 256 };

/* For all the look-behinds of a pattern, since nested ones multiply. */
enum { MOST_SPENT_BYTES = 8 << 20 };

/* With no items, it stands for too many or for no bound. */
typedef TR_LIST(const char *) alternatives;

static alternatives only(tr_arena *arena, const char *text) {
    alternatives one = {0};
    TR_PUSH(arena, &one, text);
    return one;
}

static alternatives either(tr_arena *arena, alternatives a, alternatives b) {
    if (!a.count || !b.count || a.count + b.count > MOST_ALTERNATIVES) return (alternatives){0};
    TR_EACH (text, b) TR_PUSH(arena, &a, *text);
    return a;
}

static alternatives followed_by(tr_arena *arena, size_t *spent, alternatives a, alternatives b) {
    alternatives product = {0};
    if (a.count * b.count > MOST_ALTERNATIVES) return product;
    TR_EACH (first, a)
        TR_EACH (second, b) {
            *spent += strlen(*first) + strlen(*second) + sizeof *first;
            if (*spent > MOST_SPENT_BYTES) return (alternatives){0};
            TR_PUSH(arena, &product, tr_arena_printf(arena, "%s%s", *first, *second));
        }
    return product;
}

/* The translator writes every literal bracket as a number, so those in its text pair up. */
static const char *end_of_atom(const char *at) {
    if (*at == '\\') return at[2] == '{' && at[1] == 'g' ? strchr(at, '}') + 1 : at + 2;
    size_t depth = 0;
    do depth += (size_t)((*at == '(' || *at == '[') - (*at == ')' || *at == ']'));
    while (*++at && depth);
    return at;
}

/* Applies the quantifier at `*at`, if there is one. */
static alternatives repeated(tr_arena *arena, size_t *spent, alternatives atom, const char **at) {
    unsigned long least = 0, most = 1;
    if (**at == '*' || **at == '+') return (alternatives){0};
    if (**at != '?' && **at != '{') return atom;
    if (*(*at)++ == '{') {
        char *end;
        least = most = strtoul(*at, &end, 10);
        if (*end == ',') most = end[1] == '}' ? ULONG_MAX : strtoul(end + 1, &end, 10);
        *at = strchr(end, '}') + 1;
    }
    if (**at == '?') ++*at;
    if (**at == '+' || most > MOST_ALTERNATIVES || least > most) return (alternatives){0};
    alternatives power = only(arena, ""), all = only(arena, "");
    for (unsigned long count = 1; count <= most; count++) {
        power = followed_by(arena, spent, power, atom);
        all = count <= least ? followed_by(arena, spent, all, atom) : either(arena, all, power);
    }
    return all;
}

/* Reads up to the parenthesis that closes the present group, or to the end. */
static alternatives multiply_out(tr_arena *arena, size_t *spent, const char *at) {
    alternatives all = {0}, branch = only(arena, "");
    while (branch.count) {
        if (*at == '|' || *at == ')' || !*at) {
            all = all.count ? either(arena, all, branch) : branch;
            if (*at++ != '|' || !all.count) return all;
            branch = only(arena, "");
            continue;
        }
        const char *start = at;
        at = end_of_atom(start);
        alternatives atom = strncmp(start, "(?:", 3) == 0
                                ? multiply_out(arena, spent, start + 3)
                                : only(arena, tr_arena_string(arena, start, (size_t)(at - start)));
        branch = followed_by(arena, spent, branch, repeated(arena, spent, atom, &at));
    }
    return branch;
}

void tr_regex_fix_lengths(tr_buffer *pattern, size_t start, size_t *spent) {
    if (*spent > MOST_SPENT_BYTES) return;
    alternatives all = multiply_out(pattern->arena, spent, tr_buffer_string(pattern) + start);
    if (all.count) pattern->size = start;
    for (size_t i = 0; i < all.count; i++)
        tr_buffer_printf(pattern, "%s%s", i ? "|" : "", all.items[i]);
}
