/* SET. Keys that tune Hadoop or Pig are accepted, and have no effect. */
#ifndef TR_ENGINE_SETTINGS_H
#define TR_ENGINE_SETTINGS_H

#include "engine/segment.h"

/** Such as 4096, 512MB or 1.5 GiB. As for the JVM, each unit is 1,024 of the one before. */
bool tr_parse_size(const char *text, int64_t *bytes);
bool tr_parse_thread_count(const char *text, int64_t *count);

/** Checks a setting. The seed takes effect at once, since the checker needs it. */
tr_status tr_setting_check(const char *key, const char *value, uint64_t *seed, tr_error *err);

/** Applies a checked setting. `value` must outlive the engine. */
tr_status tr_setting_apply(tr_engine *engine, const char *key, const char *value, tr_error *err);

#endif
