/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg browse`: reads the traces, and hands the terminal to the browser. */
#include "jitreg/cli/browse/screen.h"
#include "jitreg/cli/commands/commands.h"

/* In the order of JrSumKind. */
#define SORT_KEYS "self|total|calls|waited|name"

/* The screen hides what went to stderr before it, and would be spoilt by what goes there later. */
static bool keep_message(void *browser, const char *message, bool is_last)
{
    if (is_last)
        jr_screen_close();
    else
        jr_browser_tell(browser, message);
    return jr_screen_is_open();
}

static int run(const JrOptions *options)
{
    unsigned order = jr_choose("sort", options->sort, SORT_KEYS);
    jr_screen_require();
    JrBrowser browser = {0};
    jr_messages_listen(keep_message, &browser);
    JrProfile profile;
    jr_profile_read(&profile, options);
    if (order != JR_ORDER_NAME && !jr_profile_has(&profile, order))
        jr_fail("this recording has no figures for --sort=%s", options->sort);
    jr_browser_start(&browser, &profile, options, order);
    jr_progress_clear();
    jr_screen_run(&browser);
    jr_messages_listen(NULL, NULL);
    jr_browser_free(&browser);
    jr_profile_free(&profile);
    return JR_STATUS_DONE;
}

const JrCommand jr_browse_command = {
    .name = "browse",
    .arguments = "[OPTIONS] [TRACE...]",
    .summary = "Functions, callers and the call tree, in a terminal browser",
    .details = "Starts with the list of functions. Enter shows callers and callees, t the call\n"
               "tree, T the threads, and a the source and disassembly of a recording of\n"
               "--mode=code. / searches, ? lists all the keys, and q quits.\n\n"
               "Sort keys: " SORT_KEYS " [self]\n\n"
               "Examples:\n"
               "  jitreg browse\n"
               "  jitreg browse --jit-only --sort=total\n",
    .takes = JR_TAKES_FILTERS | JR_TAKES_SORT | JR_TAKES_LISTING,
    .run = run,
};
