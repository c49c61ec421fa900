/* A child process that exchanges bytes over its standard input, and cannot outlive us. */
#ifndef TR_UDF_PROCESS_H
#define TR_UDF_PROCESS_H

#include "base/error.h"
#include "base/text.h"

#include <stdatomic.h>
#include <sys/types.h>

typedef struct tr_process {
    const char *title; /**< For messages. */
    const atomic_bool *interrupted;
    pid_t pid; /**< 0 unless it runs. */
    int socket;
    int lifeline; /**< When this closes, however that comes, the kernel kills its process group. */
} tr_process;

/** Both lists end with NULL. What the child prints goes to standard error. */
tr_status tr_process_start(tr_process *process, const char *const *command,
                           const char *const *environment, tr_error *err);

/* A failure of these two says how the process ended, and leaves it stopped. */

tr_status tr_process_send(tr_process *process, tr_text bytes, tr_error *err);
tr_status tr_process_receive(tr_process *process, void *bytes, size_t size, tr_error *err);

/** Tells it that no more will come, so that it can start to exit. */
void tr_process_dismiss(const tr_process *process);

/** Gives it a moment to exit, and kills what is left of it. */
void tr_process_stop(tr_process *process);
void tr_process_kill(tr_process *process);

#endif
