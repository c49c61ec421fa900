#include "value/zone.h"

#include "base/calendar.h"
#include "base/decimal.h"
#include "value/tzdata.h"

#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

/* Zones below FIRST_NAMED are minutes ahead of UTC, modulo FIRST_NAMED. */
enum { DAY_MINUTES = 24 * 60, FIRST_NAMED = 2 * DAY_MINUTES };

static bool is_named(tr_zone zone) { return zone >= FIRST_NAMED; }
static int tzdata_number(tr_zone zone) { return (int)zone - FIRST_NAMED; }

tr_zone tr_fixed_zone(int minutes) { return (tr_zone)(minutes + FIRST_NAMED) % FIRST_NAMED; }

static bool is_utc(tr_text name) {
    static const char *const names[] = {"UTC", "Etc/UTC", "GMT", "Etc/GMT"};
    for (size_t i = 0; i < TR_COUNT(names); i++)
        if (name.size == strlen(names[i]) && strncasecmp(name.data, names[i], name.size) == 0)
            return true;
    return false;
}

/* A name becomes a path under tzdata's folder, so nothing else may pass for one. */
static bool is_plain_name(tr_text name) {
    if (name.size == 0 || name.size >= TR_ZONE_NAME_ROOM || *name.data < 'A' || *name.data > 'Z')
        return false;
    for (size_t i = 0; i < name.size; i++) {
        char c = name.data[i];
        if (!tr_is_name_part(c) && !(c && strchr("/+-", c))) return false;
    }
    return true;
}

/* Names often come from a column, so each thread remembers its latest and seldom takes a lock. */
static int load_named(tr_text name) {
    static _Thread_local short remembered[64]; /* one more than the zone's number */
    if (!is_plain_name(name)) return -1;
    size_t hash = name.size * 31 + (size_t)name.data[name.size - 1] * 7 + name.data[name.size / 2];
    short *slot = &remembered[hash % TR_COUNT(remembered)];
    if (!*slot || !tr_text_equal(name, tr_text_of(tr_tzdata_name(*slot - 1)))) {
        char terminated[TR_ZONE_NAME_ROOM] = {0};
        *slot = (short)(tr_tzdata_load(memcpy(terminated, name.data, name.size)) + 1);
    }
    return *slot - 1;
}

tr_status tr_zone_find(tr_text name, tr_zone *out, tr_error *err) {
    int32_t offset = 0;
    if (is_utc(name) || (name.size && tr_parse_offset(name, &offset) == name.size)) {
        *out = tr_fixed_zone(offset / TR_MINUTE);
        return TR_OK;
    }
    int number = load_named(name);
    if (number < 0) {
        tr_error_set(err, "unknown time zone '%.*s'", TR_TEXT_ARGS(name));
        tr_error_hint(err, "give a name such as 'America/New_York' or an offset such as '-05:00'");
        return TR_INVALID;
    }
    *out = FIRST_NAMED + (tr_zone)number;
    return TR_OK;
}

/* Java, too, takes a TZ that is no name, such as JST-9, for the offset that it has now. */
static tr_zone present_offset(void) {
    struct tm now = {0};
    localtime_r(&(time_t){time(NULL)}, &now);
    return tr_fixed_zone((int)(now.tm_gmtoff / 60 % DAY_MINUTES));
}

tr_zone tr_machine_zone(void) {
    static const char file[] = "/etc/localtime", folder[] = "zoneinfo/";
    char link[PATH_MAX] = "";
    const char *name = getenv("TZ");
    if (!name && readlink(file, link, sizeof link - 1) < 0) {
        int copy = tr_tzdata_load(file);
        return copy < 0 ? TR_UTC : FIRST_NAMED + (tr_zone)copy;
    }
    if (!name) name = link;
    name = strstr(name, folder) ? strstr(name, folder) + strlen(folder) : name + (*name == ':');
    tr_zone zone;
    return tr_zone_find(tr_text_of(name), &zone, NULL) == TR_OK ? zone : present_offset();
}

const char *tr_zone_name(tr_zone zone) {
    return is_named(zone) ? tr_tzdata_name(tzdata_number(zone)) : NULL;
}

const char *tr_zone_abbreviation(tr_zone zone, int64_t millis) {
    if (!is_named(zone)) return zone == TR_UTC ? "UTC" : NULL;
    const char *name = tr_tzdata_abbreviation(tzdata_number(zone), tr_floor_div(millis, TR_SECOND));
    return *name >= 'A' ? name : NULL;
}

int32_t tr_zone_offset(tr_zone zone, int64_t millis) {
    if (is_named(zone))
        return tr_tzdata_offset(tzdata_number(zone), tr_floor_div(millis, TR_SECOND)) * TR_SECOND;
    return ((int32_t)zone - (zone < DAY_MINUTES ? 0 : FIRST_NAMED)) * TR_MINUTE;
}

bool tr_zone_instant(tr_zone zone, int64_t local, int64_t *millis) {
    if (!is_named(zone)) {
        *millis = local - tr_zone_offset(zone, 0);
        return true;
    }
    int64_t seconds;
    bool exists = tr_tzdata_instant(tzdata_number(zone), tr_floor_div(local, TR_SECOND), &seconds);
    *millis = seconds * TR_SECOND + tr_floor_mod(local, TR_SECOND);
    return exists;
}

/* The two digits at `at` if they are below `limit`, and otherwise -1. */
static int two_digits(tr_text text, size_t at, int limit) {
    if (at + 2 > text.size || !tr_is_digit(text.data[at]) || !tr_is_digit(text.data[at + 1]))
        return -1;
    int n = (text.data[at] - '0') * 10 + text.data[at + 1] - '0';
    return n < limit ? n : -1;
}

size_t tr_parse_offset(tr_text text, int32_t *offset) {
    char sign = text.size ? *text.data : '\0';
    int hours = two_digits(text, 1, 24);
    *offset = 0;
    if (sign == 'Z' || sign == 'z') return 1;
    if ((sign != '+' && sign != '-') || hours < 0) return 0;
    size_t at = 3, colon = text.size > at && text.data[at] == ':';
    *offset = hours * TR_HOUR;
    for (int unit = TR_MINUTE; unit >= TR_SECOND; unit /= 60) {
        int count = two_digits(text, at + colon, 60);
        if (count < 0 || (colon && text.data[at] != ':')) break;
        *offset += count * unit;
        at += colon + 2;
    }
    if (sign == '-') *offset = -*offset;
    return at;
}

char *tr_print_offset(char *out, int32_t offset, bool colons) {
    *out++ = offset < 0 ? '-' : '+';
    uint64_t seconds = (uint64_t)abs(offset) / TR_SECOND;
    out = tr_print_digits(out, seconds / 3600, 2);
    if (colons) *out++ = ':';
    out = tr_print_digits(out, seconds / 60 % 60, 2);
    if (seconds % 60 == 0) return out;
    if (colons) *out++ = ':';
    return tr_print_digits(out, seconds % 60, 2);
}
