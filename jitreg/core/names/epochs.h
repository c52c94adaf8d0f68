/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Letting captured stacks keep the names of their time.
 *
 * Each new ExeContext has its addresses in generated code watched, at a few searches for each
 * frame. When a watched address loses its name, its stacks are frozen and Valgrind's epoch ends.
 * VG_(jit_keep_names) and its neighbours in pub_tool_jit.h are the tools' way in. Nothing fails. */
#ifndef JITREG_CORE_NAMES_EPOCHS_H
#define JITREG_CORE_NAMES_EPOCHS_H

/* Gives the registry its epochs, and listens for ELF objects whose place generated code takes.
 * That rare event scans every stored stack. */
void jr_epochs_start(void);

#endif
