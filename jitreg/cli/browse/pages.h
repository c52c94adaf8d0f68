/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The browser's pages of text. Each is to be freed, and may hold jr_style's marks. */
#ifndef JITREG_CLI_BROWSE_PAGES_H
#define JITREG_CLI_BROWSE_PAGES_H

#include "jitreg/cli/browse/profile.h"
#include "jitreg/cli/code/listing.h"

char *jr_page_of_help(void);

/* A function's whole name, its place, and its figures. */
char *jr_page_of_details(const JrProfile *profile, uint32_t thread, uint32_t function);

/* What `jitreg annotate` prints of a function that ran. */
char *jr_page_of_listing(JrLister *lister, uint32_t function);

#endif
