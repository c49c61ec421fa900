#include "cli/shell/editor.h"

#include "cli/shell/shell.h"
#include "cli/watch.h"

#include <histedit.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

enum { HISTORY_LINES = 1000, MOST_LISTED = 200, LIST_WIDTH = 78 };

struct tr_editor {
    EditLine *line;
    History *history;
    const char *history_path; /* NULL if there is no home folder */
    const tr_runner *runner;
    const tr_buffer *statement;
    tr_arena scratch;
    unsigned char reaction;
    bool cancelled;
};

static tr_editor *editor_of(EditLine *line) {
    void *editor = NULL;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

static char *prompt(EditLine *line) { return editor_of(line)->statement->size ? ">> " : "grunt> "; }

static void list_choices(tr_strings words) {
    size_t widest = 0;
    TR_EACH (word, words)
        if (strlen(*word) > widest) widest = strlen(*word);
    size_t columns = widest < LIST_WIDTH ? LIST_WIDTH / (widest + 1) : 1;
    for (size_t i = 0; i < words.count && i < MOST_LISTED; i++)
        fprintf(stderr, "%c%-*s", i % columns ? ' ' : '\n', (int)widest, words.items[i]);
    if (words.count > MOST_LISTED) fprintf(stderr, "\nand %zu more", words.count - MOST_LISTED);
    fputc('\n', stderr);
}

/* Adds what all choices have in common, or else lists them. */
static tr_status complete(void *context, tr_error *err) {
    (void)err;
    tr_editor *editor = context;
    const LineInfo *typed = el_line(editor->line);
    const char *statement = tr_arena_printf(&editor->scratch, "%.*s%.*s",
                                            TR_TEXT_ARGS(tr_buffer_text(editor->statement)),
                                            (int)(typed->cursor - typed->buffer), typed->buffer);
    tr_completions choices = tr_complete(editor->runner, &editor->scratch, statement);
    if (choices.words.count == 0) return TR_EMPTY;
    const char *first = choices.words.items[0],
               *last = choices.words.items[choices.words.count - 1];
    size_t shared = choices.typed;
    while (first[shared] && first[shared] == last[shared]) shared++;
    while (shared > choices.typed && tr_is_continuation(first[shared])) shared--;
    bool adds = shared > choices.typed;
    if (adds)
        el_insertstr(editor->line, tr_arena_string(&editor->scratch, first + choices.typed,
                                                   shared - choices.typed));
    else if (choices.words.count > 1) list_choices(choices.words);
    editor->reaction = adds || choices.words.count == 1 ? CC_REFRESH : CC_REDISPLAY;
    return TR_OK;
}

/* At the start of a line, a tab is the indentation of pasted text. */
static unsigned char on_tab(EditLine *line, int key) {
    (void)key;
    tr_editor *editor = editor_of(line);
    const LineInfo *typed = el_line(line);
    if (strspn(typed->buffer, " ") >= (size_t)(typed->cursor - typed->buffer)) {
        el_insertstr(line, "    ");
        return CC_REFRESH;
    }
    tr_status status = tr_arena_guard(&editor->scratch, complete, editor, NULL);
    tr_arena_release(&editor->scratch);
    return status == TR_OK ? editor->reaction : CC_ERROR;
}

static unsigned char on_ctrl_c(EditLine *line, int key) {
    (void)key;
    editor_of(line)->cancelled = true;
    return CC_EOF;
}

static void set_up(tr_editor *editor) {
    HistEvent event;
    history(editor->history, &event, H_SETSIZE, HISTORY_LINES);
    history(editor->history, &event, H_SETUNIQUE, 1);
    if (editor->history_path) history(editor->history, &event, H_LOAD, editor->history_path);
    el_set(editor->line, EL_CLIENTDATA, editor);
    el_set(editor->line, EL_PROMPT, prompt);
    el_set(editor->line, EL_EDITOR, "emacs");
    el_set(editor->line, EL_SIGNAL, 1);
    el_set(editor->line, EL_HIST, history, editor->history);
    el_set(editor->line, EL_ADDFN, "complete", "Complete a name or a path", on_tab);
    el_set(editor->line, EL_BIND, "^I", "complete", NULL);
    el_set(editor->line, EL_ADDFN, "cancel", "Drop the statement", on_ctrl_c);
    el_set(editor->line, EL_BIND, "^C", "cancel", NULL);
    el_set(editor->line, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor->line, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_source(editor->line, NULL);
}

tr_editor *tr_editor_open(tr_arena *arena, const tr_runner *runner) {
    const char *home = getenv("HOME");
    tr_editor *editor = TR_NEW(arena, tr_editor, .runner = runner);
    editor->history_path = home ? tr_arena_printf(arena, "%s/.trotter_history", home) : NULL;
    setlocale(LC_CTYPE, "C.UTF-8"); /* scripts are UTF-8 wherever they are typed */
    editor->history = history_init();
    editor->line = el_init("trotter", stdin, stderr, stderr);
    if (!editor->history || !editor->line) {
        tr_editor_close(editor);
        return NULL;
    }
    set_up(editor);
    return editor;
}

void tr_editor_close(tr_editor *editor) {
    if (editor->line) el_end(editor->line);
    if (editor->history) history_end(editor->history);
}

static void remember(tr_editor *editor, tr_arena *arena, const char *line) {
    HistEvent event;
    if (!line[strspn(line, " \t\r\n")]) return;
    history(editor->history, &event, H_ENTER, tr_arena_string(arena, line, strcspn(line, "\n")));
    if (editor->history_path) history(editor->history, &event, H_SAVE, editor->history_path);
}

/* libedit would miss a signal that comes just before it reads. It undoes this when a line ends. */
static void take_ctrl_c_as_key(tr_editor *editor) {
    struct termios modes;
    el_set(editor->line, EL_PREP_TERM, 1);
    if (tcgetattr(STDIN_FILENO, &modes) != 0) return;
    modes.c_cc[VINTR] = _POSIX_VDISABLE;
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

tr_status tr_editor_read(tr_editor *editor, tr_buffer *statement) {
    int count;
    editor->statement = statement;
    editor->cancelled = false;
    fflush(stdout);
    take_ctrl_c_as_key(editor);
    const char *line = el_gets(editor->line, &count);
    bool signalled = tr_stop_signal() == SIGINT;
    if (signalled) tr_forget_stop_signal();
    if (!line) return editor->cancelled || signalled ? TR_INTERRUPTED : TR_EMPTY;
    remember(editor, statement->arena, line);
    tr_buffer_puts(statement, line);
    return TR_OK;
}

void tr_editor_print_history(tr_editor *editor, bool numbered) {
    HistEvent event;
    for (int failed = history(editor->history, &event, H_LAST); !failed;
         failed = history(editor->history, &event, H_PREV)) {
        if (numbered) printf("%4d  ", event.num);
        puts(event.str);
    }
}
