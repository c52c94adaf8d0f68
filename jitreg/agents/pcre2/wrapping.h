/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Wrapping PCRE2's functions. Valgrind finds them by their symbols, so it does not matter how the
 * library was loaded. Outside Valgrind no wrapper is ever called. */
#ifndef JITREG_AGENTS_PCRE2_WRAPPING_H
#define JITREG_AGENTS_PCRE2_WRAPPING_H

#define PCRE2_CODE_UNIT_WIDTH 0
#include <pcre2.h>

#include <valgrind/valgrind.h>

/* Begins the definition of a wrapper. "Za" is any object, so also a program with its own copy. */
#define JR_WRAPPER(type, function, ...)                                                            \
    __attribute__((visibility("default")))                                                         \
    type I_WRAP_SONAME_FNNAME_ZU(Za, function)(__VA_ARGS__);                                       \
    type I_WRAP_SONAME_FNNAME_ZU(Za, function)(__VA_ARGS__)

/* For a wrapper's body, which then adds no frame of its own to stacks and traces. */
#define JR_WRAPPER_BODY static inline __attribute__((always_inline))

#endif
