/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the reader does only on a terminal: colour, a pager and a progress bar. */
#ifndef JITREG_CLI_CONSOLE_TERMINAL_H
#define JITREG_CLI_CONSOLE_TERMINAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    JR_COLOR_AUTO,
    JR_COLOR_ALWAYS,
    JR_COLOR_NEVER,
} JrColorChoice;

/* Call once stdout is where it will stay. A pager takes stdout and stderr until the exit. */
void jr_terminal_start(JrColorChoice color, bool pager, bool wide);

/* Starts the pager, if one is wanted. Call before the first output. */
void jr_terminal_page(void);

/* COLUMNS if that is set, else the terminal's width, else 80. Very large under --wide. */
unsigned jr_terminal_width(void);

/* How many columns of a line are left after `used`. SIZE_MAX where tables are not made to fit:
 * under --wide, and in a pipe or file unless COLUMNS is set. */
size_t jr_terminal_room(size_t used);

typedef enum {
    JR_STYLE_PLAIN,
    JR_STYLE_BOLD,
    JR_STYLE_FAINT,
    JR_STYLE_JIT,
    JR_STYLE_WORSE,
    JR_STYLE_BETTER,
} JrStyle;

/* The escape sequence, or "" without colour. */
const char *jr_style(JrStyle style);

/* Draws a bar on stderr once the work has taken a second, unless output goes to the terminal. */
void jr_progress(const char *what, uint64_t done, uint64_t all);
void jr_progress_clear(void);

#endif
