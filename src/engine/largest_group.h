/* Finding the group to blame when bags do not fit in memory. */
#ifndef TR_ENGINE_LARGEST_GROUP_H
#define TR_ENGINE_LARGEST_GROUP_H

#include "engine/segment.h"

/** Counts the rows of each bag, and rewrites the failure to name the largest. If that cannot be
 *  done, or no bag is more than a row, the failure stays as it is. */
void tr_blame_largest_group(tr_engine *engine, tr_held_bags bags, tr_failure *failure);

#endif
