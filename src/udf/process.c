#include "udf/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LIFELINE_FD = 3, TICK_MILLIS = 50, TICKS_TO_EXIT = 100 };

/* In a group of its own, Ctrl-C reaches it only through us, and its children end with it. */
static int spawn(pid_t *pid, const char *const *command, const char *const *environment, int socket,
                 int lifeline) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    int code = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    if (!code) code = posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    if (!code) code = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (!code) code = posix_spawn_file_actions_adddup2(&actions, lifeline, LIFELINE_FD);
    if (!code)
        code = posix_spawnp(pid, *command, &actions, &attributes, (char *const *)command,
                            (char *const *)environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

/* Nothing is ever written to the pipe, so its only event is that our end has closed. This needs no
 * help from the child, which may be stuck in native code; and unlike PR_SET_PDEATHSIG it does not
 * fire when just the starting thread ends. */
static int kill_on_hangup(int lifeline, pid_t group) {
    bool set = fcntl(lifeline, F_SETOWN, -group) == 0 && fcntl(lifeline, F_SETSIG, SIGKILL) == 0 &&
               fcntl(lifeline, F_SETFL, O_ASYNC) == 0;
    return set ? 0 : errno;
}

tr_status tr_process_start(tr_process *process, const char *const *command,
                           const char *const *environment, tr_error *err) {
    int sockets[2] = {-1, -1}, lifeline[2] = {-1, -1};
    pid_t pid = 0;
    bool connected = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0 &&
                     pipe2(lifeline, O_CLOEXEC) == 0;
    int code = connected ? spawn(&pid, command, environment, sockets[1], lifeline[0]) : errno;
    if (!code) code = kill_on_hangup(lifeline[0], pid);
    close(sockets[1]);
    close(lifeline[0]);
    process->pid = pid;
    process->socket = sockets[0];
    process->lifeline = lifeline[1];
    if (!code) return TR_OK;
    if (pid) tr_process_kill(process);
    else close(sockets[0]), close(lifeline[1]);
    return tr_fail(err, TR_UNSUPPORTED, "cannot start %s: %s", *command, strerror(code));
}

/* It stays a zombie, so that its group's number cannot pass to another before the kill. */
static bool has_exited(const tr_process *process) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

static int reap(tr_process *process) {
    int result = 0;
    kill(-process->pid, SIGKILL);
    while (waitpid(process->pid, &result, 0) < 0 && errno == EINTR) continue;
    close(process->socket);
    close(process->lifeline);
    process->pid = 0;
    return result;
}

void tr_process_kill(tr_process *process) {
    if (process->pid) reap(process);
}

void tr_process_dismiss(const tr_process *process) {
    if (process->pid) shutdown(process->socket, SHUT_WR);
}

static bool is_ready(const tr_process *process, short event) {
    return poll(&(struct pollfd){process->socket, event, 0}, 1, TICK_MILLIS) > 0;
}

void tr_process_stop(tr_process *process) {
    for (int tick = 0; process->pid && tick < TICKS_TO_EXIT; tick++)
        if (is_ready(process, POLLIN) || has_exited(process)) break;
    tr_process_kill(process);
}

static tr_status report_loss(tr_process *process, tr_error *err) {
    int result = reap(process);
    if (*process->interrupted) return tr_fail(err, TR_INTERRUPTED, "interrupted");
    if (WIFEXITED(result))
        return tr_fail(err, TR_INVALID, "the %s worker exited with status %d", process->title,
                       WEXITSTATUS(result));
    return tr_fail(err, TR_INVALID, "the %s worker was ended by signal %d (%s)", process->title,
                   WTERMSIG(result), strsignal(WTERMSIG(result)));
}

/* A child of the worker's may keep the socket open, so its silence proves nothing. */
static tr_status transfer(tr_process *process, short event, char *bytes, size_t size,
                          tr_error *err) {
    while (size) {
        if (*process->interrupted) return report_loss(process, err);
        if (!is_ready(process, event)) {
            if (has_exited(process)) return report_loss(process, err);
            continue;
        }
        ssize_t moved = event == POLLIN
                            ? recv(process->socket, bytes, size, MSG_DONTWAIT)
                            : send(process->socket, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (moved < 0 && (errno == EINTR || errno == EAGAIN)) continue;
        if (moved <= 0) return report_loss(process, err);
        bytes += moved;
        size -= (size_t)moved;
    }
    return TR_OK;
}

tr_status tr_process_send(tr_process *process, tr_text bytes, tr_error *err) {
    return transfer(process, POLLOUT, (char *)bytes.data, bytes.size, err);
}

tr_status tr_process_receive(tr_process *process, void *bytes, size_t size, tr_error *err) {
    return transfer(process, POLLIN, bytes, size, err);
}
