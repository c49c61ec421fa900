#ifndef TR_CATALOG_DATAFU_USER_AGENTS_H
#define TR_CATALOG_DATAFU_USER_AGENTS_H

#include "base/text.h"

/** By DataFu's lists of 2011. `text` is in lower case. */
bool tr_is_mobile_agent(tr_text text);

#endif
