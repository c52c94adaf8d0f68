/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The closing note: why generated code stayed unnamed, and what to do about it. */
#ifndef JITREG_CORE_NAMES_CLOSING_H
#define JITREG_CORE_NAMES_CLOSING_H

/* Prints the note if more than one block in a hundred ran unnamed, unless under -q or --xml=yes.
 * Otherwise it tells only of problems in inputs that the user gave. The channels must have
 * finished.
 */
void jr_closing_print(void);

#endif
