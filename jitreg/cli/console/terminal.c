/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the reader does only on a terminal. */
#include "jitreg/cli/console/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static struct {
    bool color;
    bool wants_pager;
    bool shows_output;
    bool may_draw;
    bool drawn;
    bool fits;
    unsigned width;
    double next_draw;
    pid_t pager;
} terminal;

static bool is_capable(int descriptor)
{
    const char *kind = getenv("TERM");
    return isatty(descriptor) && kind && strcmp(kind, "dumb") != 0;
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* 0 if nothing tells. */
static unsigned find_width(void)
{
    const char *columns = getenv("COLUMNS");
    long asked = columns ? strtol(columns, NULL, 10) : 0;
    struct winsize size = {0};
    if (asked > 0 && asked <= UINT16_MAX)
        return (unsigned)asked;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

unsigned jr_terminal_width(void)
{
    return terminal.width ? terminal.width : 80;
}

size_t jr_terminal_room(size_t used)
{
    size_t width = jr_terminal_width();
    return !terminal.fits ? SIZE_MAX : used < width ? width - used : 0;
}

void jr_terminal_start(JrColorChoice color, bool pager, bool wide)
{
    const char *no_color = getenv("NO_COLOR");
    bool capable = is_capable(STDOUT_FILENO);
    terminal.color =
        color == JR_COLOR_ALWAYS || (color == JR_COLOR_AUTO && capable && !(no_color && *no_color));
    terminal.wants_pager = pager && capable;
    terminal.shows_output = isatty(STDOUT_FILENO);
    terminal.may_draw = is_capable(STDERR_FILENO);
    terminal.width = wide ? UINT16_MAX : find_width();
    terminal.fits = !wide && (terminal.width || terminal.shows_output);
    terminal.next_draw = seconds() + 1;
}

static void wait_for_pager(void)
{
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    waitpid(terminal.pager, NULL, 0);
}

static void finish_pager(void)
{
    fflush(stdout);
    wait_for_pager();
}

static void interrupted(int number)
{
    wait_for_pager();
    signal(number, SIG_DFL);
    raise(number);
}

static void start_pager(void)
{
    char shell[] = "sh";
    char option[] = "-c";
    char script[] = "p=${JITREG_PAGER-${PAGER-$(command -v less)}}; LESS=${LESS-FRX}; "
                    "export LESS; eval \"exec ${p:-cat}\"";
    char *arguments[] = {shell, option, script, NULL};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    if (posix_spawn(&terminal.pager, "/bin/sh", &actions, NULL, arguments, environ) == 0) {
        dup2(ends[1], STDOUT_FILENO);
        if (isatty(STDERR_FILENO))
            dup2(ends[1], STDERR_FILENO);
        atexit(finish_pager);
        signal(SIGINT, interrupted);
    }
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    close(ends[1]);
}

void jr_terminal_page(void)
{
    jr_progress_clear();
    terminal.may_draw &= !terminal.shows_output;
    if (terminal.wants_pager)
        start_pager();
    terminal.wants_pager = false;
}

const char *jr_style(JrStyle style)
{
    static const char *const sequences[] = {"\033[m",   "\033[1m",  "\033[2m",
                                            "\033[36m", "\033[31m", "\033[32m"};
    return terminal.color ? sequences[style] : "";
}

void jr_progress(const char *what, uint64_t done, uint64_t all)
{
    static const char bar[] = "==============================";
    const int width = sizeof bar - 1;
    if (!terminal.may_draw || done > all || seconds() < terminal.next_draw)
        return;
    double share = all ? (double)done / (double)all : 0;
    fprintf(stderr, "\r%s [%-*.*s] %3.0f%%\033[K", what, width, (int)(share * width), bar,
            share * 100);
    terminal.drawn = true;
    terminal.next_draw = seconds() + 0.1;
}

void jr_progress_clear(void)
{
    if (terminal.drawn)
        fputs("\r\033[K", stderr);
    terminal.drawn = false;
}
