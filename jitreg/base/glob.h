/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The patterns that select functions and objects, the same in the tool and the reader. */
#ifndef JITREG_BASE_GLOB_H
#define JITREG_BASE_GLOB_H

#include <stdbool.h>

/* As in Valgrind's suppressions, `*` matches any text and `?` one character, and all else stands
 * for itself: `[jit]` and `operator[]` need no quoting. A backslash makes a `*` or `?` after it
 * literal. The whole text must match. Takes at most pattern times text steps, and no memory. */
bool jr_glob_match(const char *pattern, const char *text);

/* As above, but a name such as `ns::f(int) const` also matches on the part before a parenthesis. */
bool jr_glob_match_function(const char *pattern, const char *name);

#endif
