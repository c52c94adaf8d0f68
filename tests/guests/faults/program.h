/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A random program that traps and rewrites itself: what main.c and an architecture's generator
 * share. Everything lies at fixed addresses, so that two runs agree in every register. */
#ifndef FAULTS_PROGRAM_H
#define FAULTS_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

enum {
    PAGE = 4096,
    PRIVATE_CODE = 0x20000000,
    FLIPPED_CODE = PRIVATE_CODE - 2 * PAGE, /* writable or executable by turns */
    SHARED_CODE = PRIVATE_CODE + 2 * PAGE,
    SECOND_VIEW = PRIVATE_CODE + 4 * PAGE, /* of the shared code, to write through */
    STATE = PRIVATE_CODE + 6 * PAGE,       /* the registers before and after, and then literals */
    LITERALS = STATE + PAGE / 2,
    DATA = PRIVATE_CODE + 8 * PAGE
};

/* One page at each of these, from DATA on. Each bad one lies between two good ones. */
enum {
    GOOD_1,
    NO_ACCESS,
    GOOD_2,
    READ_ONLY,
    GOOD_3,
    UNMAPPED,
    GOOD_4,
    PAST_END,
    GOOD_5,
    PAGES
};

/* What the handler needs to know of the instruction at each offset. */
typedef struct {
    uint16_t next;
    uint32_t defined_flags; /* before it */
} Place;

typedef struct {
    uintptr_t runs_at, written_at;
    uint8_t bytes[PAGE];
    size_t size;
    Place places[PAGE];
    size_t literals;
} Program;

extern Program program;

uint64_t random_word(void);
unsigned below(unsigned limit);
bool one_in(unsigned count);

/* Often small, or at the edge of some width. */
uint64_t random_value(void);

/* A multiple of `alignment` at which `size` bytes can be read and written. */
uintptr_t good_address(unsigned size, unsigned alignment);

/* Mostly as good_address; or else wholly or partly in a bad page. */
uintptr_t any_address(unsigned size, unsigned alignment);

/* Where no code can run. Never past the end of a file, for which see docs/limits.md. */
uintptr_t wild_target(void);

/* Gives the address at which the program finds `value`. */
uintptr_t literal(uint64_t value);

/* Adds to what two runs must agree in. */
void observe(const char *what, int index, uint64_t value);
void observe_bytes(const char *what, const void *bytes, size_t size);

/* ---- for each architecture ---- */

/* Writes a function without arguments, which loads all registers from STATE and stores them there.
 */
void generate(void);

uintptr_t context_pc(const ucontext_t *context);
void observe_context(const ucontext_t *context);

/* Makes the program go on after the instruction that trapped, perhaps with other registers. */
void skip_and_edit(int signal, ucontext_t *context);

#endif
