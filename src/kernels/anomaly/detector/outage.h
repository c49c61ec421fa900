#ifndef TR_KERNELS_ANOMALY_DETECTOR_OUTAGE_H
#define TR_KERNELS_ANOMALY_DETECTOR_OUTAGE_H

#include "kernels/anomaly/detector/baseline.h"

/** In a short series, a few bad rows in a run are enough to bend every fit, and so to hide. This
 *  finds the run that has plainly shifted from the line and pattern of the rest. It is empty if
 *  there is none, or if the series is long. */
tr_run tr_find_outage(const tr_series *series, const tr_folding *folding);

#endif
