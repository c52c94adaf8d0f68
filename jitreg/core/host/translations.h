/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Discarding translations. */
#ifndef JITREG_CORE_HOST_TRANSLATIONS_H
#define JITREG_CORE_HOST_TRANSLATIONS_H

#include "pub_core_basics.h"

/* Discards the translations of [start, end). It is cheap when there are none. Never call it while a
 * translation runs. */
void jr_core_discard(Addr start, Addr end);

#endif
