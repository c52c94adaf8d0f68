/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Telling code that has unwind data in its ELF object from code whose calls must be tracked.
 *
 * Any address may be passed, and nothing fails. The first question about an object has Valgrind
 * read its debug information. */
#ifndef JITREG_CORE_UNWIND_CODE_KINDS_H
#define JITREG_CORE_UNWIND_CODE_KINDS_H

#include "pub_core_basics.h"

/* All but plain code is tracked. Unwind data that the guest registers comes and goes, so it makes
 * no difference here. */
typedef enum {
    JR_CODE_PLAIN = 1, /* its ELF object has unwind data for it */
    JR_CODE_BARE,      /* in an ELF object that has none */
    JR_CODE_GENERATED
} JrCodeKind;

/* Constant time in the row of unwind data that was found last, and otherwise a search of the
 * objects and of one's rows. */
JrCodeKind jr_code_kind_at(Addr a);

/* The start of the row of unwind data that describes `a`; 0 unless that is plain. */
Addr jr_code_row(Addr a);

/* The kind of what runs when control goes to `target`, which Valgrind may redirect. The answer is
 * remembered, so asking again takes constant time. */
JrCodeKind jr_code_kind_of_target(Addr target);

/* A digest of the kinds and rows from `start` to `start + size`, both included. */
UWord jr_code_digest(UWord start, UWord size);

/* Recent targets that were plain, each at (target / JR_CODE_TARGET_STEP % JR_CODE_PLAIN_TARGETS).
 * Translations look here before they call a helper. */
enum {
    JR_CODE_TARGET_STEP = sizeof(Addr),
    JR_CODE_PLAIN_TARGETS = 8192
};
extern Addr jr_code_plain_targets[JR_CODE_PLAIN_TARGETS];

/* Drops all remembered answers. Call it whenever code is unmapped. */
void jr_code_forget_kinds(void);

#endif
