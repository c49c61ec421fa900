/* What the command line asks of `trotter anomalies`. */
#ifndef TR_CLI_ANOMALIES_REQUEST_H
#define TR_CLI_ANOMALIES_REQUEST_H

#include "cli/table_command.h"
#include "value/zone.h"

enum { TR_EXIT_ANOMALY = 3 };

/** All zeros if it was not given. */
typedef struct tr_time_span {
    int64_t amount;
    bool in_steps; /**< Otherwise it is in milliseconds. */
} tr_time_span;

typedef struct tr_anomaly_request {
    const char *path, *output, *report;
    tr_strings time, values, keys; /**< Lists of columns, as given; empty if the flag was not. */
    tr_time_span period, last;
    double sensitivity;
    unsigned date_orders;
    tr_decimal_mark mark;
    bool has_zone;
    tr_zone zone;
    tr_resources resources;
    bool summary, fails_on_anomaly;
} tr_anomaly_request;

/** False if the command should end with `*exit_status`. */
bool tr_read_anomaly_request(tr_arena *arena, char **arguments, tr_anomaly_request *out,
                             int *exit_status);

#endif
