/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which tier compiled a method. JVMTI does not say, so this reads the header of the method's code,
 * by the table of layouts that HotSpot exports for debuggers. */
#ifndef JITREG_AGENTS_HOTSPOT_TIERS_H
#define JITREG_AGENTS_HOTSPOT_TIERS_H

#include <jni.h>
#include <stdbool.h>

typedef struct {
    int level;   /* 1 to 4, as -XX:+PrintCompilation shows it; 0 if unknown or native */
    bool is_osr; /* compiled to be entered in the middle of a loop */
} HsTier;

/* Call it once, before any other thread runs. */
void hs_tiers_start(JavaVM *vm);

/* `code` is the start of a compiled method, during its CompiledMethodLoad event. */
HsTier hs_tier_of(const char *code);

#endif
