/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The terminal, through ncurses. */
#include "jitreg/cli/browse/screen.h"

#include <errno.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

#include "jitreg/cli/browse/layout.h"

/* These come last, as they define many common words. */
#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <term.h>

enum {
    SIDE_MAX = 2000, /* a larger window is used only in part */
    ESCAPE_DELAY_MS = 50,
    CONTROL_L = 'L' & 0x1f,
};

static struct {
    FILE *keyboard;
    SCREEN *curses;
    struct termios found;
    mbstate_t typed;
    /* What leaves the screen. A signal's handler may not call ncurses, so it writes this. */
    char farewell[512];
    size_t farewell_size;
    volatile sig_atomic_t is_open;
    volatile sig_atomic_t must_suspend;
    volatile sig_atomic_t must_repaint;
} screen;

static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE, SIGALRM, SIGUSR1,
                                    SIGUSR2, SIGXCPU, SIGABRT, SIGSEGV, SIGBUS,  SIGFPE,  SIGILL};

void jr_screen_require(void)
{
    if (!isatty(STDOUT_FILENO))
        jr_misuse("`jitreg browse` needs a terminal for its output; `jitreg report` and `jitreg "
                  "tree` print the same figures");
    screen.keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
    if (!screen.keyboard)
        jr_misuse("`jitreg browse` needs a terminal to read keys from, and standard input is none");
    const char *kind = getenv("TERM");
    int status = 0;
    if (!kind || !*kind)
        jr_fail("TERM is not set, so the kind of terminal is unknown; try TERM=xterm");
    if (setupterm(kind, STDOUT_FILENO, &status) != OK)
        jr_fail("this system does not know the terminal '%s' that TERM names; try TERM=xterm",
                kind);
    if (!tigetstr("cup"))
        jr_fail("the terminal '%s' that TERM names cannot move its cursor; try TERM=xterm, or "
                "`jitreg report`",
                kind);
    del_curterm(cur_term);
}

static int add_to_farewell(int byte)
{
    if (screen.farewell_size < sizeof screen.farewell)
        screen.farewell[screen.farewell_size++] = (char)byte;
    return byte;
}

static void write_farewell(void)
{
    const char *const steps[] = {tigetstr("sgr0"),  tiparm(tigetstr("cup"), LINES - 1, 0),
                                 tigetstr("el"),    tigetstr("cnorm"),
                                 tigetstr("rmcup"), tigetstr("rmkx")};
    screen.farewell_size = 0;
    for (size_t i = 0; i < JR_COUNT(steps); i++)
        if (steps[i])
            tputs(steps[i], 1, add_to_farewell);
}

static void end_by_signal(int number)
{
    if (screen.is_open) {
        tcsetattr(STDOUT_FILENO, TCSANOW, &screen.found);
        ssize_t written = write(STDOUT_FILENO, screen.farewell, screen.farewell_size);
        (void)written;
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void wake(int number)
{
    screen.must_suspend |= number == SIGTSTP;
    screen.must_repaint = true;
}

/* A signal that we were started to ignore stays so. */
static void handle(int number, void (*handler)(int))
{
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
        return;
    action = (struct sigaction){.sa_handler = handler};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

/* Signals that change the terminal wait while ncurses does. */
static sigset_t hold_signals(void)
{
    sigset_t held;
    sigset_t before;
    sigemptyset(&held);
    for (size_t i = 0; i < JR_COUNT(fatal_signals); i++)
        sigaddset(&held, fatal_signals[i]);
    sigprocmask(SIG_BLOCK, &held, &before);
    return before;
}

void jr_screen_close(void)
{
    sigset_t before = hold_signals();
    if (screen.is_open)
        endwin();
    screen.is_open = false;
    sigprocmask(SIG_SETMASK, &before, NULL);
}

bool jr_screen_is_open(void)
{
    return screen.is_open;
}

/* A job in the background stops at this, before it takes the shell's settings for its own. */
static void wait_for_foreground(void)
{
    while (tcdrain(STDOUT_FILENO) != 0 && errno == EINTR)
        continue;
}

static void open_screen(void)
{
    wait_for_foreground();
    tcgetattr(STDOUT_FILENO, &screen.found);
    for (size_t i = 0; i < JR_COUNT(fatal_signals); i++)
        handle(fatal_signals[i], end_by_signal);
    handle(SIGTSTP, wake);
    handle(SIGWINCH, wake);
    sigset_t before = hold_signals();
    use_env(FALSE);
    screen.curses = newterm(NULL, stdout, screen.keyboard);
    if (!screen.curses)
        jr_fail("cannot start ncurses on this terminal");
    screen.is_open = true;
    atexit(jr_screen_close);
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(ESCAPE_DELAY_MS);
    curs_set(0);
    if (*jr_style(JR_STYLE_JIT) && start_color() == OK && use_default_colors() == OK) {
        init_pair(JR_STYLE_JIT, COLOR_CYAN, -1);
        init_pair(JR_STYLE_WORSE, COLOR_RED, -1);
        init_pair(JR_STYLE_BETTER, COLOR_GREEN, -1);
    }
    write_farewell();
    sigprocmask(SIG_SETMASK, &before, NULL);
}

/* Unlike SIGSTOP, SIGTSTP does nothing where no shell could resume us. */
static void suspend(const sigset_t *usual)
{
    sigset_t held;
    screen.must_suspend = false;
    jr_screen_close();
    signal(SIGTSTP, SIG_DFL);
    raise(SIGTSTP);
    sigprocmask(SIG_SETMASK, usual, &held);
    wait_for_foreground();
    sigprocmask(SIG_SETMASK, &held, NULL);
    handle(SIGTSTP, wake);
}

static void draw_line(unsigned y, const JrLine *line)
{
    move((int)y, 0);
    for (const JrGlyph *glyph = line->glyphs; glyph < line->glyphs + line->count; glyph++) {
        attr_t look = line->is_reversed ? A_REVERSE : A_NORMAL;
        if (glyph->style == JR_STYLE_BOLD)
            look |= A_BOLD;
        else if (glyph->style == JR_STYLE_FAINT && !line->is_reversed)
            look |= A_DIM;
        bool is_coloured = glyph->style >= JR_STYLE_JIT && !line->is_reversed && COLORS > 0;
        attr_set(look, (short)(is_coloured ? glyph->style : 0), NULL);
        addnwstr(&glyph->character, 1);
    }
}

static void draw(JrBrowser *browser)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    int height = size.ws_row ? MIN(size.ws_row, SIDE_MAX) : LINES;
    int width = size.ws_col ? MIN(size.ws_col, SIDE_MAX) : COLS;
    jr_browser_fit(browser, (unsigned)width, (unsigned)height);
    width = MAX(width, 2); /* ncurses reads outside its lines if they have one column */
    sigset_t before = hold_signals();
    screen.is_open = true;
    if (screen.must_repaint || is_term_resized(height, width)) {
        screen.must_repaint = false;
        if (resize_term(height, width) != OK)
            jr_fail("out of memory for a window of %d by %d characters", width, height);
        clearok(curscr, TRUE);
        write_farewell();
    }
    erase();
    for (unsigned y = 0; y < (unsigned)height; y++) {
        JrLine line = jr_layout_line(browser, y);
        draw_line(y, &line);
        free(line.glyphs);
    }
    refresh();
    sigprocmask(SIG_SETMASK, &before, NULL);
}

/* get_wch would swallow the keys that follow a byte which the locale does not know. */
static uint32_t decode(char byte)
{
    wchar_t character = 0;
    size_t size = mbrtowc(&character, &byte, 1, &screen.typed);
    if (size == (size_t)-1) {
        screen.typed = (mbstate_t){0};
        return byte & 0x80 ? JR_KEY_NONE : (uint32_t)byte;
    }
    return size == 1 && character < JR_KEY_UP ? (uint32_t)character : JR_KEY_NONE;
}

static uint32_t translate(int key)
{
    static const struct {
        int theirs;
        uint32_t ours;
    } keys[] = {
        {KEY_UP, JR_KEY_UP},       {KEY_DOWN, JR_KEY_DOWN},       {KEY_LEFT, JR_KEY_LEFT},
        {KEY_RIGHT, JR_KEY_RIGHT}, {KEY_PPAGE, JR_KEY_PAGE_UP},   {KEY_NPAGE, JR_KEY_PAGE_DOWN},
        {KEY_HOME, JR_KEY_HOME},   {KEY_END, JR_KEY_END},         {KEY_ENTER, JR_KEY_ENTER},
        {'\r', JR_KEY_ENTER},      {KEY_BACKSPACE, JR_KEY_ERASE}, {'\b', JR_KEY_ERASE},
        {KEY_F(1), JR_KEY_HELP}};
    for (size_t i = 0; i < JR_COUNT(keys); i++)
        if (keys[i].theirs == key)
            return keys[i].ours;
    screen.must_repaint |= key == CONTROL_L;
    return key >= KEY_MIN || key == CONTROL_L ? JR_KEY_NONE : decode((char)key);
}

void jr_screen_run(JrBrowser *browser)
{
    setlocale(LC_CTYPE, "");
    open_screen();
    /* These two arrive only while we wait, so that neither is missed. */
    sigset_t wakers;
    sigset_t usual;
    sigemptyset(&wakers);
    sigaddset(&wakers, SIGTSTP);
    sigaddset(&wakers, SIGWINCH);
    sigprocmask(SIG_BLOCK, &wakers, &usual);
    for (bool goes_on = true; goes_on;) {
        draw(browser);
        int key = getch();
        struct pollfd keyboard = {.fd = fileno(screen.keyboard), .events = POLLIN};
        if (key != ERR)
            goes_on = jr_browser_press(browser, translate(key));
        else if (ppoll(&keyboard, 1, NULL, &usual) > 0 && keyboard.revents != POLLIN)
            jr_fail("the terminal is gone");
        if (screen.must_suspend)
            suspend(&usual);
    }
    jr_screen_close();
    delscreen(screen.curses);
    sigprocmask(SIG_SETMASK, &usual, NULL);
}
