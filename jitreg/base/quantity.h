/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sizes and durations as users type them. A number may have a fraction, as in 1.5ms, and commas
 * between its thousands. A unit may follow a space, and be in either case. So all that the tool and
 * the reader print can be typed back. */
#ifndef JITREG_BASE_QUANTITY_H
#define JITREG_BASE_QUANTITY_H

#include <stdbool.h>
#include <stdint.h>

/* Bytes, or a number with K, M, G or T (powers of 1,024), then perhaps B or iB. */
bool jr_parse_size(const char *text, uint64_t *bytes);

/* A number with ns, us, µs, ms or s, given as nanoseconds; or a whole number, bare or with "instr",
 * which is no unit for `has_unit`. */
bool jr_parse_duration(const char *text, uint64_t *value, bool *has_unit);

#endif
