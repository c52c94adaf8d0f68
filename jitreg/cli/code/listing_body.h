/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Part of the text listing: one version's source and instructions. */
#ifndef JITREG_CLI_CODE_LISTING_BODY_H
#define JITREG_CLI_CODE_LISTING_BODY_H

#include "jitreg/cli/code/heat.h"
#include "jitreg/cli/code/listing.h"

/* Shares are of `whole`. */
void jr_listing_print_body(JrLister *lister, const JrBody *body, JrHeat heat, uint64_t whole);

#endif
