/* SPDX-License-Identifier: GPL-2.0-or-later */
/* hotspot-seed.so: gives Set.of and Map.of the same order in each run.
 *
 * Java shuffles them by the clock, unless this function of libjvm has a seed. Start-up walks
 * such sets, so their order reaches the profile of HashMap, and from there what C2 makes of it. */
#include <stdint.h>

int64_t JVM_GetRandomSeedForDumping(void);

int64_t JVM_GetRandomSeedForDumping(void)
{
    return 1;
}
