#include "cli/watch.h"

#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { TICK_NANOSECONDS = 100000000, TICKS_A_SECOND = 10, QUIET_TICKS = 2 * TICKS_A_SECOND };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};

/* Signals and the terminal belong to the whole process. */
static struct {
    tr_session *session;
    pthread_t thread;
    bool has_thread;
    sem_t wake; /* posted by a signal, and when the work is finished */
    atomic_bool finished;
    struct sigaction earlier[TR_COUNT(stop_signals)];
    atomic_int signal;
    pthread_mutex_t terminal; /* guards the next two */
    bool progress_shown;
    unsigned quiet_ticks;
} watch = {.terminal = PTHREAD_MUTEX_INITIALIZER};

/* With no SA_RESTART, a read that waits on a pipe ends too. */
static void handle(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
}

static void note_signal(int number) { watch.signal = number; }

static void note_signal_and_wake(int number) {
    note_signal(number);
    sem_post(&watch.wake);
}

static void pass_over(int number) { (void)number; }

/* Commands that a script starts would inherit SIG_IGN, but do not inherit a handler. */
void tr_survive_failed_writes(void) {
    handle(SIGPIPE, pass_over);
    handle(SIGXFSZ, pass_over);
}

void tr_survive_ctrl_c(void) { handle(SIGINT, note_signal); }

int tr_stop_signal(void) { return watch.signal; }
void tr_forget_stop_signal(void) { watch.signal = 0; }

bool tr_output_closed(void) {
    struct pollfd output = {.fd = STDOUT_FILENO};
    return poll(&output, 1, 0) > 0 && output.revents & (POLLERR | POLLHUP) && ferror(stdout);
}

static void erase_progress(void) {
    if (watch.progress_shown) fputs("\r\033[K", stderr);
    watch.progress_shown = false;
}

void tr_clear_progress(void) {
    pthread_mutex_lock(&watch.terminal);
    erase_progress();
    watch.quiet_ticks = 0;
    pthread_mutex_unlock(&watch.terminal);
}

static void draw_progress(tr_progress progress, unsigned seconds) {
    fprintf(stderr, "\r%.40s: ", progress.task);
    if (progress.bytes_read < progress.bytes_total)
        fprintf(stderr, "%.0f%% of %.0f MB read, ",
                100.0 * (double)progress.bytes_read / (double)progress.bytes_total,
                (double)progress.bytes_total / 1e6);
    fprintf(stderr, "%u s\033[K", seconds);
    watch.progress_shown = true;
}

static void update_progress(unsigned seconds) {
    tr_progress progress = tr_session_progress(watch.session);
    pthread_mutex_lock(&watch.terminal);
    if (++watch.quiet_ticks > QUIET_TICKS && progress.task[0]) draw_progress(progress, seconds);
    else erase_progress();
    pthread_mutex_unlock(&watch.terminal);
}

static bool finishes_within_tick(void) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += TICK_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;
    sem_timedwait(&watch.wake, &deadline);
    return watch.finished;
}

static void restore_signals(void) {
    for (size_t i = 0; i < TR_COUNT(stop_signals); i++)
        sigaction(stop_signals[i], &watch.earlier[i], NULL);
}

/* The interruption is repeated, since one that falls between two queries may be missed. If the work
 * goes on for a second regardless, another signal has its usual effect. */
static void *keep_watch(void *unused) {
    bool on_terminal = isatty(STDERR_FILENO);
    for (unsigned ticks = 1, waited = 0; !finishes_within_tick(); ticks++) {
        if (watch.signal && ++waited == TICKS_A_SECOND) restore_signals();
        if (watch.signal || tr_output_closed()) tr_session_interrupt(watch.session);
        if (on_terminal) update_progress(ticks / TICKS_A_SECOND);
    }
    return unused;
}

void tr_watch_start(tr_session *session) {
    watch.session = session;
    watch.finished = false;
    sem_init(&watch.wake, 0, 0);
    for (size_t i = 0; i < TR_COUNT(stop_signals); i++) {
        sigaction(stop_signals[i], NULL, &watch.earlier[i]);
        if (watch.earlier[i].sa_handler != SIG_IGN) handle(stop_signals[i], note_signal_and_wake);
    }
    watch.has_thread = session && pthread_create(&watch.thread, NULL, keep_watch, NULL) == 0;
}

void tr_watch_stop(void) {
    watch.finished = true;
    sem_post(&watch.wake);
    if (watch.has_thread) pthread_join(watch.thread, NULL);
    tr_clear_progress();
    restore_signals();
    sem_destroy(&watch.wake);
}

static ssize_t write_results(void *cookie, const char *data, size_t size) {
    (void)cookie;
    tr_clear_progress();
    return (ssize_t)fwrite(data, 1, size, stdout);
}

FILE *tr_results_stream(void) {
    static FILE *shared;
    if (!shared && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO)) {
        shared = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_results});
        if (shared) setbuf(shared, NULL);
    }
    return shared ? shared : stdout;
}
