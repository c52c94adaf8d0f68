/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The terminal, through ncurses. It is put back as it was found on any exit, on any signal that can
 * be caught and ends the program, and while the program is suspended. */
#ifndef JITREG_CLI_BROWSE_SCREEN_H
#define JITREG_CLI_BROWSE_SCREEN_H

#include "jitreg/cli/browse/browser.h"

/* Ends the program with the cause unless there is a terminal that will do. Changes nothing on it.
 */
void jr_screen_require(void);

/* Shows the browser and gives it the keys, until it ends. */
void jr_screen_run(JrBrowser *browser);

/* Leaves the screen at once, for the sake of a last message. */
void jr_screen_close(void);

bool jr_screen_is_open(void);

#endif
