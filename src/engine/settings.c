#include "engine/settings.h"

#include "base/decimal.h"
#include "value/datetime.h"

#include <ctype.h>
#include <strings.h>

enum { MOST_THREADS = 1024 };

static const char prefix[] = "trotter.";

typedef enum { SEED, THREADS, MEMORY_LIMIT, SPLIT_SIZE, TEMP_DIR, REWRITES, NOT_OURS } setting;

static const char *const keys[] = {"trotter.seed",       "trotter.threads",  "trotter.memory_limit",
                                   "trotter.split_size", "trotter.temp_dir", "trotter.rewrites"};

static setting find_setting(const char *key) {
    setting found = SEED;
    while (found < NOT_OURS && strcmp(key, keys[found]) != 0) found++;
    return found;
}

bool tr_parse_size(const char *text, int64_t *bytes) {
    static const char units[] = "kmgt";
    size_t digits = strspn(text, "0123456789.");
    double amount;
    if (!tr_parse_double((tr_text){text, digits}, &amount)) return false;
    const char *unit = text + digits + strspn(text + digits, " ");
    const char *scale = *unit ? strchr(units, tolower((unsigned char)*unit)) : NULL;
    if (scale) {
        amount *= (double)((uint64_t)1 << 10 * (scale - units + 1));
        unit += 1 + (unit[1] == 'i');
    }
    if (amount < 1 || amount > 0x1p62 || (*unit && strcasecmp(unit, "b") != 0)) return false;
    *bytes = (int64_t)amount;
    return true;
}

bool tr_parse_thread_count(const char *text, int64_t *count) {
    return tr_parse_long(tr_text_of(text), count) && *count >= 1 && *count <= MOST_THREADS;
}

static tr_status parse_number(setting which, const char *value, int64_t *number, tr_error *err) {
    const char *wanted = NULL;
    if (which == SEED && !tr_parse_long(tr_text_of(value), number)) wanted = "a whole number";
    if (which == THREADS && !tr_parse_thread_count(value, number))
        wanted = "a whole number from 1 to 1024";
    if ((which == MEMORY_LIMIT || which == SPLIT_SIZE) && !tr_parse_size(value, number))
        wanted = "a size, such as 512MB";
    if (which == REWRITES && !(*number = strcasecmp(value, "true") == 0) &&
        strcasecmp(value, "false") != 0)
        wanted = "true or false";
    return wanted ? tr_fail(err, TR_INVALID, "%s takes %s, not '%s'", keys[which], wanted, value)
                  : TR_OK;
}

tr_status tr_setting_check(const char *key, const char *value, uint64_t *seed, tr_error *err) {
    setting which = find_setting(key);
    if (which == NOT_OURS && strncmp(key, prefix, strlen(prefix)) == 0) {
        tr_error_set(err, "there is no setting '%s'", key);
        tr_error_hint(err, "the settings are %s, %s, %s, %s, %s and %s", keys[0], keys[1], keys[2],
                      keys[3], keys[4], keys[5]);
        return TR_INVALID;
    }
    int64_t number = 0;
    TR_TRY(parse_number(which, value, &number, err));
    if (which == SEED) *seed = (uint64_t)number;
    return TR_OK;
}

tr_status tr_setting_apply(tr_engine *engine, const char *key, const char *value, tr_error *err) {
    if (strcmp(key, "pig.datetime.default.tz") == 0) return tr_set_default_zone(value, err);
    setting which = find_setting(key);
    int64_t number = 0;
    TR_TRY(parse_number(which, value, &number, err));
    tr_database *database = &engine->database;
    if (which == SPLIT_SIZE) engine->split_bytes = (uint64_t)number;
    if (which == REWRITES) engine->literal = !number;
    if (which == THREADS) database->resources.threads = (size_t)number;
    if (which == MEMORY_LIMIT) database->resources.memory_limit = (uint64_t)number;
    if (which == TEMP_DIR) {
        database->resources.temp_folder = value;
        tr_database_close(database); /* it holds nothing between segments */
    }
    database->resources_changed |= which == THREADS || which == MEMORY_LIMIT || which == TEMP_DIR;
    return TR_OK;
}
