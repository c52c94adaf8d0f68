/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the screen holds for a state of the browser. */
#ifndef JITREG_CLI_BROWSE_LAYOUT_H
#define JITREG_CLI_BROWSE_LAYOUT_H

#include "jitreg/cli/browse/browser.h"
#include "jitreg/cli/browse/line.h"

/* Line `y` from the top, at the size last given to jr_browser_fit. */
JrLine jr_layout_line(const JrBrowser *browser, unsigned y);

#endif
