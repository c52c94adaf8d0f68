/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the channels and the unwinder have yet to declare in headers of their own. */
#ifndef JITREG_CORE_GLUE_H
#define JITREG_CORE_GLUE_H

#include "jitreg/core/host/guest.h"
#include "jitreg/core/host/heap.h"
#include "jitreg/core/host/mappings.h"
#include "jitreg/core/host/translations.h"
#include "jitreg/core/names/names.h"
#include "jitreg/core/pub_core_jit.h"

#define jr_core_source_enabled jr_channels_is_on
#define jr_core_enabled jr_channels_are_on
#define jr_core_registry jr_names_registry
#define jr_core_add(registration) jr_names_add(registration).status
#define jr_core_move jr_names_move
#define jr_core_hold_addition jr_names_begin_addition
#define jr_core_announce_addition jr_names_end_addition
#define jr_tally_symbol jr_names_add_symbol
#define JitSourceRequests JR_SOURCE_REQUESTS
#define JitSourceJitdump JR_SOURCE_JITDUMP

#endif
