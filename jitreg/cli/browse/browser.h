/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The state of `jitreg browse`, and what each key does to it. It knows nothing of a terminal. */
#ifndef JITREG_CLI_BROWSE_BROWSER_H
#define JITREG_CLI_BROWSE_BROWSER_H

#include "jitreg/cli/browse/view.h"
#include "jitreg/cli/code/listing.h"
#include "jitreg/cli/console/buffer.h"
#include "jitreg/cli/console/labels.h"

/* Any other key is its Unicode character. */
enum {
    JR_KEY_NONE = 0,
    JR_KEY_ENTER = '\n',
    JR_KEY_ESCAPE = '\033',
    JR_KEY_ERASE = 0x7f,
    JR_KEY_UP = 0x110000,
    JR_KEY_DOWN,
    JR_KEY_LEFT,
    JR_KEY_RIGHT,
    JR_KEY_PAGE_UP,
    JR_KEY_PAGE_DOWN,
    JR_KEY_HOME,
    JR_KEY_END,
    JR_KEY_HELP,
};

enum {
    JR_BROWSER_VIEWS = 32, /* how far "back" reaches */
    JR_SEARCH_MAX = 256,
};

/* Starts as zeros, and may be told messages from then on. */
typedef struct {
    JrProfile *profile;
    JrLister lister;
    JrLabels *labels;               /* the short names that have been shown */
    JrView views[JR_BROWSER_VIEWS]; /* the first lists the functions, and the last is shown */
    size_t count;
    unsigned width;
    unsigned height;
    unsigned order;
    char filter[JR_SEARCH_MAX]; /* of the list of functions */
    char search[JR_SEARCH_MAX]; /* the last one, in any view */
    bool is_typing;
    char *notice; /* shown until the next key */
    JrBuffer messages;
} JrBrowser;

/* Of the options it uses the sort key and those for listings. */
void jr_browser_start(JrBrowser *browser, JrProfile *profile, const JrOptions *options,
                      unsigned order);
void jr_browser_free(JrBrowser *browser);

void jr_browser_tell(JrBrowser *browser, const char *message);

/* Call before drawing and before a key. It also scrolls to the cursor. */
void jr_browser_fit(JrBrowser *browser, unsigned width, unsigned height);

/* False if the key ends the browser. */
bool jr_browser_press(JrBrowser *browser, uint32_t key);

static inline const JrView *jr_browser_view(const JrBrowser *browser)
{
    return &browser->views[browser->count - 1];
}

/* Which lines the screen has room for, besides the rows. */
typedef struct {
    bool title;
    bool columns;
    bool name;
    bool status;
    unsigned rows;
} JrBrowserParts;

JrBrowserParts jr_browser_parts(const JrBrowser *browser);

#endif
