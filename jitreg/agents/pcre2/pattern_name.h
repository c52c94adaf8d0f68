/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A pattern of any width as text that can be part of a name. */
#ifndef JITREG_AGENTS_PCRE2_PATTERN_NAME_H
#define JITREG_AGENTS_PCRE2_PATTERN_NAME_H

#include <stddef.h>
#include <stdint.h>

enum {
    JR_PATTERN_SHOWN = 200, /* bytes, after which a pattern is cut at the next character */
};

typedef struct {
    char text[JR_PATTERN_SHOWN + 40];
} JrPatternName;

/* `count` code units of `width` bytes each: 1, 2 or 4. SIZE_MAX means up to a zero.
 *
 * Wide units become UTF-8. Bytes stay as they are, since Valgrind escapes the odd ones, but NUL
 * becomes `\x00`, and a wide unit that is no character `\x{D800}`. A pattern that is cut ends with
 * "...#" and a digest of the whole, so that different patterns keep different names. */
JrPatternName jr_pattern_name(const void *units, size_t count, size_t width);

#endif
