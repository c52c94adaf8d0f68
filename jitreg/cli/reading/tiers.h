/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the name of generated code says about the compiler that made it. */
#ifndef JITREG_CLI_READING_TIERS_H
#define JITREG_CLI_READING_TIERS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    JR_TIER_UNKNOWN,
    JR_TIER_INTERPRETED,
    JR_TIER_BASELINE,
    JR_TIER_OPTIMISED,
    JR_TIER_STUB, /* the runtime's own code, which comes from no source function */
} JrTierKind;

typedef struct {
    JrTierKind kind;
    const char *compiler; /* the runtime's word for it, such as "TurboFan"; NULL if it has none */
    /* The part of the name that differs between the tiers of one function. It may be empty. */
    size_t mark_start;
    size_t mark_size;
} JrTier;

/* Only for the names of generated code: a native function may be called anything. */
JrTier jr_tier_of(const char *name);

/* "interpreted", "baseline", "optimised" or "stub"; NULL if unknown. */
const char *jr_tier_kind_name(JrTierKind kind);

/* The name without its mark, which is the same for each tier of a function; to be freed. */
char *jr_name_without_tier(const char *name);

/* Whether a glob matches that, or a JavaScript function's name without V8's tag and its place. */
bool jr_glob_match_any_tier(const char *glob, const char *name);

#endif
